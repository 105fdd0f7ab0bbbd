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

/* Shorthand for a whole decimal or hex number that fills `text`. */
gboolean tks_parse_int(const char *text, gsize length, gint64 *result);
