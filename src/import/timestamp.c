#include "import/timestamp.h"

#include "base/number.h"

enum {
    EPOCH_JULIAN_DAY = 719163,
    SECONDS_PER_DAY = 86400,
};

static gboolean take_byte(TksText *text, const char *choices)
{
    if (text->length == 0 || text->data[0] == '\0' || !strchr(choices, text->data[0]))
        return FALSE;
    *text = (TksText){text->data + 1, text->length - 1};
    return TRUE;
}

static gboolean take_digits(TksText *text, gsize least, gsize most, int *value)
{
    gsize n = 0;

    for (*value = 0; n < MIN(most, text->length) && g_ascii_isdigit(text->data[n]); n++)
        *value = *value * 10 + (text->data[n] - '0');
    *text = (TksText){text->data + n, text->length - n};
    return n >= least;
}

static gboolean take_date(TksText *text, gint64 *days)
{
    TksText iso = *text;
    TksText dotted = *text;
    int year = 0, month = 0, day = 0;
    GDate date;

    if (take_digits(&iso, 4, 4, &year) && take_byte(&iso, "-/") &&
        take_digits(&iso, 1, 2, &month) && take_byte(&iso, "-/") && take_digits(&iso, 1, 2, &day))
        *text = iso;
    else if (take_digits(&dotted, 1, 2, &day) && take_byte(&dotted, ".") &&
             take_digits(&dotted, 1, 2, &month) && take_byte(&dotted, ".") &&
             take_digits(&dotted, 4, 4, &year))
        *text = dotted;
    else
        return TRUE;
    if (!g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return FALSE;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    *days = (gint64)g_date_get_julian(&date) - EPOCH_JULIAN_DAY;
    return take_byte(text, "Tt ");
}

static gboolean take_fraction(TksText *text, gint64 *nanoseconds)
{
    TksNumber number;
    gsize used;

    if (text->length == 0 || (text->data[0] != '.' && text->data[0] != ','))
        return TRUE;
    used = tks_number_scan(text->data, text->length, text->data[0], &number);
    *text = (TksText){text->data + used, text->length - used};
    return used > 0 && tks_number_to_int(&number, 9, nanoseconds);
}

static gboolean parse_zone(TksText text, int *minutes_east)
{
    int hours = 0, minutes = 0;
    gboolean is_west;

    text = tks_text_trim(text);
    if (text.length == 0 || tks_text_equal(text, tks_text("Z")) ||
        tks_text_equal(text, tks_text("UTC")))
        return TRUE;
    is_west = text.data[0] == '-';
    if (!take_byte(&text, "+-") || !take_digits(&text, 2, 2, &hours))
        return FALSE;
    take_byte(&text, ":");
    take_digits(&text, 2, 2, &minutes);
    *minutes_east = (hours * 60 + minutes) * (is_west ? -1 : 1);
    return text.length == 0;
}

gboolean tks_timestamp_parse(TksText text, TksTime *time)
{
    gint64 days = 0, nanoseconds = 0;
    int hour = 0, minute = 0, second = 0, minutes_east = 0;
    TksWide total;

    if (!take_date(&text, &days) || !take_digits(&text, 1, 4, &hour) || !take_byte(&text, ":") ||
        !take_digits(&text, 2, 2, &minute) || !take_byte(&text, ":") ||
        !take_digits(&text, 2, 2, &second) || !take_fraction(&text, &nanoseconds) ||
        !parse_zone(text, &minutes_east) || minute > 59 || second > 60)
        return FALSE;
    total = days * SECONDS_PER_DAY + (hour * 60 + minute - minutes_east) * 60 + second;
    total = total * 1000000000 + nanoseconds;
    *time = (TksTime)total;
    return total == *time;
}
