/* Walks the whole recording once, and applies a pair's rule. */
#pragma once

#include "model/pairing/ledger.h"
#include "model/pairing/plan.h"

/* The closed ledger of the outcomes. The names of their groups are added to `groups`. */
TksLedger *tks_match(const TksPairPlan *plan, TksInterner *groups, const TksJob *job,
                     GError **error);
