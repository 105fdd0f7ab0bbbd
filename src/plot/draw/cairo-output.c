#include "plot/draw/cairo-output.h"

#include "base/error.h"

cairo_status_t tks_cairo_write(void *output, const unsigned char *data, unsigned int length)
{
    fwrite(data, 1, length, tks_output_file_stream(output));
    return CAIRO_STATUS_SUCCESS;
}

gboolean tks_cairo_commit(TksOutputFile *output, const char *path, cairo_status_t status,
                          GError **error)
{
    if (status != CAIRO_STATUS_SUCCESS)
        return tks_fail(error, TKS_ERROR_IO, _("Cannot write %s: %s."), path,
                        cairo_status_to_string(status));
    return tks_output_file_commit(output, error);
}
