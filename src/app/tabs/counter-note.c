#include "app/tabs/counter-note.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/core/helpers.h"
#include "model/counters/changes.h"
#include "plot/draw/labels.h"

typedef struct {
    TksLatency *latency;
    guint32 group;
    GString *text;
} Counting;

static void describe_counter(GString *text, const TksRecording *recording,
                             const TksCounter *counter)
{
    g_autofree char *name = tks_label_event(recording, counter->event);
    g_autofree char *mean = counter->count > 0 ? tks_label_value(tks_counter_mean(counter)) : NULL;
    g_autofree char *missing = tks_format_count(counter->missing);

    g_string_append(text, text->len ? "\n" : "");
    if (counter->count == 0) {
        g_string_append_printf(text, _("%s · missing"), name);
        return;
    }
    g_string_append_printf(text, _("%s changed by %s on average"), name, mean);
    if (counter->missing > 0)
        g_string_append_printf(text, _(" (missing for %s)"), missing);
}

static gboolean read_counters(gpointer data, const TksJob *job, GError **error)
{
    Counting *counting = data;
    const TksPairPlan *plan = counting->latency->plan;
    g_autoptr(TksCounterChanges) changes = tks_counter_changes_new(counting->latency, job, error);
    const TksCounterSet *set;

    if (!changes)
        return FALSE;
    set = counting->group == TKS_NONE
              ? tks_counter_changes_get(changes, TKS_SCOPE_PAIR, 0)
              : tks_counter_changes_get(
                    changes, tks_groups_are_lanes(plan) ? TKS_SCOPE_LANE : TKS_SCOPE_GROUP,
                    counting->group);
    for (guint i = 0; i < set->counters->len; i++)
        describe_counter(counting->text, plan->recording,
                         &g_array_index(set->counters, TksCounter, i));
    if (!isnan(tks_counter_set_ipc(set))) {
        g_autofree char *ratio = tks_format_decimal(tks_counter_set_ipc(set), 3);

        g_string_append_printf(counting->text, _("\n%s instructions per cycle"), ratio);
    }
    return TRUE;
}

static void take_counters(gpointer label, gpointer data, const GError *error)
{
    tks_label_show(label, error ? error->message : ((Counting *)data)->text->str);
}

static void clear_counting(gpointer data)
{
    Counting *counting = data;

    tks_latency_unref(counting->latency);
    g_string_free(counting->text, TRUE);
}

void tks_counter_note_show(GtkLabel *label, TksWorker *worker, TksLatency *latency, guint32 group)
{
    static const TksWork work = {read_counters, take_counters, .clear = clear_counting};

    tks_worker_cancel(worker);
    tks_label_show(label, NULL);
    if (latency) {
        Counting counting = {tks_latency_ref(latency), group, g_string_new(NULL)};

        tks_worker_restart(worker, &work, label, g_memdup2(&counting, sizeof counting));
    }
}
