#pragma once

#include "model/pairing/plan.h"

/* The longest that a pair's intervals may be: its deadline, or else a fixed budget for its `max`.
 * FALSE if it has neither. */
gboolean tks_length_limit(const TksPairPlan *plan, TksLength *limit);
