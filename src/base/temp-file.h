/* Files that are still being written. A killed program leaves its draft behind, so each new one
 * clears away those that nobody holds any more. */
#pragma once

#include <glib.h>

/* Creates an empty file in `folder` whose name starts with `prefix`. It is held for as long as the
 * returned descriptor is open. On failure, returns -1 with errno set, and leaves `*path` alone. */
int tks_temp_file_create(const char *folder, const char *prefix, int mode, char **path);
