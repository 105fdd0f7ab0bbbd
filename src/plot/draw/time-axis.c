#include "plot/draw/time-axis.h"

enum {
    MIN_SPACING = 84,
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

void tks_time_axis_clear(TksTimeAxis *axis)
{
    g_clear_pointer(&axis->ticks, g_array_unref);
    g_clear_pointer(&axis->offset, g_free);
}
