#include "model/compare/compare.h"

#include <glib/gi18n.h>
#include <math.h>

const char *tks_verdict_key(TksVerdict verdict)
{
    static const char *const keys[] = {"too_few", "same", "faster", "slower"};

    return keys[verdict];
}

const char *tks_verdict_label(TksVerdict verdict)
{
    static const char *const labels[] = {N_("too few"), N_("same"), N_("faster"), N_("slower")};

    return _(labels[verdict]);
}

static char *format_percent(double change, double base)
{
    g_autofree char *digits = NULL;

    if (change == 0)
        return g_strdup("0%");
    if (!isfinite(change / base))
        return g_strdup("–");
    digits = tks_format_decimal(fabs(100 * change / base), 1);
    return g_strconcat(change < 0 ? "-" : "+", digits, "%", NULL);
}

char *tks_difference_format_change(const TksDifference *difference)
{
    return format_percent(difference->newer - difference->base, difference->base);
}

char *tks_difference_format_interval(const TksDifference *difference)
{
    g_autofree char *low = format_percent(difference->low, difference->base);
    g_autofree char *high = format_percent(difference->high, difference->base);

    if (isnan(difference->low) || difference->base == 0)
        return g_strdup("–");
    return g_strdup_printf(_("%s to %s"), low, high);
}

char *tks_comparison_format_misses(const TksComparison *comparison)
{
    g_autofree char *base = tks_format_count(comparison->base->statistics.tally.misses);
    g_autofree char *newer = tks_format_count(comparison->newer->statistics.tally.misses);

    return tks_comparison_has_deadlines(comparison) ? g_strconcat(base, " → ", newer, NULL) : NULL;
}

char *tks_comparison_format_budget(const TksComparison *comparison)
{
    const TksStanding *standings = comparison->standings;

    if (standings[0] == TKS_STANDING_UNTESTED && standings[1] == TKS_STANDING_UNTESTED)
        return NULL;
    return g_strconcat(tks_standing_label(standings[0]), " → ", tks_standing_label(standings[1]),
                       NULL);
}

char *tks_comparisons_describe_method(const TksComparisons *comparisons)
{
    return g_strdup_printf(_("Verdicts come from a Mann-Whitney test of all intervals and Fisher’s "
                             "exact tests of the tail. Changes under %g%% count as the same."),
                           100 * comparisons->threshold);
}

static void append_escaped(GString *markdown, const char *text)
{
    g_autofree char *printable = tks_text_printable(text);

    for (const char *c = printable; *c; c++) {
        if (strchr("\\`*_[]<>|~&$#@!", *c))
            g_string_append_c(markdown, '\\');
        g_string_append_c(markdown, *c);
    }
}

static void append_figure(GString *markdown, const TksComparison *comparison, TksCompared figure)
{
    const TksDifference *difference = &comparison->differences[figure];
    TksUnit unit =
        tks_unit_choose(&comparison->clock, fmax(fmax(difference->base, 0), difference->newer));
    g_autofree char *base =
        isnan(difference->base) ? g_strdup("–") : tks_unit_format(&unit, difference->base);
    g_autofree char *newer =
        isnan(difference->newer) ? g_strdup("–") : tks_unit_format(&unit, difference->newer);
    g_autofree char *change = tks_difference_format_change(difference);
    g_autofree char *interval = tks_difference_format_interval(difference);

    g_string_append_printf(markdown, " %s → %s %s | %s", base, newer, unit.symbol, change);
    if (!isnan(difference->low))
        g_string_append_printf(markdown, " (%s)", interval);
    g_string_append(markdown, " |");
}

/* A column that is there only if some pair fills it. */
typedef struct {
    const char *title;
    char *(*format)(const TksComparison *comparison);
} Column;

static GArray *choose_columns(const TksComparisons *comparisons)
{
    const Column all[] = {{_("Misses"), tks_comparison_format_misses},
                          {_("Budget"), tks_comparison_format_budget}};
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));

    for (guint i = 0; i < G_N_ELEMENTS(all); i++) {
        g_autofree char *cell = NULL;

        for (guint j = 0; !cell && j < comparisons->pairs->len; j++)
            cell = all[i].format(comparisons->pairs->pdata[j]);
        if (cell)
            g_array_append_val(columns, all[i]);
    }
    return columns;
}

static void append_row(GString *markdown, const TksComparison *comparison, GArray *columns)
{
    const char *emphasis = comparison->verdict == TKS_VERDICT_SLOWER ? "**" : "";
    g_autofree char *base = tks_format_count(comparison->base->statistics.count);
    g_autofree char *newer = tks_format_count(comparison->newer->statistics.count);

    g_string_append(markdown, "| ");
    append_escaped(markdown, comparison->newer->plan->rule->name);
    g_string_append_printf(markdown, " | %s%s%s | %s → %s |", emphasis,
                           tks_verdict_label(comparison->verdict), emphasis, base, newer);
    append_figure(markdown, comparison, TKS_COMPARED_P50);
    append_figure(markdown, comparison, TKS_COMPARED_P99);
    append_figure(markdown, comparison, TKS_COMPARED_MAX);
    for (guint i = 0; i < columns->len; i++) {
        g_autofree char *cell = g_array_index(columns, Column, i).format(comparison);

        g_string_append_printf(markdown, " %s |", cell ? cell : "");
    }
    g_string_append_c(markdown, '\n');
}

static void append_item(GString *markdown, const char *name, const char *sentence)
{
    g_string_append(markdown, "- **");
    append_escaped(markdown, name);
    g_string_append(markdown, "**: ");
    append_escaped(markdown, sentence);
    g_string_append_c(markdown, '\n');
}

char *tks_comparisons_to_markdown(const TksComparisons *comparisons)
{
    GString *markdown = g_string_new(NULL);
    g_autofree char *method = tks_comparisons_describe_method(comparisons);
    g_autoptr(GArray) columns = choose_columns(comparisons);

    g_string_printf(markdown, "| %s | %s | %s | p50 | %s | p99 | %s | max | %s |", _("Pair"),
                    _("Verdict"), _("Count"), _("Change"), _("Change"), _("Change"));
    for (guint i = 0; i < columns->len; i++)
        g_string_append_printf(markdown, " %s |", g_array_index(columns, Column, i).title);
    g_string_append(markdown, "\n|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for (guint i = 0; i < columns->len; i++)
        g_string_append(markdown, "--:|");
    g_string_append_c(markdown, '\n');
    for (guint i = 0; i < comparisons->pairs->len; i++)
        append_row(markdown, comparisons->pairs->pdata[i], columns);
    g_string_append_c(markdown, '\n');
    for (guint i = 0; i < comparisons->pairs->len; i++) {
        const TksComparison *comparison = comparisons->pairs->pdata[i];
        const char *name = comparison->newer->plan->rule->name;

        append_item(markdown, name, comparison->sentence);
        if (comparison->caveat)
            append_item(markdown, name, comparison->caveat);
    }
    for (guint i = 0; i < comparisons->only_in_base->len; i++)
        append_item(markdown, comparisons->only_in_base->pdata[i], _("Only in the base."));
    for (guint i = 0; i < comparisons->only_in_new->len; i++)
        append_item(markdown, comparisons->only_in_new->pdata[i], _("Only in the new run."));
    /* xgettext:no-c-format */
    g_string_append_printf(markdown, "\n%s %s\n", _("Brackets hold 95% confidence intervals."),
                           method);
    return g_string_free(markdown, FALSE);
}
