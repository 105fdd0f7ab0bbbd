#include "base/translation.h"
#include "cli/arguments.h"
#include "cli/terminal.h"
#include "config.h"

static void print_overview(void)
{
    tks_print("%s\n\n", _("Usage: tickscope-cli COMMAND FILE [OPTION…]"));
    for (const TksCommand *const *command = tks_commands; *command; command++)
        tks_print("  %-10s %s\n", (*command)->name, _((*command)->summary));
    tks_print("\n%s\n",
              _("FILE is a profile or a recording, plain, gzip or zstd; - is standard input.\n"
                "“tickscope-cli COMMAND --help” lists a command’s options.\n"
                "Exit status: 0 done, 1 a budget failed, 2 bad usage or input."));
}

static const TksCommand *find_command(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *nearest = NULL;

    for (const TksCommand *const *command = tks_commands; *command; command++) {
        if (g_str_equal((*command)->name, name))
            return *command;
        g_ptr_array_add(names, (gpointer)(*command)->name);
    }
    nearest = tks_text_nearest(name, names);
    g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                _("There is no command “%s”. Nearest: %s. See “tickscope-cli --help”."), name,
                nearest);
    return NULL;
}

static TksExitStatus run(char **words, GError **error)
{
    const TksCommand *command = find_command(words[0], error);
    TksInvocation *invocation = command ? tks_invocation_parse(command, words, error) : NULL;
    TksExitStatus status;

    if (!invocation)
        return TKS_EXIT_BAD_INPUT;
    if (invocation->json)
        tks_translation_stop();
    invocation->job = tks_terminal_job();
    status = command->run(invocation, error) ? invocation->status : TKS_EXIT_BAD_INPUT;
    tks_invocation_free(invocation, command);
    return status;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    TksExitStatus status = argc < 2 ? TKS_EXIT_BAD_INPUT : TKS_EXIT_DONE;

    tks_translation_init();
    if (argc < 2 || g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h") ||
        g_str_equal(argv[1], "help"))
        print_overview();
    else if (g_str_equal(argv[1], "--version"))
        tks_print("tickscope-cli %s\n", TKS_VERSION);
    else
        status = run(argv + 1, &error);
    if (!tks_terminal_finish(error ? NULL : &error))
        status = TKS_EXIT_BAD_INPUT;
    if (error)
        tks_print_message("tickscope-cli", error->message);
    return (int)status;
}
