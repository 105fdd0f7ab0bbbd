/* The recorder's buffer, or a stream that was drained from it, in a memory image. */
#pragma once

#include "import/memory/image.h"

/* Finds the first buffer or, if there is none, the first stream. */
gboolean tks_recorder_find(TksImport *import, TksImage *image, guint64 *address);

gboolean tks_recorder_read_memory(TksImport *import, TksImage *image, guint64 address,
                                  GError **error);
