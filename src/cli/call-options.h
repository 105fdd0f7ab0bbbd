/* The options that choose a call tree, for `calls` and the flame graph. */
#pragma once

#include "cli/command.h"
#include "model/calls/call-tree.h"

typedef struct {
    char *source;
    gboolean bottom_up;
} TksCallOptions;

/* `Type` has them as its member `calls`. */
#define TKS_CALL_OPTIONS(Type)                                                                     \
    {"bottom-up", NULL, N_("Start from where the time is spent, and list the callers below it"),   \
     G_STRUCT_OFFSET(Type, calls.bottom_up), FALSE},                                               \
    {                                                                                              \
        "source", "SOURCE", N_("Where calls come from: spans, or the event that was sampled"),     \
            G_STRUCT_OFFSET(Type, calls.source), FALSE                                             \
    }

/* Over the range and --lane, or with other pair options over that pair's slow intervals. Prints its
 * remarks. */
TksCallTree *tks_invocation_call_tree(const TksInvocation *invocation, TksRecording *recording,
                                      const TksCallOptions *options, GError **error);
