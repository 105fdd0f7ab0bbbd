#include "model/records/bins.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/record-options.h"
#include "cli/table.h"

typedef struct {
    char *count;
    char *event;
    char *lane;
    char *where;
} Options;

static const TksOption options_table[] = {
    {"count", "N", N_("The number of bins"), G_STRUCT_OFFSET(Options, count), FALSE},
    TKS_RECORD_OPTIONS(Options),
    {0},
};

static void write_json(const TksBins *bins, const TksClock *clock)
{
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_clock(json, clock);
    tks_json_open_array(json, "edges");
    for (guint i = 0; i <= bins->n_bins; i++)
        tks_json_integer(json, NULL, bins->edges[i]);
    tks_json_close_array(json);
    tks_json_open_array(json, "counts");
    for (guint i = 0; i < bins->n_bins; i++)
        tks_json_integer(json, NULL, bins->counts[i]);
    tks_json_close_array(json);
    tks_json_integer(json, "below", bins->below);
    tks_json_integer(json, "above", bins->above);
}

static char *edge_heading(const char *title, const TksClock *clock)
{
    return tks_clock_is_known(clock)
               ? g_strdup(title)
               : tks_text_table_heading(title, tks_unit_choose(clock, 0).symbol);
}

static void print_table(const TksBins *bins, const TksClock *clock)
{
    g_autoptr(TksTextTable) table = tks_text_table_new("rrr");

    tks_text_table_take(table, edge_heading(_("From"), clock));
    tks_text_table_take(table, edge_heading(_("To"), clock));
    tks_text_table_add(table, _("Records"));
    tks_text_table_add(table, _("below"));
    tks_text_table_take(table, tks_format_time(clock, bins->edges[0]));
    tks_text_table_take(table, tks_format_count(bins->below));
    for (guint i = 0; i < bins->n_bins; i++) {
        tks_text_table_take(table, tks_format_time(clock, bins->edges[i]));
        tks_text_table_take(table, tks_format_time(clock, bins->edges[i + 1]));
        tks_text_table_take(table, tks_format_count(bins->counts[i]));
    }
    tks_text_table_take(table, tks_format_time(clock, bins->edges[bins->n_bins]));
    tks_text_table_add(table, _("above"));
    tks_text_table_take(table, tks_format_count(bins->above));
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksFilter) filter = NULL;
    g_autoptr(TksBins) bins = NULL;
    guint64 count = 0;
    TksRange range;

    if (!options->count)
        return tks_fail(error, TKS_ERROR_USAGE, _("Give the number of bins with --count."));
    if (!tks_parse_count_option("count", options->count, &count, error) ||
        !(recording = tks_invocation_open(invocation, invocation->arguments[0], error)))
        return FALSE;
    range = tks_recording_range(recording);
    if (!tks_invocation_range(invocation, recording, &range, error) ||
        !(filter =
              tks_filter_new(recording, options->event, options->lane, options->where, error)) ||
        !(bins = tks_bins_count(filter, range, count, invocation->job, error)))
        return FALSE;
    (invocation->json ? write_json : print_table)(bins, &recording->clock);
    return TRUE;
}

const TksCommand tks_command_bins = {
    .name = "bins",
    .arguments = "FILE",
    .summary = N_("Count records in equal stretches of time"),
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
