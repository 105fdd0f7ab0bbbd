#include "import/formats/systemview/survey.h"

#include "import/formats/systemview/freertos.h"
#include "import/text/lex.h"

static void add_name(GHashTable *names, guint32 id, TksText name)
{
    if (name.length > 0 && !g_hash_table_contains(names, GUINT_TO_POINTER(id)))
        g_hash_table_insert(names, GUINT_TO_POINTER(id), tks_text_dup(name));
}

/* "N=App,O=FreeRTOS,D=esp32" or "I#15=SysTick". */
static void read_description(TksSysviewSurvey *survey, TksText text)
{
    for (; text.length > 0; tks_lex_char(&text, ',')) {
        TksText item = tks_text_trim(tks_lex_until(&text, ','));
        gint32 number;

        if (tks_lex_literal(&item, "I#")) {
            if (tks_lex_id(&item, &number) && tks_lex_char(&item, '='))
                add_name(survey->interrupts, (guint32)number, item);
        } else if (tks_lex_literal(&item, "O=")) {
            survey->is_freertos |= tks_lex_contains(item, "FreeRTOS");
            survey->is_zephyr |= tks_lex_contains(item, "Zephyr");
        } else if (tks_lex_literal(&item, "D=")) {
            survey->is_espressif |= item.length >= 3 && !g_ascii_strncasecmp(item.data, "esp", 3);
        }
    }
}

void tks_sysview_survey_add(TksSysviewSurvey *survey, const TksSysviewPacket *packet)
{
    switch (packet->id) {
    case TKS_SYSVIEW_TASK_START_EXEC:
    case TKS_SYSVIEW_TASK_INFO:
        tks_int_map_set(&survey->real_tasks, packet->numbers[0], 0);
        break;
    case TKS_SYSVIEW_SYSDESC:
        read_description(survey, packet->text);
        break;
    case TKS_SYSVIEW_INIT:
        survey->has_other_rate |= survey->rate && survey->rate != packet->numbers[0];
        survey->rate = survey->rate ? survey->rate : packet->numbers[0];
        break;
    case TKS_SYSVIEW_NAME_RESOURCE:
        add_name(survey->objects, packet->numbers[0], packet->text);
        break;
    case TKS_SYSVIEW_EXTENDED:
        add_name(survey->markers, packet->numbers[1], packet->text);
        break;
    default:
        survey->has_freertos_11_calls |= tks_freertos_is_version_11(packet->id);
    }
}

static gboolean survey_packet(gpointer survey, const TksSysviewEvent *event, GError **error)
{
    tks_sysview_survey_add(survey, &event->packet);
    return TRUE;
}

gboolean tks_sysview_survey(TksSysviewSurvey *survey, TksImport *import, GError **error)
{
    *survey = (TksSysviewSurvey){
        .interrupts = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .markers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .objects = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    return tks_sysview_read_streams(import, &(TksSysviewHandlers){survey_packet, NULL}, survey,
                                    error);
}

void tks_sysview_survey_clear(TksSysviewSurvey *survey)
{
    g_hash_table_unref(survey->interrupts);
    g_hash_table_unref(survey->markers);
    g_hash_table_unref(survey->objects);
    tks_int_map_clear(&survey->real_tasks);
}
