/* Why an interval took as long as it did, with links to its causes and to what started it. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"
#include "model/latency/latency.h"

#define TKS_TYPE_EXPLANATION_VIEW (tks_explanation_view_get_type())
G_DECLARE_FINAL_TYPE(TksExplanationView, tks_explanation_view, TKS, EXPLANATION_VIEW, AdwBin)

void tks_explanation_view_bind(TksExplanationView *self, TksDocument *document);
/* With no interval, it shows nothing. */
void tks_explanation_view_show(TksExplanationView *self, TksLatency *latency,
                               const TksInterval *interval);
