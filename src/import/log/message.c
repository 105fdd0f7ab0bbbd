#include "import/log/message.h"

#include "import/fields.h"
#include "import/lex.h"

enum {
    MAX_NAME_BYTES = 1000,
    MIN_BARE_HEX = 8,
};

static inline gboolean is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte >= 0x80;
}

static gsize measure_word(TksText text)
{
    gsize n = 0;

    while (n < text.length && is_in_word(text.data[n]))
        n++;
    return n;
}

/* An address as %08x prints it. */
static gboolean is_bare_hex(TksText word)
{
    gboolean has_digit = FALSE;

    for (gsize i = 0; i < word.length; i++) {
        if (!g_ascii_isxdigit(word.data[i]))
            return FALSE;
        has_digit |= g_ascii_isdigit(word.data[i]);
    }
    return word.length >= MIN_BARE_HEX && has_digit && !tks_lex_is_digits(word);
}

/* The parts of "10.0.0.1" are whole numbers. */
static gsize measure_number(TksText text, char before)
{
    TksText rest = text;
    TksNumber number;
    gsize length;

    if (!is_in_word(before))
        tks_lex_literal(&rest, "-");
    if (tks_lex_digits(&rest).length == 0)
        return 0;
    length = tks_number_scan(text.data, text.length, before == '.' ? '\0' : '.', &number);
    if (length + 1 < text.length && text.data[length] == '.' &&
        g_ascii_isdigit(text.data[length + 1]) && !number.is_integer)
        return (gsize)(rest.data - text.data);
    return length;
}

void tks_log_message_split(TksText message, TksCatalog *catalog, GString *name, GString *fields)
{
    TksText word = tks_text("");
    guint count = 0;
    char before = ' ';

    for (g_string_truncate(name, 0); message.length > 0; before = message.data[-1]) {
        gsize word_length = measure_word(message);
        gboolean is_address = is_bare_hex((TksText){message.data, word_length});
        gsize length = is_address ? word_length : measure_number(message, before);
        TksText piece = tks_lex_take(&message, length ? length : MAX(word_length, 1));
        TksValue value;
        char numbered[16];

        if (name->len + (length ? 1 : piece.length) > MAX_NAME_BYTES) {
            g_string_append(name, "…");
            return;
        }
        if (length == 0) {
            g_string_append_len(name, piece.data, (gssize)piece.length);
            word = word_length > 0 ? piece : word;
            continue;
        }
        g_string_append_c(name, '#');
        value = is_address ? tks_value_text(piece) : tks_value_parse(piece, '.');
        g_snprintf(numbered, sizeof numbered, "n%u", ++count);
        tks_add_field_once(catalog, fields, tks_text(numbered), value);
        if (before == '=' && word.length > 0 && word.data + word.length + 1 == piece.data)
            tks_add_field_once(catalog, fields, word, value);
    }
}
