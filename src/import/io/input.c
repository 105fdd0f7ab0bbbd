#include "import/io/input.h"

#include "base/error.h"

#include <errno.h>

enum {
    BLOCK_SIZE = 256 << 10,
    UTF8_GROWTH = 4,
};

static gssize append_from_source(TksInput *input, GString *bytes)
{
    gsize held = bytes->len;
    gssize got;

    g_string_set_size(bytes, held + BLOCK_SIZE);
    got = tks_source_read(input->source, bytes->str + held, BLOCK_SIZE, &input->failure);
    g_string_truncate(bytes, held + (gsize)MAX(got, 0));
    return got;
}

static void convert(TksInput *input)
{
    char *from = input->unconverted->str;
    gsize from_left = input->unconverted->len;
    gsize to_left = UTF8_GROWTH * from_left;
    gsize held = input->buffer->len;
    char *to = g_string_set_size(input->buffer, held + to_left)->str + held;
    gboolean is_invalid =
        g_iconv(input->converter, &from, &from_left, &to, &to_left) == (gsize)-1 && errno == EILSEQ;

    g_string_truncate(input->buffer, (gsize)(to - input->buffer->str));
    g_string_erase(input->unconverted, 0, from - input->unconverted->str);
    if (is_invalid)
        g_set_error(&input->failure, TKS_ERROR, TKS_ERROR_INPUT,
                    _("After %llu bytes of text, it is not in the encoding that --encoding names."),
                    (unsigned long long)input->dropped + input->buffer->len);
    tks_error_set_option(&input->failure, "encoding");
}

static inline void pass_breaks(TksInput *input, guint64 offset)
{
    while (G_UNLIKELY(input->next_break <= offset)) {
        input->is_after_break = TRUE;
        input->n_passed++;
        input->next_break = input->n_passed < input->breaks->len
                                ? g_array_index(input->breaks, guint64, input->n_passed)
                                : G_MAXUINT64;
    }
}

/* What was just read starts at `offset`. */
static void note_break(TksInput *input, guint64 offset)
{
    const TksUnframer *capture = tks_source_capture(input->source);

    if (!capture || capture->n_breaks == input->n_breaks)
        return;
    input->n_breaks = capture->n_breaks;
    if (input->n_passed == input->breaks->len)
        g_array_set_size(input->breaks, input->n_passed = 0);
    g_array_append_val(input->breaks, offset);
    input->next_break = MIN(input->next_break, offset);
    pass_breaks(input, tks_input_offset(input));
}

static void read_more(TksInput *input)
{
    guint64 offset = input->dropped + input->buffer->len;
    gssize got;

    g_string_erase(input->buffer, 0, (gssize)input->position);
    input->dropped += input->position;
    input->position = input->next_return = 0;
    got = append_from_source(input, input->converter ? input->unconverted : input->buffer);
    if (got > 0)
        note_break(input, offset);
    if (input->converter && got > 0)
        convert(input);
    input->at_end = got <= 0 || input->failure;
}

TksInput *tks_input_new(TksSource *source, const char *encoding, GError **error)
{
    GIConv converter = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
    TksInput *input;

    if (converter == (GIConv)-1) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                    _("--encoding: “%s” is unknown. Examples are UTF-16 and WINDOWS-1252."),
                    encoding);
        tks_error_set_option(error, "encoding");
        return NULL;
    }
    input = g_new0(TksInput, 1);
    input->source = source;
    input->converter = converter;
    input->unconverted = g_string_new(NULL);
    input->buffer = g_string_new(NULL);
    input->breaks = g_array_new(FALSE, FALSE, sizeof(guint64));
    input->next_break = G_MAXUINT64;
    tks_source_rewind(source);
    if (tks_text_has_prefix(tks_input_peek(input, 3), "\xef\xbb\xbf"))
        tks_input_skip(input, 3);
    return input;
}

void tks_input_free(TksInput *input)
{
    if (input->converter)
        g_iconv_close(input->converter);
    g_string_free(input->unconverted, TRUE);
    g_string_free(input->buffer, TRUE);
    g_array_unref(input->breaks);
    g_clear_error(&input->failure);
    g_free(input);
}

TksText tks_input_peek(TksInput *input, gsize size)
{
    while (input->buffer->len - input->position < size && !input->at_end)
        read_more(input);
    return (TksText){input->buffer->str + input->position, input->buffer->len - input->position};
}

void tks_input_skip(TksInput *input, gsize size)
{
    input->position += size;
    pass_breaks(input, tks_input_offset(input));
}

guint64 tks_input_offset(const TksInput *input)
{
    return input->dropped + input->position;
}

static inline gsize find_byte(const char *text, gsize from, gsize to, char byte)
{
    const char *found = memchr(text + from, byte, to - from);

    return found ? (gsize)(found - text) : to;
}

/* The size of the line end at `at`. CR CR LF is one: serial drivers add a CR to CR LF. */
static inline gsize line_end_size(const char *text, gsize at, gsize length)
{
    if (at == length)
        return 0;
    if (text[at] != '\r' || at + 1 == length)
        return 1;
    if (text[at + 1] == '\r' && at + 2 < length && text[at + 2] == '\n')
        return 3;
    return text[at + 1] == '\n' ? 2 : 1;
}

static inline gboolean take_line(TksInput *input, TksText *line)
{
    const GString *buffer = input->buffer;
    gsize end;

    for (;; read_more(input)) {
        if (input->next_return <= input->position)
            input->next_return = find_byte(buffer->str, input->position, buffer->len, '\r');
        end = find_byte(buffer->str, input->position, input->next_return, '\n');
        /* A source that is being watched may be silent for long after a line. */
        if (end + 2 < buffer->len || input->at_end ||
            (end < buffer->len &&
             (buffer->str[end] == '\n' || buffer->str[buffer->len - 1] == '\n')))
            break;
        if (end - input->position > TKS_MAX_LINE_BYTES) {
            input->at_end = TRUE;
            g_set_error(&input->failure, TKS_ERROR, TKS_ERROR_LIMIT,
                        _("Line %llu is longer than the limit of 16 MiB."),
                        (unsigned long long)input->line + 1);
            return FALSE;
        }
    }
    if (end == buffer->len &&
        (end == input->position || input->failure || tks_source_is_cut_short(input->source)))
        return FALSE;
    *line = (TksText){buffer->str + input->position, end - input->position};
    input->line++;
    input->line_ended = end < buffer->len;
    input->position = end + line_end_size(buffer->str, end, buffer->len);
    return TRUE;
}

gboolean tks_input_next_line(TksInput *input, TksText *line)
{
    while (take_line(input, line)) {
        guint64 start = input->dropped + (guint64)(line->data - input->buffer->str);

        pass_breaks(input, start);
        if (G_LIKELY(input->next_break > start + line->length))
            return TRUE;
    }
    return FALSE;
}

gboolean tks_text_next_line(TksText *text, TksText *line)
{
    gsize end = 0;
    gsize used;

    if (text->length == 0)
        return FALSE;
    while (end < text->length && text->data[end] != '\n' && text->data[end] != '\r')
        end++;
    used = end + line_end_size(text->data, end, text->length);
    *line = (TksText){text->data, end};
    *text = (TksText){text->data + used, text->length - used};
    return TRUE;
}

gboolean tks_input_check(const TksInput *input, GError **error)
{
    if (input->failure)
        g_propagate_error(error, g_error_copy(input->failure));
    return !input->failure;
}
