/* From a command's words to its invocation. */
#pragma once

#include "cli/command.h"

/* `words` start with the command's name. For --help, it prints the help and exits. */
TksInvocation *tks_invocation_parse(const TksCommand *command, char **words, GError **error);
void tks_invocation_free(TksInvocation *invocation, const TksCommand *command);
