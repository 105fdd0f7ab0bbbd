#include "import/formats/log/message.h"

#include "import/reader/fields.h"
#include "import/text/lex.h"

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

/* "15ms" is a number with its unit. The letters of "3fa2" and "25C" could be digits. */
static TksValue parse_setting(TksText token)
{
    TksText unit = token;
    TksText number = tks_lex_take(&unit, measure_number(token, '='));
    gboolean may_be_hex = TRUE;

    for (gsize i = 0; i < unit.length; i++) {
        if (!g_ascii_isalpha(unit.data[i]) && (guchar)unit.data[i] < 0x80 &&
            !strchr("%/", unit.data[i]))
            return tks_value_text(token);
        may_be_hex &= g_ascii_isxdigit(unit.data[i]);
    }
    return number.length == 0 || (unit.length > 0 && may_be_hex) || is_bare_hex(token)
               ? tks_value_text(token)
               : tks_value_parse(number, '.');
}

/* `text` follows "name=". */
static void add_setting(TksCatalog *catalog, GString *fields, TksText name, TksText text)
{
    TksText token = {text.data, 0};

    while (token.length < text.length && !strchr(" \t,;&()[]{}<>'\"", text.data[token.length]))
        token.length++;
    while (token.length > 0 && strchr(".:!", token.data[token.length - 1]))
        token.length--;
    if (token.length > 0 && token.data[0] != '=')
        tks_add_field_once(catalog, fields, name, parse_setting(token));
}

void tks_log_message_split(TksText message, TksCatalog *catalog, GString *name, GString *fields)
{
    TksText setting = tks_text(""); /* the latest word before an "=" */
    guint count = 0;
    char before = ' ';

    for (g_string_truncate(name, 0); message.length > 0; before = message.data[-1]) {
        TksText rest = message;
        gboolean is_setting = setting.length > 0 && setting.data + setting.length + 1 == rest.data;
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
            if (is_setting)
                add_setting(catalog, fields, setting, rest);
            if (word_length > 0 && message.length > 0 && message.data[0] == '=')
                setting = piece;
            continue;
        }
        g_string_append_c(name, '#');
        value = is_address ? tks_value_text(piece) : tks_value_parse(piece, '.');
        g_snprintf(numbered, sizeof numbered, "n%u", ++count);
        tks_add_field_once(catalog, fields, tks_text(numbered), value);
        if (is_setting)
            add_setting(catalog, fields, setting, rest);
    }
}
