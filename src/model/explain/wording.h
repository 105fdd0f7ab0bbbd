/* An explanation in words. */
#pragma once

#include "model/explain/candidates.h"

/* Sets the label, the sentence and the evidence of a cause that is otherwise complete. */
void tks_cause_put_in_words(TksCause *cause, const TksExplanation *explanation,
                            const TksClock *clock);

/* Sets the question, the verdict with all that goes with it, and the remarks. */
void tks_explanation_put_in_words(TksExplanation *explanation, const TksSamples *samples,
                                  GArray *candidates, const TksClock *clock);
