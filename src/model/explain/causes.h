/* Lists what the interval's own thread lost time to, and what goes with slowness. */
#pragma once

#include "model/explain/candidates.h"

/* Sets the causes so that the first holds the root, and together they claim no more than the
 * interval. Where the root only says that the thread ran longer, an event that goes with slowness
 * replaces it. `further` is from tks_find_further_start(). Returns the TksCandidate. */
GArray *tks_explanation_find_causes(TksExplanation *explanation, const TksSamples *samples,
                                    const TksRoot *further);
