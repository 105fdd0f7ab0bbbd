/* Copies the records of rare events into chunks of their own. In a function trace, 99 records in
 * 100 are of one event, and a pair of any others can then read the excerpt in place of the log. */
#pragma once

#include "store/database.h"
#include "store/write/pending-chunk.h"

typedef struct TksExcerpt TksExcerpt;

TksExcerpt *tks_excerpt_new(TksDatabase *database);
void tks_excerpt_free(TksExcerpt *excerpt);

/* Takes the source log's indexed chunks, in order. */
gboolean tks_excerpt_add(TksExcerpt *excerpt, const TksPendingChunk *source,
                         TksEncodeBuffer *buffer, GError **error);

/* Enters the excerpt in the catalog, if it is worth having. */
gboolean tks_excerpt_finish(TksExcerpt *excerpt, TksCatalog *catalog, TksEncodeBuffer *buffer,
                            GError **error);
