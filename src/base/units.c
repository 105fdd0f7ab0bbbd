#include "base/units.h"

#include "base/error.h"
#include "base/number.h"

#include <math.h>

typedef struct {
    const char *symbol;
    int exponent;
    const char *spellings[6];
} TimeUnit;

static const TimeUnit time_units[] = {
    {"s", 0, {"s", "sec", "secs", "second", "seconds"}},
    {"ms", -3, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
    {"µs", -6, {"us", "usec", "usecs", "micros", "microsecond", "microseconds"}},
    {"ns", -9, {"ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds"}},
    {"ps", -12, {"ps", "psec", "picoseconds"}},
    {"fs", -15, {"fs", "femtoseconds"}},
};

static const char *const rate_units[] = {"Hz", "kHz", "MHz", "GHz", "THz"};

static TksWide power_of_ten(int exponent)
{
    TksWide power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

double tks_clock_hz(const TksClock *clock)
{
    return (double)clock->ticks / (double)clock->seconds;
}

/* Splits "1.5 ms" into its number and the rest; NULL if it starts with no number. */
static char *split_quantity(const char *text, TksNumber *number)
{
    gsize used;

    while (g_ascii_isspace(*text))
        text++;
    used = tks_number_scan(text, strlen(text), '.', number);
    return used ? g_strstrip(g_strdup(text + used)) : NULL;
}

static gboolean parse_rate_unit(const char *text, int *exponent)
{
    *exponent = 0;
    for (guint i = 0; i < G_N_ELEMENTS(rate_units); i++) {
        *exponent = *text ? 3 * (int)i : 0;
        if (!*text || g_ascii_strcasecmp(text, rate_units[i]) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean tks_clock_parse(const char *text, TksClock *clock, GError **error)
{
    TksNumber number;
    g_autofree char *unit = split_quantity(text, &number);
    int exponent = 0;
    gint64 micro_hz = 0;
    guint64 seconds = 1000000;

    if (!unit || !parse_rate_unit(unit, &exponent) ||
        !tks_number_to_int(&number, exponent + 6, &micro_hz) || micro_hz <= 0)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("“%s” is not a clock rate. Write it like 64MHz or 32.768kHz."), text);
    for (; seconds > 1 && micro_hz % 10 == 0; seconds /= 10)
        micro_hz /= 10;
    clock->ticks = (guint64)micro_hz;
    clock->seconds = seconds;
    return TRUE;
}

gboolean tks_clocks_ratio(const TksClock *from, const TksClock *to, long double *ratio,
                          GError **error)
{
    *ratio = 1;
    if (tks_clock_is_known(from) && tks_clock_is_known(to))
        *ratio = (long double)to->ticks * from->seconds / ((long double)to->seconds * from->ticks);
    else if (from->kind == TKS_TICK_TIME || to->kind == TKS_TICK_TIME)
        return tks_fail_for_option(
            error, TKS_ERROR_USAGE, "clock",
            _("One recording is in seconds and the other in cycles of an unknown "
              "rate, so they cannot be compared. Give the rate with --clock."));
    return TRUE;
}

gboolean tks_time_unit_parse(const char *text, int *exponent)
{
    gboolean micro = g_str_has_prefix(text, "µ") || g_str_has_prefix(text, "μ");
    g_autofree char *ascii = micro ? g_strconcat("u", text + 2, NULL) : g_strdup(text);

    for (guint i = 0; i < G_N_ELEMENTS(time_units); i++) {
        for (guint j = 0; j < G_N_ELEMENTS(time_units[i].spellings); j++) {
            const char *spelling = time_units[i].spellings[j];

            if (spelling && g_ascii_strcasecmp(ascii, spelling) == 0) {
                *exponent = time_units[i].exponent;
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean names_ticks(const char *unit)
{
    static const char *const names[] = {"", "tick", "ticks", "cycle", "cycles", NULL};
    g_autofree char *lower = g_ascii_strdown(unit, -1);

    return g_strv_contains(names, lower);
}

gboolean tks_ticks_parse(const char *text, const TksClock *clock, TksWide *ticks, GError **error)
{
    const TksWide limit = (TksWide)1 << 64;
    TksNumber number;
    g_autofree char *unit = split_quantity(text, &number);
    TksClock rate = {.ticks = 1, .seconds = 1};
    int exponent = 0;

    if (!unit || !(names_ticks(unit) || tks_time_unit_parse(unit, &exponent)))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("“%s” is not a time. Give ticks, or a number with a unit such as 1.5ms."),
                        text);
    if (!names_ticks(unit)) {
        if (!tks_clock_is_known(clock))
            return tks_fail_for_option(
                error, TKS_ERROR_USAGE, "clock",
                _("“%s” needs the recording’s clock rate. Give it with --clock, or "
                  "write the time in ticks."),
                text);
        rate = *clock;
    } else if (!*unit && number.exponent < 0 &&
               number.digits % power_of_ten(MIN(-number.exponent, 37)) != 0) {
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("“%s” is not a whole number of ticks. Add a unit, such as s or ms."),
                        text);
    }
    number.exponent += exponent;
    if (!tks_number_to_ratio(&number, rate.ticks, rate.seconds, ticks) || ABS(*ticks) >= limit)
        return tks_fail(error, TKS_ERROR_USAGE, _("The time “%s” is out of range."), text);
    return TRUE;
}

TksUnit tks_unit_choose(const TksClock *clock, long double magnitude)
{
    TksUnit unit = {clock->kind == TKS_TICK_CYCLE ? _("cycles") : _("ticks"), 1, TRUE};

    if (!tks_clock_is_known(clock))
        return unit;
    for (guint i = 0; i < G_N_ELEMENTS(time_units); i++) {
        unit.symbol = time_units[i].symbol;
        unit.ticks =
            (long double)clock->ticks /
            ((long double)clock->seconds * (long double)power_of_ten(-time_units[i].exponent));
        unit.counts_ticks = unit.ticks == 1;
        if (MAX(fabsl(magnitude), 1) >= unit.ticks)
            break;
    }
    return unit;
}

char *tks_unit_format(const TksUnit *unit, long double ticks)
{
    long double value = ticks / unit->ticks;
    int decimals = 0;

    if (ticks == 0 || (unit->counts_ticks && ticks == floorl(ticks)))
        return tks_format_decimal(value, 0);
    for (long double size = fabsl(value); size < 999.95L && decimals < 15; decimals++)
        size *= 10;
    return tks_format_decimal(value, unit->counts_ticks ? CLAMP(decimals, 1, 2) : decimals);
}

char *tks_format_length(const TksClock *clock, long double ticks)
{
    TksUnit unit = tks_unit_choose(clock, ticks);
    g_autofree char *number = tks_unit_format(&unit, ticks);

    if (ticks == 1 && !tks_clock_is_known(clock))
        return g_strdup(clock->kind == TKS_TICK_CYCLE ? _("1 cycle") : _("1 tick"));
    return g_strconcat(number, " ", unit.symbol, NULL);
}

/* `scaled` / 10^decimals, with grouped thousands. */
static char *format_scaled(TksWide scaled, int decimals)
{
    char buffer[TKS_WIDE_TEXT_SIZE];
    GString *text = g_string_new(tks_wide_to_text(ABS(scaled), buffer));
    gssize point;

    while (text->len <= (gsize)decimals)
        g_string_prepend_c(text, '0');
    point = (gssize)text->len - decimals;
    if (decimals > 0)
        g_string_insert_c(text, point, '.');
    for (point -= 3; point > 0; point -= 3)
        g_string_insert(text, point, C_("thousands separator", ","));
    if (scaled < 0)
        g_string_prepend_c(text, '-');
    return g_string_free(text, FALSE);
}

char *tks_format_time(const TksClock *clock, TksWide time)
{
    TksNumber number = {.digits = time};
    TksWide scaled = 0;
    g_autofree char *seconds = NULL;

    if (!tks_clock_is_known(clock))
        return tks_format_count(time);
    while (power_of_ten(number.exponent) * clock->seconds < clock->ticks)
        number.exponent++;
    if (!tks_number_to_ratio(&number, clock->seconds, clock->ticks, &scaled))
        return tks_format_count(time);
    seconds = format_scaled(scaled, number.exponent);
    return g_strconcat(seconds, " s", NULL);
}

char *tks_format_rate(double hz)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    guint unit = 0;

    for (; hz >= 1000 && unit + 1 < G_N_ELEMENTS(rate_units); unit++)
        hz /= 1000;
    return g_strconcat(g_ascii_formatd(number, sizeof number, "%.9g", hz), " ", rate_units[unit],
                       NULL);
}

char *tks_format_count(TksWide count)
{
    return format_scaled(count, 0);
}

char *tks_format_decimal(long double value, int decimals)
{
    long double scaled = roundl(value * (long double)power_of_ten(decimals));
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (fabsl(scaled) < 1e36L)
        return format_scaled((TksWide)scaled, decimals);
    return g_strdup(g_ascii_formatd(text, sizeof text, "%.6g", (double)value));
}

const char *tks_wide_to_text(TksWide value, char buffer[TKS_WIDE_TEXT_SIZE])
{
    TksUnsignedWide size = value < 0 ? -(TksUnsignedWide)value : (TksUnsignedWide)value;
    char *digit = buffer + TKS_WIDE_TEXT_SIZE - 1;
    guint64 narrow;

    *digit = '\0';
    for (; size > G_MAXUINT64; size /= 10)
        *--digit = (char)('0' + (int)(size % 10));
    narrow = (guint64)size;
    do
        *--digit = (char)('0' + narrow % 10);
    while ((narrow /= 10) != 0);
    if (value < 0)
        *--digit = '-';
    return digit;
}
