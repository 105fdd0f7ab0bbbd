#include "model/sched/priority.h"

#include "model/recording/field.h"
#include "store/read/cursor.h"
#include "store/thread-state.h"

#include <glib/gi18n.h>

/* Linux counts down: below 0 is the deadline class, to 99 real time, and from 100 the fair class.
 */
enum {
    LINUX_FIRST_FAIR = 100,
    LINUX_NICE_0 = 120,
    SAMPLED_PARTS = 8,
    RECORDS_PER_PART = 20000,
};

static gboolean fits(const TksValue *value)
{
    return value->type == TKS_VALUE_INT && value->integer > G_MININT32 &&
           value->integer <= G_MAXINT32;
}

TksPriority tks_priority_of_linux(const TksValue *prio)
{
    return fits(prio) ? (TksPriority)-prio->integer : TKS_NO_PRIORITY;
}

TksPriority tks_priority_of_task(const TksValue *priority)
{
    return fits(priority) ? (TksPriority)priority->integer : TKS_NO_PRIORITY;
}

gboolean tks_priority_is_real_time(const TksRecording *recording, guint32 lane,
                                   TksPriority priority)
{
    return priority != TKS_NO_PRIORITY &&
           (!tks_lane_is_linux(recording->catalog, lane) || -priority < LINUX_FIRST_FAIR);
}

char *tks_priority_format(const TksRecording *recording, guint32 lane, TksPriority priority)
{
    if (priority == TKS_NO_PRIORITY)
        return NULL;
    /* Zephyr, the one RTOS that writes CTF, counts down too. */
    if (!tks_lane_is_linux(recording->catalog, lane))
        return g_strdup_printf(
            _("priority %d"),
            g_str_equal(
                tks_source_format(recording->catalog, tks_source_of_lane(recording->catalog, lane)),
                "ctf")
                ? -priority
                : priority);
    if (priority > 0)
        return g_strdup(_("deadline class"));
    return -priority < LINUX_FIRST_FAIR
               ? g_strdup_printf(_("real-time %d"), LINUX_FIRST_FAIR - 1 + priority)
               : g_strdup_printf(_("nice %d"), -priority - LINUX_NICE_0);
}

typedef struct {
    const TksRecording *recording;
    TksFieldReader *reader;
    TksField fields[2]; /* a task's, and Linux's */
    TksPriority *priorities;
    guint *leads; /* by lane: by how many votes its priority leads all others together */
} Voting;

static gboolean vote(Voting *voting, const TksScan *scan, const TksJob *job, GError **error)
{
    g_autoptr(TksCursor) cursor = tks_cursor_new(voting->recording->profile, scan, job);
    const TksRecord *record;

    for (guint n = 0; n < RECORDS_PER_PART && (record = tks_cursor_next(cursor)); n++) {
        gboolean is_linux = tks_lane_is_linux(voting->recording->catalog, record->lane);
        TksValue value = tks_field_reader_get(voting->reader, record, voting->fields[is_linux]);
        TksPriority priority =
            is_linux ? tks_priority_of_linux(&value) : tks_priority_of_task(&value);
        guint *lead = &voting->leads[record->lane];

        if (priority == TKS_NO_PRIORITY)
            continue;
        if (*lead == 0)
            voting->priorities[record->lane] = priority;
        *lead = voting->priorities[record->lane] == priority ? *lead + 1 : *lead - 1;
    }
    return tks_cursor_check(cursor, error);
}

TksPriority *tks_priorities_read(const TksRecording *recording, const TksJob *job, GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autofree TksPriority *priorities = g_new(TksPriority, catalog->lanes->len + 1);
    g_autofree guint *leads = g_new0(guint, catalog->lanes->len + 1);
    g_autofree guint8 *events = g_new0(guint8, catalog->events->len + 1);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    Voting voting = {recording, reader, {{0}}, priorities, leads};
    TksRange all = tks_recording_range(recording);

    for (guint i = 0; i < catalog->lanes->len; i++)
        priorities[i] = TKS_NO_PRIORITY;
    voting.fields[FALSE].name = tks_interner_find(catalog->field_names, tks_text("priority"));
    voting.fields[TRUE].name = tks_interner_find(catalog->field_names, tks_text("prev_prio"));
    if (!recording->has_thread_states ||
        (voting.fields[FALSE].name == TKS_NONE && voting.fields[TRUE].name == TKS_NONE))
        return g_steal_pointer(&priorities);
    for (guint i = 0; i < catalog->events->len; i++) {
        const TksEvent *event = tks_catalog_event(catalog, i);

        events[i] =
            tks_source_is_linux(catalog, tks_source_of_event(catalog, i))
                ? g_str_equal(event->name, "sched_switch")
                : tks_thread_state_of_event(event->topic, event->name) == TKS_THREAD_RUNNING;
    }
    for (guint i = 0; i < SAMPLED_PARTS; i++) {
        TksScan scan = {
            {tks_range_edge(all, i, SAMPLED_PARTS), tks_range_edge(all, i + 1, SAMPLED_PARTS)},
            events,
            .with_derived = TRUE,
            .with_fields = TRUE};

        if (!vote(&voting, &scan, job, error))
            return NULL;
    }
    return g_steal_pointer(&priorities);
}
