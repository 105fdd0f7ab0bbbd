/* The pairs that a recording seems to be made for. */
#pragma once

#include "model/recording/recording.h"

/* Every suggestion as a TksPairRule, with distinct names. Those that version 1 made come first, in
 * its order, since scripts pick them by position. It reads only a sample of the records. */
GPtrArray *tks_suggest_pairs(const TksRecording *recording, const TksJob *job, GError **error);
