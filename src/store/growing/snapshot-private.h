#pragma once

#include "store/growing/changes.h"
#include "store/growing/lazy-tiles.h"
#include "store/growing/snapshot.h"

typedef struct {
    GPtrArray *chunks[TKS_N_LOGS]; /* TksKeptChunk */
    TksTileCache *tiles[TKS_N_LOGS];
    TksChanges *changes;
    GBytes *attachment;
} TksSnapshotParts;

/* Takes the catalog and each of the parts. */
TksProfile *tks_snapshot_new(TksCatalog *catalog, const TksSnapshotParts *parts);
