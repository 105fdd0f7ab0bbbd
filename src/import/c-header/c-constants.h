/* The integer constants that a C header defines. Nothing is executed, and nothing included. */
#pragma once

#include "base/text.h"

typedef struct {
    TksText name;
    TksText group; /* its enum's tag or typedef; may be empty */
    guint line;
    gboolean is_known; /* FALSE if it is no simple expression, or depends on the build */
    gint64 value;
} TksCConstant;

/* TksCConstant for each enumerator and each macro with a body and no parameters, in order. They
 * point into `source`. Where the header alone cannot decide an #if, all its branches are read. */
GArray *tks_c_find_constants(TksText source);
