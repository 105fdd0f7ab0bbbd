/* Has tickscope-ctf decode one trace. */
#pragma once

#include "base/job.h"
#include "base/text.h"
#include "import/formats/ctf/messages.h"

typedef gboolean (*TksCtfHandler)(gpointer data, const TksCtfMessage *message, TksText body,
                                  GError **error);

/* The library sees only `files`, which are the paths of the metadata and the streams. If it aborts
 * in a stream, that one ends with TKS_CTF_BROKEN and TKS_CTF_DONE, and the next is read. */
gboolean tks_ctf_decode(const GPtrArray *files, const TksJob *job, TksCtfHandler handler,
                        gpointer data, GError **error);
