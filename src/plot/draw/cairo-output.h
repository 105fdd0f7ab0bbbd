/* Lets cairo write a file that appears whole or not at all. */
#pragma once

#include "base/output-file.h"

#include <cairo.h>

/* A cairo_write_func_t whose closure is a TksOutputFile. It leaves failures to the commit, which
 * knows their cause. */
cairo_status_t tks_cairo_write(void *output, const unsigned char *data, unsigned int length);

/* Commits the output unless cairo's `status` is a failure. */
gboolean tks_cairo_commit(TksOutputFile *output, const char *path, cairo_status_t status,
                          GError **error);
