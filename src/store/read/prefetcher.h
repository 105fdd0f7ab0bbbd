/* Decodes one log's chunks for a cursor. Once a scan proves long, a second thread works ahead. */
#pragma once

#include "store/read/scan.h"

typedef struct {
    TksChunk *chunk;        /* NULL if the scan takes nothing from it */
    TksChunkFields *fields; /* NULL unless the scan wants them */
    guint16 *taken;
    guint n_taken;
    GError *failure;
} TksServing;

typedef struct TksFeeder TksFeeder;

/* The profile and the scan must outlive the feeder. */
TksFeeder *tks_feeder_new(TksProfile *profile, TksLog log, const TksScan *scan);
void tks_feeder_free(TksFeeder *feeder);

/* How many chunks the scan has to pass. */
guint tks_feeder_count(const TksFeeder *feeder);

/* The next chunk, valid until the next call; NULL after the last. */
const TksServing *tks_feeder_next(TksFeeder *feeder);
