/* What a frame holds for one row. For the painters; all of it is read-only. */
#pragma once

#include "model/latency/length-range.h"
#include "model/sched/wakings.h"
#include "model/timeline/blocks.h"
#include "model/timeline/cause-marks.h"
#include "model/timeline/length-limit.h"
#include "model/timeline/track.h"
#include "store/thread-state.h"

typedef struct {
    const TksStoredTrack *stored; /* NULL for a pair or a field */
    TksSeries *series;            /* labels are valid for the catalog, or TKS_NONE */
    gboolean is_counted;          /* among the row's records */
    TksLength *busy;              /* these two only for spans */
    GArray *blocks;
    TksThreadState state; /* of a thread's spans; else, and for a state of another name, unknown */
} TksLayer;

typedef struct {
    TksTrack *track;
    guint depth;
    guint n_layers;
    TksLayer *layers;  /* one, except for a thread: its states in order, then its records */
    TksLimit limit;    /* of a pair */
    TksSeries *marked; /* nullable: in each bin that has such intervals, the lengths of some */
    TksCauseSeries causes;
    /* Nullable: TksBlock for the handlers or system calls, unless the view is crowded. Their labels
     * are the frame's. */
    GArray *scheduled;
    GArray *wakings; /* nullable: a thread's TksWaking, unless the view is crowded */
} TksStrip;

/* With room for the layers, whose series are still to be set. */
TksStrip *tks_strip_new(TksTrack *track, guint depth);
void tks_strip_free(TksStrip *strip);

/* Works out the rest once every layer has its series. */
void tks_strip_finish(TksStrip *strip, const TksGrid *grid, double ticks_per_pixel);

/* `range` is what the pair's series was trimmed to. */
gboolean tks_strip_mark(TksStrip *strip, const TksGrid *grid, TksRange range, TksSubset subset,
                        const TksJob *job, GError **error);
