#include "model/timeline/length-limit.h"

#include "model/budgets/budget.h"

#include <math.h>

static gboolean is_better(const TksLimit *limit, const TksLimit *other)
{
    gboolean is_max = g_str_equal(limit->statistic, "max");

    if (!other->exists || is_max != g_str_equal(other->statistic, "max"))
        return !other->exists || is_max;
    return is_max ? limit->length < other->length : limit->length > other->length;
}

TksLimit tks_limit_of(const TksPairPlan *plan)
{
    g_autoptr(GArray) budgets = tks_budgets_parse(plan->recording, plan->rule, NULL);
    TksLimit best = {plan->extras.has_deadline, plan->extras.deadline, ""};

    for (guint i = 0; !plan->extras.has_deadline && budgets && i < budgets->len; i++) {
        const TksBudget *budget = &g_array_index(budgets, TksBudget, i);
        long double longest =
            budget->allows_equal ? floorl(budget->amount) : ceill(budget->amount) - 1;
        TksLimit limit = {TRUE, (TksLength)CLAMP(longest, 0, G_MAXUINT64), ""};

        g_strlcpy(limit.statistic, budget->key, sizeof limit.statistic);
        if (tks_budget_is_line(budget) && is_better(&limit, &best))
            best = limit;
    }
    return best;
}
