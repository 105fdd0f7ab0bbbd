#include "cli/arguments.h"

#include "base/option-group.h"
#include "cli/terminal.h"

#include <stdlib.h>

#define MEMBER(name) G_STRUCT_OFFSET(TksInvocation, name), FALSE

static const TksOption general_options[] = {
    {"setup", "FILE", N_("Use this setup file, not a tickscope.ini beside the recording"),
     MEMBER(setup_path)},
    {"json", NULL, N_("Print JSON instead of a table"), MEMBER(json)},
    {0},
};

static const TksOption range_options[] = {
    {"from", "T", N_("Keep what starts at or after this time: ticks, or such as 1.5ms"),
     MEMBER(from)},
    {"to", "T", N_("Keep what starts before this time"), MEMBER(to)},
    {0},
};

static void add_group(GOptionContext *context, GString *help, const char *title,
                      const TksOption *table, gpointer owner)
{
    g_option_context_add_group(context, tks_option_group_new(table->name, title, table, owner));
    g_string_append_printf(help, "\n%s\n", title);
    for (const TksOption *option = table; option->name; option++) {
        g_autofree char *usage = g_strconcat(g_str_equal(option->name, "output") ? "-o, --" : "--",
                                             option->name, " ", option->argument, NULL);

        g_string_append_printf(help, "  %s%*s %s\n", usage, 24 - (int)tks_text_width(usage), "",
                               _(option->help));
    }
}

static gboolean add_subject(const char *flag, const char *name, gpointer data, GError **error)
{
    TksInvocation *invocation = data;

    g_ptr_array_add(g_str_equal(flag, "--pair") ? invocation->pair_names : invocation->span_names,
                    g_strdup(name));
    return TRUE;
}

/* --pair and --span may be repeated, and their names may hold any character, so they are not joined
 * into a list. The main group's options go before those of the same name in others. */
static void add_subjects(GOptionContext *context, TksInvocation *invocation)
{
    static const GOptionEntry entries[] = {
        {"pair", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (gpointer)add_subject, NULL,
         NULL},
        {"span", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (gpointer)add_subject, NULL,
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, invocation, NULL);

    g_option_group_add_entries(group, entries);
    g_option_context_set_main_group(context, group);
}

static gboolean take_arguments(TksInvocation *invocation, const TksCommand *command, char **words,
                               GError **error)
{
    g_auto(GStrv) expected = g_strsplit(command->arguments, " ", -1);

    invocation->arguments = g_strdupv(words + 1 + (g_strcmp0(words[1], "--") == 0));
    if (g_strv_length(invocation->arguments) != g_strv_length(expected))
        return tks_fail(error, TKS_ERROR_USAGE, _("Usage: tickscope-cli %s %s [OPTION…]"),
                        command->name, command->arguments);
    if (tks_pair_rule_has_subject(invocation->pair) &&
        invocation->pair_names->len + invocation->span_names->len > 0)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("--pair and --span do not go with --start, --end, --period or --chain."));
    return TRUE;
}

static gboolean parse(TksInvocation *invocation, const TksCommand *command, char **all_words,
                      GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GString) help = g_string_new(NULL);
    g_auto(GStrv) words = g_strdupv(all_words);

    g_string_printf(help, _("Usage: tickscope-cli %s %s [OPTION…]"), command->name,
                    command->arguments);
    g_string_append_printf(help, "\n\n%s\n", _(command->summary));
    g_option_context_set_help_enabled(context, FALSE);
    if (command->options)
        add_group(context, help, _("Options:"), command->options, invocation->options);
    if (command->takes_pairs)
        add_subjects(context, invocation);
    if (command->takes_pairs)
        add_group(context, help, _("Pair options:"), tks_pair_option_table, invocation->pair);
    if (command->takes_range)
        add_group(context, help, _("Range options:"), range_options, invocation);
    add_group(context, help, _("Import options:"), tks_import_option_table,
              &invocation->flags->import);
    add_group(context, help, _("General options:"), general_options, invocation);
    if (g_strv_contains((const char *const *)words, "--help") ||
        g_strv_contains((const char *const *)words, "-h")) {
        tks_print("%s", help->str);
        exit(TKS_EXIT_DONE);
    }
    if (g_option_context_parse_strv(context, &words, error))
        return take_arguments(invocation, command, words, error);
    if (error && (*error)->domain == G_OPTION_ERROR) {
        g_autoptr(GError) cause = g_steal_pointer(error);

        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE, _("%s. See “tickscope-cli %s --help”."),
                    cause->message, command->name);
    }
    return FALSE;
}

TksInvocation *tks_invocation_parse(const TksCommand *command, char **words, GError **error)
{
    TksInvocation *invocation = g_new0(TksInvocation, 1);

    invocation->options = g_malloc0(command->options_size);
    invocation->suggestions = command->suggestions;
    invocation->flags = tks_setup_new();
    invocation->pair = tks_pair_rule_new(NULL);
    invocation->pair_names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    invocation->span_names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    if (parse(invocation, command, words, error))
        return invocation;
    tks_invocation_free(invocation, command);
    return NULL;
}

void tks_invocation_free(TksInvocation *invocation, const TksCommand *command)
{
    if (command->options)
        tks_options_clear(command->options, invocation->options);
    tks_options_clear(general_options, invocation);
    tks_options_clear(range_options, invocation);
    g_free(invocation->options);
    g_strfreev(invocation->arguments);
    tks_setup_free(invocation->flags);
    tks_pair_rule_free(invocation->pair);
    g_ptr_array_unref(invocation->pair_names);
    g_ptr_array_unref(invocation->span_names);
    g_free(invocation);
}
