#include "import/formats/perfetto/slices.h"

#include "import/trackers/span-edges.h"

#include <math.h>

struct TksSlices {
    TksImport *import;
    TksTrackers *trackers;
    TksPerfettoTracks *tracks;
    TksSpanEdges *edges;
    TksIntMap events;       /* by the numbers of their category's and their name's strings */
    TksIntMap thread_lanes; /* by process and thread, for events without a track */
    GString *key;

    /* The event at hand. */
    TksTrackEvent *event;
    TksSequence *sequence;
    guint64 offset;
};

TksSlices *tks_slices_new(TksTrackers *trackers, TksPerfettoTracks *tracks, guint64 reparse_flag)
{
    TksSlices *slices = g_new0(TksSlices, 1);

    slices->import = trackers->sink.import;
    slices->trackers = trackers;
    slices->tracks = tracks;
    slices->edges = tks_span_edges_new(&trackers->sink, reparse_flag);
    slices->key = g_string_new(NULL);
    return slices;
}

void tks_slices_free(TksSlices *slices)
{
    tks_span_edges_free(slices->edges);
    tks_int_map_clear(&slices->events);
    tks_int_map_clear(&slices->thread_lanes);
    g_string_free(slices->key, TRUE);
    g_free(slices);
}

static TksText string_of(const TksSlices *slices, guint32 number, const char *otherwise)
{
    TksText text = number == TKS_NONE ? tks_text("")
                                      : tks_interner_get(slices->event->arguments.strings, number);

    return text.length ? text : tks_text(otherwise);
}

static inline guint32 event_of(TksSlices *slices)
{
    guint64 key = (guint64)slices->event->category << 32 | slices->event->name;
    guint32 event = tks_int_map_get(&slices->events, key);

    if (G_UNLIKELY(event == TKS_NONE)) {
        event = tks_catalog_add_event(slices->import->catalog,
                                      string_of(slices, slices->event->category, ""),
                                      string_of(slices, slices->event->name, "(unnamed)"));
        tks_int_map_set(&slices->events, key, event);
    }
    return event;
}

static inline gboolean add_record(const TksSlices *slices, const TksRecord *record, GError **error)
{
    return tks_import_add_ordered(slices->import, record, slices->offset,
                                  TKS_OFFSET(slices->offset), error);
}

/* What a sequence lost may have been on any lane that it has written to. */
static inline void enter_lane(const TksSlices *slices, guint32 lane, TksTime time)
{
    TksSequence *sequence = slices->sequence;
    const TksIntMap *lanes = &sequence->lanes;

    if (tks_int_map_get(lanes, lane) == TKS_NONE)
        tks_int_map_set(&sequence->lanes, lane, lane);
    for (guint32 i = 0; sequence->has_gap && sequence->last != G_MININT64 && i <= lanes->mask; i++)
        if (lanes->slots[i].value != TKS_NONE)
            tks_sink_add_gap(&slices->trackers->sink,
                             &(TksGap){MIN(sequence->last, time), MAX(sequence->last, time),
                                       TKS_NO_CPU, lanes->slots[i].value, 0});
    sequence->has_gap = FALSE;
    sequence->last = time;
}

static TksValue scale_counter(TksPerfettoTrack *track, TksValue value)
{
    gint64 scaled;

    if (value.type == TKS_VALUE_REAL) {
        track->real_sum = value.real + (track->is_incremental ? track->real_sum : 0);
        if (isfinite(track->real_sum * (double)track->multiplier))
            return tks_value_real(track->real_sum * (double)track->multiplier);
    } else if (value.type == TKS_VALUE_INT &&
               !__builtin_add_overflow(value.integer, track->is_incremental ? track->sum : 0,
                                       &track->sum) &&
               !__builtin_mul_overflow(track->sum, track->multiplier, &scaled)) {
        return tks_value_int(scaled);
    }
    return (TksValue){.type = TKS_VALUE_MISSING};
}

static gboolean add_counter(const TksSlices *slices, TksPerfettoTrack *track, TksTime time,
                            TksValue value, GError **error)
{
    TksCatalog *catalog = slices->import->catalog;
    TksRecord record;

    if (track->event == TKS_NONE) {
        track->event = tks_catalog_add_event(
            catalog, string_of(slices, slices->event->category, ""),
            track->name ? tks_text(track->name)
                        : string_of(slices, slices->event->name, "(unnamed)"));
        if (track->unit)
            tks_catalog_set_text(&tks_catalog_event(catalog, track->event)->unit,
                                 tks_text(track->unit));
    }
    record = tks_checkpoint(time, track->event, track->lane);
    value = scale_counter(track, value);
    tks_record_set_counter(&record, &value);
    return add_record(slices, &record, error);
}

static gboolean add_extra_counters(const TksSlices *slices, gboolean are_real, TksTime time,
                                   GError **error)
{
    const GArray *values = slices->event->lists[TKS_LIST_COUNTER_VALUES + are_real];
    const GArray *uuids = slices->event->lists[TKS_LIST_COUNTER_TRACKS + are_real];

    if (uuids->len == 0)
        uuids = slices->sequence->counter_tracks[are_real];
    for (guint i = 0; i < MIN(values->len, uuids->len); i++) {
        TksPerfettoTrack *track =
            tks_perfetto_tracks_place(slices->tracks, g_array_index(uuids, guint64, i), TRUE);
        guint64 value = g_array_index(values, guint64, i);

        if (track->is_thread_clock)
            tks_notes_count(slices->import->notes, "thread-clock", TKS_OFFSET(slices->offset),
                            _("An event’s thread time or instruction count was left out."));
        else if (!add_counter(slices, track, time,
                              are_real ? tks_track_event_real(value) : tks_value_int((gint64)value),
                              error))
            return FALSE;
    }
    return TRUE;
}

/* A legacy counter has an argument for each series: NAME.SERIES, or NAME for "value". */
static gboolean add_series(const TksSlices *slices, TksRecord record, GError **error)
{
    TksCatalog *catalog = slices->import->catalog;
    TksFields series = {NULL, record.fields, record.fields_size, 0};
    TksValue value;

    record.fields_size = 0;
    for (guint32 field; tks_fields_next(&series, NULL, &field, &value);) {
        const char *name = tks_interner_get(catalog->field_names, field).data;

        g_string_assign(slices->key, string_of(slices, slices->event->name, "(unnamed)").data);
        if (slices->event->legacy.has_id)
            g_string_append_printf(slices->key, "[0x%" G_GINT64_MODIFIER "x]",
                                   slices->event->legacy.id);
        if (!g_str_equal(name, "value") && !g_str_equal(name, slices->key->str))
            g_string_append_printf(slices->key, ".%s", name);
        record.event = tks_catalog_add_event(
            catalog, string_of(slices, slices->event->category, ""), tks_text(slices->key->str));
        tks_record_set_counter(&record, &value);
        if (!add_record(slices, &record, error))
            return FALSE;
    }
    return TRUE;
}

static inline gboolean add_edge(TksSlices *slices, TksRecord *record, gboolean is_begin,
                                TksText key, GError **error)
{
    if (is_begin) {
        record->kind = TKS_KIND_OPEN_SPAN;
        record->event = event_of(slices);
    }
    return tks_span_edges_add(slices->edges, record, key, slices->offset, error);
}

static gboolean add_flow_point(const TksSlices *slices, const TksRecord *record, TksFlowPoint point,
                               TksText key, GError **error)
{
    return tks_links_add_point(
        slices->trackers->links, point, &(TksMoment){record->time, record->lane, TKS_NO_CPU}, key,
        string_of(slices, slices->event->name, "(unnamed)"), slices->offset, error);
}

static gboolean add_flows(const TksSlices *slices, const TksRecord *record, GError **error)
{
    static const TksFlowPoint bound[] = {[1] = TKS_FLOW_BRANCH, TKS_FLOW_START, TKS_FLOW_STEP};
    const TksLegacyEvent *legacy = &slices->event->legacy;

    for (guint list = TKS_LIST_FLOWS; list <= TKS_LIST_ENDING_FLOWS; list++) {
        const GArray *ids = slices->event->lists[list];

        for (guint i = 0; i < ids->len; i++)
            if (!add_flow_point(slices, record,
                                list == TKS_LIST_FLOWS ? TKS_FLOW_STEP : TKS_FLOW_END,
                                (TksText){ids->data + i * sizeof(guint64), sizeof(guint64)}, error))
                return FALSE;
    }
    return !legacy->flow_direction ||
           add_flow_point(slices, record, bound[legacy->flow_direction],
                          (TksText){(const char *)&legacy->bind_id, sizeof legacy->bind_id}, error);
}

/* What a legacy event is matched by across threads. */
static TksText key_of_legacy(const TksSlices *slices, gint32 process, gboolean with_category,
                             gboolean with_name)
{
    const TksTrackEvent *event = slices->event;
    guint64 parts[] = {event->legacy.id, event->legacy.is_id_local ? (guint32)process : G_MAXUINT64,
                       with_category ? event->category : G_MAXUINT64,
                       with_name ? event->name : G_MAXUINT64};

    slices->key->len = 0;
    tks_bytes_append(slices->key, (TksText){(const char *)parts, sizeof parts});
    if (event->legacy.scope.length > 0)
        tks_bytes_append(slices->key, (TksText){event->legacy.scope.data,
                                                MIN(event->legacy.scope.length, 1024)});
    return (TksText){slices->key->str, slices->key->len};
}

static void add_id_field(const TksSlices *slices, TksRecord *record)
{
    GString *fields = slices->event->arguments.fields;

    if (slices->event->legacy.has_id)
        tks_add_field_once(slices->import->catalog, fields, tks_text("id"),
                           tks_value_uint(slices->event->legacy.id));
    tks_record_set_fields(record, fields);
}

/* `key` tells the event's track from the others of its lane. */
static gboolean add_by_phase(TksSlices *slices, char phase, TksRecord *record, TksText key,
                             gint32 process, GError **error)
{
    const TksLegacyEvent *legacy = &slices->event->legacy;

    switch (phase) {
    case 'B':
    case 'E':
        return add_edge(slices, record, phase == 'B', key, error);
    case 'X':
        record->kind = legacy->has_duration ? TKS_KIND_SPAN : TKS_KIND_OPEN_SPAN;
        if (__builtin_mul_overflow(legacy->microseconds, 1000, &record->extent))
            record->extent = -1; /* which is skipped with a note */
        record->event = event_of(slices);
        return add_record(slices, record, error);
    case 'b':
    case 'S':
        add_id_field(slices, record);
        G_GNUC_FALLTHROUGH;
    case 'e':
    case 'F':
        record->layer = TKS_SPAN_LAYER_ASYNC;
        return add_edge(slices, record, phase == 'b' || phase == 'S',
                        key_of_legacy(slices, process, phase == 'b' || phase == 'e', TRUE), error);
    case 's':
    case 't':
    case 'f':
        return add_flow_point(slices, record,
                              phase == 's'   ? TKS_FLOW_START
                              : phase == 't' ? TKS_FLOW_STEP
                                             : TKS_FLOW_END,
                              key_of_legacy(slices, process, TRUE, FALSE), error);
    case 'C':
        return add_series(slices, *record, error);
    default:
        add_id_field(slices, record);
        record->event = event_of(slices);
        record->layer = TKS_SPAN_LAYER_CALLS;
        return add_record(slices, record, error);
    }
}

static guint32 lane_of_thread(TksSlices *slices, gint32 process, gint32 thread)
{
    guint64 key = (guint64)(guint32)process << 32 | (guint32)thread;
    guint32 lane = tks_int_map_get(&slices->thread_lanes, key);

    if (lane == TKS_NONE)
        tks_int_map_set(&slices->thread_lanes, key,
                        lane =
                            tks_perfetto_thread_lane(slices->trackers->threads, process, thread));
    return lane;
}

static gboolean add_to_track(TksSlices *slices, char phase, guint64 uuid, TksTime time,
                             GError **error)
{
    const TksSequence *sequence = slices->sequence;
    const TksLegacyEvent *legacy = &slices->event->legacy;
    const TksPerfettoTrack *track = uuid == 0 && sequence->has_thread && !slices->event->has_track
                                        ? NULL
                                        : tks_perfetto_tracks_place(slices->tracks, uuid, FALSE);
    gint32 process = legacy->has_process ? legacy->process
                     : track             ? track->process
                                         : sequence->process;
    TksRecord record = tks_checkpoint(time, 0, 0);

    if (legacy->has_thread || legacy->has_process) {
        record.lane = lane_of_thread(
            slices, process, legacy->has_thread && legacy->thread > 0 ? legacy->thread : process);
    } else if (!track) {
        record.lane = lane_of_thread(slices, process, sequence->thread);
    } else {
        record.lane = track->lane;
        record.layer = track->layer;
    }
    enter_lane(slices, record.lane, time);
    tks_record_set_fields(&record, slices->event->arguments.fields);
    return add_flows(slices, &record, error) &&
           add_by_phase(slices, phase, &record,
                        (TksText){(const char *)&uuid,
                                  record.layer == TKS_SPAN_LAYER_CALLS ? 0 : sizeof uuid},
                        process, error);
}

static inline char phase_of(const TksTrackEvent *event)
{
    if (event->type >= TKS_EVENT_BEGIN && event->type <= TKS_EVENT_INSTANT)
        return "BEi"[event->type - TKS_EVENT_BEGIN];
    return event->type == 0 && strchr("BEXbeSFstfCiIRnTp", event->legacy.phase)
               ? event->legacy.phase
               : 0;
}

gboolean tks_slices_add(TksSlices *slices, TksSequence *sequence, TksTrackEvent *event,
                        TksTime time, guint64 offset, GError **error)
{
    guint64 uuid = event->has_track ? event->track : sequence->track;
    char phase = phase_of(event);

    slices->event = event;
    slices->sequence = sequence;
    slices->offset = offset;
    if (event->has_typed_arguments)
        tks_notes_count(slices->import->notes, "typed-arguments", TKS_OFFSET(offset),
                        _("An event’s arguments of a type that only its producer knows were left "
                          "out."));
    for (gboolean are_real = FALSE; are_real <= TRUE; are_real++)
        if (event->lists[TKS_LIST_COUNTER_VALUES + are_real]->len > 0 &&
            !add_extra_counters(slices, are_real, time, error))
            return FALSE;
    if (event->type == TKS_EVENT_COUNTER) {
        TksPerfettoTrack *track = tks_perfetto_tracks_place(slices->tracks, uuid, TRUE);

        enter_lane(slices, track->lane, time);
        return add_counter(slices, track, time, event->counter, error);
    }
    if (phase)
        return add_to_track(slices, phase, uuid, time, error);
    tks_notes_count(slices->import->notes, "other-phase", TKS_OFFSET(offset),
                    _("A track event that is no span, instant, counter or flow was skipped."));
    return TRUE;
}

gboolean tks_slices_finish(TksSlices *slices, GError **error)
{
    return tks_span_edges_flush(slices->edges, error) &&
           tks_links_join_points(slices->trackers->links, error);
}
