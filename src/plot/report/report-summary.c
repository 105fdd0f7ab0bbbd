#include "model/latency/stages.h"
#include "model/recording/source-text.h"
#include "plot/draw/labels.h"
#include "plot/report/report-parts.h"

#include <glib/gi18n.h>

void tks_sheet_add_figure_headings(TksSheet *sheet, const TksTheme *theme)
{
    const char *headings[TKS_FIGURE_COLUMNS] = {_("Count"), _("Min"), _("Mean"), "p50",
                                                "p90",      "p99",    _("Max")};

    for (guint i = 0; i < TKS_FIGURE_COLUMNS; i++)
        tks_sheet_take(sheet, g_strdup(headings[i]), theme->dim_text);
}

void tks_sheet_add_figures(TksSheet *sheet, const TksStatistics *statistics, const TksUnit *unit,
                           const TksTheme *theme)
{
    const long double lengths[TKS_FIGURE_COLUMNS - 1] = {
        statistics->tally.min, statistics->all.mean, statistics->p50,
        statistics->p90,       statistics->p99,      statistics->max,
    };

    tks_sheet_take(sheet, tks_format_count(statistics->count), theme->text);
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++)
        tks_sheet_take(sheet, statistics->count ? tks_unit_format(unit, lengths[i]) : g_strdup("–"),
                       theme->text);
}

/* Takes the text. */
static void add_fact(TksPages *pages, char *text)
{
    tks_pages_paragraph(pages, text, TKS_FONT_NORMAL, pages->theme->text);
    g_free(text);
}

static void describe_source(TksPages *pages, const TksRecording *recording)
{
    const TksCatalog *catalog = recording->catalog;
    TksClock clock = tks_painter_clock(pages->painter, recording);
    g_autofree char *records = tks_label_records(catalog->counts[TKS_LOG_SOURCE]);
    g_autofree char *length =
        tks_format_length(&clock, tks_time_distance(catalog->first, catalog->end));
    g_autofree char *first = tks_format_time(&clock, catalog->first);

    tks_pages_heading(pages, _("Source"));
    add_fact(pages, g_strdup_printf(_("%s in the format %s, over %s from %s."), records,
                                    catalog->format, length, first));
    for (guint i = 0; i < catalog->sources->len; i++)
        add_fact(pages, tks_source_describe(catalog, i));
    if (!tks_clock_is_known(&recording->clock)) {
        add_fact(pages, g_strdup(_("The clock rate is unknown.")));
    } else if (recording->clock.kind != TKS_TICK_TIME) {
        g_autofree char *rate = tks_format_rate(tks_clock_hz(&recording->clock));

        add_fact(pages, g_strdup_printf(_("The clock runs at %s."), rate));
    }
    if (catalog->gaps->len > 0)
        add_fact(pages, g_strdup_printf(ngettext("Data was lost in %u place.",
                                                 "Data was lost in %u places.", catalog->gaps->len),
                                        catalog->gaps->len));
}

static void describe_range(TksPages *pages, const TksLatency *latency)
{
    TksRange all = tks_recording_range(latency->plan->recording);
    TksRange range = {MAX(latency->range.from, all.from), MIN(latency->range.to, all.to)};
    TksClock clock = tks_painter_clock(pages->painter, latency->plan->recording);
    g_autofree char *label = NULL;

    if (range.from == all.from && range.to == all.to)
        return;
    label = tks_label_range(&clock, range.from < range.to ? range : latency->range);
    add_fact(pages,
             g_strdup_printf(_("Only the intervals that start in this range count: %s."), label));
}

static void list_notes(TksPages *pages, const TksRecording *recording)
{
    tks_pages_heading(pages, _("Import notes"));
    if (recording->notes->len == 0)
        add_fact(pages, g_strdup(_("None: nothing was skipped or inferred.")));
    for (guint i = 0; i < recording->notes->len; i++) {
        add_fact(pages, g_strdup(g_array_index(recording->notes, TksNote, i).message));
        pages->y += 4;
    }
}

static void add_standing(TksSheet *sheet, const TksCheck *check, const TksTheme *theme)
{
    gboolean is_whole = TRUE;

    for (guint i = 0; i < check->findings->len; i++)
        is_whole &= g_array_index(check->findings, TksFinding, i).standing != TKS_STANDING_UNTESTED;
    if (check->standing == TKS_STANDING_FAILS)
        tks_sheet_take(sheet, g_strdup(_("✕ fails")), theme->warning);
    else if (!is_whole)
        tks_sheet_take(sheet, g_strdup(_("needs a baseline")), theme->dim_text);
    else
        tks_sheet_take(sheet, g_strdup(check->findings->len ? _("✓ holds") : "–"), theme->text);
}

static void tabulate_pairs(TksPages *pages, GPtrArray *checks)
{
    const TksTheme *theme = pages->theme;
    g_auto(TksSheet) sheet = tks_sheet_new(TKS_FIGURE_COLUMNS + 2);

    tks_sheet_take(&sheet, g_strdup(_("Pair")), theme->dim_text);
    tks_sheet_add_figure_headings(&sheet, theme);
    tks_sheet_take(&sheet, g_strdup(_("Budget")), theme->dim_text);
    for (guint i = 0; i < checks->len; i++) {
        const TksCheck *check = checks->pdata[i];
        TksClock clock = tks_painter_clock(pages->painter, check->latency->plan->recording);
        TksUnit unit = tks_unit_choose(&clock, check->latency->statistics.p50);
        g_autofree char *name = tks_text_excerpt(tks_text(check->name));

        tks_sheet_take(&sheet, g_strdup_printf("%s (%s)", name, unit.symbol), theme->text);
        tks_sheet_add_figures(&sheet, &check->latency->statistics, &unit, theme);
        add_standing(&sheet, check, theme);
    }
    tks_pages_table(pages, &sheet);
}

static void list_stages(TksPages *pages, GPtrArray *checks)
{
    g_autoptr(GPtrArray) latencies = g_ptr_array_new();
    g_autoptr(GArray) stages = NULL;

    for (guint i = 0; i < checks->len; i++)
        g_ptr_array_add(latencies, ((const TksCheck *)checks->pdata[i])->latency);
    stages = tks_find_stages(latencies);
    for (guint i = 0; i < stages->len; i++) {
        const char *sentence = g_array_index(stages, TksStage, i).sentence;

        if (sentence)
            add_fact(pages,
                     g_strconcat(((const TksCheck *)checks->pdata[i])->name, ": ", sentence, NULL));
    }
}

/* A warning about a figure stands beside it. */
static void list_warnings(TksPages *pages, GPtrArray *checks)
{
    for (guint i = 0; i < checks->len; i++) {
        const TksCheck *check = checks->pdata[i];

        for (TksRemark remark = 0; remark <= TKS_REMARK_GAPS; remark++) {
            g_autofree char *text = NULL;

            if (!check->latency->remarks[remark])
                continue;
            text = g_strconcat(check->name, ": ", check->latency->remarks[remark], NULL);
            tks_pages_paragraph(pages, text, TKS_FONT_SMALL, pages->theme->warning);
        }
    }
}

void tks_report_summary(TksPages *pages, const TksRecording *recording, GPtrArray *checks)
{
    describe_source(pages, recording);
    list_notes(pages, recording);
    tks_pages_heading(pages, _("Summary"));
    if (checks->len > 0)
        describe_range(pages, ((const TksCheck *)checks->pdata[0])->latency);
    else
        add_fact(pages, g_strdup(_("No pair was measured.")));
    tabulate_pairs(pages, checks);
    list_stages(pages, checks);
    list_warnings(pages, checks);
}
