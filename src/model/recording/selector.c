#include "model/recording/selector.h"

#include "base/error.h"
#include "store/thread-state.h"

typedef gboolean (*Test)(const char *selector, const char *name);

static gboolean equals(const char *selector, const char *name)
{
    return g_str_equal(selector, name);
}

static gboolean equals_in_any_case(const char *selector, const char *name)
{
    return g_ascii_strcasecmp(selector, name) == 0;
}

static gboolean has_records(const guint64 counts[TKS_N_LOGS])
{
    return counts[TKS_LOG_SOURCE] > 0 || counts[TKS_LOG_DERIVED] > 0;
}

static gboolean full_name_fits(const TksRecording *recording, guint32 event, const char *selector,
                               Test test)
{
    const TksEvent *stored = tks_catalog_event(recording->catalog, event);
    const TksEventName *names = &recording->event_names[event];
    guint source = tks_source_of_event(recording->catalog, event);
    const char *topics[] = {tks_recording_own_name(recording, source, names->topic), stored->topic};
    const char *bare_names[] = {tks_recording_own_name(recording, source, names->name),
                                stored->name};

    if (test(selector, names->full))
        return TRUE;
    if (names->topic == stored->topic && names->name == stored->name)
        return FALSE;
    for (guint i = 0; i < 4; i++) {
        g_autofree char *full = tks_event_name_join(topics[i / 2], bare_names[i % 2]);

        if (test(selector, full))
            return TRUE;
    }
    return FALSE;
}

static gboolean bare_name_fits(const TksRecording *recording, guint32 event, const char *selector,
                               Test test)
{
    return test(selector,
                tks_recording_own_name(recording, tks_source_of_event(recording->catalog, event),
                                       recording->event_names[event].name)) ||
           test(selector, tks_catalog_event(recording->catalog, event)->name);
}

static gboolean any_name_fits(const TksRecording *recording, guint32 event, const char *selector,
                              Test test)
{
    return full_name_fits(recording, event, selector, test) ||
           bare_name_fits(recording, event, selector, test);
}

static gboolean name_of_lane_fits(const TksRecording *recording, guint32 lane, const char *name,
                                  const char *selector, Test test)
{
    const char *own =
        tks_recording_own_name(recording, tks_source_of_lane(recording->catalog, lane), name);

    return test(selector, own) || (own != name && test(selector, name));
}

static gboolean lane_name_fits(const TksRecording *recording, guint32 lane, const char *selector,
                               Test test)
{
    return name_of_lane_fits(recording, lane, tks_recording_lane_name(recording, lane), selector,
                             test);
}

/* In decimal or hex. An id that was used again selects each task that had it. */
static gboolean thread_id_fits(const TksRecording *recording, guint32 lane, const char *selector,
                               Test test)
{
    gint64 id = tks_own_id(tks_source_of_lane(recording->catalog, lane),
                           tks_catalog_lane(recording->catalog, lane)->thread_id);
    gint64 wanted;

    return id != TKS_NO_ID && tks_parse_int(selector, strlen(selector), &wanted) &&
           (id == wanted || id % TKS_THREAD_ID_STEP == wanted);
}

static gboolean thread_name_fits(const TksRecording *recording, guint32 lane, const char *selector,
                                 Test test)
{
    g_autofree char *name =
        tks_text_dup(tks_lane_bare_name(tks_catalog_lane(recording->catalog, lane)));

    return name_of_lane_fits(recording, lane, name, selector, test);
}

/* One way to read a selector. The first that matches anything is taken. */
typedef struct {
    gboolean (*fits)(const TksRecording *recording, guint32 index, const char *selector, Test test);
    Test test;
} Reading;

static guint8 *mark(const TksRecording *recording, const char *selector, const Reading *readings,
                    const guint8 *eligible, guint count)
{
    g_autofree guint8 *marks = g_new0(guint8, count + 1);
    g_autofree char *valid = g_utf8_make_valid(selector, -1);
    gboolean found = FALSE;

    for (const Reading *reading = readings; reading->fits && !found; reading++) {
        for (guint i = 0; i < count; i++) {
            marks[i] = eligible[i] && reading->fits(recording, i, valid, reading->test);
            found |= marks[i];
        }
    }
    return found ? g_steal_pointer(&marks) : NULL;
}

typedef guint (*SourceOf)(const TksCatalog *catalog, guint32 index);

/* Takes "SOURCE/" off the selector, and leaves only that source's items eligible. */
static const char *narrow_to_source(const TksCatalog *catalog, const char *selector,
                                    SourceOf source_of, guint8 *eligible, guint count)
{
    for (guint source = 0; source < catalog->sources->len; source++) {
        const char *rest = tks_name_in_source(selector, tks_catalog_source(catalog, source)->name);

        for (guint32 i = 0; rest && i < count; i++)
            eligible[i] &= source_of(catalog, i) == source;
        if (rest)
            return rest;
    }
    return selector;
}

void tks_fail_in_two_sources(const char *selector, const char *one, const char *other,
                             GError **error)
{
    g_autofree char *shown = tks_text_excerpt(tks_text(selector));

    g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH,
                _("“%s” is in more than one source. Write “%s/%s” or “%s/%s”."), shown, one, shown,
                other, shown);
}

/* Takes the marks, and returns them unless a plain name has marked several sources. */
static guint8 *require_one_source(const TksCatalog *catalog, const char *selector,
                                  SourceOf source_of, guint8 *marks, guint count, GError **error)
{
    guint32 first = TKS_NONE;

    for (guint32 i = 0; catalog->sources->len > 1 && !strpbrk(selector, "*?") && i < count; i++) {
        if (marks[i] && first == TKS_NONE)
            first = source_of(catalog, i);
        if (marks[i] && source_of(catalog, i) != first) {
            tks_fail_in_two_sources(selector, tks_catalog_source(catalog, first)->name,
                                    tks_catalog_source(catalog, source_of(catalog, i))->name,
                                    error);
            g_free(marks);
            return NULL;
        }
    }
    return marks;
}

guint8 *tks_secondary_events(const TksRecording *recording)
{
    static const char *const topics[] = {"flow", "link", "timerlat", "marker", NULL};
    const TksCatalog *catalog = recording->catalog;
    guint8 *marks = g_new0(guint8, catalog->events->len + 1);

    for (guint32 i = 0; i < catalog->events->len; i++) {
        const TksEvent *event = tks_catalog_event(catalog, i);

        marks[i] = event->counts[TKS_LOG_SOURCE] == 0 && g_strv_contains(topics, event->topic);
    }
    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        if (marks[stream->event] && stream->kind != TKS_KIND_CHECKPOINT)
            marks[stream->event] =
                !g_str_equal(tks_catalog_event(catalog, stream->event)->topic, "marker");
    }
    return marks;
}

guint8 *tks_select_events(const TksRecording *recording, const char *selector, GError **error)
{
    static const Reading readings[] = {
        {full_name_fits, equals},
        {bare_name_fits, equals},
        {any_name_fits, g_pattern_match_simple},
        {any_name_fits, equals_in_any_case},
        {0},
    };
    guint count = recording->catalog->events->len;
    g_autofree guint8 *eligible = g_new0(guint8, count + 1);
    g_autofree guint8 *secondary = tks_secondary_events(recording);
    g_autofree guint8 *primary = g_new0(guint8, count + 1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *shown = NULL;
    g_autofree char *nearest = NULL;
    const char *own = narrow_to_source(recording->catalog, selector, tks_source_of_event,
                                       memset(eligible, TRUE, count), count);
    guint8 *marks;

    for (guint i = 0; i < count; i++) {
        const TksEventName *event = &recording->event_names[i];
        gboolean is_bare = !strchr(selector, ':') && !g_ascii_isdigit(*event->name);

        eligible[i] &= (guint8)has_records(tks_catalog_event(recording->catalog, i)->counts);
        primary[i] = eligible[i] && (!secondary[i] || full_name_fits(recording, i, own, equals));
        if (eligible[i])
            g_ptr_array_add(names, (gpointer)(is_bare ? event->name : event->full));
    }
    if ((marks = mark(recording, own, readings, primary, count)) ||
        (marks = mark(recording, own, readings, eligible, count)))
        return require_one_source(recording->catalog, selector, tks_source_of_event, marks, count,
                                  error);
    if (!error)
        return NULL;
    shown = tks_text_excerpt(tks_text(selector));
    nearest = tks_text_nearest(selector, names);
    g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH, _("No event matches “%s”. Nearest: %s."),
                shown, nearest);
    return NULL;
}

guint8 *tks_select_lanes(const TksRecording *recording, const char *selector, GError **error)
{
    static const Reading readings[] = {
        {lane_name_fits, equals},
        {thread_id_fits, equals},
        {thread_name_fits, equals},
        {lane_name_fits, g_pattern_match_simple},
        {lane_name_fits, equals_in_any_case},
        {0},
    };
    guint count = recording->catalog->lanes->len;
    g_autofree guint8 *eligible = memset(g_malloc(count + 1), TRUE, count);
    const char *own =
        narrow_to_source(recording->catalog, selector, tks_source_of_lane, eligible, count);
    guint8 *marks = mark(recording, own, readings, eligible, count);
    g_autoptr(GPtrArray) names = NULL;
    g_autofree char *shown = NULL;
    g_autofree char *nearest = NULL;

    if (marks)
        return require_one_source(recording->catalog, selector, tks_source_of_lane, marks, count,
                                  error);
    if (!error)
        return NULL;
    names = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        if (has_records(tks_catalog_lane(recording->catalog, i)->counts))
            g_ptr_array_add(names, (gpointer)tks_recording_lane_name(recording, i));
    shown = tks_text_excerpt(tks_text(selector));
    nearest = tks_text_nearest(selector, names);
    g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH, _("No lane matches “%s”. Nearest: %s."),
                shown, nearest);
    return NULL;
}

static int compare_events(gconstpointer a, gconstpointer b, gpointer catalog)
{
    const TksEvent *x = tks_catalog_event(catalog, *(const guint32 *)a);
    const TksEvent *y = tks_catalog_event(catalog, *(const guint32 *)b);
    int order = (int)tks_source_of_event(catalog, *(const guint32 *)a) -
                (int)tks_source_of_event(catalog, *(const guint32 *)b);

    order = order ? order : strverscmp(x->topic, y->topic);
    return order ? order : strverscmp(x->name, y->name);
}

GArray *tks_list_events(const TksRecording *recording)
{
    GArray *events = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 i = 0; i < recording->catalog->events->len; i++)
        if (has_records(tks_catalog_event(recording->catalog, i)->counts))
            g_array_append_val(events, i);
    g_array_sort_with_data(events, compare_events, (gpointer)recording->catalog);
    return events;
}

static int compare_lanes(gconstpointer a, gconstpointer b, gpointer catalog)
{
    const TksLane *x = tks_catalog_lane(catalog, *(const guint32 *)a);
    const TksLane *y = tks_catalog_lane(catalog, *(const guint32 *)b);
    int order = (int)tks_source_of_lane(catalog, *(const guint32 *)a) -
                (int)tks_source_of_lane(catalog, *(const guint32 *)b);

    if (order != 0)
        return order;
    if (x->process_id != y->process_id)
        return x->process_id < y->process_id ? -1 : 1;
    return (x->thread_id > y->thread_id) - (x->thread_id < y->thread_id);
}

GArray *tks_list_lanes(const TksRecording *recording)
{
    GArray *lanes = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 i = 0; i < recording->catalog->lanes->len; i++)
        if (has_records(tks_catalog_lane(recording->catalog, i)->counts))
            g_array_append_val(lanes, i);
    g_array_sort_with_data(lanes, compare_lanes, (gpointer)recording->catalog);
    return lanes;
}
