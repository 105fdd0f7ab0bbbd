/* The writer's second thread: it builds tiles from indexed drafts and puts both in the database.
 * Encoding is done by whichever thread has time for it. */
#pragma once

#include "store/database.h"
#include "store/write/pending-chunk.h"

typedef struct TksScribe TksScribe;

/* The database is the scribe's until it has finished or is freed. */
TksScribe *tks_scribe_new(TksDatabase *database);
void tks_scribe_free(TksScribe *scribe);

/* An empty draft, which the scribe still owns. Waits while all are in use. */
TksDraft *tks_scribe_get_draft(TksScribe *scribe);

/* Drafts come in order, one log after the other. Fails if an earlier one could not be stored. */
gboolean tks_scribe_submit(TksScribe *scribe, TksDraft *draft, GError **error);

/* Waits until everything is stored. */
gboolean tks_scribe_finish(TksScribe *scribe, GError **error);
