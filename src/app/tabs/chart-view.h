/* One pair's histogram, latency over time or tail curve, with the choice between them. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"
#include "plot/chart/chart.h"

#define TKS_TYPE_CHART_VIEW (tks_chart_view_get_type())
G_DECLARE_FINAL_TYPE(TksChartView, tks_chart_view, TKS, CHART_VIEW, AdwBin)

void tks_chart_view_bind(TksChartView *self, TksDocument *document);
/* Both are nullable. `name` is given where the latency is that of a group. */
void tks_chart_view_show(TksChartView *self, TksLatency *latency, const char *name);

TksPlotKind tks_chart_view_kind(TksChartView *self);
/* Borrowed. Its latency is NULL while there is none. */
const TksChartRequest *tks_chart_view_request(TksChartView *self);
