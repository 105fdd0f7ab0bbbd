#include "plot/draw/time-axis.h"

enum {
    MIN_SPACING = 84,
    WALL_SPACING = 130,
    DIGIT_WIDTH = 7,
    MAX_DIGITS = 4, /* that a label may have before an offset takes the leading ones */
};

/* Ticks stand at multiples of `factor` × 10^`exponent` seconds, or ticks without a clock rate. Such
 * a step is `numerator` / `denominator` ticks. */
typedef struct {
    int factor;
    int exponent;
    TksWide numerator;
    TksWide denominator;
} Step;

static TksWide power_of_ten(int exponent)
{
    TksWide power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

static Step choose_step(const TksClock *clock, double min_ticks)
{
    static const int factors[] = {1, 2, 5};
    TksWide ticks = tks_clock_is_known(clock) ? clock->ticks : 1;
    TksWide seconds = tks_clock_is_known(clock) ? clock->seconds : 1;
    double least = MAX(min_ticks, 1);

    for (int exponent = (int)floor(log10(least * (double)seconds / (double)ticks));; exponent++) {
        for (guint i = 0; i < G_N_ELEMENTS(factors); i++) {
            Step step = {factors[i], exponent, factors[i] * ticks * power_of_ten(exponent),
                         seconds * power_of_ten(-exponent)};

            if ((double)step.numerator / (double)step.denominator >= least)
                return step;
        }
    }
}

/* `digits` × 10^`exponent`, with every decimal, and a nullable symbol. */
static char *format_number(TksWide digits, int exponent, const char *symbol)
{
    TksWide divisor = power_of_ten(-exponent);
    g_autofree char *whole = tks_format_count(ABS(digits) * power_of_ten(exponent) / divisor);
    char buffer[TKS_WIDE_TEXT_SIZE];

    return g_strconcat(digits < 0 ? "−" : "", whole, exponent < 0 ? "." : "",
                       tks_wide_to_text(divisor + ABS(digits) % divisor, buffer) + 1,
                       symbol ? " " : NULL, symbol, NULL);
}

/* The part that the labels from `first` to `last` share, in the same steps of 10^`exponent`. */
static TksWide choose_offset(TksWide first, TksWide last, int exponent, int *n_digits)
{
    *n_digits = 0;
    if (MAX(ABS(first), ABS(last)) < power_of_ten(MAX_DIGITS + (exponent < 0 ? 0 : 1)))
        return 0;
    while (power_of_ten(*n_digits) < last - first || (exponent + *n_digits) % 3 != 0)
        ++*n_digits;
    return tks_wide_floor_divide(first, power_of_ten(*n_digits)) * power_of_ten(*n_digits);
}

/* Returns the length of the longest label. */
static gsize fill(TksTimeAxis *axis, TksViewport view, const TksClock *clock, double width,
                  double spacing)
{
    gboolean in_seconds = tks_clock_is_known(clock);
    double length = tks_viewport_length(view);
    Step step = choose_step(clock, length * spacing / width);
    TksRange range = tks_viewport_range(view);
    TksWide first = -tks_wide_floor_divide(-range.from * step.denominator, step.numerator);
    TksWide last = tks_wide_floor_divide(range.to * step.denominator, step.numerator);
    int n_digits;
    TksWide offset =
        choose_offset(first * step.factor, last * step.factor, step.exponent, &n_digits);
    TksWide largest = MAX(ABS(first * step.factor - offset), ABS(last * step.factor - offset));
    long double step_ticks = (long double)step.numerator / (long double)step.denominator;
    TksUnit unit = tks_unit_choose(clock, (long double)MAX(largest, 1) * step_ticks / step.factor);
    int shift = in_seconds ? (int)lroundl(log10l(tks_clock_hz(clock) / unit.ticks)) : 0;
    gsize longest = 0;

    *axis = (TksTimeAxis){tks_axis_ticks_new(), NULL, in_seconds ? NULL : unit.symbol};
    if (offset != 0) {
        g_autofree char *number = format_number(offset / power_of_ten(n_digits),
                                                step.exponent + n_digits, in_seconds ? "s" : NULL);

        axis->offset = g_strconcat(number, " +", NULL);
    }
    for (TksWide k = first; k <= last; k++) {
        TksWide tick = tks_wide_floor_divide(k * step.numerator, step.denominator);
        double part =
            (double)(k * step.numerator - tick * step.denominator) / (double)step.denominator;
        TksAxisTick mark = {(tks_viewport_fraction(view, tick) + part / length) * width, NULL};

        if (mark.place < 0 || mark.place > width)
            continue;
        mark.label = format_number(k * step.factor - offset, step.exponent + shift,
                                   in_seconds ? unit.symbol : NULL);
        longest = MAX(longest, strlen(mark.label));
        g_array_append_val(axis->ticks, mark);
    }
    return longest;
}

void tks_time_axis_init(TksTimeAxis *axis, TksViewport view, const TksClock *clock, double width)
{
    TksClock shown = *clock;
    double needed;

    /* Beyond these, which no real clock reaches, the products above would overflow. */
    if (shown.ticks > (guint64)1 << 58 || shown.seconds > (guint64)1 << 40)
        shown.ticks = 0;
    width = MAX(width, MIN_SPACING);
    needed = (double)(fill(axis, view, &shown, width, MIN_SPACING) + 1) * DIGIT_WIDTH;
    if (needed > MIN_SPACING) {
        tks_time_axis_clear(axis);
        fill(axis, view, &shown, width, needed + DIGIT_WIDTH);
    }
}

double tks_wall_clock_read(TksWallClock wall, const TksClock *clock, TksWide time)
{
    return (double)wall.microseconds +
           (double)(time - wall.time) * G_USEC_PER_SEC / tks_clock_hz(clock);
}

/* In microseconds; `decimals` gets those of a second that it takes. */
static gint64 choose_wall_step(double least, int *decimals)
{
    static const int seconds[] = {1,   2,   5,   10,   15,   30,   60,    120,
                                  300, 600, 900, 1800, 3600, 7200, 21600, 43200};
    gint64 day = (gint64)24 * 3600 * G_USEC_PER_SEC;

    *decimals = 6;
    for (gint64 power = 1; power < G_USEC_PER_SEC; power *= 10, --*decimals)
        for (guint i = 0; seconds[i] < 10; i++)
            if ((double)(seconds[i] * power) >= least)
                return seconds[i] * power;
    for (guint i = 0; i < G_N_ELEMENTS(seconds); i++)
        if ((double)seconds[i] * G_USEC_PER_SEC >= least)
            return (gint64)seconds[i] * G_USEC_PER_SEC;
    return day * (gint64)ceil(MIN(least / (double)day, 1e6));
}

void tks_time_axis_init_by_wall(TksTimeAxis *axis, TksViewport view, const TksClock *clock,
                                TksWallClock wall, double width)
{
    double per_tick = G_USEC_PER_SEC / tks_clock_hz(clock);
    double length = tks_viewport_length(view) * per_tick;
    double left = -tks_viewport_fraction(view, wall.time) * length; /* from the tie */
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(wall.microseconds / G_USEC_PER_SEC);
    TksWide tie = (TksWide)wall.microseconds + (date ? g_date_time_get_utc_offset(date) : 0);
    int decimals;
    gint64 step = choose_wall_step(length * WALL_SPACING / MAX(width, WALL_SPACING), &decimals);

    *axis = (TksTimeAxis){tks_axis_ticks_new(), NULL, NULL};
    for (TksWide at = tks_wide_floor_divide(tie + (TksWide)left, step) * step;
         (double)(at - tie) <= left + length && axis->ticks->len < width; at += step) {
        int second = (int)(ABS(at) / G_USEC_PER_SEC % 86400);
        TksAxisTick mark = {((double)(at - tie) - left) / length * width, NULL};

        if (mark.place < 0)
            continue;
        mark.label = g_strdup_printf("%02d:%02d:%02d.%06d", second / 3600, second / 60 % 60,
                                     second % 60, (int)(ABS(at) % G_USEC_PER_SEC));
        mark.label[strlen("00:00:00") + (gsize)decimals + (decimals > 0)] = '\0';
        g_array_append_val(axis->ticks, mark);
    }
}

void tks_time_axis_clear(TksTimeAxis *axis)
{
    g_clear_pointer(&axis->ticks, g_array_unref);
    g_clear_pointer(&axis->offset, g_free);
}
