/* A root, and the way to it, in words. */
#pragma once

#include "model/explain/samples.h"

/* "Preempted by compressor, through logger"; printable. `via` is that of tks_path_via(). */
char *tks_root_label(TksPathKind kind, const char *name, const char *const *via);

const char *tks_root_title(TksPathKind kind);

/* Sets the chain, the title, the verdict and the answer of a root that the path measured, unless it
 * says nothing. */
void tks_root_put_in_words(TksExplanation *explanation, const TksSamples *samples,
                           const TksClock *clock);

/* Sets the shares. */
void tks_shares_put_in_words(TksExplanation *explanation, const TksSamples *samples);
