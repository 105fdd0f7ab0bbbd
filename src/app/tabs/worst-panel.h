/* The ranking of a pair's worst intervals, and why the chosen one took so long. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"
#include "model/latency/latency.h"

#define TKS_TYPE_WORST_PANEL (tks_worst_panel_get_type())
G_DECLARE_FINAL_TYPE(TksWorstPanel, tks_worst_panel, TKS, WORST_PANEL, AdwBin)

void tks_worst_panel_bind(TksWorstPanel *self, TksDocument *document);
/* `worst` holds TksInterval. Both are NULL for no pair. */
void tks_worst_panel_show(TksWorstPanel *self, TksLatency *latency, GArray *worst);
/* Visits the interval that many places down the ranking; the first step leads to the worst. */
void tks_worst_panel_step(TksWorstPanel *self, int step);
