/* Each CPU's data starts on a page boundary, in the order of the CPUs. */
#include "base/error.h"
#include "import/formats/linux/dat/parts.h"

static guint64 round_up_to_page(const TksDatFile *file, guint64 offset)
{
    return (offset + file->page_size - 1) / file->page_size * file->page_size;
}

/* Both may pass `end`, where the data is cut short. */
static guint64 end_of_chunks(TksDatFile *file, guint64 offset, guint64 end)
{
    TksDatCursor cursor = {&file->bytes, NULL, offset, FALSE};

    for (guint64 left = tks_dat_take_number(&cursor, 4); left > 0 && !cursor.has_failed; left--) {
        guint64 size = tks_dat_take_number(&cursor, 4);

        cursor.position += 4 + size;
    }
    return cursor.has_failed ? end + 1 : cursor.position;
}

/* The next CPU's pages start where time steps back. */
static guint64 end_of_pages(TksDatFile *file, guint64 offset, guint64 end)
{
    for (guint64 latest = 0; offset < end; offset += file->page_size) {
        TksDatCursor cursor = {&file->bytes, NULL, offset, FALSE};
        guint64 time = tks_dat_take_number(&cursor, 8);

        if (time < latest && !cursor.has_failed)
            return offset;
        latest = time;
    }
    return end == file->bytes.size ? end + 1 : end;
}

void tks_dat_recover_buffers(TksDatFile *file, guint64 offset, guint64 end, gboolean is_packed)
{
    TksDatBuffer buffer = {.page_size = file->page_size, .is_packed = is_packed};
    guint64 cpu = 0;

    g_ptr_array_add(file->instances, g_strdup(""));
    for (; (buffer.offset = round_up_to_page(file, offset)) < end; cpu++) {
        offset = (is_packed ? end_of_chunks : end_of_pages)(file, buffer.offset, end);
        buffer.size = offset - buffer.offset;
        if (!tks_dat_add_buffer(file, cpu, buffer))
            break;
    }
    if (cpu == 0)
        return;
    tks_notes_add(file->notes, "recovered-buffers", 1,
                  _("The file has lost its list of CPUs, so they were numbered in the order of "
                    "their data. The numbers are too low after any CPU that recorded nothing."));
    /* The CPUs that come after the end of the file have lost everything. */
    buffer.offset = file->bytes.size;
    buffer.size = file->page_size;
    while (end == file->bytes.size && cpu < file->n_cpus && tks_dat_add_buffer(file, cpu, buffer))
        cpu++;
}
