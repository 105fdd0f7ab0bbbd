/* For the commands that set one recording against another. */
#pragma once

#include "cli/command.h"
#include "model/latency/latency.h"

/* Opens `path`, and prints its notes under its name. A recording with no setup file beside it
 * takes the one beside `other_path`, so that both are measured alike. */
TksRecording *tks_invocation_open_one_of_two(const TksInvocation *invocation, const char *path,
                                             const char *other_path, GError **error);

/* Prints a pair's remarks as notes. `side` is nullable, and says which recording it is from. */
void tks_print_side_remarks(const TksLatency *latency, const char *side);
