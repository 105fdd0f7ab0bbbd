/* Guesses which events tie the sources of a setup. */
#pragma once

#include "model/recording/alignment.h"

/* Adds syncs for each source that has none yet, nor an offset, where its frequent events match
 * another's. Data cannot tell which way a lone message goes: it is taken to leave the earlier
 * source. */
gboolean tks_propose_syncs(TksSetup *setup, GPtrArray *recordings, const TksJob *job,
                           GError **error);
