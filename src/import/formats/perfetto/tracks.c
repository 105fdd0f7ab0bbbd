#include "import/formats/perfetto/tracks.h"

/* Fields of TrackDescriptor. */
enum {
    UUID = 1,
    NAME = 2,
    PROCESS = 3,
    THREAD = 4,
    PARENT = 5,
    COUNTER = 8,
    STATIC_NAME = 10,
    ATRACE_NAME = 13,
};

enum {
    MAX_ANCESTORS = 32
};

struct TksPerfettoTracks {
    TksCatalog *catalog;
    TksThreads *threads;
    GPtrArray *all;
    TksIntMap indexes;
};

static void free_track(gpointer data)
{
    TksPerfettoTrack *track = data;

    g_free(track->name);
    g_free(track->unit);
    g_free(track);
}

TksPerfettoTracks *tks_perfetto_tracks_new(TksCatalog *catalog, TksThreads *threads)
{
    TksPerfettoTracks *tracks = g_new(TksPerfettoTracks, 1);

    *tracks =
        (TksPerfettoTracks){catalog, threads, g_ptr_array_new_with_free_func(free_track), {0}};
    return tracks;
}

void tks_perfetto_tracks_free(TksPerfettoTracks *tracks)
{
    g_ptr_array_unref(tracks->all);
    tks_int_map_clear(&tracks->indexes);
    g_free(tracks);
}

static inline TksPerfettoTrack *find(const TksPerfettoTracks *tracks, guint64 uuid)
{
    guint32 index = tks_int_map_get(&tracks->indexes, uuid);

    return index == TKS_NONE ? NULL : tracks->all->pdata[index];
}

static inline TksPerfettoTrack *find_or_add(TksPerfettoTracks *tracks, guint64 uuid)
{
    TksPerfettoTrack *track = find(tracks, uuid);

    if (track)
        return track;
    track = g_new(TksPerfettoTrack, 1);
    *track = (TksPerfettoTrack){.uuid = uuid, .multiplier = 1, .event = TKS_NONE, .lane = TKS_NONE};
    tks_int_map_set(&tracks->indexes, uuid, tracks->all->len);
    g_ptr_array_add(tracks->all, track);
    return track;
}

guint32 tks_perfetto_thread_lane(TksThreads *threads, gint32 process, gint32 thread)
{
    char digits[2][TKS_WIDE_TEXT_SIZE];

    return tks_threads_lane_in(threads, tks_text(tks_wide_to_text(process, digits[0])),
                               tks_text(tks_wide_to_text(thread, digits[1])));
}

void tks_perfetto_describe_thread(TksThreads *threads, TksWire wire, gint32 *process,
                                  gint32 *thread, guint64 *microseconds)
{
    char digits[2][TKS_WIDE_TEXT_SIZE];
    TksText name = tks_text("");

    while (tks_wire_next(&wire)) {
        if (wire.number == 1)
            *process = (gint32)wire.value;
        else if (wire.number == 2)
            *thread = (gint32)wire.value;
        else if (wire.number == 5)
            name = wire.bytes;
        else if (wire.number == 6)
            *microseconds = wire.value;
    }
    if (name.length == 0)
        return;
    tks_threads_name_in(threads, tks_text(tks_wide_to_text(*process, digits[0])),
                        tks_text(tks_wide_to_text(*thread, digits[1])), name);
    tks_threads_offer_name(threads, *thread, name);
}

static void name_process(TksThreads *threads, gint32 process, TksText name)
{
    char digits[TKS_WIDE_TEXT_SIZE];

    if (name.length == 0)
        return;
    tks_threads_name_process(threads, tks_text(tks_wide_to_text(process, digits)), name);
    tks_threads_offer_name(threads, process, name);
}

gint32 tks_perfetto_describe_process(TksThreads *threads, TksWire wire, TksText *name)
{
    gint32 process = 0;

    *name = tks_text("");
    while (tks_wire_next(&wire)) {
        if (wire.number == 1)
            process = (gint32)wire.value;
        else if (wire.number == 6 || (wire.number == 2 && name->length == 0))
            *name = wire.bytes;
    }
    name_process(threads, process, *name);
    return process;
}

/* A process is {1 id, 3 command line}, and a thread {1 id, 2 name, 3 process}. */
void tks_perfetto_describe_process_tree(TksThreads *threads, TksWire wire)
{
    while (tks_wire_next(&wire)) {
        gboolean is_process = wire.number == 1;
        TksText name = tks_text("");
        gint32 id = 0, process = 0;

        for (TksWire entry = tks_wire_enter(&wire); wire.number <= 2 && tks_wire_next(&entry);) {
            if (entry.number == 1)
                id = (gint32)entry.value;
            else if (entry.number == (is_process ? 3 : 2) && name.length == 0)
                name = entry.bytes;
            else if (entry.number == 3)
                process = (gint32)entry.value;
        }
        if (id <= 0)
            continue;
        if (is_process)
            name_process(threads, process = id, name);
        else
            tks_threads_offer_name(threads, id, name);
        if (process > 0)
            tks_threads_set_process(threads, id, process);
    }
}

static void describe_counter(TksPerfettoTrack *track, TksWire wire)
{
    static const char *const units[] = {NULL, "ns", NULL, "bytes"};

    while (tks_wire_next(&wire)) {
        if (wire.number == 1)
            track->is_thread_clock = wire.value != 0;
        else if (wire.number == 3 && wire.value < G_N_ELEMENTS(units) && units[wire.value])
            tks_catalog_set_text(&track->unit, tks_text(units[wire.value]));
        else if (wire.number == 4 && wire.value != 0)
            track->multiplier = (gint64)wire.value;
        else if (wire.number == 5)
            track->is_incremental = wire.value != 0;
        else if (wire.number == 6 && wire.bytes.length > 0)
            tks_catalog_set_text(&track->unit, wire.bytes);
    }
    /* It is described again whenever its writer's state is cleared. */
    track->sum = 0;
    track->real_sum = 0;
}

void tks_perfetto_tracks_describe(TksPerfettoTracks *tracks, TksWire wire)
{
    guint64 uuid = 0, unused;
    TksPerfettoTrack *track;
    TksText name;

    for (TksWire search = wire; tks_wire_next(&search);)
        uuid = search.number == UUID ? search.value : uuid;
    track = find_or_add(tracks, uuid);
    while (tks_wire_next(&wire)) {
        if (wire.number == NAME || wire.number == STATIC_NAME || wire.number == ATRACE_NAME) {
            if (wire.bytes.length > 0)
                tks_catalog_set_text(&track->name, wire.bytes);
        } else if (wire.number == PARENT) {
            track->parent = wire.value;
        } else if (wire.number == COUNTER) {
            describe_counter(track, tks_wire_enter(&wire));
        } else if (wire.number == PROCESS) {
            track->has_process = TRUE;
            track->process =
                tks_perfetto_describe_process(tracks->threads, tks_wire_enter(&wire), &name);
            if (name.length > 0)
                tks_catalog_set_text(&track->name, name);
        } else if (wire.number == THREAD) {
            track->has_thread = TRUE;
            tks_perfetto_describe_thread(tracks->threads, tks_wire_enter(&wire), &track->process,
                                         &track->thread, &unused);
        }
    }
}

/* The nearest of the track and its ancestors that is a process or, unless only that will do, a
 * thread. */
static const TksPerfettoTrack *find_owner(const TksPerfettoTracks *tracks,
                                          const TksPerfettoTrack *track, gboolean only_process)
{
    for (guint i = 0; track && i < MAX_ANCESTORS; i++) {
        if (track->has_process || (track->has_thread && !only_process))
            return track;
        track = track->parent ? find(tracks, track->parent) : NULL;
    }
    return NULL;
}

/* Tracks of one name in one process share a lane. Only the first can have its calls. */
static void give_own_lane(const TksPerfettoTracks *tracks, TksPerfettoTrack *track,
                          const TksPerfettoTrack *owner, const char *name)
{
    const TksPerfettoTrack *process = find_owner(tracks, track, TRUE);
    gint64 process_id = owner ? owner->process : TKS_NO_ID;
    guint n_lanes = tracks->catalog->lanes->len;
    TksLane *lane;

    track->lane = tks_catalog_add_lane(tracks->catalog, tks_text(name));
    if (track->lane < n_lanes && owner &&
        tks_catalog_lane(tracks->catalog, track->lane)->process_id != process_id) {
        g_autofree char *longer = g_strdup_printf("%s (%d)", name, owner->process);

        track->lane = tks_catalog_add_lane(tracks->catalog, tks_text(longer));
    }
    if (track->lane < n_lanes)
        return;
    track->layer = TKS_SPAN_LAYER_CALLS;
    lane = tks_catalog_lane(tracks->catalog, track->lane);
    lane->process_id = process_id;
    if (process && process->name)
        tks_catalog_set_text(&lane->process, tks_text(process->name));
}

TksPerfettoTrack *tks_perfetto_tracks_place(TksPerfettoTracks *tracks, guint64 uuid,
                                            gboolean is_counter)
{
    TksPerfettoTrack *track = find_or_add(tracks, uuid);
    const TksPerfettoTrack *owner;

    if (G_LIKELY(track->lane != TKS_NONE))
        return track;
    owner = find_owner(tracks, track, FALSE);
    track->layer = track->has_thread ? TKS_SPAN_LAYER_CALLS : TKS_SPAN_LAYER_ASYNC;
    if (owner && (owner == track || is_counter || !track->name))
        track->lane = tks_perfetto_thread_lane(tracks->threads, owner->process,
                                               owner->has_thread ? owner->thread : owner->process);
    else
        give_own_lane(tracks, track, owner, track->name && !is_counter ? track->name : "global");
    return track;
}
