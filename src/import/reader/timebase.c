#include "import/reader/timebase.h"

#include "base/error.h"
#include "base/number.h"

#define RANGE_24 ((TksWide)1 << 24)
#define RANGE_32 ((TksWide)1 << 32)

static gboolean parse_modulus(const TksImportOptions *options, TksWide *modulus, GError **error)
{
    const char *bits = options->counter_bits;
    const char *values = options->counter_modulus;
    gint64 number = 0;

    if (bits && values)
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "counter-bits",
                                   _("Give either --counter-bits or --counter-modulus, not both."));
    if (bits && (!tks_parse_int(bits, strlen(bits), &number) || number < 2 || number > 64))
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "counter-bits",
                                   _("--counter-bits must be from 2 to 64."));
    if (values && (!tks_parse_int(values, strlen(values), &number) || number < 2))
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "counter-modulus",
                                   _("--counter-modulus must be a whole number of at least 2."));
    *modulus = bits ? (TksWide)1 << number : number;
    return TRUE;
}

gboolean tks_timebase_init(TksTimebase *timebase, const TksImportOptions *options,
                           const TksCounterShape *settled, GError **error)
{
    *timebase = (TksTimebase){
        .unit = 1,
        .restarts = options->restarts,
        .given.down = options->counter_down,
        .is_settled = settled != NULL,
    };
    if (!parse_modulus(options, &timebase->given.modulus, error))
        return FALSE;
    timebase->shape = settled ? *settled : tks_timebase_conclude(timebase);
    return TRUE;
}

void tks_timebase_set_rule(TksTimebase *timebase, TksTimeRule rule, gint64 unit)
{
    timebase->rule = rule;
    timebase->unit = unit;
    if (!timebase->is_settled)
        timebase->shape = tks_timebase_conclude(timebase);
}

void tks_timebase_ignore_options(TksTimebase *timebase)
{
    timebase->given = timebase->shape = (TksCounterShape){0};
    timebase->restarts = FALSE;
}

void tks_timebase_restart(TksTimebase *timebase)
{
    timebase->must_restart = timebase->count > 0;
    timebase->is_plain = FALSE;
}

TksCounterShape tks_timebase_conclude(const TksTimebase *timebase)
{
    TksCounterShape shape = timebase->given;
    gboolean fits_24 =
        timebase->count > 0 && timebase->least >= 0 && timebase->most < RANGE_24 * timebase->unit;
    gboolean fits_32 = timebase->least >= 0 && timebase->most < RANGE_32;

    if (timebase->rule == TKS_TIMES_TFM)
        shape.down |= timebase->falls > timebase->rises;
    if (shape.modulus || timebase->restarts)
        return shape;
    if (shape.down)
        shape.modulus = fits_24 ? RANGE_24 : RANGE_32;
    else if (timebase->rule == TKS_TIMES_TFM || (timebase->rule == TKS_TIMES_BARE && fits_32 &&
                                                 timebase->wrap_falls && !timebase->large_falls))
        shape.modulus = RANGE_32;
    return shape;
}

static void survey(TksTimebase *timebase, gint64 raw)
{
    gboolean is_first = timebase->count++ == 0;

    timebase->least = is_first ? raw : MIN(timebase->least, raw);
    timebase->most = is_first ? raw : MAX(timebase->most, raw);
    if (is_first || raw >= timebase->raw) {
        timebase->rises += !is_first && raw > timebase->raw;
        return;
    }
    timebase->falls++;
    if (timebase->raw >= RANGE_32 / 4 * 3 && raw < RANGE_32 / 4)
        timebase->wrap_falls++;
    else if ((TksWide)timebase->raw - raw > RANGE_32 / 16)
        timebase->large_falls++;
}

static gboolean passes_midnight(const TksTimebase *timebase, gint64 raw)
{
    const gint64 second = 1000000000, hour = 3600 * second;

    return timebase->unit == second && timebase->raw / hour == 23 && raw >= 0 && raw < hour;
}

/* The step from the previous raw time, which is negative if time went back. */
static TksWide find_step(TksTimebase *timebase, gint64 raw, TksPlace place, TksNotes *notes)
{
    TksWide range = timebase->shape.modulus * timebase->unit;
    TksWide plain =
        timebase->shape.down ? (TksWide)timebase->raw - raw : (TksWide)raw - timebase->raw;
    TksWide step;

    if (range == 0) {
        if (plain < 0 && !timebase->restarts && timebase->rule != TKS_TIMES_ABSOLUTE)
            tks_notes_count(notes, "sorted", place,
                            _("Time steps back, so the records were sorted. If a counter wrapped, "
                              "give --counter-bits; if it counts down, --counter-down; if the "
                              "target was reset, --restarts."));
        if (passes_midnight(timebase, raw) && !timebase->restarts)
            tks_notes_count(notes, "midnight", place,
                            _("If the times are times of day and midnight has passed, give "
                              "--counter-modulus 86400."));
        return plain;
    }
    step = plain - tks_wide_floor_divide(plain, range) * range;
    if (step > range / 2 && timebase->restarts)
        return -1;
    if (16 * step >= 15 * range) {
        step -= range;
        tks_notes_count(notes, "step-back", place,
                        _("The counter takes a small step back, as when an interrupt is logged "
                          "between a read and its store, so the records were sorted. If the "
                          "target was reset, give --restarts."));
    } else if (step > range / 2) {
        tks_notes_count(notes, "long-step", place,
                        _("The counter jumps by more than half its range, which was read as a "
                          "step forward. If the target was reset, give --restarts; if the counter "
                          "is narrower, --counter-bits."));
    }
    timebase->wraps += (step > plain) - (step < plain && timebase->wraps > 0);
    return step;
}

/* A run follows the one before by that one's last step, which keeps the recording's resolution. */
static TksWide start_run(TksTimebase *timebase, TksPlace place, TksNotes *notes, GArray *gaps)
{
    TksWide start = (TksWide)timebase->latest + MAX(timebase->last_step, (TksLength)timebase->unit);
    TksGap gap = {timebase->latest, (TksTime)MIN(start, G_MAXINT64), TKS_NO_CPU, TKS_NONE, 0};

    g_array_append_val(gaps, gap);
    tks_notes_count(notes, "restart", place,
                    _("A new run starts. It is placed after the one before, behind a gap."));
    timebase->must_restart = FALSE;
    return start;
}

gboolean tks_timebase_map_slowly(TksTimebase *timebase, TksTime *time, TksPlace place,
                                 TksNotes *notes, GArray *gaps, GError **error)
{
    TksWide range = timebase->shape.modulus * timebase->unit;
    gboolean is_first = timebase->count == 0;
    gint64 raw = *time;
    TksWide mapped = timebase->shape.down ? 0 : raw;

    if (range && (raw >= range || raw < -range / 2)) {
        g_autofree char *values = tks_format_count(timebase->shape.modulus);

        return tks_fail_at(error, place,
                           _("The time does not fit a counter of %s values. Check --counter-bits "
                             "or --counter-modulus."),
                           values) ||
               tks_error_set_option(error, "counter-bits");
    }
    if (!is_first) {
        TksWide step = timebase->must_restart ? 0 : find_step(timebase, raw, place, notes);

        mapped = timebase->time + step;
        if (timebase->must_restart || (step < 0 && timebase->restarts))
            mapped = start_run(timebase, place, notes, gaps);
        else if (step > 0)
            timebase->last_step = (TksLength)step;
    }
    if (mapped != (TksTime)mapped)
        return tks_fail_at(error, place, _("The unwrapped time does not fit 64 bits."));
    survey(timebase, raw);
    timebase->raw = raw;
    timebase->time = *time = (TksTime)mapped;
    timebase->latest = is_first ? *time : MAX(timebase->latest, *time);
    timebase->is_plain = !range && !timebase->shape.down && timebase->rule != TKS_TIMES_TFM &&
                         mapped == raw && timebase->latest == timebase->most;
    return TRUE;
}

void tks_timebase_report(const TksTimebase *timebase, TksNotes *notes)
{
    TksCounterShape shape = timebase->shape;
    gboolean is_inferred =
        shape.modulus != timebase->given.modulus || shape.down != timebase->given.down;
    g_autofree char *wraps = tks_format_count(timebase->wraps);
    g_autofree char *wrapped = NULL;

    if (is_inferred && shape.down && shape.modulus != timebase->given.modulus)
        tks_notes_add(notes, "counter", 1,
                      _("The counter was read as %d bits wide and counting down. If it reloads "
                        "from another value, give --counter-modulus or --counter-bits."),
                      shape.modulus == RANGE_24 ? 24 : 32);
    else if (is_inferred && shape.down)
        tks_notes_add(notes, "counter", 1, _("The counter was read as counting down."));
    if (timebase->wraps == 0)
        return;
    wrapped = timebase->wraps == 1
                  ? g_strdup(_("The counter wrapped once, and was unwrapped."))
                  : g_strdup_printf(_("The counter wrapped %s times, and was unwrapped."), wraps);
    tks_notes_add(notes, "wrapped", timebase->wraps, "%s%s", wrapped,
                  is_inferred && !shape.down
                      ? _(" It was taken as 32 bits wide; --counter-bits gives another width.")
                      : "");
}
