/* The links from one source to another in a stretch of time. */
#pragma once

#include "model/recording/recording.h"

typedef struct {
    TksTime left_at;
    TksTime arrived_at;
    guint32 from_lane;
    guint32 to_lane;
} TksMessage;

/* TksMessage: those under way in the range whose ends lie within its length of it. */
GArray *tks_messages_read(const TksRecording *recording, TksRange range, const TksJob *job,
                          GError **error);
