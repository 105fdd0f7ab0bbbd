/* The pairs' figures for the scope, and the chosen pair's plots. */
#pragma once

#include "app/tabs/chart-view.h"
#include "app/why/why-pane.h"

#define TKS_TYPE_LATENCY_TAB (tks_latency_tab_get_type())
G_DECLARE_FINAL_TYPE(TksLatencyTab, tks_latency_tab, TKS, LATENCY_TAB, AdwBin)

/* `why` is told of each measurement, and must live as long. `width` is about what it will get. */
void tks_latency_tab_bind(TksLatencyTab *self, TksDocument *document, TksWhyPane *why, int width);
/* Goes that many places down the ranking, as soon as it is known. */
void tks_latency_tab_step_worst(TksLatencyTab *self, int step);
TksChartView *tks_latency_tab_chart(TksLatencyTab *self);
