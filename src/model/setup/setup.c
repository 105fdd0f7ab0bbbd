#include "model/setup/setup.h"

static void clear_setting(gpointer data)
{
    TksSetting *setting = data;

    g_free(setting->key);
    g_free(setting->value);
}

TksSetup *tks_setup_new(void)
{
    TksSetup *setup = g_new0(TksSetup, 1);

    setup->pairs = tks_pair_rules_new();
    setup->sources = tks_source_rules_new();
    setup->syncs = tks_sync_rules_new();
    for (guint section = 0; section < TKS_N_SECTIONS; section++) {
        setup->sections[section] = g_array_new(FALSE, FALSE, sizeof(TksSetting));
        g_array_set_clear_func(setup->sections[section], clear_setting);
    }
    return setup;
}

TksSetup *tks_setup_copy(const TksSetup *setup)
{
    TksSetup *copy = tks_setup_new();

    tks_setup_overlay(copy, setup);
    return copy;
}

void tks_setup_free(TksSetup *setup)
{
    tks_import_options_clear(&setup->import);
    g_ptr_array_unref(setup->pairs);
    g_ptr_array_unref(setup->sources);
    g_ptr_array_unref(setup->syncs);
    for (guint section = 0; section < TKS_N_SECTIONS; section++)
        g_array_unref(setup->sections[section]);
    g_free(setup);
}

void tks_setup_overlay(TksSetup *setup, const TksSetup *changes)
{
    /* Two ways to say one thing. */
    if (changes->import.counter_bits || changes->import.counter_modulus) {
        g_clear_pointer(&setup->import.counter_bits, g_free);
        g_clear_pointer(&setup->import.counter_modulus, g_free);
    }
    tks_options_overlay(tks_import_option_table, &setup->import, &changes->import);
    for (guint i = 0; i < changes->pairs->len; i++)
        tks_setup_put_pair(setup, tks_pair_rule_copy(changes->pairs->pdata[i]));
    if (changes->sources->len > 0) {
        g_ptr_array_set_size(setup->sources, 0);
        g_ptr_array_set_size(setup->syncs, 0);
        for (guint i = 0; i < changes->sources->len; i++)
            tks_source_rules_add_copy(setup->sources, changes->sources->pdata[i]);
        for (guint i = 0; i < changes->syncs->len; i++)
            tks_sync_rules_add_copy(setup->syncs, changes->syncs->pdata[i]);
    }
    for (TksSection section = 0; section < TKS_N_SECTIONS; section++) {
        for (guint i = 0; i < changes->sections[section]->len; i++) {
            const TksSetting *setting = &g_array_index(changes->sections[section], TksSetting, i);

            tks_setup_set(setup, section, setting->key, setting->value);
        }
    }
}

static guint find_pair_index(const TksSetup *setup, const char *name)
{
    guint i = 0;

    while (i < setup->pairs->len &&
           !g_str_equal(((TksPairRule *)setup->pairs->pdata[i])->name, name))
        i++;
    return i;
}

TksPairRule *tks_setup_find_pair(const TksSetup *setup, const char *name)
{
    guint index = find_pair_index(setup, name);

    return index < setup->pairs->len ? setup->pairs->pdata[index] : NULL;
}

void tks_setup_put_pair(TksSetup *setup, TksPairRule *rule)
{
    guint index = find_pair_index(setup, rule->name);

    if (index < setup->pairs->len)
        g_ptr_array_remove_index(setup->pairs, index);
    g_ptr_array_insert(setup->pairs, (gint)index, rule);
}

static guint find_key_index(GArray *settings, const char *key)
{
    guint i = 0;

    while (i < settings->len && !g_str_equal(g_array_index(settings, TksSetting, i).key, key))
        i++;
    return i;
}

const char *tks_setup_get(const TksSetup *setup, TksSection section, const char *key)
{
    GArray *settings = setup->sections[section];
    guint index = find_key_index(settings, key);

    return index < settings->len ? g_array_index(settings, TksSetting, index).value : NULL;
}

void tks_setup_set(TksSetup *setup, TksSection section, const char *key, const char *value)
{
    GArray *settings = setup->sections[section];
    guint index = find_key_index(settings, key);
    TksSetting setting = {value ? g_strdup(key) : NULL, g_strdup(value)};

    if (index < settings->len)
        g_array_remove_index(settings, index);
    if (setting.value)
        g_array_insert_val(settings, index, setting);
}
