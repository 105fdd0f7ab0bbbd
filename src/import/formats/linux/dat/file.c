#include "import/formats/linux/dat/parts.h"
#include "import/formats/linux/deriver.h"
#include "import/formats/linux/readers.h"
#include "import/text/lex.h"

#define DROPPED_LABEL "dropped events:"

enum {
    MIN_PAGE_SIZE = 256,
    MAX_PAGE_SIZE = 8 << 20,
    MAX_BUFFERS = 4 * TKS_MAX_CPUS,
    MAX_FORMATS = G_MAXUINT16 + 1,
};

static void read_headers(TksDatFile *file, TksDatCursor *cursor)
{
    g_autofree char *page_label = tks_dat_take_string(cursor);
    g_autoptr(GBytes) page = tks_dat_take_text(cursor, 8);
    TksText text = tks_text_of_bytes(page);
    gint32 size;

    g_free(tks_dat_take_string(cursor));
    g_bytes_unref(tks_dat_take_text(cursor, 8));
    cursor->has_failed |= !g_str_equal(page_label, "header_page");
    if (tks_lex_split_at(&text, " commit;", NULL) && tks_lex_split_at(&text, "size:", NULL) &&
        tks_lex_id(&text, &size) && (size == 4 || size == 8))
        file->long_size = (guint)size;
}

static void read_formats(TksDatFile *file, TksDatCursor *cursor, const char *system)
{
    for (guint64 left = tks_dat_take_number(cursor, 4); left > 0; left--) {
        TksDatFormat format;

        cursor->has_failed |= file->formats->len == MAX_FORMATS;
        if (!(format.text = tks_dat_take_text(cursor, 8)))
            return;
        format.system = g_strdup(system);
        g_array_append_val(file->formats, format);
    }
}

static void read_systems(TksDatFile *file, TksDatCursor *cursor)
{
    guint64 n_systems = tks_dat_take_number(cursor, 4);

    cursor->has_failed |= n_systems > MAX_FORMATS;
    for (guint64 i = 0; i < n_systems && !cursor->has_failed; i++) {
        g_autofree char *system = tks_dat_take_string(cursor);

        read_formats(file, cursor, system);
    }
}

static void read_table(GBytes **table, TksDatCursor *cursor, gsize length_size)
{
    g_bytes_unref(*table);
    *table = tks_dat_take_text(cursor, length_size);
}

void tks_dat_read_part(TksDatFile *file, TksDatId id, TksDatCursor *cursor)
{
    if (id == TKS_DAT_HEADERS)
        read_headers(file, cursor);
    else if (id == TKS_DAT_FTRACE_FORMATS)
        read_formats(file, cursor, "ftrace");
    else if (id == TKS_DAT_EVENT_FORMATS)
        read_systems(file, cursor);
    else if (id == TKS_DAT_SYMBOLS)
        read_table(&file->symbols, cursor, 4);
    else if (id == TKS_DAT_PRINTK_FORMATS)
        read_table(&file->printk_formats, cursor, 4);
    else
        read_table(&file->thread_names, cursor, 8);
}

void tks_dat_read_clock(TksDatFile *file, GBytes *text)
{
    TksText rest = tks_text_of_bytes(text);
    TksText name;

    if (!file->clock && tks_lex_split_at(&rest, "[", NULL) && tks_lex_split_at(&rest, "]", &name))
        file->clock = tks_text_dup(name);
}

void tks_dat_read_option(TksDatFile *file, guint id, GBytes *data)
{
    TksDatCursor cursor = {&file->bytes, data, 0, FALSE};

    if (id == TKS_DAT_DATE || id == TKS_DAT_OFFSET) {
        g_autofree char *text = tks_dat_take_string(&cursor);

        file->time_offset +=
            (guint64)g_ascii_strtoll(text, NULL, 0) * (id == TKS_DAT_DATE ? 1000 : 1);
    } else if (id == TKS_DAT_CPU_STATISTICS) {
        g_autofree char *text = tks_dat_take_string(&cursor);
        const char *count = strstr(text, DROPPED_LABEL);

        file->dropped += count ? g_ascii_strtoull(count + strlen(DROPPED_LABEL), NULL, 10) : 0;
    } else if (id == TKS_DAT_CLOCK) {
        tks_dat_read_clock(file, data);
    } else if (id == TKS_DAT_UNAME) {
        g_autofree char *text = tks_dat_take_string(&cursor);
        const char *last_word = strrchr(text, ' ');

        tks_catalog_set_text(&file->machine, tks_text(last_word ? last_word + 1 : text));
    } else if (id == TKS_DAT_CPU_COUNT) {
        file->n_cpus = (guint32)tks_dat_take_number(&cursor, 4);
    } else if (id == TKS_DAT_TICKS_TO_NS) {
        file->multiplier = (guint32)tks_dat_take_number(&cursor, 4);
        file->shift = tks_dat_take_number(&cursor, 4) % 64;
    }
}

gboolean tks_dat_page_size_is_valid(guint64 size)
{
    return size >= MIN_PAGE_SIZE && size <= MAX_PAGE_SIZE && (size & (size - 1)) == 0;
}

gboolean tks_dat_add_buffer(TksDatFile *file, guint64 cpu, TksDatBuffer buffer)
{
    if (cpu >= TKS_MAX_CPUS || file->buffers->len == MAX_BUFFERS ||
        !tks_dat_page_size_is_valid(buffer.page_size))
        return FALSE;
    buffer.cpu = (guint16)cpu;
    buffer.instance = file->instances->len - 1;
    if (buffer.size > 0)
        g_array_append_val(file->buffers, buffer);
    return TRUE;
}

void tks_dat_note_damage(TksDatFile *file, guint64 offset)
{
    tks_notes_count(file->notes, "damaged-section", TKS_OFFSET(offset),
                    _("A section of the file is damaged or missing, so names or records may be "
                      "missing too."));
}

gboolean tks_dat_fail_in_header(const TksDatCursor *cursor, GError **error)
{
    return tks_fail_at(error, TKS_OFFSET(cursor->position),
                       _("This trace.dat is cut short or damaged before its first record."));
}

static gboolean read_file(TksDatFile *file, GError **error)
{
    TksDatCursor cursor = {&file->bytes, NULL, 0, FALSE};
    g_autoptr(GBytes) magic = tks_dat_take_bytes(&cursor, strlen(TKS_DAT_MAGIC));
    g_autofree char *version = tks_dat_take_string(&cursor);
    g_autofree char *shown = tks_text_excerpt(tks_text(version));

    if (!tks_lex_is(tks_text_of_bytes(magic), TKS_DAT_MAGIC))
        return tks_fail(error, TKS_ERROR_INPUT, _("It does not start as a trace.dat does."));
    file->bytes.big_endian = tks_dat_take_number(&cursor, 1) != 0;
    file->long_size = tks_dat_take_number(&cursor, 1) == 4 ? 4 : 8;
    file->page_size = (guint32)tks_dat_take_number(&cursor, 4);
    if (cursor.has_failed)
        return tks_dat_fail_in_header(&cursor, error);
    if (!g_str_equal(version, "6") && !g_str_equal(version, "7"))
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("This trace.dat has version “%s”, and only 6 and 7 can be read. Convert "
                          "it with “trace-cmd convert --file-version 7”."),
                        shown);
    if (!tks_dat_page_size_is_valid(file->page_size))
        return tks_dat_fail_in_header(&cursor, error);
    return (*version == '6' ? tks_dat_read_v6 : tks_dat_read_v7)(file, &cursor, error);
}

static void clear_format(gpointer data)
{
    TksDatFormat *format = data;

    g_free(format->system);
    g_bytes_unref(format->text);
}

TksDatFile *tks_dat_file_open(TksSource *source, TksNotes *notes, GError **error)
{
    g_autoptr(TksDatFile) file = g_new0(TksDatFile, 1);

    file->bytes.source = source;
    file->notes = notes;
    file->formats = g_array_new(FALSE, FALSE, sizeof(TksDatFormat));
    g_array_set_clear_func(file->formats, clear_format);
    file->buffers = g_array_new(FALSE, FALSE, sizeof(TksDatBuffer));
    file->instances = g_ptr_array_new_with_free_func(g_free);
    if (!tks_source_make_seekable(source, &file->bytes.size, error))
        return NULL;
    if (read_file(file, error))
        return g_steal_pointer(&file);
    if (file->bytes.failure) {
        g_clear_error(error);
        g_propagate_error(error, g_steal_pointer(&file->bytes.failure));
    }
    return NULL;
}

void tks_dat_file_free(TksDatFile *file)
{
    tks_dat_bytes_clear(&file->bytes);
    g_array_unref(file->formats);
    g_array_unref(file->buffers);
    g_ptr_array_unref(file->instances);
    g_bytes_unref(file->symbols);
    g_bytes_unref(file->printk_formats);
    g_bytes_unref(file->thread_names);
    g_bytes_unref(file->latency_text);
    g_free(file->clock);
    g_free(file->machine);
    g_free(file);
}
