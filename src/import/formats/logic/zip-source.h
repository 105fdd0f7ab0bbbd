/* Opens the input as a zip archive, also if it came through a pipe. */
#pragma once

#include "import/reader/reader.h"

#include <zip.h>

/* Close it with zip_discard(), before the import ends. `size` is the archive's. */
zip_t *tks_zip_open(TksImport *import, guint64 *size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)
