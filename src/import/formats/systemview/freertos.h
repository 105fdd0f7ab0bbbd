/* What the calls of SEGGER's FreeRTOS 11 glue tell: which tasks wait, and for what. That glue sends
 * no task_stop_ready for a wait without a timeout. */
#pragma once

#include "import/formats/systemview/packets.h"
#include "import/trackers/trackers.h"

typedef struct {
    guint32 id;
    const char *name;
    const char *arguments[4];
} TksFreertosCall;

/* NULL for a call that we do not know. Espressif numbers the calls of the older glue otherwise. */
const TksFreertosCall *tks_freertos_find_call(guint32 id, gboolean with_older_glue);

static inline gboolean tks_freertos_is_version_11(guint32 id)
{
    return id >= 150 && id <= 332;
}

typedef struct TksFreertos TksFreertos;

/* `object_names` maps an id to a string, and must outlive the result. */
TksFreertos *tks_freertos_new(TksTrackers *trackers, GHashTable *object_names);
void tks_freertos_free(TksFreertos *freertos);

/* For every packet, with the lane of its record. Returns TRUE if the packet needs nothing more.
 */
gboolean tks_freertos_follow(TksFreertos *freertos, const TksSysviewPacket *packet,
                             const TksMoment *at);

/* After a gap, no call is known to be under way. */
void tks_freertos_forget_calls(TksFreertos *freertos);
