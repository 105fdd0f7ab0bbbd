/* Takes pieces off the front of a line. Whatever fails leaves the text as it was. */
#pragma once

#include "base/number.h"
#include "base/text.h"

static inline TksText tks_lex_take(TksText *text, gsize length)
{
    TksText taken = {text->data, length};

    *text = (TksText){text->data + length, text->length - length};
    return taken;
}

/* Returns how many there were. */
static inline gsize tks_lex_blanks(TksText *text)
{
    gsize n = 0;

    while (n < text->length && g_ascii_isspace(text->data[n]))
        n++;
    return tks_lex_take(text, n).length;
}

static inline gboolean tks_lex_literal(TksText *text, const char *literal)
{
    return tks_text_has_prefix(*text, literal) && tks_lex_take(text, strlen(literal)).length > 0;
}

/* After any blanks, up to the next. Empty at the end. */
static inline TksText tks_lex_word(TksText *text)
{
    gsize n = 0;

    tks_lex_blanks(text);
    while (n < text->length && !g_ascii_isspace(text->data[n]))
        n++;
    return tks_lex_take(text, n);
}

/* Up to the first `separator`, which is passed, or to the end. */
static inline TksText tks_lex_field(TksText *text, char separator)
{
    const char *found = memchr(text->data, separator, text->length);
    TksText field = tks_lex_take(text, found ? (gsize)(found - text->data) : text->length);

    tks_lex_take(text, found != NULL);
    return field;
}

static inline gboolean tks_lex_char(TksText *text, char wanted)
{
    if (text->length == 0 || text->data[0] != wanted)
        return FALSE;
    tks_lex_take(text, 1);
    return TRUE;
}

/* One byte, if it is among `choices`. */
static inline gboolean tks_lex_one_of(TksText *text, const char *choices)
{
    return text->length > 0 && text->data[0] && strchr(choices, text->data[0]) &&
           tks_lex_take(text, 1).length > 0;
}

/* As many of them as there are. */
static inline TksText tks_lex_any_of(TksText *text, const char *choices)
{
    TksText rest = *text;

    while (tks_lex_one_of(&rest, choices))
        continue;
    return tks_lex_take(text, text->length - rest.length);
}

/* Leaves `stop`; takes everything if there is none. */
static inline TksText tks_lex_until(TksText *text, char stop)
{
    const char *found = text->length > 0 ? memchr(text->data, stop, text->length) : NULL;

    return tks_lex_take(text, found ? (gsize)(found - text->data) : text->length);
}

/* Takes all up to and including `wanted`. `before` is nullable. */
static inline gboolean tks_lex_split_at(TksText *text, const char *wanted, TksText *before)
{
    const char *found =
        text->length > 0 ? memmem(text->data, text->length, wanted, strlen(wanted)) : NULL;
    TksText taken;

    if (!found)
        return FALSE;
    taken = tks_lex_take(text, (gsize)(found - text->data));
    tks_lex_take(text, strlen(wanted));
    if (before)
        *before = taken;
    return TRUE;
}

/* Letters, digits and underscores. */
static inline TksText tks_lex_identifier(TksText *text)
{
    gsize length = 0;

    while (length < text->length &&
           (g_ascii_isalnum(text->data[length]) || text->data[length] == '_'))
        length++;
    return tks_lex_take(text, length);
}

/* Decimal digits that fit 31 bits. */
static inline gboolean tks_lex_id(TksText *text, gint32 *id)
{
    gint64 number = 0;
    gsize length = 0;

    for (; length < text->length && g_ascii_isdigit(text->data[length]); length++)
        if ((number = number * 10 + (text->data[length] - '0')) > G_MAXINT32)
            return FALSE;
    tks_lex_take(text, length);
    *id = (gint32)number;
    return length > 0;
}

/* From `least` to `most` digits, which is at most 9, as in a date. */
static inline gboolean tks_lex_padded(TksText *text, gsize least, gsize most, gint32 *number)
{
    gsize n = 0;

    for (*number = 0; n < MIN(most, text->length) && g_ascii_isdigit(text->data[n]); n++)
        *number = *number * 10 + (text->data[n] - '0');
    tks_lex_take(text, n >= least ? n : 0);
    return n >= least;
}

static inline TksText tks_text_of_bytes(GBytes *bytes)
{
    gsize size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;

    return (TksText){data ? data : "", size};
}

static inline gboolean tks_lex_past(TksText *text, const char *literal)
{
    return tks_lex_split_at(text, literal, NULL);
}

static inline gboolean tks_lex_contains(TksText text, const char *literal)
{
    return tks_lex_past(&text, literal);
}

static inline TksText tks_lex_digits(TksText *text)
{
    gsize n = 0;

    while (n < text->length && g_ascii_isdigit(text->data[n]))
        n++;
    return tks_lex_take(text, n);
}

/* Up to `most` hex digits, with no prefix. Returns how many; `number` keeps the last 16. */
static inline gsize tks_lex_hex(TksText *text, gsize most, guint64 *number)
{
    gsize n = 0;

    for (*number = 0; n < MIN(text->length, most) && g_ascii_isxdigit(text->data[n]); n++)
        *number = *number << 4 | (guint)g_ascii_xdigit_value(text->data[n]);
    return tks_lex_take(text, n).length;
}

static inline gboolean tks_lex_is_digits(TksText text)
{
    return tks_lex_digits(&text).length > 0 && text.length == 0;
}

/* Nothing but hex digits, with no prefix. */
static inline gboolean tks_lex_is_hex(TksText text)
{
    guint64 number;

    return tks_lex_hex(&text, G_MAXSIZE, &number) > 0 && text.length == 0;
}

static inline gboolean tks_lex_has_digit(TksText text)
{
    while (text.length > 0 && !g_ascii_isdigit(text.data[0]))
        tks_lex_take(&text, 1);
    return text.length > 0;
}

/* Decimal digits, after any blanks. */
static inline gboolean tks_lex_count(TksText *text, gint64 *count)
{
    TksText rest = *text;
    TksText digits;

    tks_lex_blanks(&rest);
    digits = tks_lex_digits(&rest);
    if (!tks_parse_int(digits.data, digits.length, count))
        return FALSE;
    *text = rest;
    return TRUE;
}

/* DIGITS.DIGITS, after any blanks. Returns the number of decimals, 0 if there is no such number. */
static inline gsize tks_lex_seconds(TksText *text, TksTime *nanoseconds)
{
    TksText rest = *text;
    const char *start;
    TksNumber number;
    gsize decimals;

    tks_lex_blanks(&rest);
    start = rest.data;
    if (tks_lex_digits(&rest).length == 0 || !tks_lex_literal(&rest, ".") ||
        (decimals = tks_lex_digits(&rest).length) == 0 ||
        !tks_number_parse(start, (gsize)(rest.data - start), '.', &number) ||
        !tks_number_to_int(&number, 9, nanoseconds))
        return 0;
    *text = rest;
    return decimals;
}

static inline gboolean tks_lex_is(TksText text, const char *literal)
{
    return tks_text_equal(text, tks_text(literal));
}
