#include "model/setup/source-rule.h"

const TksOption tks_source_option_table[] = {
    {"file", "FILE", NULL, G_STRUCT_OFFSET(TksSourceRule, file), FALSE},
    {"offset", "T", NULL, G_STRUCT_OFFSET(TksSourceRule, offset), FALSE},
    {0},
};

const TksOption tks_sync_option_table[] = {
    {"from", "EVENT", NULL, G_STRUCT_OFFSET(TksSyncRule, from), FALSE},
    {"to", "EVENT", NULL, G_STRUCT_OFFSET(TksSyncRule, to), FALSE},
    {"key", "F[=G]", NULL, G_STRUCT_OFFSET(TksSyncRule, key), FALSE},
    {"same-instant", NULL, NULL, G_STRUCT_OFFSET(TksSyncRule, same_instant), FALSE},
    {0},
};

static void free_source(gpointer data)
{
    TksSourceRule *rule = data;

    tks_options_clear(tks_source_option_table, rule);
    tks_import_options_clear(&rule->import);
    g_free(rule->name);
    g_free(rule);
}

static void free_sync(gpointer data)
{
    TksSyncRule *rule = data;

    tks_options_clear(tks_sync_option_table, rule);
    g_free(rule->name);
    g_free(rule);
}

GPtrArray *tks_source_rules_new(void)
{
    return g_ptr_array_new_with_free_func(free_source);
}

GPtrArray *tks_sync_rules_new(void)
{
    return g_ptr_array_new_with_free_func(free_sync);
}

TksSourceRule *tks_source_rules_add(GPtrArray *rules, const char *name)
{
    TksSourceRule *rule = g_new0(TksSourceRule, 1);

    rule->name = g_strdup(name);
    g_ptr_array_add(rules, rule);
    return rule;
}

TksSyncRule *tks_sync_rules_add(GPtrArray *rules, const char *name)
{
    TksSyncRule *rule = g_new0(TksSyncRule, 1);

    rule->name = g_strdup(name);
    g_ptr_array_add(rules, rule);
    return rule;
}

void tks_source_rules_add_copy(GPtrArray *rules, const TksSourceRule *rule)
{
    TksSourceRule *copy = tks_source_rules_add(rules, rule->name);

    tks_options_overlay(tks_source_option_table, copy, rule);
    tks_options_overlay(tks_import_option_table, &copy->import, &rule->import);
}

void tks_sync_rules_add_copy(GPtrArray *rules, const TksSyncRule *rule)
{
    tks_options_overlay(tks_sync_option_table, tks_sync_rules_add(rules, rule->name), rule);
}
