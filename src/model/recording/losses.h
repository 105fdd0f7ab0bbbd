/* The records that a recording lacks, as a verdict has to count them. */
#pragma once

#include "model/recording/recording.h"

typedef struct TksLosses TksLosses;

/* `lanes` marks the lanes that matter. It reads a few records if there are gaps. */
TksLosses *tks_losses_new(const TksRecording *recording, const guint8 *lanes, GError **error);
void tks_losses_free(TksLosses *losses);

/* The records that were lost or damaged between the first and the last. It is a lower bound, as a
 * gap of unknown size counts as one. A damaged record has no time, so it counts in every range. */
guint64 tks_losses_count(const TksLosses *losses, TksRange range);

/* The part of `range` that the recording covers, which is without the losses before a CPU's or
 * lane's first record and after its last. Unlike in other ranges, `to` belongs to it. */
TksRange tks_losses_covered(const TksLosses *losses, TksRange range);
