/* One log of a growing store: sorted chunks, into which records of any time are merged. Only the
 * chunks that they fall in are written again, which is mostly the last. */
#pragma once

#include "store/growing/changes.h"
#include "store/growing/kept-chunk.h"
#include "store/write/indexer.h"

typedef struct TksGrowingLog TksGrowingLog;

/* The catalog, its indexer and the file outlive the log. Chunks get about `chunk_records`. */
TksGrowingLog *tks_growing_log_new(TksLog log, TksCatalog *catalog, TksIndexer *indexer,
                                   TksBlobFile *file, guint chunk_records);
void tks_growing_log_free(TksGrowingLog *log);

/* Copies the record. A provisional one lasts until the merge after next. */
void tks_growing_log_add(TksGrowingLog *log, const TksRecord *record, guint64 order,
                         gboolean is_provisional);

/* The memory that the records since the last merge take. */
gsize tks_growing_log_backlog(const TksGrowingLog *log);

/* Brings the chunks and the catalog up to date. After a failure the log can only be freed. */
gboolean tks_growing_log_merge(TksGrowingLog *log, TksChanges *changes, GError **error);

/* Adds its records to the catalog's tracks once more. */
gboolean tks_growing_log_count_tracks(const TksGrowingLog *log, GError **error);

/* Its TksKeptChunk, as they are now. */
GPtrArray *tks_growing_log_share(const TksGrowingLog *log);
