#pragma once

#include "import/dump/image.h"

/* The input as memory, whichever form it has, with --base and the symbols of --elf applied. */
TksImage *tks_dump_open(TksImport *import, GError **error);
