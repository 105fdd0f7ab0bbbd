/* Which colour each event is drawn in. */
#pragma once

#include "store/catalog.h"

#define TKS_N_SERIES_COLOURS 8

/* By event, a number below TKS_N_SERIES_COLOURS. It follows from the event's name in the source, so
 * it is the same in the next run. Only where the spans, or the other events, are few enough for a
 * colour each, one that would share its colour takes a free one. */
guint8 *tks_event_colours_new(const TksCatalog *catalog);
