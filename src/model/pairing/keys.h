/* Turns the values of a pair's key fields into the numbers that open starts wait under. */
#pragma once

#include "model/pairing/plan.h"

typedef struct TksKeys TksKeys;

/* The plan must outlive the result. */
TksKeys *tks_keys_new(const TksPairPlan *plan);
void tks_keys_free(TksKeys *keys);

/* `value` is the record's, and is not missing. */
guint64 tks_keys_number(TksKeys *keys, const TksRecord *record, const TksValue *value);

/* The number here of a value that has `number` in `from`. For this, neither needs a plan. */
guint64 tks_keys_carry_over(TksKeys *keys, const TksKeys *from, guint64 number);

/* Now and then forgets the values that are not in `in_use`, and gives the others new numbers
 * there, so that memory follows the starts that are open and not all that were seen. */
void tks_keys_forget_unused(TksKeys *keys, TksIntMap *in_use);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksKeys, tks_keys_free)
