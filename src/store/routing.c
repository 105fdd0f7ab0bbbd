#include "store/routing.h"

typedef struct {
    TksRoute route;
    TksStoredTrack *tracks;
    TksLog log;
    guint8 kind;
} Routing;

static void add(Routing *routing, TksTrackKind track, guint32 owner, guint32 part, guint32 label)
{
    guint index = routing->route.n_targets++;

    routing->tracks[index] = (TksStoredTrack){track, routing->log, owner, part, 0};
    routing->route.targets[index] = (TksTarget){TKS_NONE, label, routing->kind};
}

TksRoute tks_route_signature(const TksCatalog *catalog, TksLog log, const TksSignature *signature,
                             TksStoredTrack tracks[TKS_MAX_TARGETS])
{
    Routing routing = {.tracks = tracks, .log = log, .kind = TKS_KIND_CHECKPOINT};
    guint32 event = signature->event;
    guint32 lane = signature->lane;

    if (log == TKS_LOG_SOURCE) {
        add(&routing, TKS_TRACK_ALL, 0, 0, 0);
        add(&routing, TKS_TRACK_EVENT, event, 0, lane);
        add(&routing, TKS_TRACK_LANE, lane, 0, event);
    }
    routing.kind = signature->kind;
    if (tks_kind_is_counter(signature->kind)) {
        add(&routing, TKS_TRACK_COUNTER, lane, event, 0);
    } else if (tks_kind_is_span(signature->kind) && signature->layer != TKS_SPAN_LAYER_STATE) {
        add(&routing, signature->layer == TKS_SPAN_LAYER_ASYNC ? TKS_TRACK_ASYNC : TKS_TRACK_CALLS,
            lane, signature->depth, event);
    } else if (tks_kind_is_span(signature->kind)) {
        add(&routing, TKS_TRACK_STATE, lane, event, signature->cpu);
        if (signature->cpu != TKS_NO_CPU && !tks_catalog_lane(catalog, lane)->is_idle)
            add(&routing, TKS_TRACK_CPU, signature->cpu, 0, lane);
    }
    return routing.route;
}

TksRoute tks_count_in_tracks(TksCatalog *catalog, TksLog log, const TksSignature *signature,
                             guint64 count)
{
    TksStoredTrack tracks[TKS_MAX_TARGETS];
    TksRoute route = tks_route_signature(catalog, log, signature, tracks);

    for (guint i = 0; i < route.n_targets; i++) {
        route.targets[i].track = tks_catalog_add_track(catalog, tracks[i]);
        g_array_index(catalog->tracks, TksStoredTrack, route.targets[i].track).count += count;
    }
    return route;
}
