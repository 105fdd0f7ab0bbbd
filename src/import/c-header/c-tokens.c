#include "import/c-header/c-tokens.h"

static gsize continuation_length(TksText text)
{
    if (tks_text_has_prefix(text, "\\\r\n"))
        return 3;
    return tks_text_has_prefix(text, "\\\n") ? 2 : 0;
}

static gboolean is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

/* Of the blank, comment or continuation that the text starts with; 0 if it starts with a token. */
static gsize blank_length(TksText text)
{
    gsize length = 2;

    if (tks_text_has_prefix(text, "/*")) {
        const char *end = memmem(text.data + 2, text.length - 2, "*/", 2);

        return end ? (gsize)(end + 2 - text.data) : text.length;
    }
    if (tks_text_has_prefix(text, "//")) {
        while (length < text.length && !is_line_end(text.data[length]))
            length +=
                MAX(continuation_length((TksText){text.data + length, text.length - length}), 1);
        return length;
    }
    /* That includes a byte order mark. */
    if (g_ascii_isspace(text.data[0]) || (guchar)text.data[0] > G_MAXINT8)
        return 1;
    return continuation_length(text);
}

static gsize token_length(TksText text)
{
    static const char *const pairs[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    char first = text.data[0];
    gsize length = 0;

    while (length < text.length && (g_ascii_isalnum(text.data[length]) || text.data[length] == '_'))
        length++;
    if (first == '"' || first == '\'') {
        for (length = 1; length < text.length && !is_line_end(text.data[length]); length++) {
            if (text.data[length] == first)
                return length + 1;
            length += text.data[length] == '\\';
        }
        return 1;
    }
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (tks_text_has_prefix(text, pairs[i]))
            return 2;
    return MAX(length, 1);
}

GArray *tks_c_tokenize(TksText source)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(TksCToken));
    TksCToken token = {.line = 1, .starts_line = TRUE};

    while (source.length > 0) {
        gsize length = blank_length(source);

        if (length > 0) {
            token.starts_line |= is_line_end(source.data[0]);
            token.follows_blank = TRUE;
            for (gsize i = 0; i < length; i++)
                token.line += source.data[i] == '\n';
        } else {
            length = token_length(source);
            token.text = (TksText){source.data, length};
            g_array_append_val(tokens, token);
            token.starts_line = token.follows_blank = FALSE;
        }
        source = (TksText){source.data + length, source.length - length};
    }
    token = (TksCToken){tks_text(""), token.line, TRUE, TRUE};
    return g_array_append_val(tokens, token);
}
