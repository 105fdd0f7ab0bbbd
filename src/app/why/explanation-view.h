/* Why an interval took as long as it did: the verdict, the chain of threads, and where the time
 * went. It emits "explained" (const TksExplanation *). */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_EXPLANATION_VIEW (tks_explanation_view_get_type())
G_DECLARE_FINAL_TYPE(TksExplanationView, tks_explanation_view, TKS, EXPLANATION_VIEW, AdwBin)

void tks_explanation_view_bind(TksExplanationView *self, TksDocument *document);
/* With no interval, it shows nothing. With `draws_path`, the interval's path becomes the document's
 * trail as soon as it is known. */
void tks_explanation_view_show(TksExplanationView *self, TksLatency *latency,
                               const TksInterval *interval, gboolean draws_path);
