#include "fuzz/exercise.h"

#include "base/error.h"
#include "model/budgets/check.h"
#include "model/counters/changes.h"
#include "model/counters/counters.h"
#include "model/explain/explain.h"
#include "model/latency/groups.h"
#include "model/latency/latency-text.h"
#include "model/records/bins.h"
#include "plot/figure/plot.h"

enum {
    MAX_RECORDS = 2000,
    MAX_TRACKS = 64,
    MAX_PAIRS = 3,
    N_BINS = 40,
};

typedef struct {
    TksRecording *recording;
    TksFuzzDepth depth;
    gboolean may_be_damaged;
    GError *error;
} Exercise;

/* Takes the outcome of a call that was given `&exercise->error`. */
static gboolean went_well(Exercise *exercise, gboolean succeeded)
{
    g_autoptr(GError) error = g_steal_pointer(&exercise->error);

    g_assert_true(succeeded == (error == NULL));
    if (!exercise->may_be_damaged && g_error_matches(error, TKS_ERROR, TKS_ERROR_DAMAGED))
        g_assert_no_error(error);
    return succeeded;
}

static gboolean describe_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    g_autofree char *text = tks_field_reader_describe(reader, record);
    guint *left = data;

    g_assert_true(g_utf8_validate(text, -1, NULL));
    return --*left > 0;
}

static void read_records(Exercise *exercise, const char *event)
{
    GError **error = &exercise->error;
    g_autoptr(TksFilter) filter = tks_filter_new(exercise->recording, event, NULL, NULL, error);
    g_autoptr(TksBins) bins = NULL;
    g_autoptr(TksCounterSet) counters = NULL;
    guint left = MAX_RECORDS;

    if (!went_well(exercise, filter != NULL))
        return;
    went_well(exercise,
              tks_filter_foreach(filter, TKS_RANGE_ALL, describe_record, &left, NULL, error));
    bins = tks_bins_count(filter, tks_recording_range(exercise->recording), N_BINS, NULL, error);
    went_well(exercise, bins != NULL);
    counters = tks_counters_measure(filter, TKS_RANGE_ALL, NULL, error);
    went_well(exercise, counters != NULL);
}

static void summarise(Exercise *exercise, TksRange range)
{
    guint n_tracks = MIN(exercise->recording->catalog->tracks->len, MAX_TRACKS);
    TksGrid grid = tks_grid_cover(range, N_BINS);
    guint32 tracks[MAX_TRACKS];
    g_autoptr(GPtrArray) series = NULL;

    for (guint i = 0; i < n_tracks; i++)
        tracks[i] = i;
    series = tks_profile_summarise(exercise->recording->profile, &grid, tracks, n_tracks, NULL,
                                   &exercise->error);
    went_well(exercise, series != NULL);
}

/* Draws into a single pixel: all the layout happens, and hardly any painting. */
static void plot(Exercise *exercise, const TksPlotRequest *request)
{
    g_autoptr(TksPlot) figure = tks_plot_new(request, NULL, &exercise->error);
    cairo_surface_t *surface;
    cairo_t *cr;

    if (!went_well(exercise, figure != NULL))
        return;
    surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1, 1);
    cr = cairo_create(surface);
    tks_plot_draw(figure, cr);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

static void plot_timeline(Exercise *exercise)
{
    g_autoptr(TksTrackList) tracks = tks_track_list_new(exercise->recording);

    plot(exercise, &(TksPlotRequest){TKS_PLOT_TIMELINE, .width = 2 * TKS_PLOT_MIN_WIDTH,
                                     .tracks = tracks, .range = TKS_RANGE_ALL});
}

static void plot_charts(Exercise *exercise, TksLatency *latency)
{
    for (TksPlotKind kind = TKS_PLOT_HISTOGRAM; kind <= TKS_PLOT_TAIL; kind++)
        plot(exercise, &(TksPlotRequest){kind, .width = TKS_PLOT_MIN_WIDTH, .n_charts = 1,
                                         .charts = &(TksChartRequest){.latency = latency}});
}

/* `latency` is nullable. */
static void list_calls(Exercise *exercise, const TksLatency *latency)
{
    GError **error = &exercise->error;
    TksCallRequest request = {exercise->recording, .range = TKS_RANGE_ALL, .latency = latency,
                              .is_bottom_up = latency != NULL};
    g_autoptr(TksCallTree) tree = NULL;

    if (tks_call_source_find(exercise->recording, NULL, &request.source, NULL, error))
        tree = tks_call_tree_new(&request, NULL, error);
    if (went_well(exercise, tree != NULL) && exercise->depth == TKS_FUZZ_PLOT)
        plot(exercise,
             &(TksPlotRequest){TKS_PLOT_FLAME, .width = TKS_PLOT_MIN_WIDTH, .calls = tree});
}

static void answer(Exercise *exercise, TksLatency *latency)
{
    GError **error = &exercise->error;
    g_autoptr(GArray) groups = NULL;
    g_autoptr(TksCounterChanges) changes = NULL;
    g_autoptr(TksExplanation) explanation = NULL;
    g_autoptr(TksCheck) check = NULL;

    g_strfreev(tks_latency_describe(latency, &exercise->recording->clock));
    groups = tks_latency_groups(latency, NULL, error);
    went_well(exercise, groups != NULL);
    changes = tks_counter_changes_new(latency, NULL, error);
    went_well(exercise, changes != NULL);
    explanation = tks_explanation_new_for_rank(latency, 1, NULL, NULL, error);
    went_well(exercise, explanation != NULL);
    check = tks_check_new(latency, latency, error);
    went_well(exercise, check != NULL);
    list_calls(exercise, latency);
    if (exercise->depth == TKS_FUZZ_PLOT)
        plot_charts(exercise, latency);
}

static void measure(Exercise *exercise, const TksPairRule *rule)
{
    GError **error = &exercise->error;
    g_autoptr(TksIntervals) intervals = tks_intervals_new(exercise->recording, rule, NULL, error);
    g_autoptr(TksLatency) latency = NULL;

    if (!went_well(exercise, intervals != NULL))
        return;
    latency = tks_latency_measure(intervals, TKS_RANGE_ALL, NULL, error);
    if (went_well(exercise, latency != NULL))
        answer(exercise, latency);
}

void tks_fuzz_exercise(TksRecording *recording, TksFuzzDepth depth, gboolean may_be_damaged)
{
    Exercise exercise = {recording, depth, may_be_damaged, NULL};
    TksRange whole = tks_recording_range(recording);
    g_autoptr(GPtrArray) rules = NULL;

    read_records(&exercise, NULL);
    read_records(&exercise, "*");
    summarise(&exercise, whole);
    summarise(&exercise, (TksRange){(whole.from + whole.to) / 2, (whole.from + whole.to) / 2 + 99});
    if (depth == TKS_FUZZ_PLOT)
        plot_timeline(&exercise);
    list_calls(&exercise, NULL);
    rules = tks_pairs_resolve(recording, NULL, NULL, &exercise.error);
    if (!went_well(&exercise, rules != NULL))
        return;
    for (guint i = 0; i < MIN(rules->len, MAX_PAIRS); i++)
        measure(&exercise, rules->pdata[i]);
}
