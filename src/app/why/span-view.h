/* The span that is picked: its length, parent, rank, links and fields. It is hidden while none is.
 * Its links become the document's trail. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_SPAN_VIEW (tks_span_view_get_type())
G_DECLARE_FINAL_TYPE(TksSpanView, tks_span_view, TKS, SPAN_VIEW, AdwBin)

void tks_span_view_bind(TksSpanView *self, TksDocument *document);
