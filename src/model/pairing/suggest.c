#include "model/pairing/suggest.h"

#include "model/recording/field.h"
#include "model/recording/selector.h"
#include "store/read/cursor.h"

enum {
    MAX_PAIRS = 32,
    HEAVIEST_SPANS = 8,
    SAMPLED_RECORDS = 200000,
};

typedef struct {
    const TksRecording *recording;
    GArray *events; /* in the order shown */
    guint8 *is_used;
    guint8 *kinds; /* by event: a bit for the kind of each of its streams */
    GPtrArray *rules;
} Suggesting;

static gboolean has_instants(const Suggesting *suggesting, guint32 event)
{
    return (suggesting->kinds[event] & ~(1 << TKS_KIND_SPAN)) != 0;
}

static gboolean name_is_taken(GPtrArray *rules, const char *name)
{
    for (guint i = 0; i < rules->len; i++)
        if (g_str_equal(((TksPairRule *)rules->pdata[i])->name, name))
            return TRUE;
    return FALSE;
}

/* Under `name` if that is usable, else under `fallback`. */
static TksPairRule *add_rule(Suggesting *suggesting, const char *name, const char *fallback)
{
    gboolean is_usable = name && *name && !name_is_taken(suggesting->rules, name);
    TksPairRule *rule = tks_pair_rule_new(is_usable ? name : fallback);

    g_ptr_array_add(suggesting->rules, rule);
    return rule;
}

/* As the source has it, so that a saved rule survives a renaming. */
static char *selector_of(Suggesting *suggesting, guint32 event)
{
    suggesting->is_used[event] = TRUE;
    return tks_event_source_name(suggesting->recording->catalog, event);
}

static TksPairRule *add_pair(Suggesting *suggesting, const char *name, guint32 start, guint32 end)
{
    const TksEventName *names = suggesting->recording->event_names;
    g_autofree char *spelled_out = g_strconcat(names[start].full, " -> ", names[end].full, NULL);
    TksPairRule *rule = add_rule(suggesting, name, spelled_out);

    rule->start = selector_of(suggesting, start);
    rule->end = selector_of(suggesting, end);
    return rule;
}

/* `topic` is nullable. TKS_NONE if no such event has records. */
static guint32 find_event(const Suggesting *suggesting, const char *topic, const char *name)
{
    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);
        const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, event);

        if (g_str_equal(stored->name, name) && (!topic || g_str_equal(stored->topic, topic)))
            return event;
    }
    return TKS_NONE;
}

static gboolean has_field(const Suggesting *suggesting, const char *name)
{
    TksField field;

    return tks_field_find(suggesting->recording, name, &field, NULL);
}

static TksPairRule *add_kernel_pair(Suggesting *suggesting, const char *name,
                                    const char *start_name, const char *end_name, const char *key,
                                    const char *match)
{
    guint32 start = find_event(suggesting, NULL, start_name);
    guint32 end = find_event(suggesting, NULL, end_name);
    TksPairRule *rule;

    if (start == TKS_NONE || end == TKS_NONE)
        return NULL;
    rule = add_pair(suggesting, name, start, end);
    rule->key = g_strdup(key);
    rule->match = g_strdup(match);
    return rule;
}

static gboolean has_event_like(const Suggesting *suggesting, const char *glob)
{
    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);

        if (g_pattern_match_simple(glob, suggesting->recording->event_names[event].full))
            return TRUE;
    }
    return FALSE;
}

/* The system `syscalls` has two events for each call. */
static TksPairRule *add_named_system_calls(Suggesting *suggesting)
{
    static const char start[] = "syscalls:sys_enter_*";
    static const char end[] = "syscalls:sys_exit_*";
    TksPairRule *rule;

    if (!has_event_like(suggesting, start) || !has_event_like(suggesting, end))
        return NULL;
    rule = add_rule(suggesting, NULL, "syscall");
    rule->start = g_strdup(start);
    rule->end = g_strdup(end);
    rule->match = g_strdup("last");
    return rule;
}

static void add_system_calls(Suggesting *suggesting)
{
    TksPairRule *rule =
        add_kernel_pair(suggesting, "syscall", "sys_enter", "sys_exit", NULL, "last");

    if (rule || (rule = add_named_system_calls(suggesting)))
        rule->within_lanes = TRUE;
}

static void suggest_for_kernel(Suggesting *suggesting)
{
    gboolean has_waking = find_event(suggesting, NULL, "sched_waking") != TKS_NONE;
    guint32 preempted = find_event(suggesting, "sched", "preempted");
    TksPairRule *wake_up = NULL;

    if (has_field(suggesting, "pid") && has_field(suggesting, "next_pid"))
        wake_up =
            add_kernel_pair(suggesting, "wake-up", has_waking ? "sched_waking" : "sched_wakeup",
                            "sched_switch", "pid=next_pid", "last");
    if (wake_up)
        wake_up->skip_running = has_field(suggesting, "prev_state");
    if (preempted != TKS_NONE)
        add_rule(suggesting, NULL, "preemption")->span = selector_of(suggesting, preempted);
    add_kernel_pair(suggesting, "irq", "irq_handler_entry", "irq_handler_exit", "cpu", NULL);
    add_kernel_pair(suggesting, "softirq", "softirq_entry", "softirq_exit", "cpu", NULL);
    add_system_calls(suggesting);
    add_kernel_pair(suggesting, "hrtimer_expire", "hrtimer_expire_entry", "hrtimer_expire_exit",
                    "cpu", NULL);
    /* Thread states and function graphs have tracks of their own. */
    for (guint event = 0; event < suggesting->recording->catalog->events->len; event++) {
        const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, event);

        suggesting->is_used[event] |=
            g_str_equal(stored->topic, "sched") || g_str_has_prefix(stored->name, "funcgraph_");
    }
}

/* Words are set off by anything but a letter, or by a capital as in "callStart". */
static gboolean is_word_edge(const char *name, gsize at)
{
    return at == 0 || !g_ascii_isalpha(name[at - 1]) || !g_ascii_isalpha(name[at]) ||
           (g_ascii_islower(name[at - 1]) && g_ascii_isupper(name[at]));
}

/* The name without the word at [from, to) and the separators that set it off. */
static char *cut_word(const char *name, gsize from, gsize to)
{
    static const char separators[] = " _-.:/";

    while (from > 0 && strchr(separators, name[from - 1]))
        from--;
    to += from == 0 ? strspn(name + to, separators) : 0;
    return g_strdup_printf("%.*s%s", (int)from, name, name + to);
}

static char *name_key(const char *topic, const char *name, gsize from, gsize to, const char *word)
{
    g_autofree char *key = g_strdup_printf("%s:%.*s%s%s", topic, (int)from, name, word, name + to);

    return g_ascii_strdown(key, -1);
}

static void find_partner(Suggesting *suggesting, GHashTable *by_name, guint32 start)
{
    static const char *const words[][2] = {
        {"start", "end"}, {"begin", "end"}, {"start", "stop"}, {"entry", "exit"}, {"enter", "exit"},
    };
    const TksEventName *names = &suggesting->recording->event_names[start];
    const char *name = names->name;

    for (gsize from = strlen(name); from-- > 0;) {
        for (guint i = 0; i < G_N_ELEMENTS(words) && is_word_edge(name, from); i++) {
            gsize to = from + strlen(words[i][0]);
            g_autofree char *key = NULL;
            g_autofree char *stem = NULL;
            gpointer end;

            if (g_ascii_strncasecmp(name + from, words[i][0], to - from) != 0 ||
                !is_word_edge(name, to))
                continue;
            key = name_key(names->topic, name, from, to, words[i][1]);
            if (!g_hash_table_lookup_extended(by_name, key, NULL, &end))
                continue;
            stem = cut_word(name, from, to);
            add_pair(suggesting, *stem ? stem : names->topic, start, GPOINTER_TO_UINT(end));
            return;
        }
    }
}

static void suggest_by_name(Suggesting *suggesting)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);
        const TksEventName *names = &suggesting->recording->event_names[event];

        if (has_instants(suggesting, event))
            g_hash_table_insert(by_name, name_key(names->topic, names->name, 0, 0, ""),
                                GUINT_TO_POINTER(event));
    }
    for (guint i = 0; i < suggesting->events->len && suggesting->rules->len < MAX_PAIRS; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);

        if (has_instants(suggesting, event) && !suggesting->is_used[event])
            find_partner(suggesting, by_name, event);
    }
}

/* Whether, lane by lane, most records of either event differ from the one before. */
static gboolean check_alternation(const Suggesting *suggesting, guint32 start, guint32 end,
                                  gboolean *alternates, const TksJob *job, GError **error)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    g_autofree guint8 *events = g_new0(guint8, catalog->events->len);
    g_autofree guint8 *is_open = g_new0(guint8, catalog->lanes->len);
    g_autoptr(TksCursor) cursor = NULL;
    const TksRecord *record;
    guint seen = 0, closed = 0;

    events[start] = events[end] = TRUE;
    cursor = tks_cursor_new(suggesting->recording->profile,
                            &(TksScan){TKS_RANGE_ALL, .events = events}, job);
    for (; seen < SAMPLED_RECORDS && (record = tks_cursor_next(cursor)); seen++) {
        closed += record->event == end && is_open[record->lane];
        is_open[record->lane] = record->event == start;
    }
    *alternates = 2 * closed * 10 >= seen * 7;
    return tks_cursor_check(cursor, error);
}

static gboolean is_numbered(const Suggesting *suggesting, guint32 event)
{
    const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, event);
    gint64 number;

    return suggesting->kinds[event] & 1 << TKS_KIND_CHECKPOINT && !suggesting->is_used[event] &&
           !stored->label && tks_parse_int(stored->name, strlen(stored->name), &number);
}

/* After a checkpoint that pairs with nothing, the twos start again from the next one. */
static gboolean suggest_by_number(Suggesting *suggesting, const TksJob *job, GError **error)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    guint tries = 0;

    for (guint i = 0; i + 1 < suggesting->events->len && suggesting->rules->len < MAX_PAIRS; i++) {
        guint32 start = g_array_index(suggesting->events, guint32, i);
        guint32 end = g_array_index(suggesting->events, guint32, i + 1);
        gboolean alternates = FALSE;

        if (!is_numbered(suggesting, start) || !is_numbered(suggesting, end) ||
            !g_str_equal(tks_catalog_event(catalog, start)->topic,
                         tks_catalog_event(catalog, end)->topic) ||
            ++tries > 4 * MAX_PAIRS)
            continue;
        if (!check_alternation(suggesting, start, end, &alternates, job, error))
            return FALSE;
        if (alternates)
            add_pair(suggesting, NULL, start, end);
    }
    return TRUE;
}

static void suggest_for_waveforms(Suggesting *suggesting)
{
    for (guint i = 0; i < suggesting->events->len && suggesting->rules->len < MAX_PAIRS; i++) {
        guint32 rise = g_array_index(suggesting->events, guint32, i);
        const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, rise);
        guint32 fall = g_str_equal(stored->name, "rise")
                           ? find_event(suggesting, stored->topic, "fall")
                           : TKS_NONE;
        g_autofree char *width = NULL;
        g_autofree char *period = NULL;

        if (fall == TKS_NONE)
            continue;
        width = g_strconcat(stored->topic, " pulse width", NULL);
        period = g_strconcat(stored->topic, " period", NULL);
        add_pair(suggesting, width, rise, fall);
        add_rule(suggesting, NULL, period)->period = selector_of(suggesting, rise);
    }
}

static void suggest_heaviest_spans(Suggesting *suggesting)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    g_autofree TksWide *weights = g_new0(TksWide, catalog->events->len + 1);

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        if (stream->kind == TKS_KIND_SPAN && !suggesting->is_used[stream->event])
            weights[stream->event] += (TksWide)stream->total + 1;
    }
    for (guint n = 0; n < HEAVIEST_SPANS; n++) {
        const TksEventName *names = suggesting->recording->event_names;
        guint32 heaviest = 0;

        for (guint32 event = 0; event < catalog->events->len; event++)
            heaviest = weights[event] > weights[heaviest] ? event : heaviest;
        if (weights[heaviest] == 0)
            return;
        weights[heaviest] = 0;
        add_rule(suggesting, g_ascii_isdigit(*names[heaviest].name) ? NULL : names[heaviest].name,
                 names[heaviest].full)
            ->span = selector_of(suggesting, heaviest);
    }
}

GPtrArray *tks_suggest_pairs(const TksRecording *recording, const TksJob *job, GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autoptr(GArray) events = tks_list_events(recording);
    g_autofree guint8 *is_used = g_new0(guint8, catalog->events->len + 1);
    g_autofree guint8 *kinds = g_new0(guint8, catalog->events->len + 1);
    g_autoptr(GPtrArray) rules = tks_pair_rules_new();
    Suggesting suggesting = {recording, events, is_used, kinds, rules};

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        kinds[stream->event] |= 1 << stream->kind;
    }
    if (catalog->is_kernel_trace)
        suggest_for_kernel(&suggesting);
    suggest_by_name(&suggesting);
    if (!suggest_by_number(&suggesting, job, error))
        return NULL;
    suggest_for_waveforms(&suggesting);
    suggest_heaviest_spans(&suggesting);
    return g_steal_pointer(&rules);
}
