/* Opens the sources that a setup names, and places each on the first one's axis. */
#pragma once

#include "model/clocks/clock-fit.h"
#include "model/clocks/sync-match.h"
#include "model/recording/recording.h"

typedef struct {
    TksRecording *recording; /* as it is alone */
    guint64 nanoseconds;     /* so many pass in `ticks` */
    guint64 ticks;
    GArray *map;           /* from those to the axis */
    TksMergedSource facts; /* its name and format, which are borrowed, and how it is tied */
} TksAlignedSource;

typedef struct {
    const TksSyncRule *rule;
    guint from; /* sources */
    guint to;
    guint8 *to_events; /* marks, by the events of that source */
    GArray *matches;   /* TksSyncMatch */
} TksAlignedSync;

typedef struct {
    TksSetup *setup;
    guint n_sources;
    TksAlignedSource *sources;
    guint n_syncs;
    TksAlignedSync *syncs;
    GArray *notes; /* TksNote, with strings from `strings` */
    GStringChunk *strings;
} TksAlignment;

/* The options that a source is read with: its own, over the setup's. */
TksSetup *tks_source_setup(const TksSetup *setup, guint source);

/* A TksRecording for each source. Errors name the source. */
GPtrArray *tks_sources_open(const TksSetup *setup, const TksJob *job, GError **error);

/* `recordings` are those of the setup's sources. Fails if a source is tied to no other, and if a
 * sync cannot be matched beyond doubt. */
TksAlignment *tks_alignment_new(const TksSetup *setup, GPtrArray *recordings, const TksJob *job,
                                GError **error);

/* With only the sources' rates, for trying syncs. */
TksAlignment *tks_alignment_new_unplaced(const TksSetup *setup, GPtrArray *recordings,
                                         GError **error);
void tks_alignment_free(TksAlignment *alignment);

/* Rounds down, and saturates. */
static inline TksTime tks_aligned_nanoseconds(const TksAlignedSource *source, TksTime ticks)
{
    TksWide product = (TksWide)ticks * source->nanoseconds;

    return tks_time_saturate(source->ticks == 1 ? product
                                                : tks_wide_floor_divide(product, source->ticks));
}

static inline TksTime tks_aligned_time(const TksAlignedSource *source, TksTime ticks)
{
    return tks_clock_map_apply(source->map, tks_aligned_nanoseconds(source, ticks));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksAlignment, tks_alignment_free)
