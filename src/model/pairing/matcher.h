/* Walks a recording in order of time, and applies a pair's rule. */
#pragma once

#include "model/pairing/ledger.h"
#include "model/pairing/plan.h"

/* The closed ledger of the outcomes. The names of their groups are added to `groups`. */
TksLedger *tks_match(const TksPairPlan *plan, TksInterner *groups, const TksJob *job,
                     GError **error);

/* All that the walk knew at some time, so that it can go on from there in a recording that has
 * grown. It is reference-counted, never changes, and holds no recording. */
typedef struct TksBookmark TksBookmark;

TksBookmark *tks_bookmark_ref(TksBookmark *bookmark);
void tks_bookmark_unref(TksBookmark *bookmark);

/* The walk has seen the records before this. */
TksTime tks_bookmark_time(const TksBookmark *bookmark);

/* No gap from this time on could have changed what it has decided. */
TksTime tks_bookmark_reach(const TksBookmark *bookmark);

/* The events whose records the walk looks at, or NULL for all. */
guint8 *tks_match_list_events(const TksPairPlan *plan);

/* Goes on from a nullable bookmark, which was made under a plan that this one continues, and with
 * these groups. The ledger continues the one of that time. A TksBookmark is added to `bookmarks`
 * for each of the ascending `stops`, unless very many starts are open or starts can move back. */
TksLedger *tks_match_from(const TksPairPlan *plan, TksInterner *groups, const TksBookmark *from,
                          const TksTime *stops, guint n_stops, GPtrArray *bookmarks,
                          const TksJob *job, GError **error);
