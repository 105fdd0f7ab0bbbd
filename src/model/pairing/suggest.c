#include "model/pairing/suggest.h"

#include "model/pairing/suggest-private.h"
#include "model/recording/selector.h"

enum {
    HEAVIEST_SPANS = 8
};

TksPairRule *tks_suggesting_add(TksSuggesting *suggesting, const char *name, const char *fallback)
{
    gboolean is_usable = name && *name && !g_hash_table_contains(suggesting->names, name);
    TksPairRule *rule = tks_pair_rule_new(is_usable ? name : fallback);

    for (guint n = 2; g_hash_table_contains(suggesting->names, rule->name); n++) {
        g_free(rule->name);
        rule->name = g_strdup_printf("%s (%u)", fallback, n);
    }
    rule->is_additional = suggesting->is_additional;
    g_hash_table_add(suggesting->names, rule->name);
    g_ptr_array_add(suggesting->rules, rule);
    return rule;
}

char *tks_suggesting_use(TksSuggesting *suggesting, guint32 event)
{
    suggesting->uses[event].is_used = TRUE;
    return tks_event_source_name(suggesting->recording->catalog, event);
}

gboolean tks_suggesting_is_the_users(const TksSuggesting *suggesting, guint32 event)
{
    static const char *const rtos_topics[] = {"sysview", "zephyr", NULL};
    static const char *const kernel_topics[] = {"marker", "uprobes", "user_events", NULL};
    const char *topic = tks_catalog_event(suggesting->recording->catalog, event)->topic;

    if (!tks_source_is_linux(suggesting->recording->catalog,
                             tks_source_of_event(suggesting->recording->catalog, event)))
        return !g_strv_contains(rtos_topics, topic);
    return g_strv_contains(kernel_topics, topic) || g_str_has_prefix(topic, "probe_") ||
           g_str_has_prefix(topic, "sdt_");
}

TksPairRule *tks_suggesting_add_pair(TksSuggesting *suggesting, const char *name, guint32 start,
                                     guint32 end)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    const TksEventName *names = suggesting->recording->event_names;
    const TksEvent *stored = tks_catalog_event(catalog, start);
    g_autofree char *spelled_out = g_strconcat(names[start].full, " -> ", names[end].full, NULL);
    TksPairRule *rule = tks_suggesting_add(suggesting, name, spelled_out);

    rule->start = tks_suggesting_use(suggesting, start);
    rule->end = tks_suggesting_use(suggesting, end);
    if (!tks_suggesting_is_the_users(suggesting, start) ||
        stored->counts[TKS_LOG_SOURCE] + stored->counts[TKS_LOG_DERIVED] < TKS_FEWEST_OCCURRENCES)
        rule->prominence = TKS_PROMINENCE_FOLDED;
    return rule;
}

guint32 tks_suggesting_find(const TksSuggesting *suggesting, const char *topic, const char *name)
{
    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);
        const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, event);

        if (g_str_equal(stored->name, name) && (!topic || g_str_equal(stored->topic, topic)))
            return event;
    }
    return TKS_NONE;
}

static int compare_weights(gconstpointer a, gconstpointer b, gpointer data)
{
    const TksEventUse *uses = data;
    TksWide x = uses[*(const guint32 *)a].weight;
    TksWide y = uses[*(const guint32 *)b].weight;

    return (x < y) - (x > y);
}

/* The events that have spans and are in no suggestion yet, the heaviest first. */
static GArray *list_spans(const TksSuggesting *suggesting)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 event = 0; event < suggesting->recording->catalog->events->len; event++)
        if (suggesting->uses[event].weight > 0 && !suggesting->uses[event].is_used)
            g_array_append_val(spans, event);
    g_array_sort_with_data(spans, compare_weights, suggesting->uses);
    return spans;
}

/* Each sort has its own few heaviest, so that one cannot crowd out another. */
typedef enum {
    SORT_CALL,
    SORT_TIMER_LATENCY,
    SORT_INTERRUPT,
    SORT_FLOW,
    N_SORTS,
} SpanSort;

static SpanSort sort_of(const TksSuggesting *suggesting, guint32 event)
{
    const char *topic = tks_catalog_event(suggesting->recording->catalog, event)->topic;

    if (suggesting->is_secondary[event])
        return g_str_equal(topic, "flow") ? SORT_FLOW : SORT_TIMER_LATENCY;
    return g_str_equal(topic, "irq") ? SORT_INTERRUPT : SORT_CALL;
}

static void add_span(TksSuggesting *suggesting, guint32 event, guint shown[N_SORTS])
{
    const TksEventName *names = &suggesting->recording->event_names[event];
    const TksEventUse *use = &suggesting->uses[event];
    gboolean needs_topic = g_ascii_isdigit(*names->name) || suggesting->is_secondary[event];
    TksPairRule *rule =
        tks_suggesting_add(suggesting, needs_topic ? NULL : names->name, names->full);
    gboolean is_rare = use->spans < TKS_FEWEST_OCCURRENCES;
    SpanSort sort = sort_of(suggesting, event);

    rule->span = tks_suggesting_use(suggesting, event);
    if (use->is_state || (is_rare && !rule->is_additional))
        rule->prominence = TKS_PROMINENCE_HIDDEN;
    else if ((is_rare && sort == SORT_CALL) || shown[sort]++ >= HEAVIEST_SPANS)
        rule->prominence = TKS_PROMINENCE_UNLISTED;
    else if (is_rare || sort == SORT_INTERRUPT || sort == SORT_FLOW)
        rule->prominence = TKS_PROMINENCE_FOLDED;
}

/* Version 1 took the recorder's thread states for spans like any other. */
static void suggest_heaviest_spans(TksSuggesting *suggesting, guint shown[N_SORTS])
{
    gboolean with_states = g_str_has_prefix(suggesting->recording->catalog->format, "recorder");
    g_autoptr(GArray) spans = list_spans(suggesting);

    for (guint i = 0, n = 0; i < spans->len && n < HEAVIEST_SPANS; i++) {
        guint32 event = g_array_index(spans, guint32, i);

        if (!suggesting->is_secondary[event] &&
            (with_states || !suggesting->uses[event].is_state)) {
            add_span(suggesting, event, shown);
            n++;
        }
    }
}

static void suggest_other_spans(TksSuggesting *suggesting, guint shown[N_SORTS])
{
    g_autoptr(GArray) spans = list_spans(suggesting);

    for (guint i = 0; i < spans->len; i++)
        if (!suggesting->uses[g_array_index(spans, guint32, i)].is_state)
            add_span(suggesting, g_array_index(spans, guint32, i), shown);
}

static void survey_events(TksSuggesting *suggesting)
{
    const TksCatalog *catalog = suggesting->recording->catalog;

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);
        TksEventUse *use = &suggesting->uses[stream->event];

        use->kinds |= 1 << stream->kind;
        if (stream->kind == TKS_KIND_SPAN) {
            use->spans += stream->count;
            use->weight += (TksWide)stream->total + 1;
        }
    }
    for (guint i = 0; i < catalog->tracks->len; i++) {
        const TksStoredTrack *track = &g_array_index(catalog->tracks, TksStoredTrack, i);

        if (track->kind == TKS_TRACK_STATE)
            suggesting->uses[track->part].is_state = TRUE;
    }
}

/* A tracer's own starts and ends are no pairs to guess at: its reader has made spans of those that
 * belong together. Zephyr's one interrupt span is the pair irq. */
static void pass_over_tracer_events(TksSuggesting *suggesting)
{
    static const char *const patterns[][2] = {
        {"systemview", "sysview:*"}, {"systemview", "call:*"},   {"ctf", "zephyr:isr_*"},
        {"ctf", "zephyr:*_call"},    {"ctf", "zephyr:func_*"},   {"ctf", "irq:handler"},
        {"ctf", "*cyg_profile*:*"},  {"ctf", "ros2:callback_*"},
    };
    const TksCatalog *catalog = suggesting->recording->catalog;

    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++) {
        for (guint32 event = 0;
             g_str_equal(catalog->format, patterns[i][0]) && event < catalog->events->len;
             event++) {
            g_autofree char *name = tks_event_source_name(catalog, event);

            suggesting->uses[event].is_used |= g_pattern_match_simple(patterns[i][1], name);
        }
    }
}

static gboolean suggest_all(TksSuggesting *suggesting, GError **error)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    /* Version 1 read these two formats without their scheduler events. */
    gboolean kernel_is_additional =
        g_str_equal(catalog->format, "chrome-json") || g_str_equal(catalog->format, "perf-script");
    guint shown[N_SORTS] = {0};

    if (suggesting->recording->is_linux && !kernel_is_additional)
        tks_suggest_for_kernel(suggesting);
    tks_suggest_by_name(suggesting);
    if (!tks_suggest_by_number(suggesting, error))
        return FALSE;
    tks_suggest_for_waveforms(suggesting);
    suggest_heaviest_spans(suggesting, shown);

    suggesting->is_additional = TRUE;
    if (!suggesting->recording->is_linux)
        tks_suggest_for_tasks(suggesting);
    else if (kernel_is_additional)
        tks_suggest_for_kernel(suggesting);
    tks_suggest_by_wording(suggesting);
    if (!tks_suggest_real_time_thread(suggesting, error) || !tks_suggest_periods(suggesting, error))
        return FALSE;
    suggest_other_spans(suggesting, shown);
    return TRUE;
}

/* "wake-up" is of one source, and must say which. */
static void name_source(const TksCatalog *catalog, TksPairRule *rule)
{
    const char *subject = rule->span ? rule->span : rule->period ? rule->period : rule->start;

    for (guint i = 0; subject && i < catalog->sources->len; i++) {
        const char *source = tks_catalog_source(catalog, i)->name;
        g_autofree char *prefix = g_strconcat(source, "/", NULL);

        if (tks_name_in_source(subject, source) && !strstr(rule->name, prefix)) {
            g_autofree char *bare = rule->name;

            rule->name = g_strconcat(prefix, bare, NULL);
        }
    }
}

GPtrArray *tks_suggest_pairs(const TksRecording *recording, const TksJob *job, GError **error)
{
    g_autoptr(GArray) events = tks_list_events(recording);
    g_autofree TksEventUse *uses = g_new0(TksEventUse, recording->catalog->events->len + 1);
    g_autofree guint8 *is_secondary = tks_secondary_events(recording);
    g_autoptr(GPtrArray) rules = tks_pair_rules_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    TksSuggesting suggesting = {recording,      job,           events, uses, is_secondary,
                                .rules = rules, .names = names};

    survey_events(&suggesting);
    pass_over_tracer_events(&suggesting);
    if (!suggest_all(&suggesting, error))
        return NULL;
    for (guint i = 0; i < rules->len; i++)
        name_source(recording->catalog, rules->pdata[i]);
    return g_steal_pointer(&rules);
}
