#include "import/formats/tfm/array.h"

#include "import/formats/tfm/items.h"

#define ARRAY_SYMBOL "prof_database"
#define COUNT_SYMBOL "prof_db_idx"
#define CALIBRATION_SYMBOL "g_prof_cali_data"

enum {
    N_LANES = 4
};

typedef struct {
    TksImport *import;
    TksImage *image;
    guint64 start;
    guint64 end;      /* G_MAXUINT64 if unknown */
    guint64 used_end; /* by the firmware's own count; G_MAXUINT64 if unknown */
    guint64 n_records;
    gboolean has_ended; /* an unused item was passed */
    TksTime latest;
    guint64 missing; /* items in holes since the latest record */
} Array;

gboolean tks_tfm_has_symbol(const TksImage *image)
{
    return tks_image_find_symbol(image, ARRAY_SYMBOL) != NULL;
}

gboolean tks_tfm_starts_image(TksImage *image)
{
    guint64 address = 0;
    TksText bytes;

    if (!tks_image_skip_hole(image, &address))
        return FALSE;
    bytes = tks_image_view(image, address, TKS_PROBE_BYTES);
    return bytes.length >= TKS_TFM_ITEM_SIZE &&
           (tks_tfm_tag_is_record(tks_word_at(bytes.data)) || tks_tfm_is_empty_array(bytes));
}

/* Empty unless the image has all of it. */
static TksText view_variable(TksImage *image, const char *name, gsize size)
{
    const TksSymbol *symbol = tks_image_find_symbol(image, name);
    TksText bytes = tks_text("");

    if (symbol && tks_image_has_addresses(image))
        bytes = tks_image_view(image, symbol->address, size);
    return bytes.length >= size ? bytes : tks_text("");
}

static gboolean fail_to_match(const Array *array, guint64 address, GError **error)
{
    return tks_fail_at(error, tks_image_place(array->image, address),
                       _("The profiler’s variables are not where the symbols put them. Check "
                         "--base, and that --elf is the very build that was running.")) ||
           tks_error_set_option(error, "base");
}

static gboolean find_array(Array *array, GError **error)
{
    const TksSymbol *symbol = tks_image_find_symbol(array->image, ARRAY_SYMBOL);
    guint64 first = 0;

    tks_image_skip_hole(array->image, &first);
    array->start = first;
    if (!symbol)
        return TRUE;
    (void)tks_import_use(array->import, elf);
    if (tks_image_has_given_base(array->image))
        (void)tks_import_use(array->import, base);
    if (!tks_image_has_addresses(array->image)) {
        TksText head = tks_image_view(array->image, first, symbol->size + 1);

        /* The array alone needs no address. */
        if (head.length > symbol->size || !tks_tfm_starts_image(array->image))
            return tks_fail_for_option(
                error, TKS_ERROR_USAGE, "base",
                _("Give the address at which this image starts with --base. It must "
                  "reach over prof_database, at 0x%llx."),
                (unsigned long long)symbol->address);
        return TRUE;
    }
    array->start = first = symbol->address;
    if (symbol->size > 0)
        array->end = symbol->address + symbol->size;
    if (!tks_image_skip_hole(array->image, &first) || first >= array->end)
        return tks_fail_for_option(
            error, TKS_ERROR_INPUT, "base",
            _("It does not reach over prof_database, at 0x%llx. Check --base."),
            (unsigned long long)symbol->address);
    return TRUE;
}

static gboolean read_count(Array *array, GError **error)
{
    TksText count = view_variable(array->image, COUNT_SYMBOL, sizeof(guint32));
    guint64 size = count.length > 0 ? (guint64)tks_word_at(count.data) * TKS_TFM_ITEM_SIZE : 0;

    if (count.length == 0)
        return TRUE;
    if (size > array->end - array->start)
        return fail_to_match(array, tks_image_find_symbol(array->image, COUNT_SYMBOL)->address,
                             error);
    if (size == 0)
        tks_notes_add(array->import->notes, "no-count", 1,
                      _("The profiler’s own count of records is 0. If it had logged some, check "
                        "--base and --elf."));
    array->used_end = array->start + size;
    return TRUE;
}

static void read_calibration(const Array *array)
{
    TksText values = view_variable(array->image, CALIBRATION_SYMBOL, N_LANES * sizeof(guint32));

    for (guint lane = 0; lane < N_LANES && values.length > 0; lane++)
        tks_catalog_lane(array->import->catalog, lane)->overhead =
            tks_word_at(values.data + lane * sizeof(guint32));
    if (values.length == 0 && array->import->options->elf)
        tks_notes_add(array->import->notes, "no-calibration", 1,
                      _("The dump does not include g_prof_cali_data, so the firmware’s calibration "
                        "values are unknown. Dump all of the RAM, or give --overhead."));
}

static void add_gap(Array *array, TksTime to, guint64 lost)
{
    tks_import_add_gap(array->import, TKS_NONE, array->latest, to, array->latest, lost);
    array->missing = 0;
}

static gboolean pass_unused_item(Array *array, guint64 address, guint32 tag, GError **error)
{
    TksImport *import = array->import;
    TksPlace place = tks_image_place(array->image, address);

    if (array->used_end != G_MAXUINT64 && address < array->used_end)
        return fail_to_match(array, address, error);
    array->has_ended = TRUE;
    if (tks_tfm_tag_is_record(tag))
        tks_tfm_note_stale(import, place);
    else if (tks_tfm_tag_is_unused(tag))
        return TRUE;
    else if (g_strcmp0(import->options->format, "tfm") == 0 || array->used_end != G_MAXUINT64)
        tks_notes_count(import->notes, "foreign-item", place,
                        _("An item that is no profiler record was skipped."));
    else if (import->options->elf)
        return fail_to_match(array, address, error);
    else
        return tks_fail_at(error, place,
                           _("It starts like a TF-M profiler dump, but this is no profiler item. "
                             "Give --format tfm to read the records before it or, for a RAM image, "
                             "--elf and --base.")) ||
               tks_error_set_option(error, "format");
    return TRUE;
}

static gboolean read_items(Array *array, guint64 address, TksText bytes, GError **error)
{
    for (gsize at = 0; at < bytes.length; at += TKS_TFM_ITEM_SIZE) {
        guint32 tag = tks_word_at(bytes.data + at);
        TksRecord record;

        if (array->has_ended || !tks_tfm_tag_is_record(tag) || address + at >= array->used_end) {
            if (!pass_unused_item(array, address + at, tag, error))
                return FALSE;
            continue;
        }
        record = tks_tfm_record(array->import, tag, tks_word_at(bytes.data + at + 4));
        if (!tks_import_add(array->import, &record, tks_image_place(array->image, address + at),
                            error))
            return FALSE;
        if (array->missing > 0)
            add_gap(array, record.time, array->missing);
        array->latest = record.time;
        array->n_records++;
    }
    return TRUE;
}

/* Moves `address`, where the image has less than an item, to the next item that it may have. */
static gboolean pass_hole(Array *array, guint64 *address, gsize held)
{
    guint64 next = *address + held;
    gboolean has_more = tks_image_skip_hole(array->image, &next) && next < array->end;
    guint64 n_items = (next - *address + TKS_TFM_ITEM_SIZE - 1) / TKS_TFM_ITEM_SIZE;

    if (!has_more && held > 0 && !(array->has_ended && array->used_end <= *address))
        tks_notes_count(array->import->notes, "cut-item", tks_image_place(array->image, *address),
                        _("The dump stops in the middle of an item, which was skipped."));
    if (!has_more)
        return FALSE;
    if (!array->has_ended && *address < array->used_end) {
        tks_notes_count(array->import->notes, "hole", tks_image_place(array->image, next),
                        _("Part of the array is missing from the dump, which leaves a gap."));
        array->missing += n_items;
    }
    *address += n_items * TKS_TFM_ITEM_SIZE;
    return TRUE;
}

/* `address` is that of the first item that was not read. */
static void finish(Array *array, guint64 address, gboolean is_cut)
{
    if (array->used_end != G_MAXUINT64 && address < array->used_end) {
        tks_notes_count(array->import->notes, "cut-array", tks_image_place(array->image, address),
                        _("The dump stops before the last record that the profiler counted."));
        add_gap(array, G_MAXINT64,
                array->missing + (array->used_end - address) / TKS_TFM_ITEM_SIZE);
    } else if (array->missing > 0) {
        add_gap(array, G_MAXINT64, 0);
    } else if (!array->has_ended && !is_cut && array->n_records > 0) {
        tks_tfm_note_full(array->import, (address - array->start) / TKS_TFM_ITEM_SIZE);
    }
}

gboolean tks_tfm_read_array(TksImport *import, TksImage *image, GError **error)
{
    Array array = {import, image, .end = G_MAXUINT64, .used_end = G_MAXUINT64,
                   .latest = G_MININT64};
    gboolean is_cut = FALSE;
    guint64 address;

    tks_tfm_add_lanes(import->catalog);
    tks_tfm_set_counter(import);
    if (!find_array(&array, error) || !read_count(&array, error))
        return FALSE;
    read_calibration(&array);
    for (address = array.start; address + TKS_TFM_ITEM_SIZE <= array.end;) {
        TksText bytes = tks_image_view(image, address, TKS_TFM_ITEM_SIZE);

        if (bytes.length < TKS_TFM_ITEM_SIZE) {
            if (pass_hole(&array, &address, bytes.length))
                continue;
            is_cut = bytes.length > 0 || tks_image_is_cut_short(image);
            break;
        }
        bytes.length = MIN(bytes.length, array.end - address) & ~(gsize)(TKS_TFM_ITEM_SIZE - 1);
        if (!read_items(&array, address, bytes, error))
            return FALSE;
        address += bytes.length;
    }
    finish(&array, address, is_cut);
    return TRUE;
}
