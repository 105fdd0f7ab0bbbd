#include "model/timeline/messages.h"

#include "store/read/cursor.h"

GArray *tks_messages_read(const TksRecording *recording, TksRange range, const TksJob *job,
                          GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    guint32 field = tks_interner_find(catalog->field_names, tks_text("link"));
    TksWide length = range.to - range.from;
    g_autofree guint8 *ends = g_new0(guint8, catalog->events->len + 1);
    TksScan scan = {
        {MAX(range.from - length, TKS_RANGE_ALL.from), MIN(range.to + length, TKS_RANGE_ALL.to)},
        ends,
        .with_derived = TRUE,
        .with_fields = TRUE};
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(TksMessage));
    g_autoptr(GArray) departures = g_array_new(FALSE, FALSE, sizeof(TksMessage));
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_auto(TksIntMap) by_link = {0};
    g_autoptr(TksCursor) cursor = NULL;

    for (guint32 i = 0; i < catalog->events->len; i++)
        ends[i] = g_str_equal(tks_catalog_event(catalog, i)->topic, "link");
    cursor = tks_cursor_new(recording->profile, &scan, job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        TksFields fields = tks_catalog_fields(catalog, record);
        TksValue link = tks_fields_get(&fields, field, buffer);
        TksMessage message = {record->time, .from_lane = record->lane};
        guint32 place;

        if (link.type != TKS_VALUE_INT || tks_cursor_log(cursor) != TKS_LOG_DERIVED)
            continue;
        if ((place = tks_int_map_get(&by_link, link.large)) == TKS_NONE) {
            tks_int_map_set(&by_link, link.large, departures->len);
            g_array_append_val(departures, message);
            continue;
        }
        message = g_array_index(departures, TksMessage, place);
        message.arrived_at = record->time;
        message.to_lane = record->lane;
        if (message.arrived_at >= range.from && message.left_at < range.to &&
            tks_source_of_lane(catalog, message.from_lane) !=
                tks_source_of_lane(catalog, message.to_lane))
            g_array_append_val(messages, message);
    }
    return tks_cursor_check(cursor, error) ? g_steal_pointer(&messages) : NULL;
}
