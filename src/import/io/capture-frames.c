#include "import/io/capture-frames.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define START_SIZE (TKS_CAPTURE_MAGIC_SIZE + TKS_FRAME_HEAD_SIZE)

G_STATIC_ASSERT(sizeof TKS_CAPTURE_MAGIC - 1 == TKS_CAPTURE_MAGIC_SIZE);

typedef struct {
    guint kind;
    gsize size;
    gint64 arrival;
} Head;

void tks_capture_put_head(guint8 head[TKS_FRAME_HEAD_SIZE], TksCaptureKind kind, gsize size)
{
    guint32 word = GUINT32_TO_LE((guint32)kind << 24 | (guint32)size);
    gint64 arrival = GINT64_TO_LE(g_get_real_time());

    memcpy(head, &word, sizeof word);
    memcpy(head + sizeof word, &arrival, sizeof arrival);
}

static Head parse_head(const guint8 *bytes)
{
    guint32 word;
    gint64 arrival;

    memcpy(&word, bytes, sizeof word);
    memcpy(&arrival, bytes + sizeof word, sizeof arrival);
    word = GUINT32_FROM_LE(word);
    return (Head){word >> 24, word & TKS_MAX_FRAME_PAYLOAD, GINT64_FROM_LE(arrival)};
}

/* `into` is nullable. */
static gsize take(TksText *framed, guint8 *into, gsize most)
{
    gsize size = MIN(framed->length, most);

    if (into)
        memcpy(into, framed->data, size);
    *framed = (TksText){framed->data + size, framed->length - size};
    return size;
}

static void begin_frame(TksUnframer *unframer, Head head)
{
    unframer->payload_left = head.size;
    unframer->is_data = head.kind == TKS_CAPTURE_DATA;
    unframer->arrival = unframer->is_data ? head.arrival : unframer->arrival;
    unframer->n_breaks += head.kind == TKS_CAPTURE_BREAK;
    unframer->has_ended |= head.kind == TKS_CAPTURE_END;
    unframer->is_damaged = !g_ascii_isupper(head.kind); /* later releases may add kinds */
}

gsize tks_unframe(TksUnframer *unframer, TksText *framed, guint8 *data, gsize room)
{
    gsize filled = 0;

    while (filled < room && !unframer->is_damaged) {
        gsize head_size = unframer->is_past_magic ? TKS_FRAME_HEAD_SIZE : TKS_CAPTURE_MAGIC_SIZE;

        if (unframer->payload_left > 0 && framed->length > 0) {
            gsize size = unframer->is_data ? take(framed, data + filled,
                                                  MIN(unframer->payload_left, room - filled))
                                           : take(framed, NULL, unframer->payload_left);

            unframer->payload_left -= size;
            filled += unframer->is_data ? size : 0;
            continue;
        }
        unframer->head_size +=
            take(framed, unframer->head + unframer->head_size, head_size - unframer->head_size);
        if (unframer->head_size < head_size ||
            (filled > 0 && parse_head(unframer->head).kind == TKS_CAPTURE_BREAK))
            return filled;
        if (unframer->is_past_magic)
            begin_frame(unframer, parse_head(unframer->head));
        unframer->is_past_magic = TRUE;
        unframer->head_size = 0;
    }
    if (unframer->is_damaged)
        take(framed, NULL, framed->length);
    return filled;
}

/* FALSE unless the file starts as a capture does. */
static gboolean read_setup_size(int fd, gsize *size)
{
    guint8 start[START_SIZE];

    if (pread(fd, start, sizeof start, 0) != sizeof start ||
        memcmp(start, TKS_CAPTURE_MAGIC, TKS_CAPTURE_MAGIC_SIZE) != 0)
        return FALSE;
    *size = parse_head(start + TKS_CAPTURE_MAGIC_SIZE).size;
    return parse_head(start + TKS_CAPTURE_MAGIC_SIZE).kind == TKS_CAPTURE_SETUP;
}

char *tks_capture_read_setup(const char *path)
{
    /* Opening a pipe or a port would disturb it. */
    int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    g_autofree char *bytes = NULL;
    gboolean is_read = FALSE;
    gsize size = 0;

    if (fd < 0)
        return NULL;
    if (read_setup_size(fd, &size)) {
        bytes = g_malloc(size + 1);
        is_read = pread(fd, bytes, size, START_SIZE) == (gssize)size;
    }
    close(fd);
    return is_read ? tks_text_dup((TksText){bytes, size}) : NULL;
}

gboolean tks_capture_was_cut_off(int fd)
{
    guint8 last[TKS_FRAME_HEAD_SIZE];
    struct stat status;
    gsize setup_size;

    if (!read_setup_size(fd, &setup_size) || fstat(fd, &status) != 0 ||
        (gsize)status.st_size <= START_SIZE + setup_size + sizeof last ||
        pread(fd, last, sizeof last, status.st_size - (off_t)sizeof last) != sizeof last)
        return FALSE;
    return parse_head(last).kind != TKS_CAPTURE_CLOSED || parse_head(last).size != 0;
}
