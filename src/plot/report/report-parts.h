#pragma once

#include "model/budgets/check.h"
#include "plot/report/pages.h"

/* `checks` holds a TksCheck for each pair. */
void tks_report_summary(TksPages *pages, const TksRecording *recording, GPtrArray *checks);

gboolean tks_report_pair(TksPages *pages, const TksCheck *check, guint colour, const TksJob *job,
                         GError **error);

/* The columns that tables of figures share, after the first. */
#define TKS_FIGURE_COLUMNS 7
void tks_sheet_add_figure_headings(TksSheet *sheet, const TksTheme *theme);
void tks_sheet_add_figures(TksSheet *sheet, const TksStatistics *statistics, const TksUnit *unit,
                           const TksTheme *theme);
