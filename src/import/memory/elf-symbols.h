#pragma once

#include "import/memory/image.h"

/* Adds the variables of an ELF file, file-local ones included, to the image's symbols. */
gboolean tks_elf_add_symbols(const char *path, TksImage *image, GError **error);
