#include "import/text/times.h"

#include "import/text/lex.h"
#include "import/text/timestamp.h"

enum {
    /* DECIMALS, OWN_UNITS and HEX have a bit for each column: shift them by the TksTimeColumn. */
    REPARSE_DECIMALS = 1 << 0,
    REPARSE_OWN_UNITS = 1 << 2, /* a cell is a date, or has a unit */
    REPARSE_POINT = 1 << 4,
    REPARSE_COMMA = 1 << 5,
    REPARSE_FIELD_HAS_OTHER_MARK = 1 << 6,
    REPARSE_FIELD_HAS_USUAL_MARK = 1 << 7, /* only looked for after the other */
    REPARSE_HEX = 1 << 8,                  /* it is hexadecimal, without 0x */
    ANY_DECIMALS = REPARSE_DECIMALS << TKS_COLUMN_TIME | REPARSE_DECIMALS << TKS_COLUMN_DURATION,
    NANO = 9,
    MAX_HEX_DIGITS = 16,
    LEAST_ROUNDED = 10000, /* spreadsheets keep six digits, and drop a final zero */
};

static inline gboolean has_learnt(const TksTimeColumns *columns, TksTimeColumn column,
                                  guint64 reparse_flags)
{
    return (columns->reparse_flags & reparse_flags << column) != 0;
}

static gboolean choose_mark(TksTimeColumns *columns, GError **error)
{
    const char *mark = tks_import_use(columns->import, decimal_mark);

    if (columns->reparse_flags & (REPARSE_POINT | REPARSE_COMMA))
        columns->numerals.known = columns->reparse_flags & REPARSE_POINT ? '.' : ',';
    if (!mark)
        return TRUE;
    if (g_ascii_strcasecmp(mark, "point") == 0 || g_str_equal(mark, "."))
        columns->numerals.known = '.';
    else if (g_ascii_strcasecmp(mark, "comma") == 0 || g_str_equal(mark, ","))
        columns->numerals.known = ',';
    else
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "decimal-mark",
                                   _("--decimal-mark must be point or comma."));
    return TRUE;
}

static gboolean choose_scales(TksTimeColumns *columns, gboolean has_times, GError **error)
{
    const char *unit = columns->import->options->time_unit;
    TksScale given = {0};

    if (unit && !tks_scale_parse(unit, &given))
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "time-unit",
                                   _("--time-unit must be s, ms, us, ns, ticks or cycles."));
    columns->follows_option[TKS_COLUMN_TIME] = !columns->time.kind;
    columns->follows_option[TKS_COLUMN_DURATION] = !columns->time.kind && !columns->duration.kind;
    if (!columns->time.kind)
        columns->time = given;
    if (!columns->duration.kind)
        columns->duration = columns->time;
    columns->is_unstated[TKS_COLUMN_TIME] = !columns->time.kind;
    columns->is_unstated[TKS_COLUMN_DURATION] = !columns->duration.kind;
    if (has_learnt(columns, TKS_COLUMN_TIME, REPARSE_DECIMALS | REPARSE_OWN_UNITS))
        columns->time.kind = TKS_SCALE_SECONDS;
    if (!columns->duration.kind &&
        (has_learnt(columns, TKS_COLUMN_DURATION, REPARSE_DECIMALS | REPARSE_OWN_UNITS) ||
         has_learnt(columns, TKS_COLUMN_TIME, REPARSE_DECIMALS)))
        columns->duration.kind = TKS_SCALE_SECONDS;
    if (!has_times)
        columns->time = columns->duration;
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
        .reparse_flags = import->reparse_flags,
    };
    if (!choose_mark(columns, error) || !choose_scales(columns, time != NULL, error))
        return FALSE;
    if (columns->time.kind == TKS_SCALE_SECONDS) {
        import->catalog->clock = TKS_CLOCK_NANOSECONDS;
        for (int exponent = columns->time.exponent; exponent > -NANO; exponent--)
            unit *= 10;
    } else if (columns->time.kind == TKS_SCALE_CYCLES) {
        import->catalog->clock.kind = TKS_TICK_CYCLE;
    }
    if (columns->time.exponent >= -NANO &&
        !has_learnt(columns, TKS_COLUMN_TIME, REPARSE_OWN_UNITS | REPARSE_HEX))
        columns->whole_unit = unit;
    if (!time)
        tks_timebase_ignore_options(&import->timebase);
    tks_timebase_set_rule(
        &import->timebase,
        columns->time.kind == TKS_SCALE_SECONDS ? TKS_TIMES_TABLE : TKS_TIMES_BARE, unit);
    return TRUE;
}

/* The decimal mark is now known. Cells like "1.234" may have been thousands, so it must be found
 * out again whether the columns have decimals. */
static void learn_mark(TksTimeColumns *columns)
{
    columns->import->reparse_flags |=
        columns->numerals.known == '.' ? REPARSE_POINT : REPARSE_COMMA;
    columns->import->reparse_flags &= ~(guint64)ANY_DECIMALS;
}

static inline gboolean parse_number(TksTimeColumns *columns, TksText text, gboolean expects_whole,
                                    TksPlace place, TksNumber *number)
{
    TksNumerals *numerals = &columns->numerals;
    gboolean is_number = tks_numerals_parse(numerals, text, expects_whole, place, number);

    if (numerals->must_read_again)
        learn_mark(columns);
    return is_number;
}

/* "12.5 ms". */
G_GNUC_NO_INLINE static gboolean parse_with_unit(TksTimeColumns *columns, TksText text,
                                                 TksPlace place, gint64 *nanoseconds)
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

static inline void weigh_bare_number(TksTimeColumns *columns, TksTimeColumn column,
                                     gboolean is_seconds, const TksNumber *number, TksPlace place)
{
    /* Among whole numbers, R writes 100000 as 1e+05. */
    gboolean is_whole = number->is_integer || number->exponent > 0;

    if (!is_seconds && !is_whole && !columns->numerals.must_read_again)
        columns->import->reparse_flags |= (guint64)REPARSE_DECIMALS << column;
    if (number->digits == 0)
        return;
    columns->has_bare_durations |= column == TKS_COLUMN_DURATION;
    if (has_learnt(columns, column, REPARSE_OWN_UNITS))
        tks_notes_count(columns->import->notes, "bare-number", place,
                        _("A number has no unit where others in its column have one, and was read "
                          "as seconds. Give --time-unit if it is not."));
}

/* A spreadsheet saves a long number as it shows it: "1.23457E+11". */
G_GNUC_NO_INLINE static void note_rounding(const TksTimeColumns *columns, TksText text,
                                           const TksNumber *number, TksPlace place)
{
    g_autofree char *shown = NULL;

    if (number->digits < LEAST_ROUNDED || number->digits >= (TksWide)100 * LEAST_ROUNDED)
        return;
    shown = tks_text_excerpt(text);
    tks_notes_count(columns->import->notes, "rounded", place,
                    _("“%s” may have lost its last digits in a spreadsheet. Give the column a "
                      "number format without an exponent, and save it again."),
                    shown);
}

G_ALWAYS_INLINE static inline gboolean parse_cell(TksTimeColumns *columns, TksTimeColumn column,
                                                  TksText text, TksPlace place, gint64 *ticks)
{
    TksScale scale = column == TKS_COLUMN_TIME ? columns->time : columns->duration;
    gboolean is_seconds = scale.kind == TKS_SCALE_SECONDS;
    TksNumber number;

    if (parse_number(columns, text, scale.kind && !is_seconds, place, &number)) {
        if (G_UNLIKELY(number.exponent > 0))
            note_rounding(columns, text, &number, place);
        if (columns->follows_option[column])
            (void)tks_import_use(columns->import, time_unit);
        if (columns->is_unstated[column])
            weigh_bare_number(columns, column, is_seconds, &number, place);
        return tks_number_to_int(&number, is_seconds ? scale.exponent + NANO : 0, ticks);
    }
    if ((!is_seconds && !columns->is_unstated[column]) ||
        !(tks_timestamp_parse(text, ticks) || parse_with_unit(columns, text, place, ticks)))
        return FALSE;
    if (columns->is_unstated[column])
        columns->import->reparse_flags |= (guint64)REPARSE_OWN_UNITS << column;
    return TRUE;
}

static gboolean is_hex(TksText text)
{
    return text.length <= MAX_HEX_DIGITS && tks_lex_is_hex(text);
}

/* Full-width digits, and hexadecimal ones without 0x. */
G_GNUC_NO_INLINE static gboolean parse_odd_cell(TksTimeColumns *columns, TksTimeColumn column,
                                                TksText text, TksPlace place, gint64 *ticks)
{
    g_autofree char *plain = NULL;

    if (is_hex(text) && !has_learnt(columns, column, REPARSE_HEX)) {
        columns->n_bare_hex[column] += !tks_lex_is_digits(text) && tks_lex_has_digit(text) &&
                                       place.number != columns->last_hex_line[column];
        columns->last_hex_line[column] = place.number;
        return FALSE;
    }
    plain = is_hex(text) ? g_strdup_printf("0x%.*s", (int)text.length, text.data)
                         : tks_numerals_narrow(text);
    return plain && parse_cell(columns, column, tks_text(plain), place, ticks);
}

G_ALWAYS_INLINE static inline gboolean parse_any_cell(TksTimeColumns *columns, TksTimeColumn column,
                                                      TksText text, TksPlace place, gint64 *ticks)
{
    gboolean is_read = (!(has_learnt(columns, column, REPARSE_HEX) && is_hex(text)) &&
                        parse_cell(columns, column, text, place, ticks)) ||
                       parse_odd_cell(columns, column, text, place, ticks);

    columns->n_read[column] += (guint64)is_read;
    return is_read;
}

gboolean tks_time_columns_parse_time(TksTimeColumns *columns, TksText text, TksPlace place,
                                     TksTime *time)
{
    return parse_any_cell(columns, TKS_COLUMN_TIME, text, place, time);
}

gboolean tks_time_columns_parse_duration(TksTimeColumns *columns, TksText text, TksPlace place,
                                         gint64 *duration)
{
    return parse_any_cell(columns, TKS_COLUMN_DURATION, text, place, duration) && *duration >= 0;
}

TksValue tks_time_columns_parse_value(TksTimeColumns *columns, TksText text, TksPlace place)
{
    TksNumber number;

    if (!parse_number(columns, text, FALSE, place, &number)) {
        g_autofree char *narrow = tks_numerals_narrow(text);

        if (!narrow || !parse_number(columns, tks_text(narrow), FALSE, place, &number))
            return (TksValue){.type = TKS_VALUE_MISSING};
    }
    return tks_value_from_number(number);
}

/* The decimal mark for fields, where no time shows one. "1,5" in a field could as well be a list,
 * so what fields show is kept apart, and never decides how times are read. */
G_GNUC_NO_INLINE static char guess_field_mark(TksTimeColumns *columns, TksText text)
{
    char usual = columns->numerals.usual;
    char other = usual == '.' ? ',' : '.';

    if (columns->reparse_flags & REPARSE_FIELD_HAS_USUAL_MARK)
        return usual;
    if (!(columns->reparse_flags & REPARSE_FIELD_HAS_OTHER_MARK)) {
        columns->import->reparse_flags |=
            tks_numerals_show_mark(text, other) ? REPARSE_FIELD_HAS_OTHER_MARK : 0;
        return usual;
    }
    columns->import->reparse_flags |=
        tks_numerals_show_mark(text, usual) ? REPARSE_FIELD_HAS_USUAL_MARK : 0;
    return other;
}

TksValue tks_time_columns_parse_field(TksTimeColumns *columns, TksText text, gboolean may_guess)
{
    const TksNumerals *numerals = &columns->numerals;

    if (!numerals->known)
        columns->field_mark = may_guess ? guess_field_mark(columns, text) : numerals->usual;
    else if (columns->field_mark && columns->field_mark != numerals->known)
        learn_mark(columns);
    return tks_value_spell(
        tks_value_parse(text, numerals->known ? numerals->known : columns->field_mark), text);
}

/* In a hexadecimal column most cells have a letter, so if half of them do, it is read again as one.
 * If hardly any do, those are damage. In between, the cells without one could be of either base. */
static gboolean weigh_bare_hex(const TksTimeColumns *columns, TksTimeColumn column, GError **error)
{
    guint64 n_hex = columns->n_bare_hex[column];
    guint64 n_others = columns->n_read[column];

    if (has_learnt(columns, column, REPARSE_HEX))
        tks_notes_add(columns->import->notes, "hexadecimal", 1,
                      column == TKS_COLUMN_TIME ? _("The times were read as hexadecimal.")
                                                : _("The durations were read as hexadecimal."));
    if (n_hex > 1 && n_hex >= n_others) {
        columns->import->reparse_flags &= ~((guint64)REPARSE_DECIMALS << column);
        columns->import->reparse_flags |= (guint64)REPARSE_HEX << column;
        return tks_import_read_again(error);
    }
    if (n_hex > 0 && 8 * n_hex >= n_others)
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("Some times or durations look hexadecimal, but too few to be sure of the "
                          "others. Write 0x before each, or remove those rows."));
    return TRUE;
}

gboolean tks_time_columns_finish(const TksTimeColumns *columns, GError **error)
{
    /* If no time could be read, the notes have the cause. */
    gboolean is_mixed =
        columns->n_read[TKS_COLUMN_TIME] > 0 &&
        (columns->duration.kind || columns->has_bare_durations) &&
        (columns->time.kind == TKS_SCALE_SECONDS) != (columns->duration.kind == TKS_SCALE_SECONDS);

    if (!weigh_bare_hex(columns, TKS_COLUMN_TIME, error) ||
        !weigh_bare_hex(columns, TKS_COLUMN_DURATION, error) ||
        !tks_numerals_check(&columns->numerals, error))
        return FALSE;
    if (is_mixed && !columns->is_unstated[TKS_COLUMN_TIME] &&
        !columns->is_unstated[TKS_COLUMN_DURATION])
        return tks_fail_for_option(
            error, TKS_ERROR_INPUT, "columns",
            _("Of the times and the durations, one is in ticks and the other in a unit "
              "of time. Convert one of them, or leave the durations as a field with "
              "--columns duration=."));
    if (is_mixed)
        return tks_fail_for_option(
            error, TKS_ERROR_INPUT, "time-unit",
            _("Of the times and the durations, one is in ticks and the other in a unit "
              "of time. Give the missing unit with --time-unit, or leave the durations "
              "as a field with --columns duration=."));
    if (has_learnt(columns, TKS_COLUMN_TIME, REPARSE_DECIMALS))
        tks_notes_add(columns->import->notes, "seconds", 1,
                      _("The times have no unit and there are decimals, so all were read as "
                        "seconds. Give --time-unit if they are not."));
    else if (has_learnt(columns, TKS_COLUMN_DURATION, REPARSE_DECIMALS))
        tks_notes_add(columns->import->notes, "seconds", 1,
                      _("The durations have no unit and there are decimals, so all were read as "
                        "seconds. Give --time-unit if they are not."));
    return TRUE;
}
