#include "import/formats/linux/text/source.h"

#include "import/text/lex.h"

#include <zlib.h>

enum {
    PREAMBLE_SIZE = 1024,
    BLOCK_SIZE = 64 << 10,
};

struct TksTraceText {
    TksImport *import;
    gboolean is_from_input; /* as opposed to `unread` */
    TksText unread;
    guint64 number;

    gboolean is_unpacking;
    z_stream zlib;
    GString *unpacked; /* ends with `unread` */

    gboolean is_page;
    gboolean is_in_trace;
    gboolean is_quoted; /* the trace is a JavaScript string */
    GString *unquoted;

    GString *joined;
    gboolean has_next;
    TksText next;
};

gboolean tks_trace_text_is_page(TksText head)
{
    head = tks_text_trim(head);
    return (head.length >= 14 && g_ascii_strncasecmp(head.data, "<!doctype html", 14) == 0) ||
           (head.length >= 5 && g_ascii_strncasecmp(head.data, "<html", 5) == 0);
}

gsize tks_trace_text_find_packed(TksText head)
{
    TksText rest = {head.data, MIN(head.length, PREAMBLE_SIZE)};

    if (!tks_lex_split_at(&rest, "TRACE:\n", NULL) || rest.length < 2 || rest.data[0] != 'x' ||
        ('x' << 8 | (guchar)rest.data[1]) % 31 != 0)
        return 0;
    return (gsize)(rest.data - head.data);
}

static void unpack_more(TksTraceText *text)
{
    TksText packed = tks_input_peek(text->import->input, 1);
    gsize held = text->unread.length;
    int result;

    g_string_erase(text->unpacked, 0, (gssize)(text->unpacked->len - held));
    g_string_set_size(text->unpacked, held + BLOCK_SIZE);
    text->zlib.next_in = (Bytef *)packed.data;
    text->zlib.avail_in = (uInt)packed.length;
    text->zlib.next_out = (Bytef *)text->unpacked->str + held;
    text->zlib.avail_out = BLOCK_SIZE;
    result = held > TKS_MAX_LINE_BYTES ? Z_DATA_ERROR : inflate(&text->zlib, Z_NO_FLUSH);
    tks_input_skip(text->import->input, packed.length - text->zlib.avail_in);
    g_string_truncate(text->unpacked, held + BLOCK_SIZE - text->zlib.avail_out);
    text->unread = (TksText){text->unpacked->str, text->unpacked->len};
    text->is_unpacking = result == Z_OK;
    if (result == Z_OK || result == Z_STREAM_END)
        return;
    while (text->unread.length > 0 && text->unread.data[text->unread.length - 1] != '\n')
        text->unread.length--;
    tks_notes_count(text->import->notes, "cut-short", TKS_LINE(text->number + 1),
                    _("The compressed trace is cut short or damaged, so later records are "
                      "missing."));
}

static gboolean read_line(TksTraceText *text, TksText *line)
{
    TksInput *input = text->import->input;

    while (text->is_unpacking && !memchr(text->unread.data, '\n', text->unread.length))
        unpack_more(text);
    if (!(text->is_from_input ? tks_input_next_line(input, line)
                              : tks_text_next_line(&text->unread, line)))
        return FALSE;
    text->number++;
    if (text->is_from_input && !input->line_ended && !text->is_page)
        tks_notes_count(text->import->notes, "unended-line", TKS_LINE(text->number),
                        _("The last line has no line end, so it may be cut short."));
    return TRUE;
}

/* Up to the escaped line end or the closing quote. */
static TksText unquote(TksTraceText *text, TksText line)
{
    g_string_truncate(text->unquoted, 0);
    text->is_in_trace = line.length > 0 && line.data[line.length - 1] == '\\';
    line.length -= text->is_in_trace ? 1 : 0;
    while (line.length > 0 && !tks_lex_is(line, "\\n") && !tks_lex_is(line, "\\n\";") &&
           !tks_lex_is(line, "\";")) {
        if (!tks_text_has_prefix(line, "\\\"") && !tks_text_has_prefix(line, "\\\\"))
            g_string_append_c(text->unquoted, *tks_lex_take(&line, 1).data);
        else
            g_string_append_c(text->unquoted, tks_lex_take(&line, 2).data[1]);
    }
    return (TksText){text->unquoted->str, text->unquoted->len};
}

/* A page's trace runs from the kernel's heading to the end of its script element or string. */
static gboolean keep_from_page(TksTraceText *text, TksText *line)
{
    TksText rest = tks_text_trim(*line);

    if (!text->is_in_trace) {
        text->is_quoted = rest.length > 0 && rest.data[rest.length - 1] == '\\';
        if (tks_text_has_prefix(rest, "<script"))
            tks_lex_split_at(&rest, ">", NULL);
        text->is_in_trace = tks_text_has_prefix(rest, "# tracer:") ||
                            (text->is_quoted && tks_text_has_prefix(rest, "var linuxPerfData"));
        return FALSE;
    }
    if (text->is_quoted)
        *line = unquote(text, *line);
    else if (tks_lex_split_at(&rest, "</script>", line))
        text->is_in_trace = FALSE;
    return TRUE;
}

static gboolean read_kept_line(TksTraceText *text, TksText *line)
{
    while (read_line(text, line))
        if (!text->is_page || keep_from_page(text, line))
            return TRUE;
    return FALSE;
}

TksTraceText *tks_trace_text_new(TksImport *import, GBytes *memory)
{
    TksTraceText *text = g_new0(TksTraceText, 1);
    TksText head = memory ? tks_text("") : tks_input_peek(import->input, PREAMBLE_SIZE);
    gsize packed = tks_trace_text_find_packed(head);

    text->import = import;
    text->is_from_input = !memory && !packed;
    text->unread = tks_text_of_bytes(memory);
    text->is_unpacking = packed && inflateInit(&text->zlib) == Z_OK;
    text->unpacked = g_string_new(NULL);
    text->is_page = tks_trace_text_is_page(head);
    text->unquoted = g_string_new(NULL);
    text->joined = g_string_new(NULL);
    tks_input_skip(import->input, packed);
    return text;
}

void tks_trace_text_free(TksTraceText *text)
{
    inflateEnd(&text->zlib);
    g_string_free(text->unpacked, TRUE);
    g_string_free(text->unquoted, TRUE);
    g_string_free(text->joined, TRUE);
    g_free(text);
}

/* Every line comes here, and memchr() is several times faster than memmem(). */
static gboolean starts_a_stack(TksText line)
{
    for (TksText rest = line; tks_lex_until(&rest, 'k'), tks_lex_char(&rest, 'k');)
        if (rest.data - line.data >= 5 && memcmp(rest.data - 5, "stack", 5) == 0)
            return tks_lex_contains(line, "stack trace") || tks_lex_contains(line, "_stack:");
    return FALSE;
}

/* It looks ahead only for a stack's frames, so that a live trace shows its last line at once. */
gboolean tks_trace_text_next(TksTraceText *text, TksText *line, guint64 *number)
{
    GString *joined = text->joined;

    if (text->has_next)
        *line = text->next;
    else if (!read_kept_line(text, line))
        return FALSE;
    *number = text->number;
    text->has_next = FALSE;
    if (!starts_a_stack(*line))
        return TRUE;
    g_string_truncate(joined, 0);
    text->next = *line;
    do {
        g_string_append_len(joined, "\n", joined->len > 0);
        g_string_append_len(joined, text->next.data, (gssize)text->next.length);
        text->has_next = read_kept_line(text, &text->next);
    } while (text->has_next && joined->len < BLOCK_SIZE &&
             tks_text_has_prefix(tks_text_trim(text->next), "=> "));
    *line = (TksText){joined->str, joined->len};
    return TRUE;
}
