#include "app/tabs/latency-rows.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/core/helpers.h"
#include "model/latency/latency-text.h"
#include "model/measurement/notation.h"
#include "model/pairing/describe.h"
#include "model/recording/source-text.h"

#define MAX_SHOWN_GROUPS 2000

enum {
    COUNT_COLUMN = 1,
    MIN_COLUMN = 2,
    P99_COLUMN = 4,
    MISSES_COLUMN = 6,
    UNCERTAINTY_COLUMN = 7,
    SHARE_COLUMN = 8,
    RELATIVE_COLUMN = 9,
    BUDGET_COLUMN = 10,
};

static void show_column(TksTable *table, guint column, gboolean is_shown)
{
    gtk_column_view_column_set_visible(tks_table_column(table, column), is_shown);
}

void tks_latency_rows_add_columns(TksTable *table)
{
    tks_table_add_column(table, _("Pair"), TKS_COLUMN_NAME, 10);
    tks_table_add_column(table, _("Count"), TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, _("Min"), TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, "p50", TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, "p99", TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, _("Max"), TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, _("Misses"), TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, _("Uncertainty"), TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, _("Share"), TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, _("Relative"), TKS_COLUMN_NUMBER, 4);
    tks_table_add_column(table, _("Budget"), TKS_COLUMN_TEXT, 7);
    for (guint column = MISSES_COLUMN; column <= BUDGET_COLUMN; column++)
        show_column(table, column, FALSE);
    tks_table_make_optional(table, MIN_COLUMN);
    tks_table_make_optional(table, P99_COLUMN);
    tks_table_make_optional(table, COUNT_COLUMN);
    tks_table_make_sortable(table, G_MAXUINT);
}

static void add_statistics(TksRow *row, const TksStatistics *statistics,
                           const TksNotation *notation)
{
    TksLength lengths[] = {statistics->tally.min, statistics->p50, statistics->p99,
                           statistics->max};

    tks_row_add_count(row, statistics->count);
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
        if (statistics->count == 0)
            tks_row_add_missing(row);
        else
            tks_row_add_number(row, tks_notation_format(notation, lengths[i]), lengths[i]);
    }
}

static void add_misses(TksRow *row, const TksStatistics *statistics, const TksPairPlan *plan)
{
    if (plan->extras.has_deadline)
        tks_row_add_count(row, statistics->tally.misses)->style =
            statistics->tally.misses > 0 ? "error" : NULL;
    else
        tks_row_add_missing(row);
}

static void add_groups(TksRow *row, GArray *groups, const TksPairPlan *plan,
                       const TksNotation *notation)
{
    for (guint i = 0; i < MIN(groups->len, MAX_SHOWN_GROUPS); i++) {
        const TksGroup *group = &g_array_index(groups, TksGroup, i);
        g_autofree char *id = g_strconcat(row->id, "\n", group->name, NULL);
        TksRow *child = tks_row_new_child(row, id, row->tag);
        g_autofree char *label = tks_group_label(group->name);

        tks_row_add_text(child, label);
        add_statistics(child, &group->statistics, notation);
        add_misses(child, &group->statistics, plan);
    }
    if (groups->len > MAX_SHOWN_GROUPS) {
        g_autofree char *id = g_strconcat(row->id, "\n", NULL);
        g_autofree char *count = tks_format_count(groups->len - MAX_SHOWN_GROUPS);
        g_autofree char *text = g_strdup_printf(_("%s more, none slower"), count);

        tks_row_add_text(tks_row_new_child(row, id, row->tag), text)->style = "dim-label";
    }
}

static void add_ratio(TksRow *row, double ratio, int decimals, const char *symbol)
{
    g_autofree char *digits = isnan(ratio) ? NULL : tks_format_decimal(ratio, decimals);

    if (digits)
        tks_row_add_number(row, g_strconcat(digits, symbol, NULL), ratio);
    else
        tks_row_add_missing(row);
}

static void add_figures(TksRow *row, const TksMeasuredPair *measured, const TksNotation *notation)
{
    const TksLatency *latency = measured->latency;
    TksStanding standing = measured->check ? measured->check->standing : TKS_STANDING_UNTESTED;

    add_statistics(row, &latency->statistics, notation);
    add_misses(row, &latency->statistics, latency->plan);
    tks_row_add_number(row, tks_crossing_format(&latency->plan->crossing),
                       (double)latency->plan->crossing.uncertainty);
    add_ratio(row, 100 * measured->stage.share, 1, "%");
    add_ratio(row, measured->relative, 2, "×");
    if (standing == TKS_STANDING_HOLDS)
        tks_row_add_text(row, _("✓ holds"))->style = "success";
    else if (standing == TKS_STANDING_FAILS)
        tks_row_add_text(row, _("✕ fails"))->style = "error";
    row->is_expandable =
        latency->plan->by != TKS_BY_NOTHING || latency->plan->recording->catalog->lanes->len > 1;
    if (measured->groups)
        add_groups(row, measured->groups, latency->plan, notation);
}

static gboolean is_minor(const TksMeasuredPair *measured)
{
    return measured->pair->rule->prominence >= TKS_PROMINENCE_FOLDED && !measured->check;
}

guint tks_measurement_count_folded(const TksMeasurement *measurement)
{
    guint count = 0;

    for (guint i = 0; i < measurement->measured->len; i++)
        count += is_minor(tks_measurement_pair(measurement, i));
    return count < 2 || !measurement->chosen || is_minor(measurement->chosen) ? 0 : count;
}

static void add_folded(GPtrArray *rows, guint count)
{
    g_autofree char *text = g_strdup_printf(ngettext("Show %u more", "Show %u more", count), count);
    TksRow *row = tks_row_new(rows, "\n", TKS_FOLDED_PAIRS);

    row->is_child = TRUE;
    tks_row_add_text(row, text)->style = "dim-label";
}

void tks_latency_rows_show(TksTable *table, const TksMeasurement *measurement,
                           const TksDocument *document, gboolean shows_all)
{
    TksClock clock = tks_document_clock(document);
    TksNotation notation = tks_notation_choose(measurement, &clock);
    g_autofree char *title = tks_notation_title(&notation);
    GPtrArray *rows = tks_rows_array_new();
    guint n_folded = shows_all ? 0 : tks_measurement_count_folded(measurement);
    gboolean has_deadlines = FALSE;
    gboolean has_budgets = FALSE;
    gboolean has_stages = FALSE;
    gboolean has_crossings = FALSE;

    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksMeasuredPair *measured = &g_array_index(measurement->measured, TksMeasuredPair, i);
        const char *name = measured->pair->rule->name;
        g_autofree char *warnings = tks_measured_pair_warnings(measured);
        TksRow *row;

        if (n_folded > 0 && is_minor(measured))
            continue;
        row = tks_row_new(rows, name, i);
        tks_row_add_text(row, name);
        row->colour = tks_screen_colour(tks_document_pair_colour(document, name));
        row->warning = *warnings ? g_steal_pointer(&warnings) : NULL;
        has_crossings |= measured->latency && measured->latency->plan->crosses_sources;
        has_stages |= measured->stage.sentence != NULL;
        has_deadlines |= measured->pair->rule->deadline != NULL;
        has_budgets |= measured->check != NULL;
        if (measured->latency)
            add_figures(row, measured, &notation);
    }
    gtk_column_view_column_set_title(tks_table_column(table, 0), rows->len ? title : _("Pair"));
    show_column(table, MISSES_COLUMN, has_deadlines);
    show_column(table, UNCERTAINTY_COLUMN, has_crossings);
    show_column(table, SHARE_COLUMN, has_stages);
    /* Benchmarks are there to be set against each other. */
    show_column(table, RELATIVE_COLUMN,
                rows->len > 1 && document->recording->catalog->is_end_to_end);
    show_column(table, BUDGET_COLUMN, has_budgets);
    if (n_folded > 0)
        add_folded(rows, n_folded);
    tks_table_set_rows(table, rows);
}

static void add_line(GString *text, const char *line)
{
    if (line)
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", line);
}

char *tks_measured_pair_warnings(const TksMeasuredPair *measured)
{
    GString *text = g_string_new(NULL);

    add_line(text, measured->pair->problem);
    add_line(text, measured->budget_problem);
    for (TksRemark remark = 0; measured->latency && remark < TKS_REMARK_ACROSS_LANES; remark++)
        add_line(text, measured->latency->remarks[remark]);
    return g_string_free(text, FALSE);
}

static void add_percentiles(GString *text, const TksLatency *latency, const TksClock *clock)
{
    const TksExtras *extras = &latency->plan->extras;

    for (guint i = 0; latency->statistics.count > 0 && i < extras->n_percentiles; i++) {
        g_autofree char *length = tks_format_length(clock, latency->statistics.percentiles[i]);
        char percent[G_ASCII_DTOSTR_BUF_SIZE];

        g_ascii_formatd(percent, sizeof percent, "%.9g",
                        (double)extras->percentiles[i] / TKS_PERCENT);
        g_string_append_printf(text, "%sp%s %s", i ? " · " : "\n", percent, length);
    }
}

char *tks_measurement_describe(const TksMeasurement *measurement, const TksClock *clock)
{
    const TksLatency *latency = measurement->latency;
    GString *text = g_string_new(NULL);
    const TksCheck *check = latency && !measurement->group ? measurement->chosen->check : NULL;
    g_autofree char *rule = latency ? tks_pair_plan_describe(latency->plan) : NULL;
    g_auto(GStrv) lines = latency ? tks_latency_describe_spread(latency, clock) : NULL;

    add_line(text, rule);
    add_line(text, latency && !measurement->group ? measurement->chosen->stage.sentence : NULL);
    for (char **line = lines; line && *line; line++)
        add_line(text, *line);
    if (latency)
        add_percentiles(text, latency, clock);
    add_line(text, latency ? latency->remarks[TKS_REMARK_ACROSS_LANES] : NULL);
    for (guint i = 0; check && i < check->findings->len; i++)
        add_line(text, g_array_index(check->findings, TksFinding, i).sentence);
    return g_string_free(text, FALSE);
}
