/* The pairs that a recording seems to be made for. */
#pragma once

#include "model/recording/recording.h"

/* TksPairRule, with distinct names. It reads at most the recording's beginning. */
GPtrArray *tks_suggest_pairs(const TksRecording *recording, const TksJob *job, GError **error);
