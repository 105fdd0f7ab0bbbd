/* Consecutive outcomes of a pair, with their indexes. A file's are one part; those of a recording
 * that grows are several, which its snapshots share. It never changes. */
#pragma once

#include "model/latency/interval-tiles.h"
#include "model/statistics/length-index.h"
#include "model/statistics/ranking.h"
#include "model/statistics/tally.h"

typedef struct {
    TksLedger *ledger;
    TksLength deadline; /* G_MAXUINT64 without one */
    TksTime first;      /* of the starts; past `last` if there are none */
    TksTime last;
    TksTally total;

    /* Private. */
    GArray *blocks; /* TksTally */
    TksLengthIndex *lengths;
    TksIntervalTiles *tiles;
} TksIntervalPart;

/* Takes the closed ledger. */
TksIntervalPart *tks_interval_part_new(TksLedger *ledger, TksLength deadline, const TksJob *job,
                                       GError **error);
TksIntervalPart *tks_interval_part_ref(TksIntervalPart *part);
void tks_interval_part_unref(TksIntervalPart *part);

/* Each adds its entries in `range` to those of the parts before it. */
gboolean tks_interval_part_tally(const TksIntervalPart *part, TksRange range, TksTally *tally,
                                 GError **error);
gboolean tks_interval_part_collect(const TksIntervalPart *part, TksRange range,
                                   TksDistribution *distribution, GError **error);
gboolean tks_interval_part_rank(const TksIntervalPart *part, TksRange range, TksRanking *ranking,
                                GError **error);

/* Offers only the worst of each whole block, and so reads next to nothing. */
gboolean tks_interval_part_rank_blocks(const TksIntervalPart *part, TksRange range,
                                       TksRanking *ranking, GError **error);

/* Gets entries of every outcome, in order. Return FALSE to stop. */
typedef gboolean (*TksIntervalsFunc)(const TksInterval *entries, gsize n, gpointer data);

gboolean tks_interval_part_foreach(const TksIntervalPart *part, TksRange range,
                                   TksIntervalsFunc func, gpointer data, const TksJob *job,
                                   GError **error);

TksSeries *tks_interval_part_summarise(const TksIntervalPart *part, const TksGrid *grid,
                                       const TksJob *job, GError **error);
