#include "import/io/source.h"

#include "base/error.h"
#include "base/scratch.h"
#include "import/io/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    BLOCK_SIZE = 256 << 10,
    FREE_EXPANSION = 256 << 20,
    MAX_EXPANSION = 1000, /* times the packed size, beyond the free amount */
    GZIP_WINDOW = 16 + MAX_WBITS,
};

typedef enum {
    PACKING_NONE,
    PACKING_GZIP,
    PACKING_ZSTD,
    PACKING_CAPTURE,
} Packing;

struct TksSource {
    const TksJob *job;
    char *folder; /* nullable */
    int fd;
    TksScratch *copy; /* if set, it holds the bytes instead of `fd` */
    guint64 size;
    guint64 offset;

    /* To tell whether the file was rewritten. */
    struct stat opened;
    guint32 crc; /* of the bytes before `offset` */
    gboolean is_read_at_random;

    Packing packing;
    z_stream gzip;
    ZSTD_DCtx *zstd;
    guint8 *block;
    ZSTD_inBuffer packed;
    guint64 unpacked_size;
    gboolean is_mid_stream;
    gboolean is_cut_short;

    TksUnframer unframer;
    TksSourcePause pause;
    gpointer pause_data;
    gboolean has_stopped_following;
};

static gboolean fail_to_read(int code, GError **error)
{
    return tks_fail(error, TKS_ERROR_IO, _("Cannot read it: %s."), g_strerror(code));
}

gboolean tks_source_read_at(const TksSource *source, guint64 offset, gpointer buffer, gsize size,
                            GError **error)
{
    if (offset > source->size || size > source->size - offset)
        return tks_fail(error, TKS_ERROR_INPUT, _("The file ends too soon."));
    if (source->copy)
        return tks_scratch_read(source->copy, offset, buffer, size, error);
    for (gsize done = 0; done < size;) {
        gssize got =
            pread(source->fd, (guint8 *)buffer + done, size - done, (off_t)(offset + done));

        if (got == 0)
            return tks_fail(error, TKS_ERROR_INPUT, _("The file shrank while it was being read."));
        if (got < 0 && errno != EINTR)
            return fail_to_read(errno, error);
        done += (gsize)MAX(got, 0);
    }
    return TRUE;
}

/* A pipe or terminal may stay silent for ever, so the wait also ends on cancellation. */
static gboolean wait_for_bytes(const TksSource *source, GError **error)
{
    GCancellable *cancellable = source->job ? source->job->cancellable : NULL;
    GPollFD watched[2] = {{.fd = source->fd, .events = G_IO_IN}};
    gboolean can_be_cancelled = g_cancellable_make_pollfd(cancellable, &watched[1]);

    while (g_poll(watched, can_be_cancelled ? 2 : 1, -1) < 0 && errno == EINTR)
        continue;
    if (can_be_cancelled)
        g_cancellable_release_fd(cancellable);
    return tks_job_check(source->job, error);
}

static gboolean copy_stream(TksSource *source, GError **error)
{
    source->copy = tks_scratch_new();
    for (;;) {
        gssize got;

        if (!wait_for_bytes(source, error))
            return FALSE;
        got = read(source->fd, source->block, BLOCK_SIZE);
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            return fail_to_read(errno, error);
        if (!tks_scratch_append(source->copy, source->block, (gsize)MAX(got, 0), error))
            return FALSE;
        source->size = tks_scratch_size(source->copy);
        if (got == 0)
            return TRUE;
    }
}

static gboolean find_packing(TksSource *source, GError **error)
{
    char head[TKS_CAPTURE_MAGIC_SIZE] = {0};
    guint32 magic;

    if (!tks_source_read_at(source, 0, head, MIN(source->size, sizeof head), error))
        return FALSE;
    memcpy(&magic, head, sizeof magic);
    magic = GUINT32_FROM_LE(magic);
    if (memcmp(head, TKS_CAPTURE_MAGIC, sizeof head) == 0) {
        source->packing = PACKING_CAPTURE;
    } else if ((magic & 0xffff) == 0x8b1f && (magic >> 16 & 0xff) == Z_DEFLATED) {
        source->packing = PACKING_GZIP;
        inflateInit2(&source->gzip, GZIP_WINDOW);
    } else if (magic == ZSTD_MAGICNUMBER ||
               (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START) {
        source->packing = PACKING_ZSTD;
        source->zstd = ZSTD_createDCtx();
        /* By default the library refuses what `zstd --long` writes. */
        ZSTD_DCtx_setParameter(source->zstd, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }
    return TRUE;
}

static TksSource *open_file(const char *path, const TksJob *job, GError **error)
{
    g_autoptr(TksSource) source = g_new0(TksSource, 1);
    gboolean is_stdin = g_str_equal(path, "-");
    const struct stat *status = &source->opened;

    source->job = job;
    source->block = g_malloc(BLOCK_SIZE);
    /* Without O_NONBLOCK, opening a named pipe waits for its writer, and cannot be cancelled. */
    source->fd =
        is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (source->fd < 0 || fstat(source->fd, &source->opened) != 0) {
        fail_to_read(errno, error);
        return NULL;
    }
    source->size = (guint64)status->st_size;
    /* Files that the kernel makes up as they are read claim to be empty. */
    if ((is_stdin || !S_ISREG(status->st_mode) || source->size == 0) && !copy_stream(source, error))
        return NULL;
    return find_packing(source, error) ? g_steal_pointer(&source) : NULL;
}

TksSource *tks_source_open(const char *path, const TksJob *job, GError **error)
{
    g_autofree char *folder = tks_folder_of_recording(path);
    g_autoptr(GPtrArray) traces = NULL;
    g_autofree char *metadata = NULL;
    TksSource *source;

    if (!folder)
        return open_file(path, job, error);
    if (!(traces = tks_folder_find_traces(folder, error)))
        return NULL;
    metadata = g_build_filename(traces->pdata[0], TKS_FOLDER_METADATA, NULL);
    if ((source = open_file(metadata, job, error)))
        source->folder = g_steal_pointer(&folder);
    return source;
}

const char *tks_source_folder(const TksSource *source)
{
    return source->folder;
}

void tks_source_free(TksSource *source)
{
    if (source->fd >= 0)
        close(source->fd);
    g_clear_pointer(&source->copy, tks_scratch_free);
    inflateEnd(&source->gzip);
    ZSTD_freeDCtx(source->zstd);
    g_free(source->block);
    g_free(source->folder);
    g_free(source);
}

gboolean tks_source_is_plain_file(const TksSource *source)
{
    return !source->copy && source->packing == PACKING_NONE;
}

gboolean tks_source_is_cut_short(const TksSource *source)
{
    return source->is_cut_short;
}

gboolean tks_source_ends_in_newline(const TksSource *source)
{
    char last = 0;

    return source->packing == PACKING_NONE && source->size > 0 &&
           tks_source_read_at(source, source->size - 1, &last, 1, NULL) && last == '\n';
}

static gssize read_stored(TksSource *source, gpointer buffer, gsize size, GError **error)
{
    size = MIN(size, source->size - source->offset);
    if (!tks_job_step(source->job, _("Reading"),
                      (double)source->offset / (double)MAX(source->size, 1), error) ||
        !tks_source_read_at(source, source->offset, buffer, size, error))
        return -1;
    source->offset += size;
    source->crc = libdeflate_crc32(source->crc, buffer, size);
    return (gssize)size;
}

static gboolean fail_damaged(const TksSource *source, const char *complaint, GError **error)
{
    return tks_fail(error, TKS_ERROR_INPUT,
                    _("The compressed data is damaged before offset %llu (%s), so nothing "
                      "unpacked from it can be trusted."),
                    (unsigned long long)source->offset, complaint);
}

static gboolean check_zstd(const TksSource *source, gsize result, GError **error)
{
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return TRUE;
    case ZSTD_error_memory_allocation:
    case ZSTD_error_frameParameter_windowTooLarge:
        return tks_fail(error, TKS_ERROR_LIMIT,
                        _("There is not enough memory for the window that it was compressed with. "
                          "Compress it again without --long."));
    case ZSTD_error_dictionary_wrong:
        return tks_fail(
            error, TKS_ERROR_INPUT,
            _("It was compressed with a dictionary. Unpack it first, with zstd -d -D."));
    default:
        return fail_damaged(source, ZSTD_getErrorName(result), error);
    }
}

/* Either format may hold several streams in a row. */
static gboolean unpack_some(TksSource *source, ZSTD_outBuffer *plain, GError **error)
{
    ZSTD_inBuffer *packed = &source->packed;
    z_stream *gzip = &source->gzip;
    int result;

    if (source->packing == PACKING_ZSTD) {
        gsize left = ZSTD_decompressStream(source->zstd, plain, packed);

        source->is_mid_stream = left != 0;
        return check_zstd(source, left, error);
    }
    if (!source->is_mid_stream && source->block[packed->pos] == 0) {
        packed->pos++; /* padding, as tape archivers add */
        return TRUE;
    }
    gzip->next_in = source->block + packed->pos;
    gzip->avail_in = (uInt)(packed->size - packed->pos);
    gzip->next_out = plain->dst;
    gzip->avail_out = (uInt)plain->size;
    result = inflate(gzip, Z_NO_FLUSH);
    packed->pos = packed->size - gzip->avail_in;
    plain->pos = plain->size - gzip->avail_out;
    source->is_mid_stream = result != Z_STREAM_END;
    if (result == Z_STREAM_END)
        inflateReset(gzip);
    return result >= 0 || result == Z_BUF_ERROR || fail_damaged(source, zError(result), error);
}

static gssize read_unpacked(TksSource *source, gpointer buffer, gsize size, GError **error)
{
    ZSTD_outBuffer plain = {buffer, MIN(size, G_MAXINT), 0};

    while (plain.pos == 0) {
        gssize got = 1;

        if (source->packed.pos == source->packed.size) {
            if ((got = read_stored(source, source->block, BLOCK_SIZE, error)) < 0)
                return -1;
            source->packed = (ZSTD_inBuffer){source->block, (gsize)got, 0};
        }
        if (got == 0 && !source->is_mid_stream)
            return 0;
        if (!unpack_some(source, &plain, error))
            return -1;
        if (got == 0 && plain.pos == 0) {
            source->is_cut_short = source->is_mid_stream;
            return 0;
        }
    }
    source->unpacked_size += plain.pos;
    if (source->unpacked_size > FREE_EXPANSION + MAX_EXPANSION * source->size) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_LIMIT,
                    _("It unpacks to more than %d times its size. If that is intended, unpack it "
                      "first."),
                    MAX_EXPANSION);
        return -1;
    }
    return tks_job_check(source->job, error) ? (gssize)plain.pos : -1;
}

static gssize read_unframed(TksSource *source, gpointer buffer, gsize size, GError **error)
{
    ZSTD_inBuffer *packed = &source->packed;

    for (;;) {
        TksText framed = {(const char *)source->block + packed->pos, packed->size - packed->pos};
        gsize filled = tks_unframe(&source->unframer, &framed, buffer, size);
        gssize got;

        packed->pos = packed->size - framed.length;
        if (filled > 0)
            return (gssize)filled;
        if (source->pause && !source->has_stopped_following &&
            !source->pause(source->pause_data, source->offset, &source->size, error))
            return -1;
        if ((got = read_stored(source, source->block, BLOCK_SIZE, error)) <= 0) {
            source->is_cut_short = !source->unframer.has_ended;
            return got;
        }
        *packed = (ZSTD_inBuffer){source->block, (gsize)got, 0};
    }
}

const TksUnframer *tks_source_capture(const TksSource *source)
{
    return source->packing == PACKING_CAPTURE ? &source->unframer : NULL;
}

void tks_source_follow(TksSource *source, guint64 size, TksSourcePause pause, gpointer data)
{
    source->size = size;
    source->pause = pause;
    source->pause_data = data;
}

void tks_source_stop_following(TksSource *source)
{
    source->has_stopped_following = TRUE;
}

gssize tks_source_read(TksSource *source, gpointer buffer, gsize size, GError **error)
{
    if (source->packing == PACKING_CAPTURE)
        return read_unframed(source, buffer, size, error);
    if (source->packing == PACKING_NONE)
        return read_stored(source, buffer, size, error);
    return read_unpacked(source, buffer, size, error);
}

void tks_source_rewind(TksSource *source)
{
    source->offset = source->unpacked_size = 0;
    source->crc = 0;
    source->packed = (ZSTD_inBuffer){0};
    source->is_mid_stream = FALSE;
    source->unframer = (TksUnframer){0};
    source->has_stopped_following = FALSE;
    if (source->packing == PACKING_GZIP)
        inflateReset(&source->gzip);
    else if (source->packing == PACKING_ZSTD)
        ZSTD_DCtx_reset(source->zstd, ZSTD_reset_session_only);
}

static gboolean unpack_to_scratch(TksSource *source, GError **error)
{
    g_autoptr(TksScratch) plain = tks_scratch_new();
    g_autofree guint8 *buffer = g_malloc(BLOCK_SIZE);
    gssize got;

    tks_source_rewind(source);
    while ((got = tks_source_read(source, buffer, BLOCK_SIZE, error)) > 0)
        if (!tks_scratch_append(plain, buffer, (gsize)got, error))
            return FALSE;
    if (got < 0 || !tks_source_check_unchanged(source, error))
        return FALSE;
    g_clear_pointer(&source->copy, tks_scratch_free);
    source->copy = g_steal_pointer(&plain);
    source->size = tks_scratch_size(source->copy);
    source->packing = PACKING_NONE;
    source->offset = 0;
    return TRUE;
}

gboolean tks_source_make_seekable(TksSource *source, guint64 *size, GError **error)
{
    if (source->packing != PACKING_NONE && !unpack_to_scratch(source, error))
        return FALSE;
    source->is_read_at_random = TRUE;
    *size = source->size;
    return TRUE;
}

static gboolean still_holds_what_was_read(const TksSource *source)
{
    g_autofree guint8 *buffer = g_malloc(BLOCK_SIZE);
    guint32 crc = 0;

    for (guint64 at = 0; at < source->offset; at += BLOCK_SIZE) {
        gsize size = MIN(BLOCK_SIZE, source->offset - at);

        if (!tks_source_read_at(source, at, buffer, size, NULL))
            return FALSE;
        crc = libdeflate_crc32(crc, buffer, size);
    }
    return crc == source->crc;
}

gboolean tks_source_check_unchanged(const TksSource *source, GError **error)
{
    const struct stat *then = &source->opened;
    struct stat now;

    if (source->copy || source->packing == PACKING_CAPTURE) /* which only ever grows */
        return TRUE;
    if (fstat(source->fd, &now) != 0)
        return fail_to_read(errno, error);
    if (now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
        now.st_mtim.tv_nsec == then->st_mtim.tv_nsec)
        return TRUE;
    return (!source->is_read_at_random && still_holds_what_was_read(source)) ||
           tks_fail(error, TKS_ERROR_INPUT,
                    _("The file was rewritten while it was being read. Open it again when its "
                      "writer has finished."));
}
