#include "model/timeline/length-limit.h"

gboolean tks_length_limit(const TksPairPlan *plan, TksLength *limit)
{
    g_auto(GStrv) budgets = tks_option_split(plan->rule->budget, ";");

    *limit = plan->extras.deadline;
    if (plan->extras.has_deadline)
        return TRUE;
    for (char **budget = budgets; *budget; budget++) {
        g_auto(GStrv) parts = g_regex_split_simple("^max\\s*(<=?)", *budget, G_REGEX_CASELESS, 0);
        TksWide ticks;

        if (g_strv_length(parts) == 3 &&
            tks_ticks_parse(parts[2], &plan->recording->clock, &ticks, NULL) && ticks > 0) {
            *limit = (TksLength)ticks - g_str_equal(parts[1], "<");
            return TRUE;
        }
    }
    return FALSE;
}
