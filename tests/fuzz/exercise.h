/* Asks a recording for every kind of answer. */
#pragma once

#include "fuzz/targets.h"
#include "model/recording/recording.h"

/* A failure must come with a message. Unless the profile `may_be_damaged`, it must not be found
 * so: whatever an import writes has to read back. */
void tks_fuzz_exercise(TksRecording *recording, TksFuzzDepth depth, gboolean may_be_damaged);
