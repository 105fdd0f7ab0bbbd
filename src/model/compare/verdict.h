/* The tests behind a comparison's verdict. */
#pragma once

#include "model/compare/compare.h"

/* Sets the verdict, its p-value and its sentence, from the two latencies and the scale. */
gboolean tks_comparison_judge(TksComparison *comparison, double threshold, const TksJob *job,
                              GError **error);
