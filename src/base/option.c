#include "base/option.h"

#include "base/error.h"
#include "base/text.h"

const TksOption *tks_option_find(const TksOption *table, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *nearest = NULL;
    g_autofree char *shown = NULL;

    for (const TksOption *option = table; option->name; option++) {
        if (g_str_equal(option->name, name))
            return option;
        g_ptr_array_add(names, (gpointer)option->name);
    }
    nearest = tks_text_nearest(name, names);
    shown = tks_text_excerpt(tks_text(name));
    g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE, _("There is no option “%s”. Nearest: %s."),
                shown, nearest);
    return NULL;
}

static gboolean set_switch(const TksOption *option, gboolean *member, const char *text,
                           GError **error)
{
    static const char *const on[] = {"true", "yes", "on", "1", NULL};
    static const char *const off[] = {"false", "no", "off", "0", NULL};
    g_autofree char *lower = g_ascii_strdown(text ? text : "false", -1);

    *member = g_strv_contains(on, lower);
    return *member || g_strv_contains(off, lower) ||
           tks_fail(error, TKS_ERROR_USAGE, _("“%s” must be true or false."), option->name);
}

gboolean tks_option_set(const TksOption *option, gpointer owner, const char *text, GError **error)
{
    char **member = G_STRUCT_MEMBER_P(owner, option->offset);
    char *value;

    if (!option->argument)
        return set_switch(option, G_STRUCT_MEMBER_P(owner, option->offset), text, error);
    value = option->is_list && *member && text ? g_strconcat(*member, "; ", text, NULL)
                                               : g_strdup(text);
    g_free(*member);
    *member = value;
    return TRUE;
}

const char *tks_option_get(const TksOption *option, gconstpointer owner)
{
    if (option->argument)
        return G_STRUCT_MEMBER(char *, owner, option->offset);
    return G_STRUCT_MEMBER(gboolean, owner, option->offset) ? "true" : NULL;
}

void tks_options_overlay(const TksOption *table, gpointer owner, gconstpointer from)
{
    for (const TksOption *option = table; option->name; option++)
        if (tks_option_get(option, from))
            tks_option_set(option, owner, tks_option_get(option, from), NULL);
}

void tks_options_clear(const TksOption *table, gpointer owner)
{
    for (const TksOption *option = table; option->name; option++)
        tks_option_set(option, owner, NULL, NULL);
}

GStrv tks_option_split(const char *text, const char *separators)
{
    g_auto(GStrv) parts = g_strsplit_set(text ? text : "", separators, -1);
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();

    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            g_strv_builder_add(items, *part);
    return g_strv_builder_end(items);
}
