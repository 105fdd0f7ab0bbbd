/* The one number parser. It is exact and ignores the locale. */
#pragma once

#include "base/ticks.h"

/* digits * 10^exponent. Digits past the 36th are dropped. */
typedef struct {
    TksWide digits;
    int exponent;
    gboolean is_integer; /* written with no point and no exponent */
} TksNumber;

/* Reads the number that `text` starts with: a sign, then `0x` hex, or decimal with an optional
 * fraction after `point` and an optional exponent. Returns the bytes used, 0 if there is none. */
gsize tks_number_scan(const char *text, gsize length, char point, TksNumber *number);

/* As tks_number_scan(), but the number must fill `text`. */
gboolean tks_number_parse(const char *text, gsize length, char point, TksNumber *number);

/* number * 10^shift, rounded half up. FALSE if that does not fit. */
gboolean tks_number_to_int(const TksNumber *number, int shift, gint64 *result);

/* number * multiplier / divisor, rounded half up. FALSE if that does not fit. */
gboolean tks_number_to_ratio(const TksNumber *number, TksWide multiplier, TksWide divisor,
                             TksWide *result);

double tks_number_to_double(const TksNumber *number);

/* Reads the digits that `text` starts with, up to 16 and eight at a time, and returns how many. */
static inline gsize tks_scan_digits(const char *text, gsize length, guint64 *value)
{
    static const guint32 powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const guint64 ones = G_GUINT64_CONSTANT(0x0101010101010101);
    gsize used = 0;

    for (*value = 0; used < 16 && length >= 8;) {
        gsize missing = used + 8 > length ? used + 8 - length : 0;
        guint64 word, others;
        guint n;

        memcpy(&word, text + used - missing, 8);
        word = (missing < 8 ? GUINT64_FROM_LE(word) >> 8 * missing : 0) ^ '0' * ones;
        others = (word | (word + 6 * ones)) & 0xf0 * ones;
        n = others ? (guint)__builtin_ctzll(others) / 8 : 8;
        word = word << 4 * (8 - n) << 4 * (8 - n);
        word = (word * 10 + (word >> 8)) & G_GUINT64_CONSTANT(0x00ff00ff00ff00ff);
        word = (word * 100 + (word >> 16)) & G_GUINT64_CONSTANT(0x0000ffff0000ffff);
        *value = *value * powers[n] + (guint32)(word * 10000 + (word >> 32));
        used += n;
        if (n < 8)
            return used;
    }
    for (; used < MIN(length, 16) && (guchar)(text[used] - '0') < 10; used++)
        *value = *value * 10 + (guint64)(text[used] - '0');
    return used;
}

/* Shorthand for a whole decimal or hex number that fills `text`. */
gboolean tks_parse_int(const char *text, gsize length, gint64 *result);
