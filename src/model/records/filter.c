#include "model/records/filter.h"

#include "model/recording/selector.h"

static void clear_filter(gpointer data)
{
    TksFilter *filter = data;

    g_free(filter->events);
    g_free(filter->lanes);
    g_clear_pointer(&filter->conditions, g_array_unref);
    tks_recording_unref(filter->recording);
}

TksFilter *tks_filter_new(TksRecording *recording, const char *event, const char *lane,
                          const char *where, GError **error)
{
    g_autoptr(TksFilter) filter = g_atomic_rc_box_new0(TksFilter);

    filter->recording = tks_recording_ref(recording);
    if ((event && !(filter->events = tks_select_events(recording, event, error))) ||
        (lane && !(filter->lanes = tks_select_lanes(recording, lane, error))) ||
        !(filter->conditions = tks_conditions_parse(recording, where, error)))
        return NULL;
    return g_steal_pointer(&filter);
}

TksFilter *tks_filter_ref(TksFilter *filter)
{
    return g_atomic_rc_box_acquire(filter);
}

void tks_filter_unref(TksFilter *filter)
{
    g_atomic_rc_box_release_full(filter, clear_filter);
}

TksScan tks_filter_scan(const TksFilter *filter, TksRange range)
{
    return (TksScan){
        .range = range,
        .events = filter->events,
        .lanes = filter->lanes,
        .with_derived = filter->events != NULL,
        .with_fields = tks_conditions_need_fields(filter->conditions),
    };
}

gboolean tks_filter_foreach(const TksFilter *filter, TksRange range, TksRecordFunc func,
                            gpointer data, const TksJob *job, GError **error)
{
    TksScan scan = tks_filter_scan(filter, range);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(filter->recording);
    g_autoptr(TksCursor) cursor = NULL;

    scan.with_fields = TRUE;
    cursor = tks_cursor_new(filter->recording->profile, &scan, job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));)
        if (tks_conditions_hold(filter->conditions, reader, record) && !func(record, reader, data))
            break;
    return tks_cursor_check(cursor, error);
}
