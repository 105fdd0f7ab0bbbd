/* An array as GDB's `print` shows it, on one line or many. Each number is a 32-bit word.
 *
 *   $1 = {{tag = 1, count = 12854}, {tag = 0, count = 0} <repeats 2047 times>}
 */
#include "import/memory/forms.h"

enum {
    WORD_SIZE = 4,
    MAX_DEPTH = 8,
};

typedef struct {
    TksImport *import;
    GByteArray *bytes;
    guint64 line; /* of its start */
    gboolean is_cut_short;
    guint depth;
    guint starts[MAX_DEPTH]; /* of the open braces, in `bytes` */
    guint element;           /* the start of the latest whole one */
} Value;

/* From the opening brace, or empty if no value starts in this line. */
static TksText find_value(TksText line)
{
    gsize at = 1;

    if (tks_text_has_prefix(line, "(gdb) "))
        line = tks_text_trim((TksText){line.data + 6, line.length - 6});
    if (tks_text_has_prefix(line, "{{tag = "))
        return line;
    if (!tks_text_has_prefix(line, "$"))
        return tks_text("");
    while (at < line.length && g_ascii_isdigit(line.data[at]))
        at++;
    line = (TksText){line.data + at, line.length - at};
    return tks_text_has_prefix(line, " = {") ? (TksText){line.data + 3, line.length - 3}
                                             : tks_text("");
}

static TksFit probe(const TksProbe *probe)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksText head = probe->head;

    for (TksText line; probe->is_text && tks_text_next_line(&head, &line);)
        if (find_value(tks_dump_clean_line(line, buffer)).length > 0)
            return TKS_FIT_MAGIC;
    return TKS_FIT_NONE;
}

static gboolean fail_in_value(const Value *value, TksText text, GError **error)
{
    g_autofree char *excerpt = tks_text_excerpt(text);

    return tks_fail_at(error, TKS_LINE(value->import->input->line),
                       _("“%s” is not part of an array of 32-bit words. Print only the array, or "
                         "write it out with “dump binary value”."),
                       excerpt);
}

/* `text` is what stands between < and >. */
static gboolean repeat_element(Value *value, TksText text, GError **error)
{
    static const char before[] = "repeats ", after[] = " times";
    guint size = value->bytes->len - value->element;
    gint64 times = 0;

    if (!tks_text_has_prefix(text, before) || text.length <= strlen(before) + strlen(after) ||
        !tks_parse_int(text.data + strlen(before), text.length - strlen(before) - strlen(after),
                       &times) ||
        times < 1 || size == 0 || times > (TKS_MAX_IMAGE_BYTES - (gint64)value->element) / size)
        return fail_in_value(value, text, error);
    g_byte_array_set_size(value->bytes, value->element + (guint)times * size);
    for (guint at = value->element + size; at < value->bytes->len; at += size)
        memcpy(value->bytes->data + at, value->bytes->data + value->element, size);
    return TRUE;
}

static gboolean add_number(Value *value, TksText text, GError **error)
{
    gint64 number = 0;

    if (!tks_parse_int(text.data, text.length, &number) || number < G_MININT32 ||
        number > G_MAXUINT32 || value->bytes->len >= TKS_MAX_IMAGE_BYTES)
        return fail_in_value(value, text, error);
    value->element = value->bytes->len;
    tks_dump_append_word(value->bytes, (guint64)number, WORD_SIZE);
    return TRUE;
}

static gsize length_until(TksText text, const char *stops)
{
    gsize length = 1;

    while (length < text.length && !strchr(stops, text.data[length]))
        length++;
    return length;
}

/* Returns the bytes used, or 0 after an error. */
static gsize read_token(Value *value, TksText text, GError **error)
{
    char first = text.data[0];
    gsize length = length_until(text, first == '<' ? ">" : " \t,{}.");
    TksText rest = tks_text_trim((TksText){text.data + length, text.length - length});

    if (first == '{' && value->depth < MAX_DEPTH) {
        value->starts[value->depth++] = value->bytes->len;
    } else if (first == '}') {
        value->element = value->starts[--value->depth];
    } else if (tks_text_has_prefix(text, "...")) {
        tks_notes_count(value->import->notes, "print-limit", TKS_LINE(value->import->input->line),
                        _("GDB printed only the start of the array, so later records are missing. "
                          "Give it “set print elements unlimited” first."));
        value->is_cut_short = TRUE;
        return 3;
    } else if (first != ',' && first != '=' && !g_ascii_isspace(first)) {
        /* A member's name, an index, or whatever the end of the file cut in two. */
        if (tks_text_has_prefix(rest, "=") ||
            (rest.length == 0 && !value->import->input->line_ended))
            return length;
        if (first == '<' && rest.length > 0)
            return repeat_element(value, (TksText){text.data + 1, length - 1}, error) ? length + 1
                                                                                      : 0;
        return add_number(value, (TksText){text.data, length}, error) ? length : 0;
    }
    return 1;
}

static gboolean read_line(Value *value, TksText text, GError **error)
{
    do {
        gsize used = read_token(value, text, error);

        if (used == 0)
            return FALSE;
        text = (TksText){text.data + used, text.length - used};
    } while (text.length > 0 && value->depth > 0);
    return TRUE;
}

/* Of several values the longest is kept, or the later of two that are as long. */
static void keep_longer(Value *value, Value *kept)
{
    Value other = *kept;

    if (value->bytes->len >= kept->bytes->len) {
        *kept = *value;
        *value = other;
    }
    if (value->bytes->len > 0)
        tks_notes_count(value->import->notes, "other-value", TKS_LINE(value->line),
                        _("Only the longest value is read, so another was skipped."));
    g_byte_array_set_size(value->bytes, 0);
    value->depth = value->element = 0;
    value->is_cut_short = FALSE;
}

static gboolean load(TksImport *import, TksImage *image, GError **error)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GByteArray) first = g_byte_array_new();
    g_autoptr(GByteArray) second = g_byte_array_new();
    Value value = {.import = import, .bytes = first};
    Value kept = {.import = import, .bytes = second};

    for (TksText line; tks_input_next_line(import->input, &line);) {
        TksText text = line = tks_dump_clean_line(line, buffer);

        if (value.depth == 0) {
            text = find_value(line);
            value.line = import->input->line;
        }
        if (text.length == 0) {
            tks_dump_note_other_line(import, line);
            continue;
        }
        if (!read_line(&value, text, error))
            return FALSE;
        if (value.depth == 0)
            keep_longer(&value, &kept);
    }
    if (value.depth > 0) {
        tks_notes_count(import->notes, "no-end-line", TKS_LINE(import->input->line),
                        _("The value stops without its closing brace, so it is cut short."));
        value.is_cut_short = TRUE;
        keep_longer(&value, &kept);
    }
    if (kept.is_cut_short)
        tks_image_set_cut_short(image);
    return tks_image_put(image, 0, kept.bytes->data, kept.bytes->len, kept.line, error);
}

const TksDumpForm tks_dump_gdb_print = {probe, load};
