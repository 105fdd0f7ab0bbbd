#include "base/value.h"

#include "base/units.h"

#include <float.h>
#include <math.h>

enum {
    MAX_UNIT_BYTES = 15,
    FEMTO = 15,
};

TksValue tks_value_from_number(TksNumber number)
{
    gint64 integer = 0;
    double real;

    for (; number.exponent < 0 && number.digits % 10 == 0; number.exponent++)
        number.digits /= 10;
    if (number.exponent >= 0 && tks_number_to_int(&number, 0, &integer))
        return tks_value_int(integer);
    if (number.exponent == 0 && number.digits == (guint64)number.digits)
        return tks_value_uint((guint64)number.digits);
    real = tks_number_to_double(&number);
    return isfinite(real) ? tks_value_real(real) : (TksValue){.type = TKS_VALUE_MISSING};
}

TksValue tks_value_parse(TksText text, char point)
{
    TksNumber number;
    TksValue value;

    if (text.length == 0)
        return (TksValue){.type = TKS_VALUE_MISSING};
    if (!tks_number_parse(text.data, text.length, point, &number))
        return tks_value_text(text);
    value = tks_value_from_number(number);
    /* An integer past 64 bits is an identifier, which a double would merge with its neighbours. */
    if (value.type == TKS_VALUE_MISSING || (value.type == TKS_VALUE_REAL && number.is_integer))
        return tks_value_text(text);
    return value;
}

static gsize count_digits(TksText text, gsize from)
{
    gsize to = from;

    while (to < text.length && g_ascii_isdigit(text.data[to]))
        to++;
    return to - from;
}

/* An integer, or decimals that print again as they were written. */
static gboolean is_plainly_spelt(TksText text)
{
    gsize sign = text.data[0] == '-' || text.data[0] == '+';
    gsize whole = count_digits(text, sign);
    gsize mark = sign + whole;

    if (mark == text.length)
        return TRUE;
    return (text.data[mark] == '.' || text.data[mark] == ',') && text.data[0] != '+' &&
           (whole == 1 || (whole > 1 && text.data[sign] != '0')) && mark + 1 < text.length &&
           mark + 1 + count_digits(text, mark + 1) == text.length &&
           text.data[text.length - 1] != '0' && text.length <= DBL_DIG;
}

TksValue tks_value_spell(TksValue value, TksText text)
{
    if (tks_value_is_number(&value) && text.length > 0 && !is_plainly_spelt(text)) {
        value.spelling = text.data;
        value.spelling_length = (guint32)text.length;
    }
    return value;
}

TksValue tks_value_identity(const TksValue *value)
{
    TksText spelling = tks_value_spelling(value);
    TksValue plain = *value;
    TksNumber number;

    if (spelling.length > 0 &&
        !(tks_number_parse(spelling.data, spelling.length, '.', &number) && number.is_integer))
        return tks_value_text(spelling);
    plain.spelling_length = 0;
    return plain;
}

gboolean tks_value_to_time(const TksValue *value, TksWide *femtoseconds, int *unit)
{
    TksText text = value->type == TKS_VALUE_TEXT ? value->text : tks_value_spelling(value);
    char name[MAX_UNIT_BYTES + 1] = "";
    TksNumber number;
    gsize used = tks_number_scan(text.data, text.length, '.', &number);

    text = tks_text_trim((TksText){text.data + used, text.length - used});
    if (used == 0 || text.length == 0 || text.length > MAX_UNIT_BYTES)
        return FALSE;
    memcpy(name, text.data, text.length);
    if (!tks_time_unit_parse(name, unit))
        return FALSE;
    number.exponent += *unit + FEMTO;
    return tks_number_to_ratio(&number, 1, 1, femtoseconds);
}

long double tks_value_number(const TksValue *value)
{
    if (value->type == TKS_VALUE_REAL)
        return value->real;
    return value->type == TKS_VALUE_UINT ? (long double)value->large : (long double)value->integer;
}

int tks_value_compare(const TksValue *a, const TksValue *b)
{
    int order;

    if (tks_value_is_number(a) && tks_value_is_number(b)) {
        long double x = tks_value_number(a);
        long double y = tks_value_number(b);

        return (x > y) - (x < y);
    }
    if (a->type != TKS_VALUE_TEXT || b->type != TKS_VALUE_TEXT)
        return a->type == TKS_VALUE_TEXT ? 1 : -1;
    order = memcmp(a->text.data, b->text.data, MIN(a->text.length, b->text.length));
    return order ? order : (a->text.length > b->text.length) - (a->text.length < b->text.length);
}

static char *real_to_string(double real)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    g_ascii_formatd(text, sizeof text, "%.15g", real);
    if (g_ascii_strtod(text, NULL) != real)
        g_ascii_dtostr(text, sizeof text, real);
    return g_strdup(text);
}

char *tks_value_to_string(const TksValue *value)
{
    switch (value->type) {
    case TKS_VALUE_INT:
        return g_strdup_printf("%" G_GINT64_FORMAT, value->integer);
    case TKS_VALUE_UINT:
        return g_strdup_printf("%" G_GUINT64_FORMAT, value->large);
    case TKS_VALUE_REAL:
        return real_to_string(value->real);
    case TKS_VALUE_TEXT:
        return tks_text_dup(value->text);
    default:
        return g_strdup("");
    }
}

char *tks_value_show(const TksValue *value)
{
    if (value->spelling_length > 0)
        return tks_text_dup(tks_value_spelling(value));
    if (value->type == TKS_VALUE_UINT)
        return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", value->large);
    return tks_value_to_string(value);
}
