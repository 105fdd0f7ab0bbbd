#include "plot/figure/plot.h"
#include "cli/call-options.h"
#include "cli/json.h"

typedef struct {
    char *kind;
    char *output;
    char *size;
    char *title;
    char *tracks;
    char *length_scale;
    char *count_scale;
    char *rank;
    gboolean cycles;
    TksCallOptions calls;
} Options;

static const TksOption options_table[] = {
    {"kind", "KIND", N_("timeline, histogram, over-time, tail, flame or why"),
     G_STRUCT_OFFSET(Options, kind), FALSE},
    {"output", "FILE", N_("The .svg, .pdf or .png file to write"), G_STRUCT_OFFSET(Options, output),
     FALSE},
    {"size", "WxH", N_("In pixels, from 320x200 to 8000x8000"), G_STRUCT_OFFSET(Options, size),
     FALSE},
    {"title", "TEXT", N_("The title; an empty one leaves it out"), G_STRUCT_OFFSET(Options, title),
     FALSE},
    {"track", "NAME", N_("Draw only the tracks or groups whose names hold this; may be repeated"),
     G_STRUCT_OFFSET(Options, tracks), TRUE},
    {"latency-scale", "SCALE", N_("linear or log; by default, whichever suits the data"),
     G_STRUCT_OFFSET(Options, length_scale), FALSE},
    {"count-scale", "SCALE", N_("The same for a histogram’s counts"),
     G_STRUCT_OFFSET(Options, count_scale), FALSE},
    {"rank", "N", N_("For why: the Nth-worst interval, not the worst"),
     G_STRUCT_OFFSET(Options, rank), FALSE},
    {"cycles", NULL, N_("Show cycles although the clock rate is known"),
     G_STRUCT_OFFSET(Options, cycles), FALSE},
    TKS_CALL_OPTIONS(Options),
    {0},
};

static gboolean parse_size(const char *text, TksPlotRequest *request, GError **error)
{
    g_auto(GStrv) parts =
        text ? g_regex_split_simple("\\s*(?:[xX]|×)\\s*", text, G_REGEX_RAW, 0) : NULL;
    guint64 width, height;

    if (!text)
        return TRUE;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[0], 10, TKS_PLOT_MIN_WIDTH, TKS_PLOT_MAX_SIZE, &width,
                                    NULL) ||
        !g_ascii_string_to_unsigned(parts[1], 10, TKS_PLOT_MIN_HEIGHT, TKS_PLOT_MAX_SIZE, &height,
                                    NULL))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("--size takes a width and a height from %dx%d to %dx%d, not “%s”."),
                        TKS_PLOT_MIN_WIDTH, TKS_PLOT_MIN_HEIGHT, TKS_PLOT_MAX_SIZE,
                        TKS_PLOT_MAX_SIZE, text);
    request->width = (int)width;
    request->height = (int)height;
    return TRUE;
}

static gboolean parse_scale(const char *option, const char *text, TksScale *scale, GError **error)
{
    if (!text)
        return TRUE;
    *scale = g_str_equal(text, "linear") ? TKS_SCALE_LINEAR : TKS_SCALE_LOGARITHMIC;
    return g_strv_contains((const char *[]){"linear", "log", "logarithmic", NULL}, text) ||
           tks_fail(error, TKS_ERROR_USAGE, _("--%s takes linear or log, not “%s”."), option, text);
}

static gboolean parse_options(const TksInvocation *invocation, TksPlotRequest *request,
                              TksChartRequest *chart, GError **error)
{
    const Options *options = invocation->options;

    if (!options->kind)
        return tks_fail(
            error, TKS_ERROR_USAGE,
            _("Choose the plot with --kind: timeline, histogram, over-time, tail, flame or why."));
    request->title = options->title;
    request->show_ticks = options->cycles;
    return tks_plot_kind_parse(options->kind, &request->kind, error) &&
           (!options->tracks || request->kind == TKS_PLOT_TIMELINE ||
            tks_fail(error, TKS_ERROR_USAGE,
                     _("--track is for --kind timeline. Choose pairs with --pair."))) &&
           (!(options->calls.source || options->calls.bottom_up) ||
            request->kind == TKS_PLOT_FLAME ||
            tks_fail(error, TKS_ERROR_USAGE,
                     _("--bottom-up and --source are for --kind flame."))) &&
           (!options->rank || request->kind == TKS_PLOT_WHY ||
            tks_fail(error, TKS_ERROR_USAGE, _("--rank is for --kind why."))) &&
           tks_invocation_check_output(invocation, options->output, error) &&
           tks_plot_check_path(options->output, error) &&
           parse_size(options->size, request, error) &&
           parse_scale("latency-scale", options->length_scale, &chart->length_scale, error) &&
           parse_scale("count-scale", options->count_scale, &chart->count_scale, error);
}

/* Takes the list, and returns one with only the tracks that `names` asks for. */
static TksTrackList *choose_tracks(TksTrackList *taken, const char *names, GError **error)
{
    g_autoptr(TksTrackList) all = taken;
    g_auto(GStrv) searches = tks_option_split(names, ";");
    g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (char **search = searches; *search; search++) {
        const TksTrackRow *rows;
        guint n_rows;

        tks_track_list_set_search(all, *search);
        rows = tks_track_list_rows(all, &n_rows);
        if (n_rows == 0) {
            g_set_error(
                error, TKS_ERROR, TKS_ERROR_NO_MATCH,
                _("No track or group has “%s” in its name. Leave out --track to see them all."),
                *search);
            return NULL;
        }
        for (guint i = 0; i < n_rows; i++)
            if (rows[i].track)
                g_ptr_array_add(ids, rows[i].track->id);
    }
    return ids->len > 0 ? tks_track_list_copy(all, (const char *const *)ids->pdata)
                        : g_steal_pointer(&all);
}

static GArray *markers_of(const TksRecording *recording)
{
    const GArray *settings = recording->setup->sections[TKS_SECTION_MARKERS];
    GArray *markers = g_array_new(FALSE, FALSE, sizeof(TksMarker));

    for (guint i = 0; i < settings->len; i++) {
        const TksSetting *setting = &g_array_index(settings, TksSetting, i);
        TksWide time;

        if (tks_ticks_parse(setting->key, &recording->clock, &time, NULL) &&
            tks_range_contains(TKS_RANGE_ALL, time))
            g_array_append_vals(markers, &(TksMarker){(TksTime)time, setting->value}, 1);
    }
    return markers;
}

static TksPlot *plot_timeline(const TksInvocation *invocation, TksPlotRequest request,
                              TksRecording *recording, GPtrArray *latencies, GError **error)
{
    g_autoptr(TksTrackList) tracks = tks_track_list_new(recording);
    g_autofree TksIntervals **pairs = g_new(TksIntervals *, latencies->len);
    g_autoptr(GArray) markers = markers_of(recording);
    TksPriority *priorities = tks_priorities_read(recording, invocation->job, error);

    if (!priorities)
        return NULL;
    tks_track_list_set_priorities(tracks, priorities);
    for (guint i = 0; i < latencies->len; i++)
        pairs[i] = ((TksLatency *)latencies->pdata[i])->intervals;
    tks_track_list_set_pairs(tracks, pairs, latencies->len);
    tracks = choose_tracks(tracks, ((const Options *)invocation->options)->tracks, error);
    request.tracks = tracks;
    request.range = TKS_RANGE_ALL;
    request.markers = (const TksMarker *)markers->data;
    request.n_markers = markers->len;
    if (!tracks || !tks_invocation_range(invocation, recording, &request.range, error))
        return NULL;
    return tks_plot_new(&request, invocation->job, error);
}

static TksPlot *plot_charts(const TksInvocation *invocation, TksPlotRequest request,
                            TksChartRequest chart, GPtrArray *latencies, GError **error)
{
    g_autofree TksChartRequest *charts = g_new(TksChartRequest, latencies->len);

    for (guint i = 0; i < latencies->len; i++) {
        charts[i] = chart;
        charts[i].latency = latencies->pdata[i];
        charts[i].colour = i;
    }
    request.charts = charts;
    request.n_charts = latencies->len;
    return tks_plot_new(&request, invocation->job, error);
}

static TksPlot *plot_pairs(const TksInvocation *invocation, TksPlotRequest request,
                           TksChartRequest chart, TksRecording *recording, GError **error)
{
    gboolean is_timeline = request.kind == TKS_PLOT_TIMELINE;
    g_autoptr(GPtrArray) rules = tks_invocation_rules(invocation, recording, !is_timeline, error);
    g_autoptr(GPtrArray) latencies =
        rules ? tks_invocation_measure(invocation, recording, rules, error) : NULL;

    if (!latencies)
        return NULL;
    return is_timeline ? plot_timeline(invocation, request, recording, latencies, error)
                       : plot_charts(invocation, request, chart, latencies, error);
}

static TksPlot *plot_calls(const TksInvocation *invocation, TksPlotRequest request,
                           TksRecording *recording, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksCallTree) tree =
        tks_invocation_call_tree(invocation, recording, &options->calls, error);

    request.calls = tree;
    return tree ? tks_plot_new(&request, invocation->job, error) : NULL;
}

static TksPlot *plot_why(const TksInvocation *invocation, TksPlotRequest request,
                         TksRecording *recording, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(GArray) markers = markers_of(recording);
    g_autoptr(TksLatency) latency = NULL;
    g_autoptr(TksExplanation) explanation = NULL;
    TksClock clock = recording->clock;
    guint64 rank = 1;

    if (options->cycles && clock.kind != TKS_TICK_TIME)
        clock.ticks = 0;
    if (!tks_parse_count_option("rank", options->rank, &rank, error) ||
        !(latency = tks_invocation_measure_one(invocation, recording, error)) ||
        !(explanation =
              tks_explanation_new_for_rank(latency, rank, &clock, invocation->job, error)))
        return NULL;
    request.explanation = explanation;
    request.markers = (const TksMarker *)markers->data;
    request.n_markers = markers->len;
    return tks_plot_new(&request, invocation->job, error);
}

static void write_json(const TksPlot *plot, const char *output)
{
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_string(json, "output", output);
    tks_json_integer(json, "width", tks_plot_width(plot));
    tks_json_integer(json, "height", tks_plot_height(plot));
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    TksPlotRequest request = {0};
    TksChartRequest chart = {0};
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksPlot) plot = NULL;

    if (!parse_options(invocation, &request, &chart, error) ||
        !(recording = tks_invocation_open(invocation, invocation->arguments[0], error)))
        return FALSE;
    plot = request.kind == TKS_PLOT_FLAME ? plot_calls(invocation, request, recording, error)
           : request.kind == TKS_PLOT_WHY
               ? plot_why(invocation, request, recording, error)
               : plot_pairs(invocation, request, chart, recording, error);
    if (!plot || !tks_plot_save(plot, options->output, TRUE, error))
        return FALSE;
    if (invocation->json)
        write_json(plot, options->output);
    return TRUE;
}

const TksCommand tks_command_plot = {
    .name = "plot",
    .arguments = "FILE",
    .summary = N_("Draw the timeline, a latency plot, a path or a flame graph as SVG, PDF or PNG"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
