#include "model/explain/root-wording.h"

#include "model/sched/wait-text.h"

#include <glib/gi18n.h>

enum {
    LISTED_SHARES = 4
};

/* Its strings are printable, and last as long as it does. */
typedef struct {
    TksExplanation *explanation;
    const TksRecording *recording;
    TksSchedule *schedule;
    const TksClock *clock;
    GPtrArray *strings;
    const TksPathStretch *longest; /* of the root */
    const char *name;
    const char *time;
} Telling;

static const char *keep(Telling *telling, char *text)
{
    g_ptr_array_add(telling->strings, text);
    return text;
}

#define SAY(telling, ...) keep(telling, g_strdup_printf(__VA_ARGS__))

static const char *label_of(Telling *telling, guint32 label)
{
    return keep(telling, tks_label_printable(telling->explanation->labels, label));
}

/* A namesake of the interval's own thread needs its full name. */
static const char *name_of(Telling *telling, guint32 lane)
{
    guint32 own = tks_path_hop(telling->explanation->path, 0)->lane;
    guint32 name = tks_schedule_thread_name(telling->schedule, lane);

    if (lane != own && name == tks_schedule_thread_name(telling->schedule, own))
        return keep(telling, tks_text_printable(tks_recording_lane_name(telling->recording, lane)));
    return label_of(telling, name);
}

static const char *length_of(Telling *telling, TksLength length)
{
    return keep(telling, tks_format_length(telling->clock, length));
}

static TksPriority priority_of(const Telling *telling, guint32 lane)
{
    return tks_schedule_priority(telling->schedule, lane, telling->longest->stretch.from);
}

/* "logger (real-time 10)". After a thread of the same class, "logger (10)". */
static const char *introduce(Telling *telling, guint32 lane, guint32 after)
{
    const char *priority =
        keep(telling, tks_priority_format(telling->recording, lane, priority_of(telling, lane)));
    const char *space = priority ? strrchr(priority, ' ') : NULL;
    const char *earlier = after == TKS_NONE
                              ? NULL
                              : keep(telling, tks_priority_format(telling->recording, after,
                                                                  priority_of(telling, after)));

    if (!priority)
        return name_of(telling, lane);
    if (space && earlier && strncmp(earlier, priority, (gsize)(space - priority) + 1) == 0 &&
        g_ascii_isdigit(space[1]) &&
        tks_priority_is_real_time(telling->recording, lane, priority_of(telling, lane)))
        priority = space + 1;
    return SAY(telling, "%s (%s)", name_of(telling, lane), priority);
}

/* " in mmap", unless that is only the span which the pair measures. */
static const char *where(Telling *telling, guint32 label)
{
    const TksPairPlan *plan = telling->explanation->latency->plan;

    for (guint32 i = 0; label != TKS_NONE && i < telling->recording->catalog->events->len; i++)
        if (plan->event_roles[i] && plan->subject == TKS_SUBJECT_SPAN &&
            tks_schedule_event_name(telling->schedule, i) == label)
            return "";
    return label == TKS_NONE
               ? ""
               : SAY(telling, " %s", SAY(telling, C_("waited", "in %s"), label_of(telling, label)));
}

static const char *place_of(Telling *telling, const TksWait *wait)
{
    TksWait named = *wait;
    const char *place;

    if (!*where(telling, wait->call))
        named.call = TKS_NONE;
    place = keep(telling, tks_wait_name_place(&named, telling->explanation->labels));
    return place ? SAY(telling, " %s", place) : "";
}

/* For a root that is a wait of that thread, which no other thread ended. */
static const char *tell_root_wait(Telling *telling, guint32 lane)
{
    TksFact state = tks_schedule_state_at(telling->schedule, lane, telling->longest->stretch.from);
    TksWait wait = tks_schedule_wait(telling->schedule, lane, &state);
    const char *place = place_of(telling, &wait);

    if (telling->longest->kind == TKS_PATH_DEVICE)
        return SAY(telling, _("waited %s%s until the interrupt %s"), telling->time, place,
                   telling->name);
    if (telling->longest->kind == TKS_PATH_UNKNOWN)
        return SAY(telling, _("waited %s%s until an interrupt that the recording does not name"),
                   telling->time, place);
    return SAY(telling, wait.timed_out ? _("waited %s%s until it timed out") : _("slept for %s%s"),
               telling->time, place);
}

/* Whether a span or call, other than the pair's own, holds a quarter of the root's extra time. */
static gboolean is_largely_within(Telling *telling)
{
    const TksRoot *root = &telling->explanation->root;

    return *where(telling, root->within) && root->within_time > root->within_usual &&
           root->within_time - root->within_usual >= (root->time - root->usual) / 4;
}

/* What the last thread did, as a sentence without its subject. */
static const char *tell_deed(Telling *telling, guint32 lane)
{
    const TksRoot *root = &telling->explanation->root;
    GArray *causes = telling->explanation->causes;
    const char *time = telling->time;
    const char *name = telling->name;

    switch (root->kind) {
    case TKS_PATH_RUNNING:
        if (!is_largely_within(telling))
            return SAY(telling, _("ran for %s"), time);
        return SAY(telling, _("spent %s%s"), length_of(telling, root->within_time),
                   where(telling, root->within));
    case TKS_PATH_EVENT:
        return SAY(telling, _("spent %s in a burst of %s%s"), time, name,
                   is_largely_within(telling) ? where(telling, root->within) : "");
    case TKS_PATH_INTERRUPT:
        if (root->hop == 0 && causes->len > 0 && telling->longest->detail != TKS_DETAIL_UNNAMED &&
            g_array_index(causes, TksCause, 0).count > 1)
            return SAY(telling, _("lost %s to %s runs of the interrupt %s"), time,
                       keep(telling, tks_format_count(g_array_index(causes, TksCause, 0).count)),
                       name);
        return telling->longest->detail == TKS_DETAIL_UNNAMED
                   ? SAY(telling, _("lost %s to an interrupt that the recording does not name"),
                         time)
                   : SAY(telling, _("lost %s to the interrupt %s"), time, name);
    case TKS_PATH_PREEMPTED:
        return SAY(telling, _("was runnable for %s, behind"), time);
    case TKS_PATH_THROTTLED:
        return SAY(telling,
                   telling->longest->detail == TKS_DETAIL_IDLE
                       ? _("was held back for %s while its CPU idled")
                       : _("was held back for %s while its CPU ran threads of lower priority"),
                   time);
    case TKS_PATH_TIMER:
    case TKS_PATH_DEVICE:
        return tell_root_wait(telling, lane);
    default:
        if (telling->longest->detail == TKS_DETAIL_UNNAMED)
            return tell_root_wait(telling, lane);
        return SAY(telling, _("spent %s%s that the recording cannot account for"), time,
                   where(telling, root->within));
    }
}

/* Of all the waits that led to the same threads. */
static TksLength add_up_waits(const TksPath *path, guint32 via)
{
    TksLength total = 0;

    for (guint32 i = 1; i < path->hops->len; i++)
        if (tks_path_hop(path, i)->via == via)
            total += tks_stretch_length(tks_path_hop(path, i)->stretch);
    return total;
}

static const char *tell_wait(Telling *telling, const TksHop *hop)
{
    const char *time = length_of(telling, add_up_waits(telling->explanation->path, hop->via));
    const char *object =
        keep(telling, tks_wait_name_object(&hop->wait, telling->explanation->labels));
    gboolean is_held = hop->wait.holder == hop->lane ||
                       (hop->wait.holder == TKS_NONE &&
                        g_str_equal(label_of(telling, hop->wait.object_kind), "mutex"));

    if (g_str_equal(label_of(telling, hop->wait.object_kind), "suspension"))
        return SAY(telling, _("was suspended for %s, until resumed by"), time);
    if (object && is_held)
        return SAY(telling, _("waited %s for %s, held by"), time, object);
    if (object)
        return SAY(telling, _("waited %s on %s for"), time, object);
    return SAY(telling, _("waited %s%s for"), time, place_of(telling, &hop->wait));
}

static void add_to_chain(Telling *telling, guint position, guint32 lane, TksStretch stretch,
                         const char *text)
{
    TksChainItem item = {lane, stretch, g_strdup(name_of(telling, lane)),
                         tks_priority_format(telling->recording, lane, priority_of(telling, lane)),
                         g_strdup(text)};

    g_array_insert_val(telling->explanation->chain, position, item);
}

static void tell_chain(Telling *telling)
{
    const TksPath *path = telling->explanation->path;
    const TksRoot *root = &telling->explanation->root;
    const TksHop *hop = tks_path_hop(path, root->hop);

    add_to_chain(telling, 0, hop->lane, root->longest, tell_deed(telling, hop->lane));
    if (root->kind == TKS_PATH_PREEMPTED)
        add_to_chain(telling, 1, root->lane, root->longest,
                     telling->longest->detail == TKS_DETAIL_NO_YIELD
                         ? SAY(telling, _("did not yield CPU %u"),
                               tks_own_cpu(telling->recording->catalog, telling->longest->cpu))
                         : SAY(telling, _("ran on CPU %u"),
                               tks_own_cpu(telling->recording->catalog, telling->longest->cpu)));
    for (; hop->parent != TKS_NONE; hop = tks_path_hop(path, hop->parent))
        add_to_chain(telling, 0, tks_path_hop(path, hop->parent)->lane, hop->stretch,
                     tell_wait(telling, hop));
}

/* A thread waited for a lower one, which a third, also below the first, kept off the CPU. */
static gboolean is_inversion(const Telling *telling)
{
    const TksPath *path = telling->explanation->path;
    const TksRoot *root = &telling->explanation->root;
    TksPriority first = priority_of(telling, tks_path_hop(path, 0)->lane);
    TksPriority holder = priority_of(telling, tks_path_hop(path, root->hop)->lane);
    TksPriority third = priority_of(telling, root->lane);

    return root->kind == TKS_PATH_PREEMPTED && root->hop != 0 && holder != TKS_NO_PRIORITY &&
           third != TKS_NO_PRIORITY && holder < first && third < first;
}

/* The thread that had the CPU, or the several of its name. */
static const char *introduce_preemptor(Telling *telling, guint32 after)
{
    const TksExplanation *explanation = telling->explanation;

    for (guint i = 0; i < explanation->path->stretches->len; i++) {
        const TksPathStretch *stretch = tks_path_stretch(explanation->path, i);

        if (stretch->lane != explanation->root.lane &&
            tks_explanation_is_root(explanation, stretch))
            return SAY(telling, _("several %s threads"), telling->name);
    }
    return introduce(telling, explanation->root.lane, after);
}

static const char *tell_own_root(Telling *telling, guint32 lane)
{
    const TksRoot *root = &telling->explanation->root;
    TksLength usual = root->kind == TKS_PATH_RUNNING && is_largely_within(telling)
                          ? root->within_usual
                          : root->usual;
    const char *usually =
        usual == 0 ? "" : SAY(telling, _(" (usually %s)"), length_of(telling, usual));
    gboolean is_handler = root->kind == TKS_PATH_RUNNING &&
                          root->name != tks_schedule_thread_name(telling->schedule, lane);

    if (root->kind != TKS_PATH_PREEMPTED)
        return SAY(telling, C_("thread, deed, usually", "%s %s%s."),
                   is_handler ? telling->name : introduce(telling, lane, TKS_NONE),
                   tell_deed(telling, lane), usually);
    return SAY(telling,
               telling->longest->detail == TKS_DETAIL_NO_YIELD
                   ? _("%s, though of lower priority, did not yield the CPU to %s for %s%s.")
                   : _("%s kept %s off the CPU for %s%s."),
               introduce_preemptor(telling, TKS_NONE), introduce(telling, lane, root->lane),
               telling->time, usually);
}

static const char *tell_verdict(Telling *telling)
{
    const TksPath *path = telling->explanation->path;
    const TksRoot *root = &telling->explanation->root;
    guint32 own = tks_path_hop(path, 0)->lane;
    const TksHop *last = tks_path_hop(path, root->hop);
    const TksHop *first = last;
    const char *waited;

    if (root->hop == 0)
        return tell_own_root(telling, own);
    while (first->parent != 0)
        first = tks_path_hop(path, first->parent);
    waited = SAY(telling, C_("thread, waited for, thread", "%s %s %s"),
                 introduce(telling, own, TKS_NONE), tell_wait(telling, first),
                 introduce(telling, first->lane, own));
    if (first != last)
        waited = SAY(telling, _("%s, and through it for %s"), waited,
                     introduce(telling, last->lane, own));
    if (root->kind == TKS_PATH_PREEMPTED)
        return SAY(telling,
                   telling->longest->detail == TKS_DETAIL_NO_YIELD
                       ? _("%s, to which %s did not yield the CPU for %s.")
                       : _("%s, which %s kept off the CPU for %s."),
                   waited, introduce_preemptor(telling, own), telling->time);
    return SAY(telling, _("%s, which %s."), waited, tell_deed(telling, last->lane));
}

const char *tks_root_title(TksPathKind kind)
{
    static const char *const titles[] = {
        N_("Longer execution"), N_("A burst of events"), N_("An interrupt"),  N_("Preemption"),
        N_("Throttling"),       N_("A sleep"),           N_("A slow device"), N_("Unknown cause"),
        N_("A lost end"),       N_("A restart"),         N_("An overrun"),
    };

    return _(titles[kind]);
}

void tks_root_put_in_words(TksExplanation *explanation, const TksSamples *samples,
                           const TksClock *clock)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    const TksRoot *root = &explanation->root;
    Telling telling = {explanation,
                       explanation->latency->plan->recording,
                       tks_tracer_schedule(samples->tracer),
                       clock,
                       strings,
                       .longest = tks_path_stretch_at(explanation->path, root->longest.from)};
    gboolean only_ran = tks_root_only_ran(root, explanation->path);

    telling.name = label_of(&telling, root->name);
    telling.time = length_of(&telling, root->time);
    /* A lane with no states, and no span to name, only shows that it took longer. */
    if (only_ran && !is_largely_within(&telling) && !telling.recording->has_thread_states &&
        root->name == tks_schedule_thread_name(telling.schedule, root->lane))
        return;
    tell_chain(&telling);
    explanation->verdict = g_strdup(tell_verdict(&telling));
    explanation->title =
        g_strdup(is_inversion(&telling)                             ? _("Priority inversion")
                 : root->kind == TKS_PATH_RUNNING && root->hop != 0 ? _("A wait for another thread")
                                                                    : tks_root_title(root->kind));
    if (is_inversion(&telling))
        explanation->answer = g_strdup_printf("%s: %s", explanation->title, explanation->verdict);
    else if (only_ran && !is_largely_within(&telling))
        explanation->answer = g_strdup_printf(_("No cause stands out but its own execution: %s"),
                                              explanation->verdict);
}

static char *name_root(TksPathKind kind, const char *name)
{
    switch (kind) {
    case TKS_PATH_RUNNING:
        return g_strdup_printf(_("%s running"), name);
    case TKS_PATH_EVENT:
        return g_strdup(name);
    case TKS_PATH_INTERRUPT:
        return g_str_equal(name, TKS_UNNAMED_HANDLER) ? g_strdup(_("unnamed interrupt"))
                                                      : g_strdup_printf(_("interrupt %s"), name);
    case TKS_PATH_PREEMPTED:
        return g_strdup_printf(_("preempted by %s"), name);
    case TKS_PATH_THROTTLED:
        return g_strdup_printf(_("%s held back"), name);
    case TKS_PATH_TIMER:
        return g_strdup_printf(_("%s asleep"), name);
    case TKS_PATH_DEVICE:
        return g_strdup_printf(_("waiting for %s"), name);
    case TKS_PATH_UNKNOWN:
        return g_strdup_printf(_("unknown, in %s"), name);
    default:
        return g_strdup(tks_root_title(kind));
    }
}

char *tks_root_label(TksPathKind kind, const char *name, const char *const *via)
{
    g_autofree char *root = name_root(kind, name);
    g_autoptr(GString) through = g_string_new(NULL);
    g_autofree char *label = NULL;

    for (; *via && (via[1] || !g_str_equal(*via, name)); via++)
        g_string_append_printf(through, "%s%s", through->len > 0 ? " → " : "", *via);
    if (through->len > 0)
        label = g_strdup_printf(_("%s, through %s"), kind == TKS_PATH_PREEMPTED ? name : root,
                                through->str);
    return tks_text_printable(label ? label : root);
}

char *tks_explanation_describe_stretch(const TksExplanation *explanation,
                                       const TksPathStretch *stretch)
{
    g_autofree char *name = tks_label_printable(explanation->labels, stretch->name);

    switch (stretch->kind) {
    case TKS_PATH_RUNNING:
        return g_strdup(_("running"));
    case TKS_PATH_THROTTLED:
        return g_strdup(_("held back"));
    case TKS_PATH_TIMER:
        return g_strdup(_("asleep"));
    case TKS_PATH_UNKNOWN:
        return g_strdup(_("unknown"));
    default:
        return name_root(stretch->kind, name);
    }
}

static int compare_longest_first(gconstpointer a, gconstpointer b)
{
    return (((const TksSum *)a)->time < ((const TksSum *)b)->time) -
           (((const TksSum *)a)->time > ((const TksSum *)b)->time);
}

void tks_shares_put_in_words(TksExplanation *explanation, const TksSamples *samples)
{
    const TksPath *path = explanation->path;
    g_autoptr(GArray) sums = g_array_copy(tks_baseline_sums(samples->baseline, path));
    TksShare rest = {.lane = explanation->chosen.interval.lane};

    g_array_sort(sums, compare_longest_first);
    for (guint i = 0; i < sums->len; i++) {
        const TksSum *sum = &g_array_index(sums, TksSum, i);
        const TksPathStretch *longest = tks_path_stretch(path, sum->longest);
        TksShare share = {NULL,
                          sum->time,
                          sum->usual,
                          explanation->n_usual > 0,
                          tks_explanation_is_root(explanation, longest),
                          longest->lane,
                          longest->stretch};
        g_auto(GStrv) via = NULL;

        if (i >= LISTED_SHARES && !share.is_root && sums->len > LISTED_SHARES + 1) {
            if (rest.time == 0)
                rest = (TksShare){.lane = share.lane, .longest = share.longest};
            rest.time += sum->time;
            continue;
        }
        via = tks_path_via(path, longest->hop, explanation->latency->plan->recording);
        share.label =
            tks_root_label(longest->kind, tks_interner_get(explanation->labels, longest->name).data,
                           (const char *const *)via);
        g_array_append_val(explanation->shares, share);
    }
    if (rest.time > 0) {
        rest.label = g_strdup(_("the rest"));
        g_array_append_val(explanation->shares, rest);
    }
}
