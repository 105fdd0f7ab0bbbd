/* What a SystemView file says about its system. Names may come after their use, so the head of the
 * file is surveyed beforehand. */
#pragma once

#include "base/int-map.h"
#include "import/formats/systemview/streams.h"

typedef struct {
    /* From ids to the first name that each was given. */
    GHashTable *interrupts;
    GHashTable *markers;
    GHashTable *objects;

    TksIntMap real_tasks; /* that run or have a name; FreeRTOS's idle task does neither */
    guint32 rate;         /* of the timer, or 0 */
    gboolean has_other_rate;
    gboolean is_freertos;
    gboolean is_zephyr; /* whose lower priorities are the more urgent */
    gboolean is_espressif;
    gboolean has_freertos_11_calls;
} TksSysviewSurvey;

gboolean tks_sysview_survey(TksSysviewSurvey *survey, TksImport *import, GError **error);

/* For the packets beyond the head. Taking one twice does no harm. */
void tks_sysview_survey_add(TksSysviewSurvey *survey, const TksSysviewPacket *packet);

void tks_sysview_survey_clear(TksSysviewSurvey *survey);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksSysviewSurvey, tks_sysview_survey_clear)
