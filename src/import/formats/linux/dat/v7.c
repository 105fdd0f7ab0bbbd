/* Version 7: sections, which a chain of option lists points to. */
#include "base/error.h"
#include "import/formats/linux/dat/parts.h"
#include "import/text/lex.h"

enum {
    SECTION_IS_PACKED = 1,
    MAX_SECTIONS = 4096,
};

typedef struct {
    guint id;
    gboolean is_packed;
    guint64 size;
    TksDatCursor content; /* has failed if there is no such section */
} Section;

typedef struct {
    TksDatFile *file;
    guint32 parts_read; /* a bit for each id */
} Reading;

static Section section_at(TksDatFile *file, guint64 offset)
{
    Section section = {.content = {&file->bytes, NULL, offset, FALSE}};

    section.id = (guint)tks_dat_take_number(&section.content, 2);
    section.is_packed = tks_dat_take_number(&section.content, 2) & SECTION_IS_PACKED;
    tks_dat_take_number(&section.content, 4);
    section.size = tks_dat_take_number(&section.content, 8);
    return section;
}

static GBytes *load_section(TksDatFile *file, guint64 offset, guint id)
{
    Section section = section_at(file, offset);

    if (section.id != id)
        return NULL;
    return section.is_packed ? tks_dat_take_packed(&section.content)
                             : tks_dat_take_bytes(&section.content, section.size);
}

static void read_part(Reading *reading, guint id, guint64 offset)
{
    g_autoptr(GBytes) content = NULL;
    TksDatCursor cursor;

    if (id < TKS_DAT_HEADERS || id > TKS_DAT_THREAD_NAMES || reading->parts_read & 1U << id)
        return;
    reading->parts_read |= 1U << id;
    content = load_section(reading->file, offset, id);
    cursor = (TksDatCursor){&reading->file->bytes, content, 0, content == NULL};
    tks_dat_read_part(reading->file, id, &cursor);
    if (cursor.has_failed)
        tks_dat_note_damage(reading->file, offset);
}

/* Keeps the chunks that come before any damage. */
static gboolean read_latency_text(TksDatFile *file, Section *section)
{
    TksDatCursor *cursor = &section->content;
    GByteArray *text = g_byte_array_new();
    guint64 left = section->is_packed ? tks_dat_take_number(cursor, 4) : 1;

    for (; left > 0 && !cursor->has_failed && text->len < TKS_DAT_MAX_SECTION; left--) {
        g_autoptr(GBytes) chunk =
            section->is_packed
                ? tks_dat_take_packed(cursor)
                : tks_dat_take_bytes(cursor,
                                     MIN(section->size, file->bytes.size - cursor->position));
        TksText plain = tks_text_of_bytes(chunk);

        g_byte_array_append(text, (const guint8 *)plain.data, (guint)plain.length);
    }
    g_bytes_unref(file->latency_text);
    file->latency_text = g_byte_array_free_to_bytes(text);
    return left == 0 && !cursor->has_failed;
}

static void check_clock(TksDatFile *file, const char *clock)
{
    if (file->buffers->len == 0 && *clock) {
        g_free(file->clock);
        file->clock = tks_text_dup(tks_text(clock));
    } else if (file->clock && *clock && !g_str_equal(file->clock, clock)) {
        tks_notes_add(file->notes, "mixed-clocks", 1,
                      _("The instances were recorded with different clocks, so times from one "
                        "cannot be compared with those from another."));
    }
}

static gboolean read_instance(TksDatFile *file, guint id, TksDatCursor *option)
{
    Section section = section_at(file, tks_dat_take_number(option, 8));
    g_autofree char *name = tks_dat_take_string(option);
    g_autofree char *clock = tks_dat_take_string(option);
    TksDatBuffer buffer = {.is_packed = section.is_packed};
    guint64 n_cpus;

    if (id == TKS_DAT_BUFFER_TEXT)
        return section.id == id && read_latency_text(file, &section);
    buffer.page_size = (guint32)tks_dat_take_number(option, 4);
    n_cpus = tks_dat_take_number(option, 4);
    g_ptr_array_add(file->instances, g_steal_pointer(&name));
    if (n_cpus > 0)
        check_clock(file, clock);
    for (guint64 i = 0; i < n_cpus; i++) {
        guint64 cpu = tks_dat_take_number(option, 4);

        buffer.offset = tks_dat_take_number(option, 8);
        buffer.size = tks_dat_take_number(option, 8);
        if (option->has_failed || !tks_dat_add_buffer(file, cpu, buffer))
            return FALSE;
    }
    return !option->has_failed;
}

/* Replaces `offset` by that of the next list, or by 0. */
static gboolean read_options(Reading *reading, guint64 *offset)
{
    TksDatFile *file = reading->file;
    g_autoptr(GBytes) content = load_section(file, *offset, TKS_DAT_OPTIONS);
    TksDatCursor list = {&file->bytes, content, 0, content == NULL};

    for (;;) {
        guint id = (guint)tks_dat_take_number(&list, 2);
        g_autoptr(GBytes) data = tks_dat_take_text(&list, 4);
        TksDatCursor option = {&file->bytes, data, 0, FALSE};

        if (!data)
            return FALSE;
        if (id == TKS_DAT_OPTIONS) {
            *offset = tks_dat_take_number(&option, 8);
            return !option.has_failed;
        }
        if (id >= TKS_DAT_HEADERS && id <= TKS_DAT_THREAD_NAMES)
            read_part(reading, id, tks_dat_take_number(&option, 8));
        else if (id != TKS_DAT_BUFFER && id != TKS_DAT_BUFFER_TEXT)
            tks_dat_read_option(file, id, data);
        else if (!read_instance(file, id, &option))
            tks_dat_note_damage(file, *offset);
    }
}

static gboolean follow_options(Reading *reading, guint64 offset)
{
    g_auto(TksIntMap) seen = {0};

    do {
        if (tks_int_map_get(&seen, offset) != TKS_NONE || seen.count == MAX_SECTIONS)
            return FALSE;
        tks_int_map_set(&seen, offset, 0);
        if (!read_options(reading, &offset)) {
            tks_dat_note_damage(reading->file, offset);
            return FALSE;
        }
    } while (offset != 0);
    return TRUE;
}

/* The list of buffers is written last, so it is the first thing that a truncated file lacks. But
 * the sections also lie one after another. */
static void walk_sections(Reading *reading, guint64 offset)
{
    TksDatFile *file = reading->file;

    for (guint i = 0; i < MAX_SECTIONS; i++) {
        Section section = section_at(file, offset);
        guint64 start = section.content.position;
        guint64 left = file->bytes.size - start;

        if (section.content.has_failed)
            return;
        read_part(reading, section.id, offset);
        offset = start + (section.size > 0 ? MIN(section.size, left) : left);
        if (section.id == TKS_DAT_BUFFER && file->buffers->len == 0)
            tks_dat_recover_buffers(file, start, offset, section.is_packed);
        if (section.id == TKS_DAT_BUFFER_TEXT && !file->latency_text)
            read_latency_text(file, &section);
    }
}

gboolean tks_dat_read_v7(TksDatFile *file, TksDatCursor *cursor, GError **error)
{
    g_autofree char *packing = tks_dat_take_string(cursor);
    g_autofree char *shown = tks_text_excerpt(tks_text(packing));
    Reading reading = {file, 0};
    guint64 options;

    g_free(tks_dat_take_string(cursor));
    options = tks_dat_take_number(cursor, 8);
    if (cursor->has_failed)
        return tks_dat_fail_in_header(cursor, error);
    if (g_str_equal(packing, "zstd"))
        file->bytes.packing = TKS_DAT_ZSTD;
    else if (g_str_equal(packing, "zlib"))
        file->bytes.packing = TKS_DAT_ZLIB;
    else if (!g_str_equal(packing, "none"))
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("This trace.dat is compressed with “%s”, and only zstd and zlib can be "
                          "read. Convert it with “trace-cmd convert --compression zstd”."),
                        shown);
    if (follow_options(&reading, options) && file->instances->len > 0)
        return TRUE;
    walk_sections(&reading, cursor->position);
    cursor->position = file->bytes.size;
    return file->buffers->len > 0 || file->latency_text || tks_dat_fail_in_header(cursor, error);
}
