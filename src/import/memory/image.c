#include "import/memory/image.h"

typedef struct {
    guint64 address;
    guint64 line;
    guint32 position; /* in `bytes` */
    guint32 size;
} Piece;

struct TksImage {
    TksImport *import;
    guint64 base; /* added to the pieces' addresses, or to the offsets of a raw image */
    gboolean has_given_base;
    gboolean has_addresses;
    gboolean is_cut_short;
    GByteArray *bytes; /* NULL in a raw image */
    GArray *pieces;    /* as they were put; by address once finished */
    GArray *runs;      /* Piece: the stretches between holes, by address */
    GHashTable *symbols;
};

TksImage *tks_image_new_raw(TksImport *import)
{
    TksImage *image = g_new0(TksImage, 1);

    image->import = import;
    image->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    image->runs = g_array_new(FALSE, FALSE, sizeof(Piece));
    image->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return image;
}

TksImage *tks_image_new(TksImport *import)
{
    TksImage *image = tks_image_new_raw(import);

    image->bytes = g_byte_array_new();
    return image;
}

void tks_image_free(TksImage *image)
{
    g_clear_pointer(&image->bytes, g_byte_array_unref);
    g_array_unref(image->pieces);
    g_array_unref(image->runs);
    g_hash_table_unref(image->symbols);
    g_free(image);
}

gboolean tks_image_put(TksImage *image, guint64 address, const guint8 *bytes, gsize size,
                       guint64 line, GError **error)
{
    Piece piece = {address, line, image->bytes->len, (guint32)size};

    if (size > TKS_MAX_IMAGE_BYTES - image->bytes->len)
        return tks_fail(error, TKS_ERROR_LIMIT,
                        _("A dump in text may hold up to 256 MiB. Dump the memory as raw bytes."));
    if (size > 0) {
        g_byte_array_append(image->bytes, bytes, piece.size);
        g_array_append_val(image->pieces, piece);
    }
    return TRUE;
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const Piece *)a)->address;
    guint64 second = ((const Piece *)b)->address;

    return (first > second) - (first < second);
}

/* How many of the sorted pieces start at or before the address. */
static guint count_up_to(const GArray *pieces, guint64 address)
{
    guint low = 0;

    for (guint high = pieces->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(pieces, Piece, middle).address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Empty in a hole. */
static TksText view_runs(const TksImage *image, guint64 address)
{
    guint before = count_up_to(image->runs, address);
    const Piece *run = before > 0 ? &g_array_index(image->runs, Piece, before - 1) : NULL;

    if (!run || address - run->address >= run->size)
        return tks_text("");
    return (TksText){(const char *)image->bytes->data + run->position + (address - run->address),
                     run->size - (address - run->address)};
}

/* Returns the size of all the runs. */
static guint32 find_runs(TksImage *image)
{
    Piece *run = NULL;
    guint32 total = 0;

    for (guint i = 0; i < image->pieces->len; i++) {
        const Piece *piece = &g_array_index(image->pieces, Piece, i);

        if (!run || piece->address - run->address > run->size) {
            g_array_append_vals(image->runs, &(Piece){piece->address, 0, total, 0}, 1);
            run = &g_array_index(image->runs, Piece, image->runs->len - 1);
        }
        run->size = MAX(run->size, (guint32)(piece->address - run->address) + piece->size);
        total = run->position + run->size;
    }
    return total;
}

void tks_image_finish(TksImage *image)
{
    g_autoptr(GArray) in_order = g_array_copy(image->pieces);
    g_autoptr(GByteArray) given = g_steal_pointer(&image->bytes);

    g_array_sort(image->pieces, compare_addresses);
    image->bytes = g_byte_array_set_size(g_byte_array_new(), find_runs(image));
    image->has_addresses = image->runs->len > 0 && count_up_to(image->runs, 0) == 0;
    for (guint i = 0; i < in_order->len; i++) {
        const Piece *piece = &g_array_index(in_order, Piece, i);

        memcpy((char *)view_runs(image, piece->address).data, given->data + piece->position,
               piece->size);
    }
    for (guint i = 0; i < in_order->len; i++) {
        const Piece *piece = &g_array_index(in_order, Piece, i);

        if (memcmp(view_runs(image, piece->address).data, given->data + piece->position,
                   piece->size) != 0)
            tks_notes_count(image->import->notes, "dumped-twice", TKS_LINE(piece->line),
                            _("Memory was dumped again with other contents, and the later dump "
                              "was used."));
    }
}

void tks_image_set_base(TksImage *image, guint64 base)
{
    if (image->has_addresses)
        return;
    image->base = base;
    image->has_addresses = image->has_given_base = TRUE;
}

gboolean tks_image_has_given_base(const TksImage *image)
{
    return image->has_given_base;
}

gboolean tks_image_has_addresses(const TksImage *image)
{
    return image->has_addresses;
}

void tks_image_set_cut_short(TksImage *image)
{
    image->is_cut_short = TRUE;
}

gboolean tks_image_is_cut_short(const TksImage *image)
{
    return image->is_cut_short;
}

static TksText view_input(TksImport *import, guint64 offset, gsize size)
{
    if (offset < tks_input_offset(import->input))
        tks_import_rewind(import);
    for (guint64 at; (at = tks_input_offset(import->input)) != offset;) {
        TksText block = tks_input_peek(import->input, 1);

        if (block.length == 0 || at > offset)
            return tks_text("");
        tks_input_skip(import->input, MIN(block.length, offset - at));
    }
    return tks_input_peek(import->input, size);
}

TksText tks_image_view(TksImage *image, guint64 address, gsize size)
{
    if (address < image->base)
        return tks_text("");
    return image->bytes ? view_runs(image, address - image->base)
                        : view_input(image->import, address - image->base, size);
}

gboolean tks_image_skip_hole(TksImage *image, guint64 *address)
{
    guint next;

    *address = MAX(*address, image->base);
    if (tks_image_view(image, *address, 1).length > 0)
        return TRUE;
    next = count_up_to(image->runs, *address - image->base);
    return next < image->runs->len &&
           g_uint64_checked_add(address, image->base,
                                g_array_index(image->runs, Piece, next).address) &&
           *address <= TKS_MAX_ADDRESS;
}

TksPlace tks_image_place(const TksImage *image, guint64 address)
{
    guint64 offset = MAX(address, image->base) - image->base;

    if (image->pieces->len == 0)
        return TKS_OFFSET(offset);
    return TKS_LINE(
        g_array_index(image->pieces, Piece, MAX(count_up_to(image->pieces, offset), 1) - 1).line);
}

void tks_image_add_symbol(TksImage *image, TksText name, TksSymbol symbol)
{
    if (symbol.address <= TKS_MAX_ADDRESS && symbol.size <= G_MAXUINT32)
        g_hash_table_insert(image->symbols, g_strndup(name.data, name.length),
                            g_memdup2(&symbol, sizeof symbol));
}

const TksSymbol *tks_image_find_symbol(const TksImage *image, const char *name)
{
    return g_hash_table_lookup(image->symbols, name);
}
