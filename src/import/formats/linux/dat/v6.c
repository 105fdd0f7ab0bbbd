/* Version 6: every part in a fixed order, and nothing compressed. */
#include "import/formats/linux/dat/parts.h"
#include "import/text/lex.h"

static gboolean take_tag(TksDatCursor *cursor, const char *wanted)
{
    TksDatCursor ahead = *cursor;
    g_autofree char *tag = tks_dat_take_string(&ahead);

    if (ahead.has_failed || !g_str_equal(tag, wanted))
        return FALSE;
    *cursor = ahead;
    return TRUE;
}

static gboolean read_instance(TksDatFile *file, TksDatCursor *cursor, const char *name,
                              guint64 n_cpus)
{
    g_ptr_array_add(file->instances, g_strdup(name));
    if (!take_tag(cursor, "flyrecord"))
        return FALSE;
    for (guint64 cpu = 0; cpu < n_cpus; cpu++) {
        TksDatBuffer buffer = {.page_size = file->page_size};

        buffer.offset = tks_dat_take_number(cursor, 8);
        buffer.size = tks_dat_take_number(cursor, 8);
        if (cursor->has_failed || !tks_dat_add_buffer(file, cpu, buffer))
            return FALSE;
    }
    return TRUE;
}

static void read_further_instance(TksDatFile *file, GBytes *option, guint64 n_cpus)
{
    TksDatCursor fields = {&file->bytes, option, 0, FALSE};
    TksDatCursor cursor = {&file->bytes, NULL, tks_dat_take_number(&fields, 8), FALSE};
    g_autofree char *name = tks_dat_take_string(&fields);

    if (fields.has_failed || !read_instance(file, &cursor, name, n_cpus))
        tks_dat_note_damage(file, cursor.position);
}

/* Returns whether the name of the clock follows the list of CPUs. */
static gboolean read_options(TksDatFile *file, TksDatCursor *cursor, GPtrArray *instances)
{
    gboolean has_clock = FALSE;

    for (guint id; (id = (guint)tks_dat_take_number(cursor, 2)) != 0;) {
        g_autoptr(GBytes) data = tks_dat_take_text(cursor, 4);

        has_clock |= id == TKS_DAT_CLOCK;
        if (data && id == TKS_DAT_BUFFER)
            g_ptr_array_add(instances, g_steal_pointer(&data));
        else if (data)
            tks_dat_read_option(file, id, data);
    }
    return has_clock;
}

gboolean tks_dat_read_v6(TksDatFile *file, TksDatCursor *cursor, GError **error)
{
    g_autoptr(GPtrArray) instances = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    gboolean has_clock;
    guint64 n_cpus;

    for (guint id = TKS_DAT_HEADERS; id <= TKS_DAT_THREAD_NAMES; id++)
        tks_dat_read_part(file, id, cursor);
    n_cpus = tks_dat_take_number(cursor, 4);
    has_clock = take_tag(cursor, "options  ") && read_options(file, cursor, instances);
    if (take_tag(cursor, "latency  ")) {
        file->latency_text = tks_dat_take_bytes(cursor, file->bytes.size - cursor->position);
        return file->latency_text || tks_dat_fail_in_header(cursor, error);
    }
    if (!read_instance(file, cursor, "", n_cpus))
        return tks_dat_fail_in_header(cursor, error);
    if (has_clock) {
        g_autoptr(GBytes) clocks = tks_dat_take_text(cursor, 8);

        tks_dat_read_clock(file, clocks);
    }
    for (guint i = 0; i < instances->len; i++)
        read_further_instance(file, instances->pdata[i], n_cpus);
    return TRUE;
}
