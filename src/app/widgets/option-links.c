#include "app/widgets/option-links.h"

static gboolean link_option(const GMatchInfo *match, GString *markup, gpointer table)
{
    g_autofree char *name = g_match_info_fetch(match, 1);

    if (tks_option_find(table, name, NULL))
        g_string_append_printf(markup, "<a href='%s'><span allow_breaks='false'>--%s</span></a>",
                               name, name);
    else
        g_string_append_printf(markup, "--%s", name);
    return FALSE;
}

void tks_label_show_with_options(GtkLabel *label, const char *text, const TksOption *table)
{
    g_autoptr(GRegex) option = g_regex_new("(?<!\\S)--([a-z]+(?:-[a-z]+)*)", 0, 0, NULL);
    g_autofree char *escaped = g_markup_escape_text(text ? text : "", -1);
    g_autofree char *markup =
        g_regex_replace_eval(option, escaped, -1, 0, 0, link_option, (gpointer)table, NULL);

    gtk_label_set_markup(label, markup);
    gtk_widget_set_visible(GTK_WIDGET(label), *markup != '\0');
}
