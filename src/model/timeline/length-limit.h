/* The line that a pair's plots draw. */
#pragma once

#include "model/pairing/plan.h"

typedef struct {
    gboolean exists;
    TksLength length;   /* the longest that is allowed */
    char statistic[24]; /* that a budget limits; empty for a deadline */
} TksLimit;

/* The pair's deadline, else its tightest budget for `max`, else its largest for another length. */
TksLimit tks_limit_of(const TksPairPlan *plan);

static inline gboolean tks_limit_is_passed(const TksLimit *limit, TksLength length)
{
    return limit->exists && length > limit->length;
}
