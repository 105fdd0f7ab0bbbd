#include "import/text/log-lines.h"

#include "import/text/lex.h"

static inline gboolean is_control(char byte)
{
    return ((guchar)byte < ' ' && byte != '\t') || byte == '\177';
}

static void skip_escape(TksText *line)
{
    if (!tks_lex_literal(line, "["))
        return;
    while (line->length > 0 && line->data[0] >= ' ' && line->data[0] < '@')
        tks_lex_take(line, 1);
    tks_lex_take(line, line->length > 0);
}

TksText tks_log_clean(TksText line, GString *buffer)
{
    gboolean is_plain = TRUE;

    for (gsize i = 0; i < line.length; i++)
        is_plain &= line.data[i] >= ' ' && (guchar)line.data[i] < '\177';
    if (!is_plain) {
        g_autofree char *valid = NULL;

        for (g_string_truncate(buffer, 0); line.length > 0;) {
            char byte = tks_lex_take(&line, 1).data[0];

            if (byte == '\033')
                skip_escape(&line);
            else if (!is_control(byte))
                g_string_append_c(buffer, byte);
        }
        valid = tks_text_dup((TksText){buffer->str, buffer->len});
        g_string_replace(g_string_assign(buffer, valid), "\u00a0", " ", 0);
        line = tks_text(buffer->str);
    }
    while (line.length > 0 && g_ascii_isspace(line.data[line.length - 1]))
        line.length--;
    return line;
}
