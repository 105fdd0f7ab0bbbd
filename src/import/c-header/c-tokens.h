/* The tokens of a C header. */
#pragma once

#include "base/text.h"

typedef struct {
    TksText text; /* empty only at the end */
    guint line;
    gboolean starts_line;
    gboolean follows_blank;
} TksCToken;

/* TksCToken, pointing into `source` and closed by an empty one that starts a line. Comments are
 * dropped, and a line that ends in a backslash goes on in the next. */
GArray *tks_c_tokenize(TksText source);

static inline gboolean tks_c_token_is(const TksCToken *token, const char *text)
{
    return tks_text_equal(token->text, tks_text(text));
}

static inline gboolean tks_c_token_is_name(const TksCToken *token)
{
    return token->text.length > 0 &&
           (g_ascii_isalpha(token->text.data[0]) || token->text.data[0] == '_');
}
