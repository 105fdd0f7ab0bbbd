#include "cli/command.h"

/* In the order of --help. */
#define COMMANDS(X)                                                                                \
    X(import)                                                                                      \
    X(info)                                                                                        \
    X(records)                                                                                     \
    X(bins)                                                                                        \
    X(latency)                                                                                     \
    X(counters)                                                                                    \
    X(plot)                                                                                        \
    X(explain)                                                                                     \
    X(calls)                                                                                       \
    X(compare)                                                                                     \
    X(check)                                                                                       \
    X(watch)                                                                                       \
    X(report)                                                                                      \
    X(export)                                                                                      \
    X(sql)

#define DECLARE(name) extern const TksCommand tks_command_##name;
#define LIST(name) &tks_command_##name,

COMMANDS(DECLARE)

const TksCommand *const tks_commands[] = {COMMANDS(LIST) NULL};
