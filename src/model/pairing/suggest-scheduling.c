/* Suggests the latencies of threads and interrupts. */
#include "model/pairing/suggest-private.h"

#include "model/recording/field.h"
#include "model/sched/priority.h"
#include "store/thread-state.h"

static gboolean has_field(const TksSuggesting *suggesting, const char *name)
{
    TksField field;

    return tks_field_find(suggesting->recording, name, &field, NULL);
}

static TksPairRule *add_kernel_pair(TksSuggesting *suggesting, const char *name,
                                    const char *start_name, const char *end_name, const char *key,
                                    const char *match)
{
    guint32 start = tks_suggesting_find(suggesting, NULL, start_name);
    guint32 end = tks_suggesting_find(suggesting, NULL, end_name);
    TksPairRule *rule;

    if (start == TKS_NONE || end == TKS_NONE)
        return NULL;
    rule = tks_suggesting_add_pair(suggesting, name, start, end);
    rule->key = g_strdup(key);
    rule->match = g_strdup(match);
    return rule;
}

static gboolean has_event_like(const TksSuggesting *suggesting, const char *glob)
{
    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);

        if (g_pattern_match_simple(glob, suggesting->recording->event_names[event].full))
            return TRUE;
    }
    return FALSE;
}

/* The system `syscalls` has two events for each call. */
static TksPairRule *add_named_system_calls(TksSuggesting *suggesting)
{
    static const char start[] = "syscalls:sys_enter_*";
    static const char end[] = "syscalls:sys_exit_*";
    TksPairRule *rule;

    if (!has_event_like(suggesting, start) || !has_event_like(suggesting, end))
        return NULL;
    rule = tks_suggesting_add(suggesting, NULL, "syscall");
    rule->start = g_strdup(start);
    rule->end = g_strdup(end);
    rule->match = g_strdup("last");
    rule->prominence = TKS_PROMINENCE_FOLDED;
    return rule;
}

static void add_system_calls(TksSuggesting *suggesting)
{
    TksPairRule *rule =
        add_kernel_pair(suggesting, "syscall", "sys_enter", "sys_exit", NULL, "last");

    if (rule || (rule = add_named_system_calls(suggesting)))
        rule->within_lanes = TRUE;
}

static guint32 find_state(const TksSuggesting *suggesting, TksThreadState state)
{
    guint32 event = tks_suggesting_find(suggesting, TKS_TOPIC_SCHED, tks_thread_state_name(state));

    return event != TKS_NONE && suggesting->uses[event].is_state ? event : TKS_NONE;
}

static TksPairRule *add_state(TksSuggesting *suggesting, const char *name, TksThreadState state)
{
    guint32 event = find_state(suggesting, state);
    TksPairRule *rule;

    if (event == TKS_NONE)
        return NULL;
    rule = tks_suggesting_add(suggesting, NULL, name);
    rule->span = tks_suggesting_use(suggesting, event);
    rule->prominence = TKS_PROMINENCE_FOLDED;
    return rule;
}

void tks_suggest_for_kernel(TksSuggesting *suggesting)
{
    gboolean has_waking = tks_suggesting_find(suggesting, NULL, "sched_waking") != TKS_NONE;
    TksPairRule *wake_up = NULL;

    if (has_field(suggesting, "pid") && has_field(suggesting, "next_pid"))
        wake_up =
            add_kernel_pair(suggesting, "wake-up", has_waking ? "sched_waking" : "sched_wakeup",
                            "sched_switch", "pid=next_pid", "last");
    if (wake_up)
        wake_up->skip_running = has_field(suggesting, "prev_state");
    suggesting->wake_up = wake_up;
    add_state(suggesting, "preemption", TKS_THREAD_PREEMPTED);
    /* A handler may run others, as that of a GPIO bank does. */
    add_kernel_pair(suggesting, "irq", "irq_handler_entry", "irq_handler_exit", "cpu", "nested");
    add_kernel_pair(suggesting, "softirq", "softirq_entry", "softirq_exit", "cpu", NULL);
    add_system_calls(suggesting);
    add_kernel_pair(suggesting, "hrtimer_expire", "hrtimer_expire_entry", "hrtimer_expire_exit",
                    "cpu", "nested");
    /* Thread states and function graphs have tracks of their own. */
    for (guint event = 0; event < suggesting->recording->catalog->events->len; event++) {
        const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, event);

        suggesting->uses[event].is_used |=
            g_str_equal(stored->topic, "sched") || g_str_has_prefix(stored->name, "funcgraph_");
    }
}

void tks_suggest_for_tasks(TksSuggesting *suggesting)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    gboolean has_interrupts = FALSE;

    suggesting->wake_up = add_state(suggesting, "wake-up", TKS_THREAD_READY);
    add_state(suggesting, "preemption", TKS_THREAD_PREEMPTED);
    for (guint32 event = 0; event < catalog->events->len; event++)
        has_interrupts |= suggesting->uses[event].spans > 0 &&
                          g_str_equal(tks_catalog_event(catalog, event)->topic, "irq");
    if (has_interrupts) {
        TksPairRule *rule = tks_suggesting_add(suggesting, NULL, "irq");

        rule->span = g_strdup("irq:*");
        rule->prominence = TKS_PROMINENCE_FOLDED;
    }
}

/* The kernel's own threads, such as migration/0, are urgent but nobody's concern. */
static gboolean is_housekeeping(const TksRecording *recording, guint32 lane)
{
    const char *name =
        tks_recording_own_name(recording, tks_source_of_lane(recording->catalog, lane),
                               tks_recording_lane_name(recording, lane));

    return tks_lane_is_linux(recording->catalog, lane) &&
           (strchr(name, '/') || g_str_has_prefix(name, "rcu_") ||
            g_str_has_prefix(name, "watchdogd"));
}

static guint8 *find_lanes_with_spans(const TksCatalog *catalog)
{
    guint8 *has_spans = g_new0(guint8, catalog->lanes->len + 1);

    for (guint i = 0; i < catalog->tracks->len; i++) {
        const TksStoredTrack *track = &g_array_index(catalog->tracks, TksStoredTrack, i);

        if (track->kind == TKS_TRACK_CALLS)
            has_spans[track->owner] = TRUE;
    }
    return has_spans;
}

/* A thread that the user has put spans in comes before a more urgent one. */
static guint32 find_most_urgent(const TksSuggesting *suggesting, const TksPriority *priorities)
{
    const TksRecording *recording = suggesting->recording;
    guint32 ready = find_state(suggesting, TKS_THREAD_READY);
    g_autofree guint8 *has_spans = find_lanes_with_spans(recording->catalog);
    const TksStream *best = NULL;

    for (guint i = 0; i < recording->catalog->streams->len; i++) {
        const TksStream *wake_ups = &g_array_index(recording->catalog->streams, TksStream, i);
        TksPriority priority = priorities[wake_ups->lane];

        if (wake_ups->event != ready || wake_ups->count < TKS_FEWEST_OCCURRENCES ||
            !tks_priority_is_real_time(recording, wake_ups->lane, priority) ||
            is_housekeeping(recording, wake_ups->lane))
            continue;
        if (best && has_spans[wake_ups->lane] < has_spans[best->lane])
            continue;
        if (!best || has_spans[wake_ups->lane] > has_spans[best->lane] ||
            priority > priorities[best->lane] ||
            (priority == priorities[best->lane] && wake_ups->count > best->count))
            best = wake_ups;
    }
    return best ? best->lane : TKS_NONE;
}

gboolean tks_suggest_real_time_thread(TksSuggesting *suggesting, GError **error)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    g_autofree TksPriority *priorities = NULL;
    g_autofree char *thread_name = NULL;
    g_autofree char *name = NULL;
    TksPairRule *rule;
    guint32 lane;

    if (!suggesting->wake_up)
        return TRUE;
    if (!(priorities = tks_priorities_read(suggesting->recording, suggesting->job, error)))
        return FALSE;
    if ((lane = find_most_urgent(suggesting, priorities)) == TKS_NONE)
        return TRUE;
    /* Without the id, so that the pair has one name in two runs. */
    thread_name = tks_text_dup(tks_lane_bare_name(tks_catalog_lane(catalog, lane)));
    name = g_strconcat("wake-up of ", thread_name, NULL);
    rule = tks_suggesting_add(suggesting, NULL, name);
    tks_pair_rule_overlay(rule, suggesting->wake_up);
    rule->lane = g_strdup(tks_catalog_lane(catalog, lane)->name);
    rule->prominence = TKS_PROMINENCE_REAL_TIME;
    return TRUE;
}
