/* Integer constant expressions of C. */
#pragma once

#include "import/c-header/c-tokens.h"

typedef struct {
    const TksCToken *from;
    const TksCToken *to; /* exclusive */
} TksCTokens;

/* What a name stands for: a macro's tokens, or else a value. */
typedef struct {
    TksCTokens body; /* `from` is NULL unless it is a macro */
    gint64 value;
} TksCMeaning;

/* FALSE if the name has no known meaning. */
typedef gboolean (*TksCLookUp)(TksText name, TksCMeaning *meaning, gpointer data);

/* Macros are replaced by their text, as a compiler would. FALSE for anything but arithmetic on
 * known integers. */
gboolean tks_c_evaluate(TksCTokens tokens, TksCLookUp look_up, gpointer data, gint64 *value);
