#include "plot/draw/labels.h"

#include "base/error.h"

#include <math.h>

char *tks_label_intervals(guint64 count)
{
    g_autofree char *number = tks_format_count(count);

    return g_strdup_printf(ngettext("%s interval", "%s intervals", tks_plural(count)), number);
}

char *tks_label_records(guint64 count)
{
    g_autofree char *number = tks_format_count(count);

    return g_strdup_printf(ngettext("%s record", "%s records", tks_plural(count)), number);
}

char *tks_label_spans(guint64 count)
{
    g_autofree char *number = tks_format_count(count);

    return g_strdup_printf(ngettext("%s span", "%s spans", tks_plural(count)), number);
}

char *tks_label_length(const TksClock *clock, TksWide length)
{
    g_autofree char *shown = tks_format_length(clock, (long double)length);
    g_autofree char *ticks = NULL;

    if (!tks_clock_is_known(clock) || clock->kind == TKS_TICK_TIME)
        return g_steal_pointer(&shown);
    ticks = tks_format_length(&(TksClock){.kind = clock->kind}, (long double)length);
    return g_strdup_printf("%s (%s)", shown, ticks);
}

char *tks_label_lengths(const TksClock *clock, TksLength min, TksLength max)
{
    TksUnit unit = tks_unit_choose(clock, max);
    gboolean shares_unit = min == 0 || tks_unit_choose(clock, min).ticks == unit.ticks;
    g_autofree char *low =
        shares_unit ? tks_unit_format(&unit, min) : tks_format_length(clock, min);
    g_autofree char *high = tks_format_length(clock, max);

    return min == max ? tks_label_length(clock, min) : g_strdup_printf(_("%s to %s"), low, high);
}

char *tks_label_range(const TksClock *clock, TksRange range)
{
    g_autofree char *from = tks_format_time(clock, range.from);
    g_autofree char *to = tks_format_time(clock, range.to);

    return range.to - range.from <= 1 ? g_strdup_printf(_("at %s"), from)
                                      : g_strdup_printf(_("%s to %s"), from, to);
}

static char *significant(double value, const char *format)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    return g_strdup(g_ascii_formatd(text, sizeof text, format, value));
}

char *tks_label_value(double value)
{
    if (fabs(value) >= 0x1p53)
        return significant(value, "%.15g");
    if (value == floor(value) || fabs(value) >= 1000)
        return tks_format_decimal(value, value == floor(value) ? 0 : 2);
    return significant(value, "%.6g");
}

char *tks_label_compact(double value)
{
    static const char *const prefixes[] = {"M", "G", "T", "P", "E"};
    double scaled = value / 1e6;

    if (fabs(value) < 1e6)
        return value == floor(value) || fabs(value) >= 1000 ? tks_format_decimal(value, 0)
                                                            : significant(value, "%.4g");
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++, scaled /= 1000) {
        if (fabs(scaled) < 999.95) {
            g_autofree char *number = significant(scaled, "%.4g");

            return g_strconcat(number, prefixes[i], NULL);
        }
    }
    return significant(value, "%.3g");
}

char *tks_label_share(double share)
{
    double margin = MIN(share, 1 - share) * 100;
    int decimals = margin <= 0 ? 0 : (int)CLAMP(-floor(log10(margin)), 1, 12);
    g_autofree char *number = tks_format_decimal(share * 100, decimals);

    return g_strconcat(number, "%", NULL);
}

char *tks_label_event(const TksRecording *recording, guint32 event)
{
    const TksEventName *name = event == TKS_NONE ? NULL : &recording->event_names[event];

    if (!name)
        return g_strdup("?");
    return tks_text_printable(name->name[strspn(name->name, "0123456789")] ? name->name
                                                                           : name->full);
}

char *tks_label_lane(const TksRecording *recording, guint32 lane)
{
    return tks_text_printable(lane == TKS_NONE ? "?" : tks_recording_lane_name(recording, lane));
}
