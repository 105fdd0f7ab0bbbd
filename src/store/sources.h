/* The sources of a profile that was merged from several recordings. Any other profile lists none,
 * and all that it has belongs to source 0. */
#pragma once

#include "store/catalog.h"

#define TKS_MAX_SOURCES 64

/* Each source adds this to the thread and process ids of the one before it. It is a multiple of
 * TKS_THREAD_ID_STEP. */
#define TKS_SOURCE_ID_STEP (G_GUINT64_CONSTANT(1) << 56)

/* What places a source's times on the axis. Profiles store these numbers. */
typedef enum {
    TKS_TIE_AXIS,
    TKS_TIE_SAME_INSTANT,
    TKS_TIE_BOTH_WAYS,
    TKS_TIE_ONE_WAY, /* from here on, the uncertainty is unknown */
    TKS_TIE_WALL_CLOCK,
    TKS_TIE_OFFSET,
    TKS_N_TIES,
} TksTie;

typedef struct {
    char *name;
    char *file; /* without its folder */
    char *format;
    gboolean is_kernel_trace; /* these two as in its own catalog */
    guint64 task_state_mask;

    /* It has the numbers from these up to the next source's. Its events keep their stored names,
     * and its lanes are called "SOURCE/NAME". */
    guint32 first_event;
    guint32 first_lane;
    guint16 first_cpu;

    TksTie tie;
    guint32 tied_to;       /* a source that was placed before it; TKS_NONE for the first */
    TksLength uncertainty; /* against that source, in nanoseconds */
    TksTime offset;        /* the axis less its own time, at its first record */
    gboolean has_drift;
    gint64 drift; /* in parts in 10^12, positive for a fast clock */
    guint64 matched;
    guint32 n_pieces;
} TksMergedSource;

static inline TksMergedSource *tks_catalog_source(const TksCatalog *catalog, guint source)
{
    return &g_array_index(catalog->sources, TksMergedSource, source);
}

guint tks_source_of_event(const TksCatalog *catalog, guint32 event);
guint tks_source_of_lane(const TksCatalog *catalog, guint32 lane);
guint tks_source_of_cpu(const TksCatalog *catalog, guint16 cpu);

/* By its place in the catalog. A gap with neither a lane nor a CPU is in all of that source. */
guint tks_source_of_gap(const TksCatalog *catalog, guint gap);

/* Between the profile's numbers and a source's own. */
guint16 tks_source_first_cpu(const TksCatalog *catalog, guint source);
guint16 tks_own_cpu(const TksCatalog *catalog, guint16 cpu);
gint64 tks_merged_id(guint source, gint64 own_id);
gint64 tks_own_id(guint source, gint64 merged_id);

const char *tks_source_format(const TksCatalog *catalog, guint source);
gboolean tks_source_is_linux(const TksCatalog *catalog, guint source);
gboolean tks_source_is_ftrace(const TksCatalog *catalog, guint source);

static inline gboolean tks_lane_is_linux(const TksCatalog *catalog, guint32 lane)
{
    return tks_source_is_linux(catalog, tks_source_of_lane(catalog, lane));
}

/* The only CPU of a source that names none. */
static inline guint16 tks_lane_first_cpu(const TksCatalog *catalog, guint32 lane)
{
    return tks_source_first_cpu(catalog, tks_source_of_lane(catalog, lane));
}

/* How well two sources' clocks are known against each other. */
typedef struct {
    TksTie tie; /* the weakest between them; TKS_TIE_AXIS within one source */
    TksLength uncertainty;
    guint weakest; /* the source that has that tie */
} TksCrossing;

TksCrossing tks_sources_crossing(const TksCatalog *catalog, guint a, guint b);

/* Keeps in `worst` the one that is known less well. */
void tks_crossing_take_worse(TksCrossing *worst, TksCrossing other);

static inline gboolean tks_tie_has_uncertainty(TksTie tie)
{
    return tie < TKS_TIE_ONE_WAY;
}

/* A stable, untranslated key. */
const char *tks_tie_key(TksTie tie);
