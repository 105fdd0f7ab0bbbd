/* Between ticks and what people read and type. Nothing here depends on the locale. */
#pragma once

#include "base/ticks.h"

typedef enum {
    TKS_TICK_PLAIN, /* integers with no stated meaning */
    TKS_TICK_CYCLE,
    TKS_TICK_TIME, /* the source gave a time unit */
} TksTickKind;

/* `ticks` pass in `seconds`. The rate is unknown while `ticks` is 0, so a copy with `ticks`
 * cleared shows cycles instead of time. */
typedef struct {
    TksTickKind kind;
    guint64 ticks;
    guint64 seconds;
} TksClock;

#define TKS_CLOCK_NANOSECONDS ((TksClock){TKS_TICK_TIME, 1000000000, 1})

static inline gboolean tks_clock_is_known(const TksClock *clock)
{
    return clock->ticks != 0;
}

/* Requires a known rate. */
double tks_clock_hz(const TksClock *clock);

/* Reads "64MHz", "32.768 kHz" or "25e6" into the rate, leaving the kind. */
gboolean tks_clock_parse(const char *text, TksClock *clock, GError **error);

/* How many ticks of `to` one tick of `from` lasts. Two counters are taken to run alike unless both
 * rates are known. Fails where one side is in seconds and the other has no rate. */
gboolean tks_clocks_ratio(const TksClock *from, const TksClock *to, long double *ratio,
                          GError **error);

/* The power of ten of a second that "us", "µs", "msec", "seconds" and the like stand for. */
gboolean tks_time_unit_parse(const char *text, int *exponent);

/* Reads ticks, or a number with a unit ("1.5ms"), rounded half up. */
gboolean tks_ticks_parse(const char *text, const TksClock *clock, TksWide *ticks, GError **error);

/* One unit for a column or an axis. */
typedef struct {
    const char *symbol;    /* static and translated: "µs", "cycles" */
    long double ticks;     /* in one unit */
    gboolean counts_ticks; /* the unit is the tick itself */
} TksUnit;

/* The largest unit in which `magnitude` ticks is at least 1. */
TksUnit tks_unit_choose(const TksClock *clock, long double magnitude);

/* Without the symbol: whole ticks exactly, anything else to at least four digits. */
char *tks_unit_format(const TksUnit *unit, long double ticks);

/* "71.42 µs" or "1,009 cycles". */
char *tks_format_length(const TksClock *clock, long double ticks);

/* A place on the axis, to the tick: "15.533021400 s" or "4,294,966,286". */
char *tks_format_time(const TksClock *clock, TksWide time);

/* "64 MHz". */
char *tks_format_rate(double hz);

/* "1,284,310". */
char *tks_format_count(TksWide count);

/* "1,439.35", with exactly that many decimals. */
char *tks_format_decimal(long double value, int decimals);

#define TKS_WIDE_TEXT_SIZE 41

/* Plain digits, for files and JSON. Returns a pointer into `buffer`. */
const char *tks_wide_to_text(TksWide value, char buffer[TKS_WIDE_TEXT_SIZE]);
