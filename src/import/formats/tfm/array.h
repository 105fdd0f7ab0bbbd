/* The profiler's array in a memory image. */
#pragma once

#include "import/memory/image.h"

/* The image's symbols say where the array is. */
gboolean tks_tfm_has_symbol(const TksImage *image);

/* The image's first bytes are a record, or the unused items of an empty array. */
gboolean tks_tfm_starts_image(TksImage *image);

/* Reads the array at its symbol, or else at the start of the image. */
gboolean tks_tfm_read_array(TksImport *import, TksImage *image, GError **error);
