/* Suggests pairs of checkpoints by their names, their order and their rhythm. */
#include "model/pairing/suggest-private.h"

#include "store/read/cursor.h"

static gboolean has_instants(const TksSuggesting *suggesting, guint32 event)
{
    return (suggesting->uses[event].kinds & ~(1 << TKS_KIND_SPAN)) != 0 &&
           !suggesting->is_secondary[event];
}

static gboolean is_free_checkpoint(const TksSuggesting *suggesting, guint32 event)
{
    return suggesting->uses[event].kinds == 1 << TKS_KIND_CHECKPOINT &&
           !suggesting->uses[event].is_used && tks_suggesting_is_the_users(suggesting, event);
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

static void find_partner(TksSuggesting *suggesting, GHashTable *by_name, guint32 start)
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
            tks_suggesting_add_pair(suggesting, *stem ? stem : names->topic, start,
                                    GPOINTER_TO_UINT(end));
            return;
        }
    }
}

void tks_suggest_by_name(TksSuggesting *suggesting)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);
        const TksEventName *names = &suggesting->recording->event_names[event];

        if (has_instants(suggesting, event))
            g_hash_table_insert(by_name, name_key(names->topic, names->name, 0, 0, ""),
                                GUINT_TO_POINTER(event));
    }
    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);

        if (has_instants(suggesting, event) && !suggesting->uses[event].is_used)
            find_partner(suggesting, by_name, event);
    }
}

/* Whether, lane by lane, most records of either event differ from the one before. */
static gboolean check_alternation(const TksSuggesting *suggesting, guint32 start, guint32 end,
                                  gboolean *alternates, GError **error)
{
    const TksCatalog *catalog = suggesting->recording->catalog;
    g_autofree guint8 *events = g_new0(guint8, catalog->events->len);
    g_autofree guint8 *is_open = g_new0(guint8, catalog->lanes->len);
    g_autoptr(TksCursor) cursor = NULL;
    const TksRecord *record;
    guint seen = 0, closed = 0;

    events[start] = events[end] = TRUE;
    cursor = tks_cursor_new(suggesting->recording->profile,
                            &(TksScan){TKS_RANGE_ALL, .events = events}, suggesting->job);
    for (; seen < TKS_SAMPLED_RECORDS && (record = tks_cursor_next(cursor)); seen++) {
        closed += record->event == end && is_open[record->lane];
        is_open[record->lane] = record->event == start;
    }
    *alternates = 2 * closed * 10 >= seen * 7;
    return tks_cursor_check(cursor, error);
}

static gboolean is_numbered(const TksSuggesting *suggesting, guint32 event)
{
    const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, event);
    gint64 number;

    return suggesting->uses[event].kinds & 1 << TKS_KIND_CHECKPOINT &&
           !suggesting->uses[event].is_used && !stored->label &&
           tks_parse_int(stored->name, strlen(stored->name), &number);
}

/* After a checkpoint that pairs with nothing, the twos start again from the next one. */
gboolean tks_suggest_by_number(TksSuggesting *suggesting, GError **error)
{
    const TksCatalog *catalog = suggesting->recording->catalog;

    for (guint i = 0; i + 1 < suggesting->events->len; i++) {
        guint32 start = g_array_index(suggesting->events, guint32, i);
        guint32 end = g_array_index(suggesting->events, guint32, i + 1);
        gboolean alternates = FALSE;

        if (!is_numbered(suggesting, start) || !is_numbered(suggesting, end) ||
            !g_str_equal(tks_catalog_event(catalog, start)->topic,
                         tks_catalog_event(catalog, end)->topic))
            continue;
        if (!check_alternation(suggesting, start, end, &alternates, error))
            return FALSE;
        if (alternates)
            tks_suggesting_add_pair(suggesting, NULL, start, end);
    }
    return TRUE;
}

void tks_suggest_for_waveforms(TksSuggesting *suggesting)
{
    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 rise = g_array_index(suggesting->events, guint32, i);
        const TksEvent *stored = tks_catalog_event(suggesting->recording->catalog, rise);
        guint32 fall = g_str_equal(stored->name, "rise")
                           ? tks_suggesting_find(suggesting, stored->topic, "fall")
                           : TKS_NONE;
        g_autofree char *width = NULL;
        g_autofree char *period = NULL;

        if (fall == TKS_NONE)
            continue;
        width = g_strconcat(stored->topic, " pulse width", NULL);
        period = g_strconcat(stored->topic, " period", NULL);
        tks_suggesting_add_pair(suggesting, width, rise, fall);
        tks_suggesting_add(suggesting, NULL, period)->period = tks_suggesting_use(suggesting, rise);
    }
}

/* A log's lines say more than the word that pairs them: "flush starts with n = #" goes with
 * "flush returns #". So a line is known by its stem, which is what stands before that word. Where
 * nothing does, as in "Entering main", or with `with_tail`, what follows the word counts too. NULL
 * if the name has none of the words. */
static char *find_stem(const char *name, const char *const *words, gboolean with_tail)
{
    for (gsize from = 0; name[from]; from++) {
        if (!g_ascii_isalpha(name[from]) || !is_word_edge(name, from))
            continue;
        for (const char *const *word = words; *word; word++) {
            gsize to = from + strlen(*word);
            g_autofree char *head = NULL;

            if (g_ascii_strncasecmp(name + from, *word, to - from) != 0 || !is_word_edge(name, to))
                continue;
            head = g_strndup(name, to);
            return cut_word(with_tail || from == 0 ? name : head, from, to);
        }
    }
    return NULL;
}

/* Each stem's one event, or TKS_NONE where several share it. */
static GHashTable *index_stems(const TksSuggesting *suggesting, const char *const *words,
                               gboolean with_tail)
{
    GHashTable *by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 event = g_array_index(suggesting->events, guint32, i);
        const TksEventName *names = &suggesting->recording->event_names[event];
        g_autofree char *stem =
            is_free_checkpoint(suggesting, event) ? find_stem(names->name, words, with_tail) : NULL;
        char *key = stem ? name_key(names->topic, stem, 0, 0, "") : NULL;

        if (key)
            g_hash_table_insert(
                by_stem, key,
                GUINT_TO_POINTER(g_hash_table_contains(by_stem, key) ? TKS_NONE : event));
    }
    return by_stem;
}

static guint32 look_up_stem(GHashTable *by_stem, const char *key)
{
    gpointer event;

    return g_hash_table_lookup_extended(by_stem, key, NULL, &event) ? GPOINTER_TO_UINT(event)
                                                                    : TKS_NONE;
}

static void pair_stems(TksSuggesting *suggesting, gboolean with_tail)
{
    static const char *const opening[] = {"start",  "starts",  "started",  "starting",
                                          "begin",  "begins",  "entry",    "enter",
                                          "enters", "entered", "entering", NULL};
    static const char *const closing[] = {
        "end",      "ends",      "ended",     "stop",      "stops",  "stopped",  "done",
        "return",   "returns",   "returned",  "returning", "finish", "finishes", "finished",
        "complete", "completes", "completed", "exit",      "exits",  "exited",   "exiting",
        "leave",    "leaves",    "leaving",   NULL};
    g_autoptr(GHashTable) starts = index_stems(suggesting, opening, with_tail);
    g_autoptr(GHashTable) ends = index_stems(suggesting, closing, with_tail);

    for (guint i = 0; i < suggesting->events->len; i++) {
        guint32 start = g_array_index(suggesting->events, guint32, i);
        const TksEventName *names = &suggesting->recording->event_names[start];
        g_autofree char *stem = is_free_checkpoint(suggesting, start)
                                    ? find_stem(names->name, opening, with_tail)
                                    : NULL;
        g_autofree char *key = stem ? name_key(names->topic, stem, 0, 0, "") : NULL;
        guint32 end =
            key && look_up_stem(starts, key) == start ? look_up_stem(ends, key) : TKS_NONE;

        if (end != TKS_NONE && end != start && is_free_checkpoint(suggesting, end))
            tks_suggesting_add_pair(suggesting, *stem ? stem : names->topic, start, end);
    }
}

void tks_suggest_by_wording(TksSuggesting *suggesting)
{
    pair_stems(suggesting, TRUE);
    pair_stems(suggesting, FALSE);
}

typedef struct {
    guint32 event;
    TksLength length;
} Distance;

static int compare_distances(gconstpointer a, gconstpointer b)
{
    const Distance *x = a;
    const Distance *y = b;

    if (x->event != y->event)
        return x->event < y->event ? -1 : 1;
    return (x->length > y->length) - (x->length < y->length);
}

/* From each record of the marked events to the next in its lane; by event and then by length. */
static GArray *sample_distances(const TksSuggesting *suggesting, const guint8 *events,
                                GError **error)
{
    g_autoptr(TksCursor) cursor =
        tks_cursor_new(suggesting->recording->profile, &(TksScan){TKS_RANGE_ALL, .events = events},
                       suggesting->job);
    g_autoptr(GArray) distances = g_array_new(FALSE, FALSE, sizeof(Distance));
    g_autofree TksTime *times = g_new(TksTime, TKS_SAMPLED_RECORDS);
    g_auto(TksIntMap) latest = {0};
    const TksRecord *record;

    for (guint32 n = 0; n < TKS_SAMPLED_RECORDS && (record = tks_cursor_next(cursor)); n++) {
        guint64 key = (guint64)record->event << 32 | record->lane;
        guint32 before = tks_int_map_get(&latest, key);

        times[n] = record->time;
        tks_int_map_set(&latest, key, n);
        if (before != TKS_NONE)
            g_array_append_vals(
                distances,
                &(Distance){record->event, tks_time_distance(times[before], record->time)}, 1);
    }
    g_array_sort(distances, compare_distances);
    return tks_cursor_check(cursor, error) ? g_steal_pointer(&distances) : NULL;
}

/* Whether most of the sorted distances lie within a tenth of their median. */
static gboolean is_regular(const Distance *distances, guint n)
{
    TksLength median = distances[(n - 1) / 2].length;
    guint near = 0;

    for (guint i = 0; i < n; i++)
        near += MAX(distances[i].length, median) - MIN(distances[i].length, median) <= median / 10;
    return n >= TKS_FEWEST_OCCURRENCES && median > 0 && 2 * near > n;
}

gboolean tks_suggest_periods(TksSuggesting *suggesting, GError **error)
{
    const TksRecording *recording = suggesting->recording;
    g_autofree guint8 *events = g_new0(guint8, recording->catalog->events->len + 1);
    g_autoptr(GArray) distances = NULL;

    /* The rhythm of a system's ticks, or of a profiler's samples, is not the program's. */
    if (recording->has_thread_states || recording->is_linux || recording->catalog->is_end_to_end ||
        g_str_equal(recording->catalog->format, "perf-script"))
        return TRUE;
    for (guint32 event = 0; event < recording->catalog->events->len; event++)
        events[event] = (guint8)is_free_checkpoint(suggesting, event);
    if (!(distances = sample_distances(suggesting, events, error)))
        return FALSE;
    for (guint from = 0, to = 0; from < distances->len; from = to) {
        const Distance *first = &g_array_index(distances, Distance, from);
        const TksEventName *names = &recording->event_names[first->event];
        g_autofree char *name = g_strconcat(names->name, " period", NULL);
        g_autofree char *full_name = g_strconcat(names->full, " period", NULL);

        while (to < distances->len && g_array_index(distances, Distance, to).event == first->event)
            to++;
        if (is_regular(first, to - from)) {
            TksPairRule *rule =
                tks_suggesting_add(suggesting, g_ascii_isdigit(*name) ? NULL : name, full_name);

            rule->period = tks_suggesting_use(suggesting, first->event);
            rule->prominence = TKS_PROMINENCE_FOLDED;
        }
    }
    return TRUE;
}
