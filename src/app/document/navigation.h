/* Following a mark to what it stands for. Each looks that up on a worker, then goes there. */
#pragma once

#include "app/document/document.h"

/* The worst interval of that pair that starts in `range`. A `group` of TKS_NONE is any. */
void tks_document_go_to_worst(TksDocument *self, TksIntervals *intervals, guint32 group,
                              TksRange range);
/* The record that tks_track_seek() finds. It is picked as `like`, apart from its time. */
void tks_document_go_to_record(TksDocument *self, TksTrack *track, guint depth, gboolean backwards,
                               const TksPick *like);
/* The record that last woke the lane's thread. */
void tks_document_go_to_waker(TksDocument *self, guint32 lane, TksWide time);
