#include "model/timeline/span-details.h"

#include "base/error.h"
#include "model/recording/field.h"
#include "model/sched/schedule.h"
#include "model/sched/wait-text.h"
#include "model/timeline/viewport.h"
#include "store/read/cursor.h"
#include "store/read/summary.h"

#define MAX_LINKS 12
#define WIDENING 8

typedef struct {
    gint64 id;
    TksSpanLink link;
    gboolean is_found; /* its other end */
} Link;

typedef struct {
    TksRecording *recording;
    TksFieldReader *reader;
    TksSpanDetails *details;
    TksField link_field;
    GArray *links;
    const TksJob *job;
} Reading;

static guint8 *mark_one(guint count, guint32 number)
{
    guint8 *marks = g_malloc0(count);

    marks[number] = TRUE;
    return marks;
}

static TksRange range_of(const TksCatalog *catalog, TksTime start, gint64 extent, gboolean is_open)
{
    return (TksRange){start, is_open ? tks_timeline_bounds(catalog).to : (TksWide)start + extent};
}

gboolean tks_span_find_around(TksRecording *recording, TksSpan *span, guint n_depths,
                              const TksJob *job, GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GPtrArray) rows = NULL;
    TksGrid grid = {span->range.from + 1, 0, 1};

    for (guint32 track;
         tracks->len < n_depths &&
         (track = tks_catalog_find_track(catalog, (TksStoredTrack){.kind = TKS_TRACK_CALLS,
                                                  .owner = span->lane,
                                                  .part = tracks->len})) != TKS_NONE;)
        g_array_append_val(tracks, track);
    if (!(rows = tks_profile_summarise(recording->profile, &grid, (const guint32 *)tracks->data,
                                       tracks->len, job, error)))
        return FALSE;
    for (guint depth = rows->len; depth-- > 0;) {
        const TksCell *last = &((const TksSeries *)rows->pdata[depth])->before;
        TksRange range = range_of(catalog, last->last_start, last->last_extent,
                                  last->last_extent == TKS_EXTENT_OPEN);

        if (last->count > 0 && last->last_label < catalog->events->len &&
            range.to >= span->range.to) {
            *span = (TksSpan){range, last->last_label, span->lane, depth};
            break;
        }
    }
    return TRUE;
}

static void append_field(const char *name, const TksValue *value, gpointer lines)
{
    g_autofree char *text = tks_value_to_string(value);
    g_autofree char *line = g_strconcat(name, "=", text, NULL);
    g_autofree char *printable = tks_text_printable(line);

    g_string_append_printf(lines, "%s%s", ((GString *)lines)->len ? "\n" : "", printable);
}

static gboolean find_span(Reading *reading, TksSpan wanted, GError **error)
{
    const TksCatalog *catalog = reading->recording->catalog;
    g_autofree guint8 *lanes =
        wanted.lane == TKS_NONE ? NULL : mark_one(catalog->lanes->len, wanted.lane);
    TksScan scan = {{wanted.range.from, wanted.range.from + 1},
                    .lanes = lanes,
                    .with_derived = TRUE,
                    .with_fields = TRUE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(reading->recording->profile, &scan, reading->job);
    TksSpanDetails *details = reading->details;

    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        gboolean is_open = record->kind == TKS_KIND_OPEN_SPAN;
        GString *fields;

        if (!tks_kind_is_span(record->kind) ||
            (wanted.event != TKS_NONE && record->event != wanted.event) ||
            (!is_open && record->extent != wanted.range.to - wanted.range.from))
            continue;
        details->span = (TksSpan){
            range_of(catalog, record->time, record->extent, is_open), record->event, record->lane,
            record->layer == TKS_SPAN_LAYER_CALLS ? tks_cursor_depth(cursor) : TKS_NONE};
        details->layer = record->layer;
        details->is_open = is_open;
        tks_field_reader_foreach(reading->reader, record, append_field,
                                 fields = g_string_new(NULL));
        details->fields = g_string_free(fields, FALSE);
        return TRUE;
    }
    return tks_cursor_check(cursor, error) &&
           tks_fail(error, TKS_ERROR_NO_MATCH, _("The recording holds no such record"));
}

/* Each source of a merged recording has its own. */
static gboolean is_link_end(const TksEvent *event)
{
    return event->counts[TKS_LOG_DERIVED] > 0 && g_str_equal(event->topic, "link");
}

/* FALSE if the record is no end of a link. */
static gboolean read_link(const Reading *reading, const TksRecord *record, Link *link)
{
    const TksEvent *event = tks_catalog_event(reading->recording->catalog, record->event);
    gboolean leaves = g_str_equal(event->name, "from");
    TksValue id;

    if (reading->link_field.name == TKS_NONE || !is_link_end(event))
        return FALSE;
    id = tks_field_reader_get(reading->reader, record, reading->link_field);
    *link = (Link){id.integer,
                   {leaves,
                    record->time,
                    record->time,
                    {{record->time, record->time}, TKS_NONE, record->lane, TKS_NONE}},
                   FALSE};
    return id.type == TKS_VALUE_INT;
}

/* Takes the calls inside off the self time, and lists the ends of links. */
static gboolean read_inside(Reading *reading, GError **error)
{
    TksSpanDetails *details = reading->details;
    const TksCatalog *catalog = reading->recording->catalog;
    TksRange range = details->span.range;
    g_autofree guint8 *lanes = mark_one(catalog->lanes->len, details->span.lane);
    TksScan scan = {{range.from, MAX(range.to, range.from + 1)},
                    .lanes = lanes,
                    .with_derived = TRUE,
                    .with_fields = reading->link_field.name != TKS_NONE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(reading->recording->profile, &scan, reading->job);
    TksWide covered_to = range.from;
    Link link;

    details->self = (TksLength)(range.to - range.from);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        TksWide end = MIN(
            range_of(catalog, record->time, record->extent, record->kind == TKS_KIND_OPEN_SPAN).to,
            range.to);

        if (read_link(reading, record, &link) && details->n_links++ < MAX_LINKS)
            g_array_append_val(reading->links, link);
        if (tks_kind_is_span(record->kind) && record->layer == TKS_SPAN_LAYER_CALLS &&
            tks_cursor_depth(cursor) > details->span.depth && end > covered_to) {
            details->self -= (TksLength)(end - MAX(record->time, covered_to));
            covered_to = end;
        }
    }
    return tks_cursor_check(cursor, error);
}

static gboolean find_other_ends_in(Reading *reading, TksRange range, guint *n_missing,
                                   GError **error)
{
    const TksCatalog *catalog = reading->recording->catalog;
    g_autofree guint8 *events = g_new0(guint8, catalog->events->len + 1);
    TksScan scan = {range, events, .with_derived = TRUE, .with_fields = TRUE};
    g_autoptr(TksCursor) cursor = NULL;
    Link other;

    for (guint32 i = 0; i < catalog->events->len; i++)
        events[i] = (guint8)is_link_end(tks_catalog_event(catalog, i));
    cursor = tks_cursor_new(reading->recording->profile, &scan, reading->job);
    for (const TksRecord *record; *n_missing > 0 && (record = tks_cursor_next(cursor));) {
        if (!read_link(reading, record, &other))
            continue;
        for (guint i = 0; i < reading->links->len; i++) {
            Link *own = &g_array_index(reading->links, Link, i);

            if (own->is_found || own->id != other.id || own->link.leaves == other.link.leaves)
                continue;
            *(own->link.leaves ? &own->link.arrived_at : &own->link.left_at) = record->time;
            own->link.other = other.link.other;
            own->is_found = TRUE;
            --*n_missing;
        }
    }
    return tks_cursor_check(cursor, error);
}

/* The other end is nearly always close by, so the search widens from the span. */
static gboolean follow_links(Reading *reading, GError **error)
{
    TksRange bounds = tks_timeline_bounds(reading->recording->catalog);
    TksRange searched = reading->details->span.range;
    guint n_missing = reading->links->len;

    for (TksWide reach = searched.to - searched.from + 1; n_missing > 0; reach *= WIDENING) {
        searched = (TksRange){MAX(searched.from - reach, bounds.from),
                              MIN(searched.to + reach, bounds.to)};
        if (!find_other_ends_in(reading, searched, &n_missing, error))
            return FALSE;
        if (searched.from == bounds.from && searched.to == bounds.to)
            break;
    }
    reading->details->n_links -= n_missing;
    for (guint i = 0; i < reading->links->len; i++) {
        Link *link = &g_array_index(reading->links, Link, i);

        if (!link->is_found)
            continue;
        if (!tks_span_find_around(reading->recording, &link->link.other, G_MAXUINT, reading->job,
                                  error))
            return FALSE;
        g_array_append_val(reading->details->links, link->link);
    }
    return TRUE;
}

static gboolean read_call(Reading *reading, GError **error)
{
    TksSpanDetails *details = reading->details;

    details->parent = details->span;
    details->parent.event = TKS_NONE;
    reading->link_field.name =
        tks_interner_find(reading->recording->catalog->field_names, tks_text("link"));
    return tks_span_find_around(reading->recording, &details->parent, details->span.depth,
                                reading->job, error) &&
           read_inside(reading, error) && follow_links(reading, error);
}

TksSpanDetails *tks_span_details_new(TksRecording *recording, guint32 event, guint32 lane,
                                     TksRange range, const TksJob *job, GError **error)
{
    g_autoptr(TksSpanDetails) details = g_new0(TksSpanDetails, 1);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    Reading reading = {recording, reader, details, {.name = TKS_NONE}, links, job};
    const TksEvent *found;
    TksThreadState state;

    details->links = g_array_new(FALSE, FALSE, sizeof(TksSpanLink));
    details->parent.event = TKS_NONE;
    if (!find_span(&reading, (TksSpan){range, event, lane, TKS_NONE}, error) ||
        (details->layer == TKS_SPAN_LAYER_CALLS && !read_call(&reading, error)))
        return NULL;
    found = tks_catalog_event(recording->catalog, details->span.event);
    state = tks_thread_state_of_event(found->topic, found->name);
    if ((state == TKS_THREAD_BLOCKED || state == TKS_THREAD_SLEEPING) &&
        !(details->wait =
              tks_wait_explain(recording, details->span.lane, details->span.range, job, error)))
        return NULL;
    return g_steal_pointer(&details);
}

void tks_span_details_free(TksSpanDetails *details)
{
    g_free(details->fields);
    g_free(details->wait);
    g_array_unref(details->links);
    g_free(details);
}

gboolean tks_span_rank(TksRecording *recording, const TksSpan *span, gboolean within_lane,
                       guint64 *rank, guint64 *count, const TksJob *job, GError **error)
{
    g_autofree guint8 *events = mark_one(recording->catalog->events->len, span->event);
    g_autofree guint8 *lanes =
        within_lane ? mark_one(recording->catalog->lanes->len, span->lane) : NULL;
    TksScan scan = {TKS_RANGE_ALL, events, lanes, .with_derived = TRUE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(recording->profile, &scan, job);

    *rank = 1;
    *count = 0;
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        *count += record->kind == TKS_KIND_SPAN;
        *rank +=
            record->kind == TKS_KIND_SPAN && record->extent > span->range.to - span->range.from;
    }
    return tks_cursor_check(cursor, error);
}

char *tks_wait_explain(TksRecording *recording, guint32 lane, TksRange range, const TksJob *job,
                       GError **error)
{
    g_autoptr(TksInterner) labels = tks_interner_new();
    g_autoptr(TksSchedule) schedule = tks_schedule_new(recording, labels, job);
    TksTime end = (TksTime)MIN(range.to, G_MAXINT64);
    TksStretch stretch = {(TksTime)MAX(range.from, (TksWide)end - 1), end};
    TksFact state;
    TksWait wait;

    if (!tks_schedule_load(schedule, &stretch, error))
        return NULL;
    state = tks_schedule_state_at(schedule, lane, stretch.from);
    if (state.kind != TKS_THREAD_BLOCKED && state.kind != TKS_THREAD_SLEEPING)
        return g_strdup("");
    wait = tks_schedule_wait(schedule, lane, &state);
    return tks_schedule_check(schedule, error) ? tks_wait_describe(&wait, recording, labels) : NULL;
}

char *tks_span_describe(const TksSpan *span, const TksRecording *recording)
{
    return tks_text_printable(span->event == TKS_NONE
                                  ? tks_recording_lane_name(recording, span->lane)
                                  : recording->event_names[span->event].name);
}
