/* An interval's steps, beside their usual lengths. */
#pragma once

#include "model/explain/samples.h"

/* Sets `chosen` and `usual`. */
void tks_explanation_set_anatomies(TksExplanation *explanation, const TksSamples *samples);
