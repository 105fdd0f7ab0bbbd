/* Times one piece of work on a file, and prints the milliseconds that it took. */
#include "model/explain/classes.h"
#include "model/explain/explain.h"
#include "model/latency/pair-set.h"
#include "model/pairing/pairs.h"
#include "model/recording/recording-file.h"
#include "plot/figure/plot.h"

#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

enum {
    FRAME_BINS = 2000,
    FRAME_TRACKS = 30,
    SAMPLES = 7,
    CLASSED = 100000,
};

static gpointer must(gpointer result, GError **error)
{
    if (!result)
        g_error("%s", *error ? (*error)->message : "failed");
    return result;
}

static double milliseconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / 1000;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[SAMPLES])
{
    qsort(times, SAMPLES, sizeof *times, compare_doubles);
    return times[SAMPLES / 2];
}

static TksRecording *open_recording(const char *path)
{
    GError *error = NULL;

    return must(tks_recording_open(&(TksOpenRequest){.path = path}, NULL, &error), &error);
}

static TksIntervals *pair_up(TksRecording *recording, const TksPairRule *rule)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) rules = must(
        tks_pairs_resolve(recording, &(TksPairRequest){.options = rule}, NULL, &error), &error);

    return must(tks_intervals_new(recording, rules->pdata[0], NULL, &error), &error);
}

/* As the window does it, with the suggested pairs or none. */
static double reopen(const char *path, gboolean with_pairs)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(TksRecording) recording = open_recording(path);
    g_autoptr(TksTrackList) tracks = tks_track_list_new(recording);
    TksPlotRequest request = {TKS_PLOT_TIMELINE, .width = 1440, .height = 900, .tracks = tracks,
                              .range = TKS_RANGE_ALL};
    g_autoptr(TksPlot) plot = NULL;
    GError *error = NULL;

    if (with_pairs) {
        g_autoptr(GPtrArray) set =
            must(tks_pair_set_new(recording, recording->setup, NULL, NULL, NULL, &error), &error);
        g_autofree TksIntervals **pairs = g_new(TksIntervals *, set->len);

        for (guint i = 0; i < set->len; i++)
            pairs[i] = must(((TksPair *)set->pdata[i])->intervals, &error);
        tks_track_list_set_pairs(tracks, pairs, set->len);
    }
    plot = must(tks_plot_new(&request, NULL, &error), &error);
    cairo_surface_destroy(tks_plot_render(plot, 1));
    return milliseconds_since(start);
}

static double time_reopen(const char *path)
{
    return reopen(path, FALSE);
}

static double time_reopen_with_pairs(const char *path)
{
    return reopen(path, TRUE);
}

static int compare_busiest_first(gconstpointer a, gconstpointer b, gpointer tracks)
{
    guint64 x = g_array_index((GArray *)tracks, TksStoredTrack, *(const guint32 *)a).count;
    guint64 y = g_array_index((GArray *)tracks, TksStoredTrack, *(const guint32 *)b).count;

    return (x < y) - (x > y);
}

/* The busiest tracks at every zoom. Each view is somewhere else, so few chunks are cached. */
static double time_worst_frame(const char *path)
{
    g_autoptr(TksRecording) recording = open_recording(path);
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    TksRange all = tks_recording_range(recording);
    double worst = 0;

    for (guint32 i = 0; i < recording->catalog->tracks->len; i++)
        g_array_append_val(tracks, i);
    g_array_sort_with_data(tracks, compare_busiest_first, recording->catalog->tracks);
    for (guint shift = 0; (TksWide)FRAME_BINS << shift < 2 * (all.to - all.from); shift++) {
        TksWide room = MAX(all.to - all.from - ((TksWide)FRAME_BINS << shift), 0);
        double times[SAMPLES];

        for (guint i = 0; i < SAMPLES; i++) {
            TksWide from = all.from + (TksWide)((double)room * g_rand_double(rand));
            TksGrid grid = {from >> shift << shift, shift, FRAME_BINS};
            gint64 start = g_get_monotonic_time();
            GError *error = NULL;

            g_ptr_array_unref(must(
                tks_profile_summarise(recording->profile, &grid, &g_array_index(tracks, guint32, 0),
                                      MIN(tracks->len, FRAME_TRACKS), NULL, &error),
                &error));
            times[i] = milliseconds_since(start);
        }
        worst = MAX(worst, median(times));
    }
    return worst;
}

static double time_pairing(const char *path)
{
    g_autoptr(TksRecording) recording = open_recording(path);
    gint64 start = g_get_monotonic_time();
    g_autoptr(TksIntervals) intervals = pair_up(recording, &(TksPairRule){.pair = (char *)"step"});
    GError *error = NULL;

    tks_latency_unref(must(tks_latency_measure(intervals, TKS_RANGE_ALL, NULL, &error), &error));
    return milliseconds_since(start);
}

static double time_explaining(const char *path)
{
    g_autoptr(TksRecording) recording = open_recording(path);
    g_autoptr(TksIntervals) intervals = pair_up(recording, &(TksPairRule){.pair = (char *)"step"});
    GError *error = NULL;
    g_autoptr(TksLatency) latency =
        must(tks_latency_measure(intervals, TKS_RANGE_ALL, NULL, &error), &error);
    gint64 start = g_get_monotonic_time();

    tks_explanation_free(must(tks_explanation_new(latency, &latency->statistics.tally.worst,
                                                  &recording->clock, NULL, &error),
                              &error));
    return milliseconds_since(start);
}

static TksLatency *measure_wake_ups(TksRecording *recording, char *deadline)
{
    g_autoptr(TksIntervals) intervals =
        pair_up(recording, &(TksPairRule){.pair = (char *)"wake-up", .deadline = deadline});
    GError *error = NULL;

    return must(tks_latency_measure(intervals, TKS_RANGE_ALL, NULL, &error), &error);
}

static double time_wake_ups(const char *path)
{
    g_autoptr(TksRecording) recording = open_recording(path);
    gint64 start = g_get_monotonic_time();

    tks_latency_unref(measure_wake_ups(recording, NULL));
    return milliseconds_since(start);
}

/* With a deadline that at least the slowest CLASSED wake-ups miss. */
static double time_classing(const char *path)
{
    g_autoptr(TksRecording) recording = open_recording(path);
    g_autoptr(TksLatency) latency = measure_wake_ups(recording, NULL);
    g_autofree char *deadline = NULL;
    GError *error = NULL;
    TksLength length = 0;
    gint64 start;

    tks_distribution_select(latency->lengths, latency->statistics.count - CLASSED + 1, &length,
                            NULL);
    deadline = g_strdup_printf("%" G_GUINT64_FORMAT, length - 1);
    tks_latency_unref(latency);
    latency = measure_wake_ups(recording, deadline);
    start = g_get_monotonic_time();
    tks_classes_unref(must(tks_classes_new(latency, NULL, NULL, &error), &error));
    return milliseconds_since(start);
}

/* Half of the lanes, so 50 M intervals in 100 M records. */
static TksIntervals *pair_half(TksRecording *recording)
{
    return pair_up(recording, &(TksPairRule){.period = (char *)"*", .lane = (char *)"big*"});
}

/* Nearly everything, with ends that fall anywhere. */
static TksRange wide_selection(const TksRecording *recording, guint sample)
{
    TksRange all = tks_recording_range(recording);

    return (TksRange){tks_range_edge(all, 1 + sample, 997),
                      tks_range_edge(all, 996 - 2 * sample, 997)};
}

static double time_selection(const char *path)
{
    g_autoptr(TksRecording) recording = open_recording(path);
    g_autoptr(TksIntervals) intervals = pair_half(recording);
    double times[SAMPLES];

    for (guint i = 0; i < SAMPLES; i++) {
        gint64 start = g_get_monotonic_time();
        GError *error = NULL;
        g_autoptr(TksLatency) latency = must(
            tks_latency_measure(intervals, wide_selection(recording, i), NULL, &error), &error);

        tks_chart_unref(
            must(tks_chart_new(TKS_PLOT_HISTOGRAM, &(TksChartRequest){.latency = latency}, 520,
                               NULL, &error),
                 &error));
        times[i] = milliseconds_since(start);
    }
    return median(times);
}

static gboolean collect_lengths(const TksInterval *entries, gsize n, gpointer lengths)
{
    for (gsize i = 0; i < n; i++)
        if (entries[i].outcome == TKS_OUTCOME_MATCHED)
            g_array_append_val(lengths, entries[i].length);
    return TRUE;
}

/* Hoare's, over values[low...high]. */
static void quickselect(TksLength *values, gssize low, gssize high, gssize wanted)
{
    while (low < high) {
        TksLength pivot = values[low + (high - low) / 2];
        gssize left = low, right = high;

        while (left <= right) {
            TksLength value;

            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            value = values[left];
            values[left++] = values[right];
            values[right--] = value;
        }
        low = wanted >= left ? left : wanted <= right ? low : high;
        high = wanted <= right ? right : high;
    }
}

/* From lengths in memory: a copy, and the four percentiles, each among what the last left above. */
static double time_quickselect(const char *path)
{
    static const guint32 per_mille[] = {500, 900, 990, 999};
    g_autoptr(TksRecording) recording = open_recording(path);
    g_autoptr(TksIntervals) intervals = pair_half(recording);
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(TksLength));
    g_autofree TksLength *copy = NULL;
    double times[SAMPLES];

    tks_intervals_foreach(intervals, wide_selection(recording, 0), collect_lengths, lengths, NULL,
                          NULL);
    copy = g_new0(TksLength, lengths->len + 1);
    for (guint i = 0; i < SAMPLES; i++) {
        gint64 start = g_get_monotonic_time();
        gssize low = 0;

        memcpy(copy, lengths->data, lengths->len * sizeof *copy);
        for (guint p = 0; p < G_N_ELEMENTS(per_mille); p++) {
            gssize wanted =
                (gssize)tks_percentile_rank(per_mille[p] * (TKS_PERCENT / 10), lengths->len) - 1;

            quickselect(copy, low, lengths->len - 1, wanted);
            low = wanted;
        }
        times[i] = milliseconds_since(start);
    }
    return median(times);
}

static int take_text(void *context, const unsigned char *text, size_t length)
{
    return TRUE;
}

static int take_number(void *context, const char *text, size_t length)
{
    return TRUE;
}

/* Every token is delivered, and nothing is done with it. */
static double time_bare_yajl(const char *path)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = take_number, .yajl_string = take_text, .yajl_map_key = take_text};
    static unsigned char block[1 << 18];
    gint64 start = g_get_monotonic_time();
    yajl_handle parser = yajl_alloc(&callbacks, NULL, NULL);
    FILE *file = fopen(path, "rbe");

    g_assert(file);
    for (gsize size; (size = fread(block, 1, sizeof block, file)) > 0;)
        if (yajl_parse(parser, block, size) != yajl_status_ok)
            g_error("%s is not JSON", path);
    fclose(file);
    yajl_free(parser);
    return milliseconds_since(start);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*time)(const char *path);
    } pieces[] = {
        {"reopen", time_reopen},           {"reopen-pairs", time_reopen_with_pairs},
        {"frame", time_worst_frame},       {"pair", time_pairing},
        {"explain", time_explaining},      {"selection", time_selection},
        {"quickselect", time_quickselect}, {"yajl", time_bare_yajl},
        {"wake-ups", time_wake_ups},       {"classes", time_classing},
    };

    for (guint i = 0; argc == 3 && i < G_N_ELEMENTS(pieces); i++)
        if (g_str_equal(argv[1], pieces[i].name))
            return printf("%.3f\n", pieces[i].time(argv[2])) < 0;
    fputs("Usage: bench-measure WORK FILE\n", stderr);
    return EXIT_FAILURE;
}
