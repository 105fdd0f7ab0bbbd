#include "model/timeline/view.h"

#include "base/error.h"

#define GLIDE_PAUSE (700 * G_TIME_SPAN_MILLISECOND)
#define MAX_PLACES 200
#define WHOLE_SCOPE "all"

typedef struct {
    TksViewport viewport;
    TksRange scope;
} Place;

static gboolean ranges_equal(TksRange a, TksRange b)
{
    return a.from == b.from && a.to == b.to;
}

static gboolean go_to(TksView *view, Place place)
{
    gboolean is_new_scope = !view->has_selection && !ranges_equal(place.scope, view->scope);

    view->viewport = place.viewport;
    if (is_new_scope)
        view->scope = place.scope;
    return is_new_scope;
}

static void remember_place(TksView *view, GArray *places)
{
    Place here = {view->viewport,
                  view->has_selection ? tks_viewport_range(view->viewport) : view->scope};

    if (places->len == MAX_PLACES)
        g_array_remove_index(places, 0);
    g_array_append_val(places, here);
}

gboolean tks_view_move(TksView *view, TksViewport viewport, TksMove move)
{
    gint64 now = g_get_monotonic_time();

    if (!tks_viewport_equal(viewport, view->viewport)) {
        if (move != TKS_MOVE_GLIDE || now - view->last_glide > GLIDE_PAUSE)
            remember_place(view, view->back);
        g_array_set_size(view->forward, 0);
        view->last_glide = move == TKS_MOVE_GLIDE ? now : 0;
    }
    return go_to(view, (Place){viewport, move == TKS_MOVE_VISIT ? view->scope
                                                                : tks_viewport_range(viewport)});
}

gboolean tks_view_retrace(TksView *view, gboolean forwards)
{
    GArray *places = forwards ? view->forward : view->back;
    Place place;

    if (places->len == 0)
        return FALSE;
    place = g_array_index(places, Place, places->len - 1);
    g_array_set_size(places, places->len - 1);
    remember_place(view, forwards ? view->back : view->forward);
    view->last_glide = 0;
    return go_to(view, place);
}

gboolean tks_view_select(TksView *view, const TksRange *range)
{
    if (!range && !view->has_selection)
        return FALSE;
    view->has_selection = range != NULL;
    view->scope = range ? *range : tks_viewport_range(view->viewport);
    return TRUE;
}

char *tks_view_describe_scope(const TksView *view, const TksClock *clock)
{
    g_autofree char *from = tks_format_time(clock, view->scope.from);
    g_autofree char *time = tks_format_time(clock, view->scope.to);
    g_autofree char *to = tks_clock_is_known(clock)
                              ? g_strdup(time)
                              : g_strconcat(time, " ", tks_unit_choose(clock, 1).symbol, NULL);

    if (view->has_selection)
        return g_strdup_printf(_("Selection: %s to %s"), from, to);
    if (ranges_equal(view->scope, view->bounds))
        return g_strdup(_("Whole recording"));
    if (ranges_equal(view->scope, tks_viewport_range(view->viewport)))
        return g_strdup_printf(_("Visible range: %s to %s"), from, to);
    return g_strdup_printf(_("Earlier view: %s to %s"), from, to);
}

static void store_range(TksSetup *setup, const char *key, const TksRange *range)
{
    char from[TKS_WIDE_TEXT_SIZE];
    char to[TKS_WIDE_TEXT_SIZE];
    g_autofree char *text = range ? g_strconcat(tks_wide_to_text(range->from, from), " ",
                                                tks_wide_to_text(range->to, to), NULL)
                                  : NULL;

    tks_setup_set(setup, TKS_SECTION_VIEW, key, text);
}

void tks_view_store(const TksView *view, TksSetup *setup)
{
    TksRange visible = tks_viewport_range(view->viewport);
    /* A jump to an interval leaves its scope behind. */
    gboolean is_kept = !view->has_selection && !ranges_equal(view->scope, visible);

    store_range(setup, "range", ranges_equal(visible, view->bounds) ? NULL : &visible);
    store_range(setup, "selection", view->has_selection ? &view->scope : NULL);
    /* The whole recording stays whole, however long it is when it is next read. */
    if (is_kept && ranges_equal(view->scope, view->bounds))
        tks_setup_set(setup, TKS_SECTION_VIEW, "scope", WHOLE_SCOPE);
    else
        store_range(setup, "scope", is_kept ? &view->scope : NULL);
}

/* FALSE unless a range is stored, and has some of the recording in it. */
static gboolean restore_range(const TksRecording *recording, const TksSetup *setup, const char *key,
                              TksRange *range)
{
    g_auto(GStrv) edges = tks_option_split(tks_setup_get(setup, TKS_SECTION_VIEW, key), " ");
    TksRange bounds = tks_timeline_bounds(recording->catalog);

    return g_strv_length(edges) == 2 &&
           tks_recording_parse_range(recording, edges[0], edges[1], range, NULL) &&
           range->from < bounds.to && range->to > bounds.from;
}

void tks_view_init(TksView *view, const TksRecording *recording, const TksSetup *setup)
{
    TksRange bounds = tks_timeline_bounds(recording->catalog);
    TksRange range = bounds;

    *view = (TksView){.bounds = bounds,
                      .back = g_array_new(FALSE, FALSE, sizeof(Place)),
                      .forward = g_array_new(FALSE, FALSE, sizeof(Place))};
    view->viewport = tks_viewport_clamp(
        tks_viewport_of(restore_range(recording, setup, "range", &range) ? range : bounds), bounds);
    view->has_selection = restore_range(recording, setup, "selection", &range);
    if (view->has_selection || restore_range(recording, setup, "scope", &range))
        view->scope = range;
    else if (g_strcmp0(tks_setup_get(setup, TKS_SECTION_VIEW, "scope"), WHOLE_SCOPE) == 0)
        view->scope = bounds;
    else
        view->scope = tks_viewport_range(view->viewport);
}

void tks_view_clear(TksView *view)
{
    g_clear_pointer(&view->back, g_array_unref);
    g_clear_pointer(&view->forward, g_array_unref);
}
