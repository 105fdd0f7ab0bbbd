#include "base/option-group.h"

#include "base/error.h"

typedef struct {
    const TksOption *table;
    gpointer owner;
} Binding;

static gboolean store(const char *flag, const char *text, gpointer data, GError **error)
{
    const Binding *binding = data;
    const TksOption *option =
        tks_option_find(binding->table, g_str_equal(flag, "-o") ? "output" : flag + 2, error);

    if (!option)
        return FALSE;
    if (option->argument && !option->is_list && tks_option_get(option, binding->owner))
        return tks_fail(error, TKS_ERROR_USAGE, _("%s is given twice."), flag);
    return tks_option_set(option, binding->owner, option->argument ? text : "true", error);
}

GOptionGroup *tks_option_group_new(const char *name, const char *title, const TksOption *table,
                                   gpointer owner)
{
    Binding binding = {table, owner};
    GOptionGroup *group =
        g_option_group_new(name, title, title, g_memdup2(&binding, sizeof binding), g_free);

    for (const TksOption *option = table; option && option->name; option++) {
        /* As a file name, an argument keeps its bytes whatever the locale. */
        GOptionEntry entries[] = {
            {option->name, g_str_equal(option->name, "output") ? 'o' : 0,
             option->argument ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
             G_OPTION_ARG_CALLBACK, (gpointer)store, _(option->help), option->argument},
            G_OPTION_ENTRY_NULL,
        };

        g_option_group_add_entries(group, entries);
    }
    return group;
}
