#include "model/compare/compare.h"
#include "cli/figures.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/two-recordings.h"
#include "plot/figure/plot.h"

#include <math.h>

typedef struct {
    char *threshold;
    gboolean markdown;
    char *histogram;
    char *tail;
} Options;

static const TksOption options_table[] = {
    /* xgettext:no-c-format */
    {"threshold", "PERCENT", N_("The smallest change that matters; 2% unless given"),
     G_STRUCT_OFFSET(Options, threshold), FALSE},
    {"markdown", NULL, N_("Print a table for a pull request"), G_STRUCT_OFFSET(Options, markdown),
     FALSE},
    {"histogram", "OUT", N_("Also draw both runs’ histograms, as .svg, .pdf or .png"),
     G_STRUCT_OFFSET(Options, histogram), FALSE},
    {"tail", "OUT", N_("The same for their tail curves"), G_STRUCT_OFFSET(Options, tail), FALSE},
    {0},
};

static void write_side(TksJson *json, const char *key, const TksLatency *latency,
                       TksStanding standing)
{
    tks_json_open_object(json, key);
    tks_json_clock(json, &latency->plan->recording->clock);
    tks_json_statistics(json, &latency->statistics, latency->plan);
    if (standing == TKS_STANDING_UNTESTED)
        tks_json_null(json, "holds");
    else
        tks_json_boolean(json, "holds", standing == TKS_STANDING_HOLDS);
    tks_json_close_object(json);
}

static void write_comparison(TksJson *json, const TksComparison *comparison)
{
    tks_json_open_object(json, NULL);
    tks_json_string(json, "name", comparison->newer->plan->rule->name);
    write_side(json, "base", comparison->base, comparison->standings[0]);
    write_side(json, "new", comparison->newer, comparison->standings[1]);
    tks_json_string(json, "verdict", tks_verdict_key(comparison->verdict));
    tks_json_real(json, "p_value", comparison->p_value);
    tks_json_string(json, "message", comparison->sentence);
    tks_json_string(json, "caveat", comparison->caveat);
    tks_json_open_object(json, "differences");
    for (TksCompared figure = 0; figure < TKS_N_COMPARED; figure++) {
        const TksDifference *difference = &comparison->differences[figure];

        tks_json_open_object(json, difference->key);
        tks_json_real(json, "change", difference->newer - difference->base);
        tks_json_real(json, "relative", difference->newer / difference->base - 1);
        tks_json_real(json, "low", difference->low);
        tks_json_real(json, "high", difference->high);
        tks_json_close_object(json);
    }
    tks_json_close_object(json);
    tks_json_close_object(json);
}

static void write_names(TksJson *json, const char *key, GPtrArray *names)
{
    tks_json_open_array(json, key);
    for (guint i = 0; i < names->len; i++)
        tks_json_string(json, NULL, names->pdata[i]);
    tks_json_close_array(json);
}

static void write_json(const TksComparisons *comparisons)
{
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_real(json, "threshold", comparisons->threshold);
    tks_json_open_array(json, "pairs");
    for (guint i = 0; i < comparisons->pairs->len; i++)
        write_comparison(json, comparisons->pairs->pdata[i]);
    tks_json_close_array(json);
    write_names(json, "only_in_base", comparisons->only_in_base);
    write_names(json, "only_in_new", comparisons->only_in_new);
}

static void add_length(TksTextTable *table, const TksUnit *unit, double length)
{
    tks_text_table_take(table, isnan(length) ? g_strdup("–") : tks_unit_format(unit, length));
}

/* A row with no change and no interval. */
static void add_sides(TksTextTable *table, const char *title, const char *base, const char *newer)
{
    const char *cells[] = {title, base, newer, "", ""};

    for (guint i = 0; i < G_N_ELEMENTS(cells); i++)
        tks_text_table_add(table, cells[i]);
}

static void add_counts(TksTextTable *table, const char *title, guint64 base, guint64 newer)
{
    g_autofree char *before = tks_format_count(base);
    g_autofree char *now = tks_format_count(newer);

    add_sides(table, title, before, now);
}

static void print_comparison(const TksComparison *comparison)
{
    const TksDifference *median = &comparison->differences[TKS_COMPARED_P50];
    TksUnit unit = tks_unit_choose(&comparison->clock, fmax(fmax(median->base, 0), median->newer));
    g_autofree char *name = tks_text_printable(comparison->newer->plan->rule->name);
    g_autoptr(TksTextTable) table = tks_text_table_new("lrrrr");

    tks_print("%s: %s\n%s\n", name, tks_verdict_label(comparison->verdict), comparison->sentence);
    if (comparison->caveat)
        tks_print("%s\n", comparison->caveat);
    tks_print("\n");
    tks_text_table_add(table, "");
    tks_text_table_add(table, _("Base"));
    tks_text_table_add(table, _("New"));
    tks_text_table_add(table, _("Change"));
    /* xgettext:no-c-format */
    tks_text_table_add(table, _("95% interval"));
    add_counts(table, "count", comparison->base->statistics.count,
               comparison->newer->statistics.count);
    if (tks_comparison_has_deadlines(comparison))
        add_counts(table, "misses", comparison->base->statistics.tally.misses,
                   comparison->newer->statistics.tally.misses);
    if (comparison->standings[0] != TKS_STANDING_UNTESTED ||
        comparison->standings[1] != TKS_STANDING_UNTESTED)
        add_sides(table, "budget", tks_standing_label(comparison->standings[0]),
                  tks_standing_label(comparison->standings[1]));
    for (TksCompared figure = 0; figure < TKS_N_COMPARED; figure++) {
        const TksDifference *difference = &comparison->differences[figure];

        tks_text_table_take(table, tks_text_table_heading(difference->key, unit.symbol));
        add_length(table, &unit, difference->base);
        add_length(table, &unit, difference->newer);
        tks_text_table_take(table, tks_difference_format_change(difference));
        tks_text_table_take(table, tks_difference_format_interval(difference));
    }
}

static void print_names(GPtrArray *names, const char *remark)
{
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = tks_text_printable(names->pdata[i]);

        tks_print("%s: %s\n\n", name, remark);
    }
}

static void print_comparisons(const TksComparisons *comparisons, gboolean as_markdown)
{
    g_autofree char *text = as_markdown ? tks_comparisons_to_markdown(comparisons)
                                        : tks_comparisons_describe_method(comparisons);

    if (as_markdown) {
        tks_print("%s", text);
        return;
    }
    for (guint i = 0; i < comparisons->pairs->len; i++) {
        print_comparison(comparisons->pairs->pdata[i]);
        tks_print("\n");
    }
    print_names(comparisons->only_in_base, _("Only in the base."));
    print_names(comparisons->only_in_new, _("Only in the new run."));
    tks_print("%s\n", text);
}

/* `path` is nullable. */
static gboolean save_overlay(const TksInvocation *invocation, const TksComparisons *comparisons,
                             TksPlotKind kind, const char *path, GError **error)
{
    g_autofree TksChartRequest *charts = g_new(TksChartRequest, comparisons->pairs->len);
    TksPlotRequest request = {kind, .charts = charts, .n_charts = comparisons->pairs->len};
    g_autoptr(TksPlot) plot = NULL;

    for (guint i = 0; i < comparisons->pairs->len; i++) {
        const TksComparison *comparison = comparisons->pairs->pdata[i];

        charts[i] = (TksChartRequest){comparison->newer, comparison->base, .colour = i};
    }
    return !path || (tks_invocation_check_output(invocation, path, error) &&
                     (plot = tks_plot_new(&request, invocation->job, error)) &&
                     tks_plot_save(plot, path, TRUE, error));
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    char **paths = invocation->arguments;
    TksPairRequest request = tks_invocation_request(invocation);
    g_autoptr(TksRecording) base = NULL;
    g_autoptr(TksRecording) newer = NULL;
    g_autoptr(TksComparisons) comparisons = NULL;
    TksRange base_range = TKS_RANGE_ALL;
    TksRange new_range = TKS_RANGE_ALL;
    double threshold = TKS_DEFAULT_THRESHOLD;

    if (options->markdown && invocation->json)
        return tks_fail(error, TKS_ERROR_USAGE, _("--markdown does not go with --json."));
    if ((options->threshold && !tks_threshold_parse(options->threshold, &threshold, error)) ||
        !(base = tks_invocation_open_one_of_two(invocation, paths[0], paths[1], error)) ||
        !(newer = tks_invocation_open_one_of_two(invocation, paths[1], paths[0], error)) ||
        !tks_invocation_range(invocation, base, &base_range, error) ||
        !tks_invocation_range(invocation, newer, &new_range, error) ||
        !(comparisons =
              tks_comparisons_new((TksSide){base, base_range}, (TksSide){newer, new_range},
                                  &request, threshold, invocation->job, error)) ||
        !save_overlay(invocation, comparisons, TKS_PLOT_HISTOGRAM, options->histogram, error) ||
        !save_overlay(invocation, comparisons, TKS_PLOT_TAIL, options->tail, error))
        return FALSE;
    for (guint i = 0; i < comparisons->pairs->len; i++) {
        const TksComparison *comparison = comparisons->pairs->pdata[i];

        tks_print_side_remarks(comparison->base, _("base"));
        tks_print_side_remarks(comparison->newer, _("new"));
    }
    if (invocation->json)
        write_json(comparisons);
    else
        print_comparisons(comparisons, options->markdown);
    return TRUE;
}

const TksCommand tks_command_compare = {
    .name = "compare",
    .arguments = "BASE NEW",
    .summary = N_("Say whether each pair got slower or faster between two recordings"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
