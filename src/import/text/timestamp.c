#include "import/text/timestamp.h"

#include "import/text/lex.h"

enum {
    EPOCH_JULIAN_DAY = 719163,
    SECONDS_PER_DAY = 86400,
};

gboolean tks_timestamp_take_month(TksText *text, int *month)
{
    static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";

    for (*month = 1; *month <= 12 && text->length >= 3; ++*month) {
        if ((text->data[0] | 0x20) != names[3 * (*month - 1)] ||
            g_ascii_strncasecmp(text->data, names + 3 * (*month - 1), 3) != 0)
            continue;
        while (text->length > 0 && g_ascii_isalpha(text->data[0]))
            tks_lex_take(text, 1);
        return TRUE;
    }
    return FALSE;
}

/* In a form, Y, M and D are numbers, N is a month's name, and "_" is any of " -,". */
static gboolean take_form(TksText *text, const char *form, int *year, int *month, int *day)
{
    TksText rest = *text;
    gboolean fits = TRUE;

    for (; *form && fits; form++) {
        if (*form == 'Y')
            fits = tks_lex_padded(&rest, 4, 4, year);
        else if (*form == 'M' || *form == 'D')
            fits = tks_lex_padded(&rest, 1, 2, *form == 'M' ? month : day);
        else if (*form == 'N')
            fits = tks_timestamp_take_month(&rest, month);
        else
            fits = tks_lex_one_of(&rest, *form == '_' ? " -," : (char[]){*form, '\0'});
    }
    if (fits)
        *text = rest;
    return fits;
}

static gboolean take_date(TksText *text, gint64 *days)
{
    static const char *const forms[] = {"Y-M-D", "Y/M/D",  "D.M.Y", "D_N_Y",
                                        "N D_Y", "N D, Y", NULL};
    const char *const *form = forms;
    int year = 0, month = 0, day = 0;
    GDate date;

    if (text->length > 2 && text->data[2] == ':') /* a time of day, as in most lines of a log */
        return TRUE;
    while (*form && !take_form(text, *form, &year, &month, &day))
        form++;
    if (!*form)
        return TRUE;
    if (!g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return FALSE;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    *days = (gint64)g_date_get_julian(&date) - EPOCH_JULIAN_DAY;
    tks_lex_one_of(text, ",");
    return tks_lex_one_of(text, "Tt ");
}

/* "2 days " from pandas, or "1 day, " from Python. */
static gboolean take_day_count(TksText *text, gint64 *days)
{
    TksText rest = *text;
    int count;

    if (!tks_lex_padded(&rest, 1, 5, &count) || !tks_lex_literal(&rest, " day"))
        return FALSE;
    tks_lex_one_of(&rest, "s");
    tks_lex_one_of(&rest, ",");
    tks_lex_blanks(&rest);
    *text = rest;
    *days = count;
    return TRUE;
}

gboolean tks_timestamp_has_doubtful_date(TksText text)
{
    int year, month, day;

    return take_form(&text, "D/M/Y", &year, &month, &day) ||
           take_form(&text, "D-M-Y", &year, &month, &day);
}

static gboolean take_fraction(TksText *text, gint64 *nanoseconds)
{
    TksNumber number;
    gsize used;

    if (text->length == 0 || (text->data[0] != '.' && text->data[0] != ','))
        return TRUE;
    used = tks_number_scan(text->data, text->length, text->data[0], &number);
    tks_lex_take(text, used);
    return used > 0 && tks_number_to_int(&number, 9, nanoseconds);
}

/* FALSE if AM or PM follows an hour that has none. */
static gboolean take_half_of_day(TksText *text, int *hour)
{
    TksText rest = *text;
    gboolean is_after_noon;

    tks_lex_blanks(&rest);
    tks_lex_literal(&rest, "\u202f");
    is_after_noon = tks_lex_one_of(&rest, "Pp");
    if ((!is_after_noon && !tks_lex_one_of(&rest, "Aa")) || !tks_lex_one_of(&rest, "Mm"))
        return TRUE;
    if (*hour < 1 || *hour > 12)
        return FALSE;
    *hour = *hour % 12 + (is_after_noon ? 12 : 0);
    *text = rest;
    return TRUE;
}

static gboolean parse_zone(TksText text, int *minutes_east)
{
    int hours = 0, minutes = 0;
    gboolean is_west;

    text = tks_text_trim(text);
    if (text.length == 0 || tks_lex_is(text, "Z") || tks_lex_is(text, "UTC"))
        return TRUE;
    is_west = text.data[0] == '-';
    if (!tks_lex_one_of(&text, "+-") || !tks_lex_padded(&text, 2, 2, &hours))
        return FALSE;
    tks_lex_one_of(&text, ":");
    tks_lex_padded(&text, 0, 2, &minutes);
    *minutes_east = (hours * 60 + minutes) * (is_west ? -1 : 1);
    return text.length == 0;
}

gboolean tks_timestamp_parse(TksText text, TksTime *time)
{
    gint64 days = 0, nanoseconds = 0;
    int hour = 0, minute = 0, second = 0, minutes_east = 0;
    TksWide total;

    if ((!take_day_count(&text, &days) && !take_date(&text, &days)) ||
        !tks_lex_padded(&text, 1, 4, &hour) || !tks_lex_one_of(&text, ":") ||
        !tks_lex_padded(&text, 2, 2, &minute) || !tks_lex_one_of(&text, ":") ||
        !tks_lex_padded(&text, 2, 2, &second) || !take_fraction(&text, &nanoseconds) ||
        !take_half_of_day(&text, &hour) || !parse_zone(text, &minutes_east) || minute > 59 ||
        second > 60)
        return FALSE;
    total = days * SECONDS_PER_DAY + (hour * 60 + minute - minutes_east) * 60 + second;
    total = total * 1000000000 + nanoseconds;
    *time = (TksTime)total;
    return total == *time;
}
