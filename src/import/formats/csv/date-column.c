#include "import/formats/csv/date-column.h"

#include "import/text/lex.h"
#include "import/text/timestamp.h"

void tks_date_column_init(TksDateColumn *dates, const TksHeading *heading)
{
    *dates = (TksDateColumn){TKS_NONE, .latest = g_string_new(NULL), .joined = g_string_new(NULL)};
    for (guint32 column = 0; heading->names[column] && dates->column == TKS_NONE; column++)
        if (g_ascii_strcasecmp(heading->names[column], "date") == 0 &&
            column != heading->columns[TKS_ROLE_TIME])
            dates->column = column;
}

void tks_date_column_clear(TksDateColumn *dates)
{
    if (!dates->latest)
        return;
    g_string_free(dates->latest, TRUE);
    g_string_free(dates->joined, TRUE);
}

static gboolean is_time_of_day(TksText text)
{
    return tks_lex_digits(&text).length > 0 && tks_lex_char(&text, ':');
}

static TksText join(TksDateColumn *dates, TksText date, TksText time)
{
    g_string_append_len(g_string_truncate(dates->joined, 0), date.data, (gssize)date.length);
    g_string_append_len(g_string_append_c(dates->joined, ' '), time.data, (gssize)time.length);
    return (TksText){dates->joined->str, dates->joined->len};
}

static gboolean take_new_date(TksDateColumn *dates, TksText date, TksPlace place, GError **error)
{
    g_autofree char *shown = NULL;
    TksTime midnight;

    if (dates->is_unused) {
        shown = tks_text_excerpt(tks_text(dates->latest->str));
        return tks_fail_at(error, place,
                           _("The date changes here, and “%s” cannot be read in only one way. "
                             "Write dates as 2026-01-31."),
                           shown);
    }
    dates->is_unused = dates->latest->len == 0 &&
                       !tks_timestamp_parse(join(dates, date, tks_text("00:00:00")), &midnight);
    g_string_append_len(g_string_truncate(dates->latest, 0), date.data, (gssize)date.length);
    return TRUE;
}

gboolean tks_date_column_complete(TksDateColumn *dates, const TksCells *cells, TksText *time,
                                  TksPlace place, GError **error)
{
    TksText date = tks_cells_get(cells, dates->column);

    if (!is_time_of_day(*time))
        return TRUE;
    if (date.length > 0 &&
        !tks_text_equal(date, (TksText){dates->latest->str, dates->latest->len}) &&
        !take_new_date(dates, date, place, error))
        return FALSE;
    if (dates->latest->len > 0 && !dates->is_unused)
        *time = join(dates, (TksText){dates->latest->str, dates->latest->len}, *time);
    return TRUE;
}
