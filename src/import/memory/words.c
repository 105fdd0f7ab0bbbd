/* Lines of an address and the words there, as GDB's `x` and most other debuggers print them:
 *
 *   0x2000001c <prof_database>:  0x00000001  0x00003236
 *   2000001C = 00000001 00003236
 *   0x2000001c: 01 00 00 00 36 32 00 00  ....62..
 *
 * or, as xxd prints them, groups of bytes in the order of their addresses:
 *
 *   0000001c: 0100 0000 3632 0000  ....62..
 */
#include "import/memory/forms.h"
#include "import/text/lex.h"

enum {
    ADDRESS_DIGITS = 8, /* at least, without 0x */
    MAX_HEX_DIGITS = 16,
    DECIMAL_WORD_SIZE = 4,
    DECIMALS_IN_LINE = 4, /* GDB prints more only if they are narrower */
};

typedef struct {
    guint64 address;
    TksText symbol; /* empty if there is none */
    guint64 symbol_offset;
    gboolean is_decimal;
    gboolean has_bare_colon; /* after an address with no 0x */
    guint word_size;
    gboolean is_damaged; /* after the words in `bytes` */
    GByteArray *bytes;
} Line;

static gboolean take_hex_prefix(TksText *text)
{
    return tks_lex_literal(text, "0x") || tks_lex_literal(text, "0X");
}

static void take_symbol(TksText *text, Line *line)
{
    const char *end = memchr(text->data, '>', text->length);
    const char *plus;
    gint64 offset = 0;

    if (!tks_text_has_prefix(*text, "<") || !end)
        return;
    plus = memchr(text->data, '+', (gsize)(end - text->data));
    if (!plus || tks_parse_int(plus + 1, (gsize)(end - plus - 1), &offset))
        line->symbol = (TksText){text->data + 1, (gsize)((plus ? plus : end) - text->data - 1)};
    line->symbol_offset = (guint64)offset;
    tks_lex_take(text, (gsize)(end + 1 - text->data));
}

static gboolean take_address(TksText *text, Line *line)
{
    gboolean has_prefix = take_hex_prefix(text);
    gsize digits = tks_lex_hex(text, G_MAXSIZE, &line->address);

    if (digits < (has_prefix ? 1 : ADDRESS_DIGITS) || digits > MAX_HEX_DIGITS ||
        line->address > TKS_MAX_ADDRESS)
        return FALSE;
    *text = tks_text_trim(*text);
    take_symbol(text, line);
    line->has_bare_colon = !has_prefix && tks_text_has_prefix(*text, ":");
    if (!tks_lex_char(text, ':') && !tks_lex_char(text, '='))
        return FALSE;
    /* Only GDB prints decimals, and it marks its hex with 0x. */
    line->is_decimal = has_prefix && (line->symbol.length > 0 || tks_text_has_prefix(*text, "\t"));
    return TRUE;
}

/* Returns its size in bytes, or 0 if it is no word. */
static guint parse_word(TksText token, gboolean is_decimal, guint64 *word)
{
    gint64 number = 0;
    gsize digits;

    if (is_decimal) {
        if (!tks_parse_int(token.data, token.length, &number) || number < G_MININT32 ||
            number > G_MAXUINT32 || (token.length > 1 && token.data[0] == '0'))
            return 0;
        *word = (guint64)number;
        return DECIMAL_WORD_SIZE;
    }
    take_hex_prefix(&token);
    digits = tks_lex_hex(&token, G_MAXSIZE, word);
    return token.length == 0 && digits <= MAX_HEX_DIGITS && (digits & (digits - 1)) == 0
               ? (guint)digits / 2
               : 0;
}

static gboolean parse_line(TksText text, Line *line)
{
    *line = (Line){.bytes = g_byte_array_set_size(line->bytes, 0)};
    if (!take_address(&text, line))
        return FALSE;
    line->is_decimal &= !tks_text_has_prefix(tks_text_trim(text), "0x");
    while (text.length > 0) {
        gsize blanks = tks_lex_blanks(&text);
        TksText token = tks_lex_word(&text);
        guint64 word = 0;
        guint size = parse_word(token, line->is_decimal, &word);
        gboolean is_past_groups =
            line->has_bare_colon && line->word_size == 2 && blanks > 1 && line->bytes->len != 8;

        if (size == 0 || (line->word_size && size != line->word_size) || is_past_groups) {
            /* After two blanks or a bar, it is the column of characters, and no damage. */
            line->is_damaged = (blanks < 2 && token.data[0] != '|') || line->word_size == 0;
            break;
        }
        line->word_size = size;
        tks_dump_append_word(line->bytes, word, size);
    }
    return !line->is_decimal || line->bytes->len <= DECIMALS_IN_LINE * DECIMAL_WORD_SIZE;
}

static TksFit probe(const TksProbe *probe)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Line line = {.bytes = bytes};
    TksText head = probe->head;
    guint joined = 0, all = 0;
    guint64 next = G_MAXUINT64;

    for (TksText text; probe->is_text && tks_text_next_line(&head, &text);) {
        text = tks_dump_clean_line(text, buffer);
        all += text.length > 0;
        if (!parse_line(text, &line) || bytes->len == 0)
            continue;
        if (line.symbol.length > 0 && !line.is_damaged)
            return TKS_FIT_SPECIFIC;
        joined += line.address == next;
        next = line.address + bytes->len;
    }
    if (joined == 0)
        return TKS_FIT_NONE;
    return 4 * joined >= all ? TKS_FIT_SPECIFIC : TKS_FIT_REMOTE;
}

static void reverse_words(Line *line)
{
    guint8 *bytes = line->bytes->data;

    for (guint at = 0; at < line->bytes->len; at++) {
        guint mirror = at ^ (line->word_size - 1);
        guint8 byte = bytes[at];

        if (mirror > at) {
            bytes[at] = bytes[mirror];
            bytes[mirror] = byte;
        }
    }
}

static gboolean ends_in_its_characters(TksText text, const Line *line)
{
    g_autoptr(GString) column = g_string_new(NULL);

    for (guint i = 0; i < line->bytes->len; i++)
        g_string_append_c(column,
                          g_ascii_isprint(line->bytes->data[i]) ? (char)line->bytes->data[i] : '.');
    g_strchomp(column->str);
    return text.length >= strlen(column->str) &&
           memcmp(text.data + text.length - strlen(column->str), column->str,
                  strlen(column->str)) == 0;
}

/* Whether the groups are bytes in order, rather than little-endian words. The column of characters
 * shows which. Where it cannot, pairs of bytes in xxd's layout are xxd's. */
static gboolean has_groups_of_bytes(TksText head)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Line line = {.bytes = bytes};
    gboolean is_like_xxd = FALSE;

    for (TksText text; tks_text_next_line(&head, &text);) {
        gboolean fits_words;

        text = tks_dump_clean_line(text, buffer);
        if (!parse_line(text, &line) || !line.has_bare_colon || line.word_size < 2)
            continue;
        fits_words = ends_in_its_characters(text, &line);
        reverse_words(&line);
        if (fits_words != ends_in_its_characters(text, &line))
            return !fits_words;
        is_like_xxd |= fits_words && line.word_size == 2;
    }
    return is_like_xxd;
}

/* A word that lost its end can look like a narrower one, or like a smaller decimal. */
static void drop_cut_word(const TksImport *import, Line *line, guint usual_size)
{
    GByteArray *bytes = line->bytes;
    const char *words = (const char *)bytes->data;
    gboolean is_cut = bytes->len == line->word_size && line->word_size < usual_size;

    if (line->is_decimal && bytes->len > 0)
        is_cut = bytes->len < DECIMALS_IN_LINE * DECIMAL_WORD_SIZE ||
                 tks_word_at(words + 12) < tks_word_at(words + 4) / 2;
    if (import->input->line_ended || !is_cut)
        return;
    g_byte_array_set_size(bytes, bytes->len - line->word_size);
    line->is_damaged = TRUE;
}

static gboolean load(TksImport *import, TksImage *image, GError **error)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Line line = {.bytes = bytes};
    gboolean is_in_byte_order = has_groups_of_bytes(tks_input_peek(import->input, TKS_PROBE_BYTES));
    guint usual_size = 0;

    for (TksText text; tks_input_next_line(import->input, &text);) {
        text = tks_dump_clean_line(text, buffer);
        if (!parse_line(text, &line)) {
            tks_dump_note_other_line(import, text);
            continue;
        }
        drop_cut_word(import, &line, usual_size);
        usual_size = line.word_size;
        if (is_in_byte_order)
            reverse_words(&line);
        if (line.is_damaged)
            tks_notes_count(import->notes, "damaged-line", TKS_LINE(import->input->line),
                            _("A line was skipped from a cut or garbled word on."));
        if (line.symbol.length > 0)
            tks_image_add_symbol(image, line.symbol,
                                 (TksSymbol){line.address - line.symbol_offset, 0});
        if (!tks_image_put(image, line.address, bytes->data, bytes->len, import->input->line,
                           error))
            return FALSE;
    }
    return TRUE;
}

const TksDumpForm tks_dump_words = {probe, load};
