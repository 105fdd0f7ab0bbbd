#include "model/timeline/length-limit.h"

#include "model/answers/budget.h"

#include <math.h>

gboolean tks_length_limit(const TksPairPlan *plan, TksLength *limit)
{
    g_autoptr(GArray) budgets = tks_budgets_parse(plan->recording, plan->rule, NULL);

    *limit = plan->extras.deadline;
    if (plan->extras.has_deadline)
        return TRUE;
    for (guint i = 0; budgets && i < budgets->len; i++) {
        const TksBudget *budget = &g_array_index(budgets, TksBudget, i);

        if (tks_budget_is_line(budget) && g_str_equal(budget->key, "max")) {
            long double longest =
                budget->allows_equal ? floorl(budget->amount) : ceill(budget->amount) - 1;

            *limit = (TksLength)CLAMP(longest, 0, G_MAXUINT64);
            return TRUE;
        }
    }
    return FALSE;
}
