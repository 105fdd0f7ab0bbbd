/* A document whose recording grows while a source is watched. */
#pragma once

#include "app/document/document.h"

/* `path` is the capture's, and `pairs` are the recording's. */
TksDocument *tks_document_new_for_capture(const char *path, TksRecording *recording,
                                          GPtrArray *pairs);

/* Moves on to a later snapshot and its pairs, as far as the timeline goes. With a nullable `range`
 * the view shows that, and the figures' scope is everything. */
void tks_document_advance(TksDocument *self, TksRecording *recording, GPtrArray *pairs,
                          const TksRange *range);

/* Tells all that works out figures from the recording. */
void tks_document_renew_figures(TksDocument *self);

/* These TksMarker are no edit, so undoing one leaves them. */
void tks_document_add_found_markers(TksDocument *self, const GArray *markers);
