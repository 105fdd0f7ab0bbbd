#include "plot/draw/axis.h"

#define ROUNDING 1e-9L

static void clear_tick(gpointer tick)
{
    g_free(((TksAxisTick *)tick)->label);
}

GArray *tks_axis_ticks_new(void)
{
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(TksAxisTick));

    g_array_set_clear_func(ticks, clear_tick);
    return ticks;
}

static long double decade_of(long double value)
{
    return powl(10, floorl(log10l(value) + ROUNDING));
}

static int decimals_for(long double step)
{
    return (int)CLAMP(-floorl(log10l(step) + ROUNDING), 0, 18);
}

/* The first of 1, 2, 5, 10... that is at least `least`. */
static long double round_step(long double least)
{
    long double decade = decade_of(least);
    long double ratio = least / decade - ROUNDING;

    return decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

/* How values are written: divided by `unit`, and followed by `suffix`. */
typedef struct {
    long double unit;
    long double min_step;
    const char *suffix;
    const TksClock *clock; /* if set, each label on a logarithmic axis has its own unit */
} Notation;

static void add_tick(GArray *ticks, const TksAxis *axis, long double value, char *label)
{
    g_array_append_vals(ticks, &(TksAxisTick){tks_axis_place(axis, value), label}, 1);
}

static char *label_of(const Notation *notation, long double units, int decimals)
{
    g_autofree char *number = tks_format_decimal(units, decimals);

    return g_strconcat(number, notation->suffix, NULL);
}

static double axis_pixels(const TksAxis *axis)
{
    return MAX(fabs(axis->to - axis->from), 1);
}

static GArray *linear_ticks(const TksAxis *axis, const Notation *notation, double spacing)
{
    GArray *ticks = tks_axis_ticks_new();
    long double least = (axis->max - axis->min) * spacing / axis_pixels(axis);
    long double step = round_step(MAX(least, notation->min_step) / notation->unit);
    long double first = ceill(MAX(axis->min, 0) / notation->unit / step - ROUNDING);
    int n = (int)(floorl(axis->max / notation->unit / step + ROUNDING) - first) + 1;

    for (int i = 0; i < n; i++)
        add_tick(ticks, axis, (first + i) * step * notation->unit,
                 label_of(notation, (first + i) * step, decimals_for(step)));
    return ticks;
}

/* Under a factor of four, decades would leave too few ticks. */
static gboolean has_decades(const TksAxis *axis)
{
    return axis->is_logarithmic && axis->max >= 4 * (axis->min + axis->shift);
}

static GArray *logarithmic_ticks(const TksAxis *axis, const Notation *notation, double spacing)
{
    static const int factors[] = {1, 2, 5};
    GArray *ticks = tks_axis_ticks_new();
    long double low = MAX(MAX(axis->min, axis->shift), notation->min_step) / notation->unit;
    long double high = axis->max / notation->unit;
    double decade = axis_pixels(axis) / (double)log10l(axis->max / (axis->min + axis->shift));
    guint n_factors = decade * log10(2) >= spacing ? G_N_ELEMENTS(factors) : 1;
    int stride = (int)ceil(0.7 * spacing / decade);

    if (axis->min <= 0)
        add_tick(ticks, axis, 0, g_strdup("0"));
    for (int power = (int)floorl(log10l(low)); powl(10, power) <= high * (1 + ROUNDING); power++) {
        for (guint i = 0; power % stride == 0 && i < n_factors; i++) {
            long double units = factors[i] * powl(10, power);
            long double value = units * notation->unit;

            if (units >= low * (1 - ROUNDING) && units <= high * (1 + ROUNDING))
                add_tick(ticks, axis, value,
                         notation->clock ? tks_label_round_length(notation->clock, value)
                                         : label_of(notation, units, decimals_for(units)));
        }
    }
    return ticks;
}

static GArray *ticks_of(const TksAxis *axis, const Notation *notation, double spacing)
{
    return (has_decades(axis) ? logarithmic_ticks : linear_ticks)(axis, notation, spacing);
}

GArray *tks_axis_length_ticks(const TksAxis *axis, const TksClock *clock, double spacing,
                              const char **symbol)
{
    TksUnit unit = tks_unit_choose(clock, axis->max);
    gboolean has_own_units = has_decades(axis) && tks_clock_is_known(clock);

    *symbol = has_own_units ? NULL : unit.symbol;
    return ticks_of(axis, &(Notation){unit.ticks, 1, "", has_own_units ? clock : NULL}, spacing);
}

GArray *tks_axis_count_ticks(const TksAxis *axis, double spacing)
{
    return ticks_of(axis, &(Notation){1, 1, "", NULL}, spacing);
}

GArray *tks_axis_share_ticks(const TksAxis *axis, double spacing)
{
    return ticks_of(axis, &(Notation){0.01L, 0, "%", NULL}, spacing);
}

long double tks_round_length_up(const TksClock *clock, long double length)
{
    static const long double factors[] = {1, 1.2L, 1.5L, 2, 2.5L, 3, 4, 5, 6, 8};
    TksUnit unit = tks_unit_choose(clock, length);
    long double units = MAX(length, 1) / unit.ticks;
    long double decade = decade_of(units);

    if (unit.counts_ticks && units < 10)
        return ceill(units);
    for (guint i = 0; i < G_N_ELEMENTS(factors); i++)
        if (factors[i] * decade >= units * (1 - ROUNDING))
            return factors[i] * decade * unit.ticks;
    return 10 * decade * unit.ticks;
}

char *tks_label_round_length(const TksClock *clock, long double length)
{
    TksUnit unit = tks_unit_choose(clock, length * (1 + ROUNDING));
    g_autofree char *number = tks_format_decimal(length / unit.ticks, 3);
    char *end = number + strlen(number);

    if (!tks_clock_is_known(clock))
        return tks_format_length(clock, roundl(length));
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return g_strconcat(number, " ", unit.symbol, NULL);
}
