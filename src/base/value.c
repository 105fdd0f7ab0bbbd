#include "base/value.h"

#include <math.h>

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
