#include "base/number.h"

enum {
    MAX_DIGITS = 36,
    NARROW_DIGITS = 18, /* what 64 bits always hold */
    MAX_HEX_DIGITS = 30,
    MAX_EXPONENT = 9999,
};

static gsize scan_hex(const char *text, gsize length, gsize at, TksNumber *number)
{
    gsize first = at;

    for (; at < length && g_ascii_isxdigit(text[at]) && at - first < MAX_HEX_DIGITS; at++)
        number->digits = number->digits * 16 + g_ascii_xdigit_value(text[at]);
    return at;
}

static inline gboolean is_digit(char c)
{
    return (guchar)(c - '0') < 10;
}

/* Appends a run of digits; `kept` counts the significant ones so far. */
static inline gsize scan_digits(const char *text, gsize length, gsize at, gboolean is_fraction,
                                int *kept, TksNumber *number)
{
    if (*kept < NARROW_DIGITS) {
        guint64 narrow = (guint64)number->digits;
        gsize first = at;
        gsize stop = MIN(length, at + (gsize)(NARROW_DIGITS - *kept));

        for (; at < stop && is_digit(text[at]); at++)
            narrow = narrow * 10 + (guint64)(text[at] - '0');
        number->digits = narrow;
        *kept += (int)(at - first);
        if (is_fraction)
            number->exponent -= (int)(at - first);
    }
    for (; at < length && is_digit(text[at]); at++) {
        if (number->digits == 0)
            *kept = 0;
        if (*kept < MAX_DIGITS) {
            number->digits = number->digits * 10 + (text[at] - '0');
            number->exponent -= is_fraction && number->exponent > -MAX_EXPONENT;
            ++*kept;
        } else if (!is_fraction && number->exponent < MAX_EXPONENT) {
            number->exponent++;
        }
    }
    return at;
}

static gsize scan_exponent(const char *text, gsize length, gsize at, TksNumber *number)
{
    gsize digit = at + 1;
    gboolean negative = digit < length && text[digit] == '-';
    int exponent = 0;

    if (digit < length && (negative || text[digit] == '+'))
        digit++;
    if (digit >= length || !is_digit(text[digit]))
        return at;
    for (; digit < length && is_digit(text[digit]); digit++)
        exponent = MIN(exponent * 10 + (text[digit] - '0'), MAX_EXPONENT);
    number->exponent += negative ? -exponent : exponent;
    number->is_integer = FALSE;
    return digit;
}

static gsize scan_decimal(const char *text, gsize length, gsize first, char point,
                          TksNumber *number)
{
    int kept = 0;
    gsize at = scan_digits(text, length, first, FALSE, &kept, number);

    if (at + 1 < length && text[at] == point && is_digit(text[at + 1])) {
        number->is_integer = FALSE;
        at = scan_digits(text, length, at + 1, TRUE, &kept, number);
    }
    if (at == first)
        return 0;
    if (at < length && (text[at] | 0x20) == 'e')
        at = scan_exponent(text, length, at, number);
    return at;
}

gsize tks_number_scan(const char *text, gsize length, char point, TksNumber *number)
{
    gboolean negative = length > 0 && text[0] == '-';
    gsize at = negative || (length > 0 && text[0] == '+');

    *number = (TksNumber){.is_integer = TRUE};
    if (at + 2 < length && text[at] == '0' && (text[at + 1] | 0x20) == 'x' &&
        g_ascii_isxdigit(text[at + 2]))
        at = scan_hex(text, length, at + 2, number);
    else
        at = scan_decimal(text, length, at, point, number);
    if (negative)
        number->digits = -number->digits;
    return at;
}

gboolean tks_number_parse(const char *text, gsize length, char point, TksNumber *number)
{
    guint64 whole;
    gsize used = tks_scan_digits(text, length, &whole);

    if (used == length) {
        *number = (TksNumber){.digits = whole, .is_integer = TRUE};
        return used > 0;
    }
    used = tks_number_scan(text, length, point, number);
    if (used > 0 && used + 1 == length && text[used] == point && number->is_integer) {
        number->is_integer = FALSE; /* "12." */
        return TRUE;
    }
    return used > 0 && used == length;
}

static gboolean scale(TksWide dividend, TksWide divisor, int exponent, TksWide *result)
{
    TksWide quotient;

    for (; exponent > 0 && dividend != 0; exponent--)
        if (__builtin_mul_overflow(dividend, 10, &dividend))
            return FALSE;
    for (; exponent < 0; exponent++) {
        if (__builtin_mul_overflow(divisor, 10, &divisor)) {
            *result = 0;
            return TRUE;
        }
    }
    quotient = tks_wide_floor_divide(dividend, divisor);
    dividend = (dividend % divisor) + (dividend % divisor < 0 ? divisor : 0);
    *result = quotient + (dividend >= divisor - dividend);
    return TRUE;
}

/* Apart, so that the usual case does not copy the 128 bits, which were only just written. */
G_GNUC_NO_INLINE static gboolean scale_to_int(const TksNumber *number, int exponent, gint64 *result)
{
    TksWide wide = 0;

    if (!scale(number->digits, 1, exponent, &wide) || wide != (gint64)wide)
        return FALSE;
    *result = (gint64)wide;
    return TRUE;
}

gboolean tks_number_to_int(const TksNumber *number, int shift, gint64 *result)
{
    static const gint64 powers[] = {1,      10,      100,      1000,      10000,
                                    100000, 1000000, 10000000, 100000000, 1000000000};
    int exponent = number->exponent + shift;

    if (exponent >= 0 && exponent < (int)G_N_ELEMENTS(powers) &&
        number->digits == (gint64)number->digits)
        return !__builtin_mul_overflow((gint64)number->digits, powers[exponent], result);
    return scale_to_int(number, exponent, result);
}

gboolean tks_number_to_ratio(const TksNumber *number, TksWide multiplier, TksWide divisor,
                             TksWide *result)
{
    TksWide product;

    return !__builtin_mul_overflow(number->digits, multiplier, &product) &&
           scale(product, divisor, number->exponent, result);
}

double tks_number_to_double(const TksNumber *number)
{
    static const double powers[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11};
    const TksWide exact_limit = (TksWide)1 << 53;
    const TksWide half = 1000000000000000000;
    TksWide size = ABS(number->digits);
    char text[64];

    /* One division of two exact doubles is correctly rounded. */
    if (size < exact_limit && number->exponent <= 0 &&
        -number->exponent < (int)G_N_ELEMENTS(powers))
        return (double)(gint64)number->digits / powers[-number->exponent];
    g_snprintf(text, sizeof text, "%s%" G_GUINT64_FORMAT "%018" G_GUINT64_FORMAT "e%d",
               number->digits < 0 ? "-" : "", (guint64)(size / half), (guint64)(size % half),
               number->exponent);
    return g_ascii_strtod(text, NULL);
}

gboolean tks_parse_int(const char *text, gsize length, gint64 *result)
{
    TksNumber number;

    return tks_number_parse(text, length, '.', &number) && number.is_integer &&
           tks_number_to_int(&number, 0, result);
}
