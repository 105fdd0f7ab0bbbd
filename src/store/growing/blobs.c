#include "store/growing/blobs.h"

#include "base/scratch.h"

#include <unistd.h>

/* Room comes in sizes a quarter of a power of two apart, so that freed room soon fits again. */
enum {
    SMALLEST_ROOM = 256,
    N_SIZES = 4 * 32,
};

struct TksBlobFile {
    int fd;
    GMutex lock; /* guards the rest */
    guint64 end;
    GArray *free_offsets[N_SIZES];
};

static guint64 room_of(guint size_number)
{
    return (guint64)(SMALLEST_ROOM / 4 * (4 + size_number % 4)) << size_number / 4;
}

static guint find_size_number(gsize size)
{
    guint number = 0;

    while (room_of(number) < size)
        number++;
    return number;
}

TksBlobFile *tks_blob_file_new(GError **error)
{
    int fd = tks_scratch_open_file(error);
    TksBlobFile *file;

    if (fd < 0)
        return NULL;
    file = g_atomic_rc_box_new0(TksBlobFile);
    file->fd = fd;
    g_mutex_init(&file->lock);
    for (guint i = 0; i < N_SIZES; i++)
        file->free_offsets[i] = g_array_new(FALSE, FALSE, sizeof(guint64));
    return file;
}

TksBlobFile *tks_blob_file_ref(TksBlobFile *file)
{
    return g_atomic_rc_box_acquire(file);
}

static void clear_file(gpointer data)
{
    TksBlobFile *file = data;

    close(file->fd);
    g_mutex_clear(&file->lock);
    for (guint i = 0; i < N_SIZES; i++)
        g_array_unref(file->free_offsets[i]);
}

void tks_blob_file_unref(TksBlobFile *file)
{
    g_atomic_rc_box_release_full(file, clear_file);
}

gboolean tks_blob_write(TksBlob *blob, TksBlobFile *file, GBytes *bytes, GError **error)
{
    gsize size = g_bytes_get_size(bytes);
    guint number = find_size_number(size);
    GArray *offsets = file->free_offsets[number];

    g_mutex_lock(&file->lock);
    *blob = (TksBlob){tks_blob_file_ref(file), file->end, size};
    if (offsets->len > 0) {
        blob->offset = g_array_index(offsets, guint64, offsets->len - 1);
        g_array_set_size(offsets, offsets->len - 1);
    } else {
        file->end += room_of(number);
    }
    g_mutex_unlock(&file->lock);
    return tks_scratch_write_file(file->fd, blob->offset, g_bytes_get_data(bytes, NULL), size,
                                  error);
}

GBytes *tks_blob_read(const TksBlob *blob, GError **error)
{
    g_autofree guint8 *data = g_malloc(blob->size);

    if (!tks_scratch_read_file(blob->file->fd, blob->offset, data, blob->size, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), blob->size);
}

void tks_blob_clear(TksBlob *blob)
{
    if (!blob->file)
        return;
    g_mutex_lock(&blob->file->lock);
    g_array_append_val(blob->file->free_offsets[find_size_number(blob->size)], blob->offset);
    g_mutex_unlock(&blob->file->lock);
    g_clear_pointer(&blob->file, tks_blob_file_unref);
}
