#include "model/setup/pair-rule.h"

#include "base/error.h"

#define MEMBER(name) G_STRUCT_OFFSET(TksPairRule, name), FALSE
#define LIST(name) G_STRUCT_OFFSET(TksPairRule, name), TRUE

const TksOption tks_pair_option_table[] = {
    {"pair", "NAME", N_("A defined pair, else a suggested one; may be repeated"), MEMBER(pair)},
    {"start", "EVENT", N_("The event that opens an interval"), MEMBER(start)},
    {"end", "EVENT", N_("The event that closes it"), MEMBER(end)},
    {"period", "EVENT", N_("From each such event to the next in its lane"), MEMBER(period)},
    {"span", "NAME", N_("The spans of this name; may be repeated"), MEMBER(span)},
    {"chain", "A,B,…", N_("From the first event to the last, then each stage"), MEMBER(chain)},
    {"match", "RULE", N_("Which start an end closes: first, last, nested or fifo"), MEMBER(match)},
    {"key", "F[=G]", N_("Match where the start’s field F equals the end’s F, or G"), MEMBER(key)},
    {"lane", "LANE", N_("Only this lane"), MEMBER(lane)},
    {"end-lane", "LANE", N_("The lane that ends come from"), MEMBER(end_lane)},
    {"abort", "EVENT", N_("An event that drops the open starts"), MEMBER(abort)},
    {"within-lanes", NULL, N_("Match only within each lane"), MEMBER(within_lanes)},
    {"across-lanes", NULL, N_("Match whatever the lane"), MEMBER(across_lanes)},
    {"skip-running", NULL, N_("Drop a wake-up of a thread that was still running"),
     MEMBER(skip_running)},
    {"from-wake-up", NULL, N_("Move each start back to its thread’s wake-up: response time"),
     MEMBER(from_wake_up)},
    {"where", "'F OP V'", N_("Keep intervals whose field fits: == != < <= > >= or ~"), LIST(where)},
    {"by", "FIELD", N_("Split by a field, by lane or by path"), MEMBER(by)},
    {"raw", NULL, N_("Take off no overhead"), MEMBER(raw)},
    {"overhead-all", NULL, N_("Also take off the cost of the checkpoints in between"),
     MEMBER(overhead_all)},
    {"deadline", "T", N_("Count the intervals longer than this"), MEMBER(deadline)},
    {"nominal", "T", N_("Measure jitter and drift against this length"), MEMBER(nominal)},
    {"percentile", "P", N_("Add this percentile, such as 95 or 99.99"), LIST(percentile)},
    {"budget", "LIMITS", N_("Limits, such as 'max <= 1200; p99 <= 45us'"), LIST(budget)},
    {0},
};

TksPairRule *tks_pair_rule_new(const char *name)
{
    TksPairRule *rule = g_new0(TksPairRule, 1);

    rule->name = g_strdup(name);
    return rule;
}

TksPairRule *tks_pair_rule_copy(const TksPairRule *rule)
{
    TksPairRule *copy = tks_pair_rule_new(rule->name);

    tks_options_overlay(tks_pair_option_table, copy, rule);
    copy->prominence = rule->prominence;
    copy->is_additional = rule->is_additional;
    return copy;
}

void tks_pair_rule_free(TksPairRule *rule)
{
    tks_options_clear(tks_pair_option_table, rule);
    g_free(rule->name);
    g_free(rule);
}

GPtrArray *tks_pair_rules_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)tks_pair_rule_free);
}

gboolean tks_pair_rule_has_subject(const TksPairRule *rule)
{
    return rule->start || rule->end || rule->period || rule->span || rule->chain;
}

void tks_pair_rule_overlay(TksPairRule *rule, const TksPairRule *changes)
{
    if (changes->within_lanes || changes->across_lanes)
        rule->within_lanes = rule->across_lanes = FALSE;
    if (changes->raw || changes->overhead_all)
        rule->raw = rule->overhead_all = FALSE;
    if (changes->budget)
        g_clear_pointer(&rule->budget, g_free);
    tks_options_overlay(tks_pair_option_table, rule, changes);
}

static void rename_event(char **selector, GHashTable *renames, gboolean is_in_list)
{
    const char *name = *selector ? g_hash_table_lookup(renames, *selector) : NULL;

    if (name && !(is_in_list && strchr(name, ','))) {
        g_free(*selector);
        *selector = g_strdup(name);
    }
}

void tks_pair_rule_rename_events(TksPairRule *rule, GHashTable *renames)
{
    char **selectors[] = {&rule->start, &rule->end, &rule->period, &rule->span, &rule->abort};
    g_auto(GStrv) stages = tks_option_split(rule->chain, ",");

    for (guint i = 0; i < G_N_ELEMENTS(selectors); i++)
        rename_event(selectors[i], renames, FALSE);
    for (char **stage = stages; *stage; stage++)
        rename_event(stage, renames, TRUE);
    if (rule->chain) {
        g_free(rule->chain);
        rule->chain = g_strjoinv(",", stages);
    }
}

static gboolean refuse_together(gboolean both, const char *one, const char *other, GError **error)
{
    return !both ||
           tks_fail(error, TKS_ERROR_USAGE, _("--%s and --%s do not go together."), one, other);
}

gboolean tks_pair_rule_check(const TksPairRule *rule, GError **error)
{
    const char *single = rule->span ? "span" : "period";
    gboolean is_single = rule->span || rule->period;

    if ((rule->start || rule->end) + !!rule->period + !!rule->span + !!rule->chain != 1)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("A pair needs exactly one of --start with --end, --period, --span or "
                          "--chain."));
    if (!rule->start != !rule->end)
        return tks_fail(error, TKS_ERROR_USAGE, _("--start and --end need each other."));
    return refuse_together(rule->within_lanes && rule->across_lanes, "within-lanes", "across-lanes",
                           error) &&
           refuse_together(rule->within_lanes && rule->end_lane, "within-lanes", "end-lane",
                           error) &&
           refuse_together(rule->raw && rule->overhead_all, "raw", "overhead-all", error) &&
           refuse_together(is_single && rule->end_lane, single, "end-lane", error) &&
           refuse_together(is_single && rule->match, single, "match", error) &&
           refuse_together(rule->span && rule->key, single, "key", error) &&
           refuse_together(rule->span && rule->abort, single, "abort", error);
}
