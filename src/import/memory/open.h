/* Opens the input as memory, with --base and the symbols of --elf applied. */
#pragma once

#include "import/memory/forms.h"

/* The form of dump that fits at least that well, or NULL. */
const TksDumpForm *tks_dump_find_form(const TksProbe *probe, TksFit least);

/* Without a form, the input is raw. */
TksImage *tks_dump_open_as(TksImport *import, const TksDumpForm *form, GError **error);

/* In whichever form the input has. */
TksImage *tks_dump_open(TksImport *import, GError **error);
