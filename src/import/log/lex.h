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

/* Passes everything up to and including the first `literal`. */
static inline gboolean tks_lex_past(TksText *text, const char *literal)
{
    const char *found = memmem(text->data, text->length, literal, strlen(literal));

    if (found)
        tks_lex_take(text, (gsize)(found - text->data) + strlen(literal));
    return found != NULL;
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

static inline gboolean tks_lex_is_digits(TksText text)
{
    return tks_lex_digits(&text).length > 0 && text.length == 0;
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
