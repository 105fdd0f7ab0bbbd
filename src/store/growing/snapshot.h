/* What only the snapshots of a growing store can tell. */
#pragma once

#include "store/read/profile.h"

/* The earliest time at which two snapshots differ in the records of the marked events, or with NULL
 * of any; past the end of time if they do not. `events` is as long as the later one's list. FALSE
 * unless both are of one store, in this order. Then their events and lanes have the same numbers.
 */
gboolean tks_snapshot_first_change(const TksProfile *earlier, const TksProfile *later,
                                   const guint8 *events, TksWide *time);

/* Whether a later snapshot may follow this profile. */
gboolean tks_profile_is_snapshot(const TksProfile *profile);
