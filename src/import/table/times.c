#include "import/table/times.h"

#include "import/timestamp.h"

enum {
    LESSON_SECONDS = 1 << 0,   /* a time has decimals */
    LESSON_OWN_UNITS = 1 << 1, /* a time is a date, or has a unit in its cell */
    LESSON_POINT = 1 << 2,
    LESSON_COMMA = 1 << 3,
    NANO = 9,
};

static gboolean choose_mark(TksTimeColumns *columns, GError **error)
{
    const char *mark = columns->import->options->decimal_mark;

    if (columns->lessons & (LESSON_POINT | LESSON_COMMA))
        columns->numerals.known = columns->lessons & LESSON_POINT ? '.' : ',';
    if (!mark)
        return TRUE;
    if (g_ascii_strcasecmp(mark, "point") == 0 || g_str_equal(mark, "."))
        columns->numerals.known = '.';
    else if (g_ascii_strcasecmp(mark, "comma") == 0 || g_str_equal(mark, ","))
        columns->numerals.known = ',';
    else
        return tks_fail(error, TKS_ERROR_USAGE, _("--decimal-mark must be point or comma."));
    return TRUE;
}

static gboolean choose_scales(TksTimeColumns *columns, GError **error)
{
    const char *unit = columns->import->options->time_unit;
    TksScale given = {0};

    if (unit && !tks_scale_parse(unit, &given))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("--time-unit must be s, ms, us, ns, ticks or cycles."));
    if (!columns->time.kind)
        columns->time = given;
    if (!columns->time.kind && columns->lessons & (LESSON_SECONDS | LESSON_OWN_UNITS))
        columns->time.kind = TKS_SCALE_SECONDS;
    if (!columns->duration.kind)
        columns->duration = columns->time;
    return TRUE;
}

gboolean tks_time_columns_init(TksTimeColumns *columns, TksImport *import, const TksScale *time,
                               TksScale duration, char usual_mark, GError **error)
{
    gint64 unit = 1;

    *columns = (TksTimeColumns){
        .import = import,
        .numerals.usual = usual_mark,
        .time = time ? *time : duration,
        .duration = duration,
        .lessons = import->lessons,
    };
    if (!choose_mark(columns, error) || !choose_scales(columns, error))
        return FALSE;
    if (columns->time.kind == TKS_SCALE_SECONDS) {
        import->catalog->clock = TKS_CLOCK_NANOSECONDS;
        for (int exponent = columns->time.exponent; exponent > -NANO; exponent--)
            unit *= 10;
    } else if (columns->time.kind == TKS_SCALE_CYCLES) {
        import->catalog->clock.kind = TKS_TICK_CYCLE;
    }
    columns->whole_unit = columns->time.exponent < -NANO ? 0 : unit;
    tks_timebase_set_rule(
        &import->timebase,
        columns->time.kind == TKS_SCALE_SECONDS ? TKS_TIMES_TABLE : TKS_TIMES_BARE, unit);
    return TRUE;
}

static gboolean parse_number(TksTimeColumns *columns, TksText text, gboolean expects_whole,
                             TksPlace place, TksNumber *number)
{
    TksNumerals *numerals = &columns->numerals;
    gboolean is_number = tks_numerals_parse(numerals, text, expects_whole, place, number);

    if (numerals->must_read_again)
        columns->import->lessons |= numerals->known == '.' ? LESSON_POINT : LESSON_COMMA;
    return is_number;
}

/* "12.5 ms". */
static gboolean parse_with_unit(TksTimeColumns *columns, TksText text, TksPlace place,
                                gint64 *nanoseconds)
{
    TksText digits = text;
    g_autofree char *unit = NULL;
    TksNumber number;
    int exponent = 0;

    while (digits.length > 0 && !g_ascii_isdigit(digits.data[digits.length - 1]))
        digits.length--;
    unit = tks_text_dup(
        tks_text_trim((TksText){text.data + digits.length, text.length - digits.length}));
    return tks_time_unit_parse(unit, &exponent) &&
           parse_number(columns, digits, FALSE, place, &number) &&
           tks_number_to_int(&number, exponent + NANO, nanoseconds);
}

static gboolean parse_cell(TksTimeColumns *columns, TksText text, TksScale scale, TksPlace place,
                           gint64 *ticks)
{
    gboolean is_seconds = scale.kind == TKS_SCALE_SECONDS;
    gboolean is_open = scale.kind == TKS_SCALE_UNSTATED;
    TksNumber number;

    if (parse_number(columns, text, scale.kind && !is_seconds, place, &number)) {
        if (is_open && !number.is_integer)
            columns->import->lessons |= LESSON_SECONDS;
        if (columns->numerals.must_read_again)
            columns->import->lessons &= ~(guint64)LESSON_SECONDS; /* "1.234" was a thousand */
        return tks_number_to_int(&number, is_seconds ? scale.exponent + NANO : 0, ticks);
    }
    if ((!is_seconds && !is_open) ||
        !(tks_timestamp_parse(text, ticks) || parse_with_unit(columns, text, place, ticks)))
        return FALSE;
    if (is_open)
        columns->import->lessons |= LESSON_OWN_UNITS;
    return TRUE;
}

gboolean tks_time_columns_parse_time(TksTimeColumns *columns, TksText text, TksPlace place,
                                     TksTime *time)
{
    return parse_cell(columns, text, columns->time, place, time);
}

gboolean tks_time_columns_parse_duration(TksTimeColumns *columns, TksText text, TksPlace place,
                                         gint64 *duration)
{
    return parse_cell(columns, text, columns->duration, place, duration) && *duration >= 0;
}

TksValue tks_time_columns_parse_value(TksTimeColumns *columns, TksText text, TksPlace place)
{
    TksNumber number;

    if (!parse_number(columns, text, FALSE, place, &number))
        return (TksValue){.type = TKS_VALUE_MISSING};
    return tks_value_from_number(number);
}

gboolean tks_time_columns_finish(const TksTimeColumns *columns, GError **error)
{
    if (!tks_numerals_check(&columns->numerals, error))
        return FALSE;
    if ((columns->time.kind == TKS_SCALE_SECONDS) != (columns->duration.kind == TKS_SCALE_SECONDS))
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("Of the times and the durations, one is in ticks and the other in a unit "
                          "of time. Give the missing unit with --time-unit, or leave the durations "
                          "as a field with --columns duration=."));
    if (columns->lessons & LESSON_SECONDS)
        tks_notes_add(columns->import->notes, "seconds", 1,
                      _("The times have no unit and there are decimals, so all were read as "
                        "seconds. Give --time-unit if they are not."));
    return TRUE;
}
