/* From what a user types to events and lanes. The result has a mark for each event or lane, and is
 * freed with g_free(). Matching nothing is a TKS_ERROR_NO_MATCH that offers the nearest names.
 * In a merged recording, "SOURCE/" may go before any selector, and must unless it is a glob or fits
 * only one source. */
#pragma once

#include "model/recording/recording.h"

/* By "topic:name", else by bare name, else by a glob, else in any letter case. The source's own
 * numbers work as well as the names given to them. */
guint8 *tks_select_events(const TksRecording *recording, const char *selector, GError **error);

/* Marks the derived events that a bare name or a glob selects only if it matches nothing else:
 * flows, links, timer latencies and instant markers. They are newer than commands that people
 * rely on, and often share a name with the records that they come from. */
guint8 *tks_secondary_events(const TksRecording *recording);

/* By name, else by thread id, else by a thread's name without its id, else as for events. */
guint8 *tks_select_lanes(const TksRecording *recording, const char *selector, GError **error);

/* Sets the error for a selector that needs its source. */
void tks_fail_in_two_sources(const char *selector, const char *one, const char *other,
                             GError **error);

/* Event numbers as a list is shown: by topic and then by name, with numbers in numeric order.
 * Only those with records. */
GArray *tks_list_events(const TksRecording *recording);

/* The same for lanes: threads by process and id, the others in the source's order. */
GArray *tks_list_lanes(const TksRecording *recording);
