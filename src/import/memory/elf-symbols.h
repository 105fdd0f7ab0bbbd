#pragma once

#include "import/memory/image.h"

/* Adds the variables of an ELF file, file-local ones included, to the image's symbols. */
gboolean tks_elf_add_symbols(const char *path, TksImage *image, GError **error);

/* Adds its functions to a table from allocated 64-bit addresses to allocated names. The address of
 * Thumb code is odd. */
gboolean tks_elf_add_functions(const char *path, GHashTable *names, GError **error);
