#include "cli/latency-table.h"

#include "cli/counter-figures.h"
#include "cli/figures.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "model/latency/latency-text.h"
#include "model/measurement/notation.h"
#include "model/pairing/describe.h"
#include "model/recording/source-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* More lanes than this, as a kernel trace has, are shown only under --by lane. */
enum {
    SHOWN_LANES = 4
};

static const char *const usual_keys[] = {"count", "min", "mean", "p50", "p90", "p99", "max", NULL};

static gboolean is_extra(const char *key)
{
    static const char *const shown[] = {"misses", "jitter_min", "jitter_max", "drift", NULL};

    return g_strv_contains(shown, key) ||
           (key[0] == 'p' && !g_strv_contains(usual_keys, key) && !g_str_equal(key, "p99_9"));
}

static GPtrArray *choose_keys(const TksMeasurement *measurement)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);

    for (const char *const *key = usual_keys; *key; key++)
        g_ptr_array_add(keys, g_strdup(*key));
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksLatency *latency = tks_measurement_pair(measurement, i)->latency;
        g_autoptr(GArray) figures =
            latency ? tks_statistics_figures(&latency->statistics, latency->plan) : NULL;

        for (guint j = 0; figures && j < figures->len; j++) {
            const char *key = g_array_index(figures, TksFigure, j).key;

            if (is_extra(key) && !g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
                g_ptr_array_add(keys, g_strdup(key));
        }
    }
    return keys;
}

static char *title_of(const char *key)
{
    static const char *const titles[][2] = {
        {"count", N_("Count")},
        {"min", N_("Min")},
        {"mean", N_("Mean")},
        {"max", N_("Max")},
        {"misses", N_("Misses")},
        {"jitter_min", N_("Jitter min")},
        {"jitter_max", N_("Jitter max")},
        {"drift", N_("Drift")},
    };

    for (guint i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(titles[i][0], key))
            return g_strdup(_(titles[i][1]));
    return g_strdelimit(g_strdup(key), "_", '.');
}

typedef struct {
    TksTextTable *table;
    GPtrArray *keys;
    TksNotation notation;
    gboolean with_relative;
    gboolean with_clocks;
} Rows;

static char *format_figure(const TksFigure *figure, const TksNotation *notation)
{
    if (figure->is_missing || figure->kind == TKS_FIGURE_COUNT)
        return tks_figure_format(figure, &notation->unit);
    return tks_notation_format(notation, figure->real);
}

static void add_row(const Rows *rows, const char *indent, const char *name,
                    const TksStatistics *statistics, const TksPairPlan *plan, double relative)
{
    g_autoptr(GArray) figures = tks_statistics_figures(statistics, plan);

    tks_text_table_take(rows->table, g_strconcat(indent, name, NULL));
    for (guint i = 0; i < rows->keys->len; i++) {
        const TksFigure *figure = tks_figures_find(figures, rows->keys->pdata[i]);

        tks_text_table_take(rows->table,
                            figure ? format_figure(figure, &rows->notation) : g_strdup(""));
    }
    if (rows->with_clocks)
        tks_text_table_take(rows->table, tks_crossing_format(&plan->crossing));
    if (rows->with_relative)
        tks_text_table_take(rows->table,
                            isnan(relative) ? g_strdup("") : g_strdup_printf("%.2f×", relative));
}

static gboolean any_crosses_sources(const TksMeasurement *measurement)
{
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksLatency *latency = tks_measurement_pair(measurement, i)->latency;

        if (latency && latency->plan->crosses_sources)
            return TRUE;
    }
    return FALSE;
}

static void print_figures(const TksMeasurement *measurement, const TksClock *clock,
                          gboolean with_relative)
{
    g_autoptr(GPtrArray) keys = choose_keys(measurement);
    gboolean with_clocks = any_crosses_sources(measurement);
    g_autofree char *alignments =
        g_strnfill(1 + keys->len + (gsize)with_clocks + (gsize)with_relative, 'r');
    Rows rows = {NULL, keys, tks_notation_choose(measurement, clock), with_relative, with_clocks};

    alignments[0] = 'l';
    rows.table = tks_text_table_new(alignments);
    tks_text_table_take(rows.table, tks_notation_title(&rows.notation));
    for (guint i = 0; i < keys->len; i++)
        tks_text_table_take(rows.table, title_of(keys->pdata[i]));
    if (with_clocks)
        tks_text_table_add(rows.table, _("Uncertainty"));
    if (with_relative)
        tks_text_table_add(rows.table, _("Relative"));
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksMeasuredPair *result = tks_measurement_pair(measurement, i);
        const TksPairPlan *plan = result->latency ? result->latency->plan : NULL;
        GArray *parts = result->groups;

        if (!plan)
            continue;
        if (!parts && result->lanes && result->lanes->len > 1 &&
            result->lanes->len <= SHOWN_LANES && plan->rule->prominence < TKS_PROMINENCE_FOLDED)
            parts = result->lanes;
        add_row(&rows, "", plan->rule->name, &result->latency->statistics, plan, result->relative);
        for (guint j = 0; parts && j < parts->len; j++) {
            const TksGroup *group = &g_array_index(parts, TksGroup, j);
            g_autofree char *label = tks_group_label(group->name);

            add_row(&rows, "  ", label, &group->statistics, plan, NAN);
        }
    }
    tks_text_table_finish(rows.table);
}

static void print_rows(const TksMeasurement *measurement, gboolean with_relative)
{
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksLatency *latency = tks_measurement_pair(measurement, i)->latency;

        if (latency) {
            print_figures(measurement, &latency->plan->recording->clock, with_relative);
            break;
        }
    }
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksPair *pair = tks_measurement_pair(measurement, i)->pair;
        g_autofree char *line =
            pair->problem ? g_strdup_printf(_("%s is waiting. %s"), pair->rule->name, pair->problem)
                          : NULL;
        g_autofree char *printable = line ? tks_text_printable(line) : NULL;

        if (printable)
            tks_print("%s\n", printable);
    }
}

void tks_print_latency_rows(const TksMeasurement *measurement)
{
    print_rows(measurement, FALSE);
}

static void print_details(const TksMeasuredPair *result)
{
    const TksLatency *latency = result->latency;
    g_autofree char *name = tks_text_printable(latency->plan->rule->name);
    g_autofree char *rule = tks_pair_plan_describe(latency->plan);
    g_auto(GStrv) details = tks_latency_describe(latency, &latency->plan->recording->clock);

    tks_print("\n%s\n  %s\n", name, rule);
    if (result->stage.sentence)
        tks_print("  %s\n", result->stage.sentence);
    for (char **detail = details; *detail; detail++)
        tks_print("  %s\n", *detail);
    if (latency->remarks[TKS_REMARK_LOST_END])
        tks_print("  ! %s\n", latency->remarks[TKS_REMARK_LOST_END]);
    tks_print_counter_table(tks_counter_changes_get(result->changes, TKS_SCOPE_PAIR, 0),
                            latency->plan->recording, _("Change per interval"), "  ");
}

void tks_print_latency_table(const TksMeasurement *measurement, gboolean with_relative)
{
    print_rows(measurement, with_relative);
    for (guint i = 0; i < measurement->measured->len; i++)
        if (tks_measurement_pair(measurement, i)->latency)
            print_details(tks_measurement_pair(measurement, i));
}
