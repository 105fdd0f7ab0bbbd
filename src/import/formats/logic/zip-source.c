#include "import/formats/logic/zip-source.h"

#include <errno.h>

typedef struct {
    const TksSource *source;
    guint64 size;
    guint64 offset;
    zip_error_t failure;
} Archive;

static zip_int64_t read_bytes(Archive *archive, void *buffer, guint64 length)
{
    length = MIN(length, archive->size - archive->offset);
    if (!tks_source_read_at(archive->source, archive->offset, buffer, length, NULL)) {
        zip_error_set(&archive->failure, ZIP_ER_READ, EIO);
        return -1;
    }
    archive->offset += length;
    return (zip_int64_t)length;
}

static zip_int64_t serve(void *state, void *data, zip_uint64_t length, zip_source_cmd_t command)
{
    Archive *archive = state;
    zip_int64_t offset;

    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT:
        zip_stat_init(data);
        ((zip_stat_t *)data)->valid = ZIP_STAT_SIZE;
        ((zip_stat_t *)data)->size = archive->size;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_READ:
        return read_bytes(archive, data, length);
    case ZIP_SOURCE_SEEK:
        offset = zip_source_seek_compute_offset(archive->offset, archive->size, data, length,
                                                &archive->failure);
        archive->offset = offset < 0 ? archive->offset : (guint64)offset;
        return offset < 0 ? -1 : 0;
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)archive->offset;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&archive->failure, data, length);
    case ZIP_SOURCE_FREE:
        zip_error_fini(&archive->failure);
        g_free(archive);
        return 0;
    default: /* opening and closing */
        archive->offset = 0;
        return 0;
    }
}

zip_t *tks_zip_open(TksImport *import, guint64 *size, GError **error)
{
    zip_error_t failure;
    zip_source_t *bytes;
    zip_t *zip;

    if (!tks_source_make_seekable(import->source, size, error))
        return NULL;
    zip_error_init(&failure);
    bytes = zip_source_function_create(
        serve, g_memdup2(&(Archive){.source = import->source, .size = *size}, sizeof(Archive)),
        &failure);
    zip = zip_open_from_source(bytes, ZIP_RDONLY, &failure);
    if (!zip) {
        zip_source_free(bytes);
        g_set_error(error, TKS_ERROR, TKS_ERROR_INPUT,
                    _("The zip archive is cut short or damaged (%s). “zip -FF FILE --out "
                      "mended.sr” saves its whole members."),
                    zip_error_strerror(&failure));
    }
    zip_error_fini(&failure);
    return zip;
}
