#include "model/timeline/track-groups.h"

#include "base/error.h"
#include "model/recording/selector.h"
#include "model/sched/schedule.h"
#include "model/timeline/track-private.h"

#define MAX_LISTED_EVENTS 5000

/* More would push the threads out of view. */
#define MAX_UNFOLDED_HANDLERS 6

/* What an event is, or a lane holds. */
enum {
    HAS_CHECKPOINTS = 1 << 0,
    HAS_SPANS = 1 << 1, /* other than states and handlers */
    HAS_HANDLERS = 1 << 2,
    HAS_SYSCALLS = 1 << 3,
    SENDS_LINKS = 1 << 4,
    RECEIVES_LINKS = 1 << 5,
    IS_COUNTED = 1 << 6, /* it is more than counter values */
};

typedef struct {
    TksRecording *recording;
    const TksCatalog *catalog;
    GPtrArray *groups;
    GHashTable *groups_by_id;
    GHashTable *track_ids;
    GArray *sorted; /* guint32: the stored tracks by kind, owner and part */
    guint8 *lane_traits;
    guint8 *event_traits;
    guint source; /* whose groups are being made */
} Builder;

TksTrackGroup *tks_track_group_new(const char *id, const char *name)
{
    TksTrackGroup *group = g_atomic_rc_box_new0(TksTrackGroup);

    group->id = g_strconcat("group/", id, NULL);
    group->name = tks_text_printable(name);
    group->tracks = g_ptr_array_new_with_free_func((GDestroyNotify)tks_track_unref);
    return group;
}

TksTrackGroup *tks_track_group_ref(TksTrackGroup *group)
{
    return g_atomic_rc_box_acquire(group);
}

static void clear_group(gpointer data)
{
    TksTrackGroup *group = data;

    g_free(group->id);
    g_free(group->name);
    g_ptr_array_unref(group->tracks);
}

void tks_track_group_unref(TksTrackGroup *group)
{
    g_atomic_rc_box_release_full(group, clear_group);
}

GPtrArray *tks_track_groups_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)tks_track_group_unref);
}

static TksWide sort_key(guint kind, guint32 owner, guint32 part)
{
    return (TksWide)kind << 64 | (TksWide)owner << 32 | part;
}

static TksWide key_of(const TksCatalog *catalog, guint32 stored)
{
    const TksStoredTrack *track = tks_stored_track(catalog, stored);

    return sort_key(track->kind, track->owner, track->part);
}

static int compare_stored(gconstpointer a, gconstpointer b, gpointer catalog)
{
    TksWide difference =
        key_of(catalog, *(const guint32 *)a) - key_of(catalog, *(const guint32 *)b);

    return (difference > 0) - (difference < 0);
}

static const guint32 *lower_bound(const Builder *builder, TksWide key)
{
    const guint32 *first = (const guint32 *)builder->sorted->data;

    for (guint n = builder->sorted->len; n > 0;) {
        gboolean is_below = key_of(builder->catalog, first[n / 2]) < key;

        first += is_below ? n / 2 + 1 : 0;
        n = is_below ? n - n / 2 - 1 : n / 2;
    }
    return first;
}

typedef struct {
    const guint32 *items;
    guint n;
} Stored;

/* An `owner` of TKS_NONE takes every track of the kind. */
static Stored find_stored(const Builder *builder, TksTrackKind kind, guint32 owner)
{
    gboolean all = owner == TKS_NONE;
    const guint32 *first = lower_bound(builder, sort_key(kind, all ? 0 : owner, 0));
    const guint32 *end =
        lower_bound(builder, all ? sort_key(kind + 1, 0, 0) : sort_key(kind, owner + 1, 0));

    return (Stored){first, (guint)(end - first)};
}

static gboolean owns_lane(const Builder *builder, guint32 lane)
{
    return tks_source_of_lane(builder->catalog, lane) == builder->source;
}

static gboolean owns_event(const Builder *builder, guint32 event)
{
    return tks_source_of_event(builder->catalog, event) == builder->source;
}

static gboolean owns_any(const Builder *builder, TksTrackKind kind_of_lanes)
{
    Stored tracks = find_stored(builder, kind_of_lanes, TKS_NONE);

    for (guint i = 0; i < tracks.n; i++)
        if (owns_lane(builder, tks_stored_track(builder->catalog, tracks.items[i])->owner))
            return TRUE;
    return FALSE;
}

/* A group appears where its first track is added. */
static TksTrackGroup *group_of(Builder *builder, const char *id, const char *name)
{
    TksTrackGroup *group = g_hash_table_lookup(builder->groups_by_id, id);

    if (!group) {
        const char *source = builder->catalog->sources->len > 0
                                 ? tks_catalog_source(builder->catalog, builder->source)->name
                                 : NULL;
        g_autofree char *full_id = source ? g_strconcat(source, "/", id, NULL) : NULL;
        g_autofree char *title = source ? g_strconcat(source, " · ", name, NULL) : NULL;

        group = tks_track_group_new(source ? full_id : id, source ? title : name);
        g_hash_table_insert(builder->groups_by_id, g_strdup(id), group);
        g_ptr_array_add(builder->groups, group);
    }
    return group;
}

/* Takes `id`, and numbers it if another track has it already. */
static TksTrack *add_track(Builder *builder, TksTrackGroup *group, TksDrawing drawing, char *id,
                           const char *name, const char *detail, Stored stored)
{
    guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(builder->track_ids, id));
    TksTrack *track =
        tks_track_new(builder->recording, drawing,
                      uses ? g_strdup_printf("%u/%s", uses, id) : g_strdup(id), name, detail);

    g_hash_table_insert(builder->track_ids, id, GUINT_TO_POINTER(uses + 1));
    g_array_append_vals(track->stored, stored.items, stored.n);
    g_ptr_array_add(group->tracks, track);
    return track;
}

static void add_cpus(Builder *builder)
{
    Stored cpus = find_stored(builder, TKS_TRACK_CPU, TKS_NONE);

    for (guint i = 0; i < cpus.n; i++) {
        guint32 cpu = tks_stored_track(builder->catalog, cpus.items[i])->owner;
        g_autofree char *name =
            g_strdup_printf(_("CPU %u"), tks_own_cpu(builder->catalog, (guint16)cpu));

        if (tks_source_of_cpu(builder->catalog, (guint16)cpu) != builder->source)
            continue;
        add_track(builder, group_of(builder, "cpus", _("CPUs")), TKS_DRAW_CPU,
                  g_strdup_printf("cpu/%u", cpu), name, NULL, (Stored){&cpus.items[i], 1})
            ->cpu = cpu;
    }
}

static void add_handlers(Builder *builder)
{
    g_autoptr(GArray) events = tks_list_frequent_events(builder->recording, NULL);

    for (guint i = 0; i < events->len; i++) {
        guint32 event = g_array_index(events, guint32, i);
        TksTrackGroup *group;
        TksTrack *track;

        if (!(builder->event_traits[event] & HAS_HANDLERS) || !owns_event(builder, event))
            continue;
        group = group_of(builder, "interrupts", _("Interrupts"));
        track = add_track(
            builder, group, TKS_DRAW_HANDLER,
            g_strconcat("handler/", tks_catalog_event(builder->catalog, event)->name, NULL),
            builder->recording->event_names[event].name, NULL,
            find_stored(builder, TKS_TRACK_EVENT, event));
        track->event = event;
        track->colour = tks_event_colour(builder->recording, event);
        group->starts_folded = group->tracks->len > MAX_UNFOLDED_HANDLERS;
    }
}

static gboolean is_waveform(const TksEvent *event)
{
    return g_strcmp0(event->unit, "level") == 0;
}

static void add_counters(Builder *builder, gboolean waveforms)
{
    Stored counters = find_stored(builder, TKS_TRACK_COUNTER, TKS_NONE);

    for (guint i = 0; i < counters.n; i++) {
        const TksStoredTrack *stored = tks_stored_track(builder->catalog, counters.items[i]);
        const TksEvent *event = tks_catalog_event(builder->catalog, stored->part);
        const TksEventName *name = &builder->recording->event_names[stored->part];
        const char *lane = tks_recording_lane_name(builder->recording, stored->owner);
        TksTrack *track;

        if (is_waveform(event) != waveforms || !owns_event(builder, stored->part))
            continue;
        track = add_track(builder,
                          waveforms ? group_of(builder, "waveforms", _("Waveforms"))
                                    : group_of(builder, "counters", _("Counters")),
                          waveforms ? TKS_DRAW_WAVEFORM : TKS_DRAW_COUNTER,
                          g_strdup_printf("counter/%s:%s/%s", event->topic, event->name, lane),
                          waveforms && *name->topic ? name->topic : name->name,
                          builder->catalog->lanes->len > 1 ? lane : NULL,
                          (Stored){&counters.items[i], 1});
        track->event = stored->part;
        track->lane = stored->owner;
        track->colour = tks_event_colour(builder->recording, stored->part);
    }
}

static guint64 count_of(const TksCatalog *catalog, guint32 event)
{
    const guint64 *counts = tks_catalog_event(catalog, event)->counts;

    return counts[TKS_LOG_SOURCE] + counts[TKS_LOG_DERIVED];
}

static int compare_counts(gconstpointer a, gconstpointer b, gpointer catalog)
{
    guint64 one = count_of(catalog, *(const guint32 *)a);
    guint64 other = count_of(catalog, *(const guint32 *)b);

    return (one < other) - (one > other);
}

GArray *tks_list_frequent_events(const TksRecording *recording, guint *n_all)
{
    GArray *events = tks_list_events(recording);
    g_autoptr(GArray) ranked = NULL;
    g_autofree guint8 *is_kept = NULL;
    guint n_kept = 0;

    if (n_all)
        *n_all = events->len;
    if (events->len <= MAX_LISTED_EVENTS)
        return events;
    ranked = g_array_copy(events);
    is_kept = g_malloc0(recording->catalog->events->len);
    g_array_sort_with_data(ranked, compare_counts, (gpointer)recording->catalog);
    for (guint i = 0; i < MAX_LISTED_EVENTS; i++)
        is_kept[g_array_index(ranked, guint32, i)] = TRUE;
    for (guint i = 0; i < events->len; i++)
        if (is_kept[g_array_index(events, guint32, i)])
            g_array_index(events, guint32, n_kept++) = g_array_index(events, guint32, i);
    return g_array_set_size(events, n_kept);
}

static char *name_events(guint n_listed, guint n_all)
{
    g_autofree char *listed = tks_format_count(n_listed);
    g_autofree char *all = tks_format_count(n_all);

    return n_listed == n_all
               ? g_strdup(_("Events"))
               : g_strdup_printf(_("Events: the %s most frequent of %s"), listed, all);
}

static void add_events(Builder *builder, gboolean folded)
{
    guint n_all;
    g_autoptr(GArray) events = tks_list_frequent_events(builder->recording, &n_all);
    g_autofree char *title = name_events(events->len, n_all);

    for (guint i = 0; i < events->len; i++) {
        guint32 event = g_array_index(events, guint32, i);
        const TksEvent *source = tks_catalog_event(builder->catalog, event);
        const TksEventName *name = &builder->recording->event_names[event];
        gboolean is_number = name->name[strspn(name->name, "0123456789")] == '\0';
        Stored stored = find_stored(builder, TKS_TRACK_EVENT, event);
        TksTrackGroup *group;
        TksTrack *track;

        if (stored.n == 0 || !(builder->event_traits[event] & IS_COUNTED) ||
            !owns_event(builder, event))
            continue;
        group = group_of(builder, "events", title);
        group->starts_folded = folded;
        track = add_track(builder, group, TKS_DRAW_EVENT,
                          g_strdup_printf("event/%s:%s", source->topic, source->name),
                          is_number ? name->full : name->name,
                          is_number || g_ascii_isdigit(*name->topic) ? NULL : name->topic, stored);
        track->event = event;
        track->colour = tks_event_colour(builder->recording, event);
    }
}

static TksTrackGroup *group_of_lane(Builder *builder, const TksLane *lane)
{
    g_autofree char *id = NULL;
    g_autofree char *name = NULL;

    if (lane->is_idle)
        return group_of(builder, "idle", _("Idle"));
    if (lane->process_id == TKS_NO_ID)
        return group_of(builder, "lanes", lane->thread_id == TKS_NO_ID ? _("Lanes") : _("Threads"));
    id = g_strdup_printf("process/%" G_GINT64_FORMAT, lane->process_id);
    name =
        g_strdup_printf("%s (%" G_GINT64_FORMAT ")", lane->process ? lane->process : _("Process"),
                        tks_own_id(builder->source, lane->process_id));
    return group_of(builder, id, name);
}

static TksTrack *add_lane_track(Builder *builder, guint32 lane, TksDrawing drawing,
                                const char *prefix, const char *detail, Stored stored)
{
    const TksLane *source = tks_catalog_lane(builder->catalog, lane);
    TksTrack *track =
        add_track(builder, group_of_lane(builder, source), drawing,
                  g_strconcat(prefix, "/", source->name, NULL), source->name, detail, stored);

    track->lane = lane;
    track->colour = tks_lane_colour(builder->recording, lane);
    return track;
}

/* Adds a track that stands under the thread's, if there is one. */
static void add_part(Builder *builder, TksTrack *thread, guint32 lane, TksDrawing drawing,
                     const char *prefix, const char *detail, Stored stored)
{
    TksTrack *track = add_lane_track(builder, lane, drawing, prefix, detail, stored);

    if (thread) {
        track->owner = g_strdup(thread->id);
        thread->is_owner = TRUE;
    }
}

static void add_lane(Builder *builder, guint32 lane)
{
    guint traits = builder->lane_traits[lane];
    Stored states = find_stored(builder, TKS_TRACK_STATE, lane);
    Stored calls = find_stored(builder, TKS_TRACK_CALLS, lane);
    Stored async = find_stored(builder, TKS_TRACK_ASYNC, lane);
    Stored records = find_stored(builder, TKS_TRACK_LANE, lane);
    TksTrack *thread = NULL;

    if ((traits & (HAS_HANDLERS | HAS_SPANS)) == HAS_HANDLERS &&
        g_hash_table_contains(builder->groups_by_id, "interrupts"))
        calls.n = 0;
    if (states.n > 0 && !tks_catalog_lane(builder->catalog, lane)->is_idle) {
        thread = add_lane_track(builder, lane, TKS_DRAW_THREAD, "thread", NULL, states);
        g_array_append_vals(thread->stored, records.items, records.n);
    } else if (records.n > 0 && traits & HAS_CHECKPOINTS) {
        add_lane_track(builder, lane, TKS_DRAW_LANE, "lane", calls.n ? _("records") : NULL,
                       records);
    }
    if (calls.n > 0)
        add_part(builder, thread, lane, TKS_DRAW_SPANS, "spans", states.n ? _("spans") : NULL,
                 calls);
    if (thread && traits & HAS_SYSCALLS)
        add_part(builder, thread, lane, TKS_DRAW_SYSCALLS, "syscalls", _("system calls"),
                 (Stored){0});
    if (async.n > 0)
        add_part(builder, thread, lane, TKS_DRAW_SPANS, "async", _("async"), async);
}

static guint64 activity(const TksCatalog *catalog, gconstpointer number)
{
    const TksLane *lane = tks_catalog_lane(catalog, *(const guint32 *)number);

    return lane->is_idle ? 0 : lane->counts[TKS_LOG_SOURCE] + lane->counts[TKS_LOG_DERIVED];
}

/* Lanes that are only handed work, such as a GPU's streams, have few rows, and would be lost below
 * the deep calls that launch it. Known processes come before the long list of other threads. */
static int precedence(const Builder *builder, gconstpointer number)
{
    const TksLane *lane = tks_catalog_lane(builder->catalog, *(const guint32 *)number);
    guint traits = builder->lane_traits[*(const guint32 *)number];

    if ((traits & (SENDS_LINKS | RECEIVES_LINKS)) == RECEIVES_LINKS)
        return 2;
    return !lane->is_idle && lane->process_id != TKS_NO_ID;
}

static int compare_lanes(gconstpointer a, gconstpointer b, gpointer data)
{
    const Builder *builder = data;
    guint64 one = activity(builder->catalog, a), other = activity(builder->catalog, b);

    if (precedence(builder, a) != precedence(builder, b))
        return precedence(builder, b) - precedence(builder, a);
    return (one < other) - (one > other);
}

static void add_lanes(Builder *builder)
{
    g_autoptr(GArray) lanes = tks_list_lanes(builder->recording);
    gboolean are_threads = FALSE;

    for (guint32 lane = 0; lane < builder->catalog->lanes->len; lane++)
        are_threads |= tks_catalog_lane(builder->catalog, lane)->thread_id != TKS_NO_ID;
    if (are_threads)
        g_array_sort_with_data(lanes, compare_lanes, builder);
    for (guint i = 0; i < lanes->len; i++)
        if (owns_lane(builder, g_array_index(lanes, guint32, i)))
            add_lane(builder, g_array_index(lanes, guint32, i));
}

/* Where lanes hold spans or states they are the main thing, and otherwise events are. */
static void add_all(Builder *builder)
{
    gboolean has_spans = owns_any(builder, TKS_TRACK_CALLS) || owns_any(builder, TKS_TRACK_ASYNC);
    gboolean is_linux = tks_source_is_linux(builder->catalog, builder->source);
    gboolean has_threads = owns_any(builder, TKS_TRACK_STATE) || is_linux;
    guint n_earlier = builder->groups->len;
    gboolean has_waveforms;

    add_counters(builder, TRUE);
    has_waveforms = builder->groups->len > n_earlier;
    add_cpus(builder);
    if (has_threads)
        add_handlers(builder);
    if (has_spans || has_threads) {
        add_lanes(builder);
        add_counters(builder, FALSE);
        add_events(builder, !is_linux);
    } else {
        add_events(builder, has_waveforms);
        add_counters(builder, FALSE);
        add_lanes(builder);
        if (has_waveforms && g_hash_table_contains(builder->groups_by_id, "lanes"))
            group_of(builder, "lanes", NULL)->starts_folded = TRUE;
    }
}

static guint traits_of(const TksRecording *recording, const TksStream *stream)
{
    const TksEvent *event = tks_catalog_event(recording->catalog, stream->event);

    if (stream->kind == TKS_KIND_COUNTER)
        return 0;
    if (stream->kind == TKS_KIND_SPAN && g_str_equal(event->topic, "irq"))
        return IS_COUNTED | HAS_HANDLERS;
    if (stream->kind == TKS_KIND_SPAN)
        return IS_COUNTED | (g_str_equal(event->topic, TKS_TOPIC_SCHED) ? 0 : HAS_SPANS);
    if (stream->log == TKS_LOG_DERIVED && g_str_equal(event->topic, "link"))
        return g_str_equal(event->name, "from") ? SENDS_LINKS : RECEIVES_LINKS;
    return IS_COUNTED | HAS_CHECKPOINTS |
           (tks_event_enters_system_call(recording, stream->event) ? HAS_SYSCALLS : 0);
}

GPtrArray *tks_track_groups_of(TksRecording *recording)
{
    const TksCatalog *catalog = recording->catalog;
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) sorted = g_array_sized_new(FALSE, FALSE, sizeof(guint32), 1);
    g_autofree guint8 *lanes = g_malloc0(catalog->lanes->len + 1);
    g_autofree guint8 *events = g_malloc0(catalog->events->len + 1);
    Builder builder = {recording, catalog, tks_track_groups_new(), groups, ids, sorted, lanes,
                       events,    0};

    for (guint32 i = 0; i < catalog->tracks->len; i++)
        g_array_append_val(sorted, i);
    g_array_sort_with_data(sorted, compare_stored, (gpointer)catalog);
    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        lanes[stream->lane] |= traits_of(recording, stream);
        events[stream->event] |= traits_of(recording, stream);
    }
    for (; builder.source < MAX(catalog->sources->len, 1); builder.source++) {
        g_hash_table_remove_all(groups);
        add_all(&builder);
    }
    return builder.groups;
}
