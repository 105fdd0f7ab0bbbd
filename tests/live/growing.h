/* Random records that arrive as a reader gives them: spans at their end, and some records late. */
#pragma once

#include "store/growing/growing-store.h"
#include "support/generated.h"

/* Its events are "e0" to "e5". "e4" and "e5" are spans, and "e5" is derived. */
typedef struct TksTestStream TksTestStream;

TksTestStream *tks_test_stream_new(GRand *rand, guint chunk_records);
void tks_test_stream_free(TksTestStream *stream);

/* Goes on for about `count` records. */
TksProfile *tks_test_stream_advance(TksTestStream *stream, guint count);

/* The same records as the last snapshot's, from the ordinary writer. */
TksProfile *tks_test_stream_write(TksTestStream *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTestStream, tks_test_stream_free)
