/* The pane beside the timeline: the picked span, why an interval was slow, all slow ones by cause,
 * and their ranking. It is visible while it is open and has something to show. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_WHY_PANE (tks_why_pane_get_type())
G_DECLARE_FINAL_TYPE(TksWhyPane, tks_why_pane, TKS, WHY_PANE, AdwBin)

void tks_why_pane_bind(TksWhyPane *self, TksDocument *document);
/* `worst` holds TksInterval. Both are NULL for no pair. */
void tks_why_pane_show(TksWhyPane *self, TksLatency *latency, GArray *worst);
/* Opens, and visits the interval that many places down the ranking. The first step leads to the
 * worst. */
void tks_why_pane_step(TksWhyPane *self, int step);
void tks_why_pane_toggle(TksWhyPane *self);
