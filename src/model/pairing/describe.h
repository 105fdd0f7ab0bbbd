#pragma once

#include "model/pairing/plan.h"

/* "a → b, in each lane · 17 cycles of overhead removed"; printable. */
char *tks_pair_plan_describe(const TksPairPlan *plan);
