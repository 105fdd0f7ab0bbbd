#include "import/formats/recorder/lanes.h"

enum {
    MAX_OPEN_SPANS = 256 /* in a lane; beyond it, the oldest is taken never to end */
};

typedef enum {
    ENDED,
    CUT, /* by a gap, which it is made to overlap so that no statistic takes it */
    STILL_OPEN,
} Ending;

static void free_lane(gpointer lane)
{
    g_array_unref(((TksOpenLane *)lane)->spans);
    g_free(lane);
}

void tks_open_lanes_init(TksOpenLanes *lanes, TksImport *import)
{
    *lanes = (TksOpenLanes){import, g_ptr_array_new_with_free_func(free_lane),
                            .everywhere.latest = G_MININT64, .fields = g_string_new(NULL)};
}

void tks_open_lanes_clear(TksOpenLanes *lanes)
{
    g_ptr_array_unref(lanes->lanes);
    g_string_free(lanes->fields, TRUE);
}

TksOpenLane *tks_open_lanes_get(TksOpenLanes *lanes, guint32 lane)
{
    if (lane == TKS_NONE)
        return &lanes->everywhere;
    while (lanes->lanes->len <= lane) {
        TksOpenLane fresh = {g_array_new(FALSE, FALSE, sizeof(TksOpenSpan)),
                             .state.record.event = TKS_NONE, .latest = G_MININT64};

        g_ptr_array_add(lanes->lanes, g_memdup2(&fresh, sizeof fresh));
    }
    return lanes->lanes->pdata[lane];
}

static void append_field(TksOpenLanes *lanes, const char *name, TksValue value)
{
    if (value.type != TKS_VALUE_MISSING)
        tks_fields_append(lanes->fields,
                          tks_catalog_add_field(lanes->import->catalog, tks_text(name)), &value);
}

gboolean tks_open_lanes_add(TksOpenLanes *lanes, TksRecord record, const char *field,
                            TksValue value, TksPlace place, GError **error)
{
    g_string_truncate(lanes->fields, 0);
    append_field(lanes, field, value);
    tks_record_set_fields(&record, lanes->fields);
    return tks_import_add_ordered(lanes->import, &record, tks_import_take_order(lanes->import),
                                  place, error);
}

static gboolean add_span(TksOpenLanes *lanes, const TksOpenSpan *span, Ending ending, TksTime end,
                         GError **error)
{
    TksRecord record = span->record;

    record.kind = ending == STILL_OPEN ? TKS_KIND_OPEN_SPAN : TKS_KIND_SPAN;
    record.extent = ending == STILL_OPEN ? 0 : end - record.time;
    g_string_truncate(lanes->fields, 0);
    append_field(lanes, "value", span->value);
    if (ending == CUT)
        append_field(lanes, "cut", tks_value_int(1));
    tks_record_set_fields(&record, lanes->fields);
    if (record.layer == TKS_SPAN_LAYER_STATE)
        return tks_import_add_derived(lanes->import, &record, span->order, span->place, error);
    if (ending == CUT)
        tks_notes_count(lanes->import->notes, "cut-span", span->place,
                        _("A span was open at a gap. It is cut off there, has the field “cut”, and "
                          "is left out of the statistics."));
    return tks_import_add_ordered(lanes->import, &record, span->order, span->place, error);
}

gboolean tks_open_lanes_begin(TksOpenLanes *lanes, TksRecord record, TksValue value, TksPlace place,
                              GError **error)
{
    GArray *spans = tks_open_lanes_get(lanes, record.lane)->spans;
    TksOpenSpan span = {record, tks_import_take_order(lanes->import), place, value};

    g_array_append_val(spans, span);
    if (spans->len <= MAX_OPEN_SPANS)
        return TRUE;
    span = g_array_index(spans, TksOpenSpan, 0);
    g_array_remove_index(spans, 0);
    return add_span(lanes, &span, STILL_OPEN, 0, error);
}

gboolean tks_open_lanes_end(TksOpenLanes *lanes, TksRecord record, TksPlace place, GError **error)
{
    GArray *spans = tks_open_lanes_get(lanes, record.lane)->spans;

    for (guint i = spans->len; i-- > 0;) {
        TksOpenSpan span = g_array_index(spans, TksOpenSpan, i);

        if (span.record.event == record.event) {
            g_array_remove_index(spans, i);
            return add_span(lanes, &span, ENDED, record.time, error);
        }
    }
    tks_notes_count(lanes->import->notes, "unmatched-end", place,
                    _("The end of a span or an interrupt was skipped, since its begin was lost or "
                      "lies in another lane."));
    return TRUE;
}

gboolean tks_open_lanes_set_state(TksOpenLanes *lanes, TksRecord record, TksPlace place,
                                  GError **error)
{
    TksOpenSpan *state = &tks_open_lanes_get(lanes, record.lane)->state;
    TksOpenSpan before = *state;

    record.layer = TKS_SPAN_LAYER_STATE;
    *state = (TksOpenSpan){
        record, tks_import_next_order(lanes->import), place, {.type = TKS_VALUE_MISSING}};
    return before.record.event == TKS_NONE || add_span(lanes, &before, ENDED, record.time, error);
}

void tks_open_lanes_lose(TksOpenLanes *lanes, guint32 lane, guint64 count)
{
    TksOpenLane *open = tks_open_lanes_get(lanes, lane);

    open->has_loss = TRUE;
    open->lost += MIN(count, G_MAXUINT64 - open->lost);
}

static gboolean end_all(TksOpenLanes *lanes, TksOpenLane *open, Ending ending, TksTime end,
                        GError **error)
{
    TksOpenSpan state = open->state;

    for (guint i = 0; i < open->spans->len; i++)
        if (!add_span(lanes, &g_array_index(open->spans, TksOpenSpan, i), ending, end, error))
            return FALSE;
    g_array_set_size(open->spans, 0);
    open->state.record.event = TKS_NONE;
    return state.record.event == TKS_NONE || add_span(lanes, &state, ending, end, error);
}

/* FALSE if there was no loss. */
static gboolean add_gap(TksOpenLanes *lanes, guint32 lane, TksTime to)
{
    TksOpenLane *open = tks_open_lanes_get(lanes, lane);

    if (!open->has_loss)
        return FALSE;
    tks_import_add_gap(lanes->import, lane, open->latest, to, lanes->everywhere.latest, open->lost);
    open->has_loss = FALSE;
    open->lost = 0;
    return TRUE;
}

/* A tick into the gap from `latest` to `to`. */
static TksTime cut_time(TksTime latest, TksTime to)
{
    return latest + (latest < to);
}

gboolean tks_open_lanes_reach(TksOpenLanes *lanes, guint32 lane, TksTime time, GError **error)
{
    TksOpenLane *open = tks_open_lanes_get(lanes, lane);

    if (add_gap(lanes, TKS_NONE, time))
        for (guint i = 0; i < lanes->lanes->len; i++)
            if (!end_all(lanes, lanes->lanes->pdata[i], CUT,
                         cut_time(lanes->everywhere.latest, time), error))
                return FALSE;
    if (add_gap(lanes, lane, time) &&
        !end_all(lanes, open, CUT, cut_time(open->latest, time), error))
        return FALSE;
    open->latest = time;
    lanes->everywhere.latest = MAX(lanes->everywhere.latest, time);
    return TRUE;
}

gboolean tks_open_lanes_finish(TksOpenLanes *lanes, GError **error)
{
    add_gap(lanes, TKS_NONE, G_MAXINT64);
    for (guint32 lane = 0; lane < lanes->lanes->len; lane++) {
        add_gap(lanes, lane, G_MAXINT64);
        if (!end_all(lanes, lanes->lanes->pdata[lane], STILL_OPEN, 0, error))
            return FALSE;
    }
    return TRUE;
}
