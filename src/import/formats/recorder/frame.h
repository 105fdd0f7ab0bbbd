/* Unpacks one frame of the recorder's compact stream. */
#pragma once

#include "base/text.h"
#include "recorder/tickscope-frames.h"

typedef struct {
    guint version;  /* of the format; of a later one, nothing else is read */
    guint32 number; /* of its first record in the stream */
    guint n_records;
    /* A time is in ticks, with `high` as its upper half. */
    TickscopeRecord records[TICKSCOPE_FRAME_BYTES / 2];
} TksRecorderFrame;

/* `body` lies between the frame's start and its end. FALSE if it is damaged. */
gboolean tks_recorder_frame_unpack(TksText body, TksRecorderFrame *frame);
