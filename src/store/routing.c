#include "store/routing.h"

/* Returns how many tracks measure the record. A second one is a CPU's, labelled by the lane. */
static inline guint find_measuring(const TksCatalog *catalog, TksLog log,
                                   const TksSignature *signature, TksStoredTrack *tracks,
                                   guint32 *first_label)
{
    guint32 lane = signature->lane;

    if (tks_kind_is_counter(signature->kind)) {
        tracks[0] = (TksStoredTrack){TKS_TRACK_COUNTER, log, lane, signature->event, 0};
        return 1;
    }
    if (!tks_kind_is_span(signature->kind))
        return 0;
    if (signature->layer != TKS_SPAN_LAYER_STATE) {
        guint8 kind = signature->layer == TKS_SPAN_LAYER_ASYNC ? TKS_TRACK_ASYNC : TKS_TRACK_CALLS;

        tracks[0] = (TksStoredTrack){kind, log, lane, signature->depth, 0};
        *first_label = signature->event;
        return 1;
    }
    tracks[0] = (TksStoredTrack){TKS_TRACK_STATE, log, lane, signature->event, 0};
    tracks[1] = (TksStoredTrack){TKS_TRACK_CPU, log, signature->cpu, 0, 0};
    *first_label = signature->cpu;
    return 1 + ((signature->cpu != TKS_NO_CPU) & !tks_catalog_lane(catalog, lane)->is_idle);
}

/* The route is returned as a literal, since copying one that was just filled in stalls. */
TksRoute tks_route_signature(const TksCatalog *catalog, TksLog log, const TksSignature *signature,
                             TksStoredTrack tracks[TKS_MAX_TARGETS])
{
    guint32 event = signature->event;
    guint32 lane = signature->lane;
    guint8 kind = signature->kind;
    guint n_counting = log == TKS_LOG_SOURCE ? 3 : 0;
    guint32 label = 0;
    guint n = n_counting + find_measuring(catalog, log, signature, tracks + n_counting, &label);

    if (log != TKS_LOG_SOURCE)
        return (TksRoute){n, {{TKS_NONE, label, kind}, {TKS_NONE, lane, kind}}};
    tracks[0] = (TksStoredTrack){TKS_TRACK_ALL, log, 0, 0, 0};
    tracks[1] = (TksStoredTrack){TKS_TRACK_EVENT, log, event, 0, 0};
    tracks[2] = (TksStoredTrack){TKS_TRACK_LANE, log, lane, 0, 0};
    return (TksRoute){n,
                      {{TKS_NONE, 0, TKS_KIND_CHECKPOINT},
                       {TKS_NONE, lane, TKS_KIND_CHECKPOINT},
                       {TKS_NONE, event, TKS_KIND_CHECKPOINT},
                       {TKS_NONE, label, kind},
                       {TKS_NONE, lane, kind}}};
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
