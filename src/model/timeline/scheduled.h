/* The spans that no tile holds, and that a frame reads from the schedule instead: a CPU's interrupt
 * handlers and a thread's system calls. */
#pragma once

#include "model/timeline/frame-contents.h"

/* Sets `scheduled` in the strips that have such spans. Those shorter than `min_length` ticks fold
 * into runs. */
gboolean tks_frame_read_scheduled(TksFrame *frame, double min_length, const TksJob *job,
                                  GError **error);
