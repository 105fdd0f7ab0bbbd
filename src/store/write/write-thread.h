/* The writer's second thread: it builds tiles from indexed pending chunks and puts both in the
 * database. Encoding is done by whichever thread has time for it. */
#pragma once

#include "store/database.h"
#include "store/write/pending-chunk.h"

typedef struct TksWriteThread TksWriteThread;

/* The database is the write thread's until it has finished or is freed. */
TksWriteThread *tks_write_thread_new(TksDatabase *database);
void tks_write_thread_free(TksWriteThread *write_thread);

/* An empty pending chunk, which the write thread still owns. Waits while all are in use. */
TksPendingChunk *tks_write_thread_get_pending(TksWriteThread *write_thread);

/* Pending chunks come in order, one log after the other. Fails if an earlier one could not be
 * stored. */
gboolean tks_write_thread_submit(TksWriteThread *write_thread, TksPendingChunk *pending,
                                 GError **error);

/* Waits until everything is stored, and enters the excerpt in the catalog. */
gboolean tks_write_thread_finish(TksWriteThread *write_thread, TksCatalog *catalog, GError **error);
