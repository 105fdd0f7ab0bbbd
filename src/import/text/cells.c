#include "import/text/cells.h"

#include "import/io/notes.h"

#include <glib/gi18n.h>

TksCells *tks_cells_new(char separator)
{
    TksCells *cells = g_new0(TksCells, 1);

    cells->separator = separator;
    cells->unquoted = g_string_new(NULL);
    cells->joined = g_string_new(NULL);
    return cells;
}

void tks_cells_free(TksCells *cells)
{
    g_string_free(cells->unquoted, TRUE);
    g_string_free(cells->joined, TRUE);
    g_free(cells);
}

static inline void add_cell(TksCells *cells, TksText text)
{
    static const char no_break_space[] = "\xc2\xa0";

    /* As signed bytes, both blanks and the bytes of a no-break space are at most ' '. */
    if (text.length > 0 && MIN((gint8)text.data[0], (gint8)text.data[text.length - 1]) <= ' ') {
        text = tks_text_trim(text);
        while (text.length > 0 && text.data[text.length - 1] == '\0')
            text.length--; /* padding, from a fixed-width export */
        while (tks_text_has_prefix(text, no_break_space))
            text = tks_text_trim((TksText){text.data + 2, text.length - 2});
        while (text.length >= 2 && memcmp(text.data + text.length - 2, no_break_space, 2) == 0)
            text = tks_text_trim((TksText){text.data, text.length - 2});
    }
    /* An apostrophe keeps such a cell from being a spreadsheet's formula; it is not the text. */
    if (text.length > 1 && text.data[0] == '\'' && text.data[1] && strchr("=+-@", text.data[1]))
        text = (TksText){text.data + 1, text.length - 1};
    if (cells->count < TKS_MAX_COLUMNS)
        cells->texts[cells->count++] = text;
    else
        cells->is_malformed |= text.length > 0;
}

static gboolean ends_cell(const TksCells *cells, TksText rest)
{
    const char *separator = memchr(rest.data, cells->separator, rest.length);

    rest.length = separator ? (gsize)(separator - rest.data) : rest.length;
    return tks_text_trim(rest).length == 0;
}

static gboolean split_quoted(TksCells *cells, TksText row)
{
    char *out = g_string_set_size(cells->unquoted, row.length)->str;
    const char *cell = out;
    gboolean is_quoted = FALSE;
    gboolean spans_lines = FALSE; /* the quoted text holds a line break */

    cells->count = 0;
    for (gsize i = 0; i < row.length; i++) {
        char c = row.data[i];

        if (c == '"' && is_quoted) {
            is_quoted = i + 1 < row.length && row.data[i + 1] == '"';
            if (is_quoted)
                *out++ = row.data[i++];
            else if (spans_lines &&
                     !ends_cell(cells, (TksText){row.data + i + 1, row.length - i - 1}))
                return FALSE; /* it opens a later row's cell, so the first quote never closed */
            spans_lines &= is_quoted;
        } else if (c == '"' && tks_text_trim((TksText){cell, (gsize)(out - cell)}).length == 0) {
            is_quoted = TRUE;
        } else if (c == cells->separator && !is_quoted) {
            add_cell(cells, (TksText){cell, (gsize)(out - cell)});
            cell = out;
        } else {
            spans_lines |= is_quoted && c == '\n';
            *out++ = c;
        }
    }
    add_cell(cells, (TksText){cell, (gsize)(out - cell)});
    return !is_quoted;
}

/* The top bit of each byte of `word` that equals `byte`. */
static inline guint64 match_bytes(guint64 word, char byte)
{
    const guint64 low_bits = G_GUINT64_CONSTANT(0x7f7f7f7f7f7f7f7f);
    guint64 differing = word ^ G_GUINT64_CONSTANT(0x0101010101010101) * (guchar)byte;

    return ~(((differing & low_bits) + low_bits) | differing | low_bits);
}

/* Up to eight bytes from `at`, padded with zeros. */
static inline guint64 load_word(TksText row, gsize at)
{
    gsize missing = at + 8 > row.length ? at + 8 - row.length : 0;
    guint64 word = 0;

    if (row.length < 8) {
        memcpy(&word, row.data, row.length);
        return GUINT64_FROM_LE(word);
    }
    memcpy(&word, row.data + at - missing, 8);
    return GUINT64_FROM_LE(word) >> 8 * missing;
}

gboolean tks_cells_split(TksCells *cells, TksText row)
{
    gsize start = 0;

    cells->count = 0;
    cells->is_malformed = FALSE;
    for (gsize at = 0; at < row.length; at += 8) {
        guint64 word = load_word(row, at);

        if (match_bytes(word, '"'))
            return split_quoted(cells, row);
        for (guint64 found = match_bytes(word, cells->separator); found; found &= found - 1) {
            gsize end = at + (gsize)__builtin_ctzll(found) / 8;

            add_cell(cells, (TksText){row.data + start, end - start});
            start = end + 1;
        }
    }
    add_cell(cells, (TksText){row.data + start, row.length - start});
    return TRUE;
}

gboolean tks_cells_read(TksCells *cells, TksText line, TksInput *input, GError **error)
{
    const gsize longest_quoted_row = 1 << 16;
    guint64 first_line = input->line;
    GString *joined = cells->joined;

    if (tks_cells_split(cells, line))
        return TRUE;
    g_string_append_len(g_string_truncate(joined, 0), line.data, (gssize)line.length);
    while (joined->len < longest_quoted_row && tks_input_next_line(input, &line)) {
        g_string_append_len(g_string_append_c(joined, '\n'), line.data, (gssize)line.length);
        if (memchr(line.data, '"', line.length) &&
            split_quoted(cells, (TksText){joined->str, joined->len}))
            return TRUE;
    }
    /* On the last line, the file was merely cut short, and the row is taken as unreadable. */
    cells->is_malformed = input->line == first_line;
    return cells->is_malformed ||
           tks_fail_at(error, TKS_LINE(first_line),
                       _("A quote opens here and does not close, so the rows after it cannot be "
                         "told from its text."));
}

guint tks_cells_used(const TksCells *cells)
{
    guint count = cells->count;

    while (count > 0 && cells->texts[count - 1].length == 0)
        count--;
    return count;
}
