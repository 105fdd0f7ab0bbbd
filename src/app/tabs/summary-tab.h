/* The events, spans and threads of the scope, under the filter. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_SUMMARY_TAB (tks_summary_tab_get_type())
G_DECLARE_FINAL_TYPE(TksSummaryTab, tks_summary_tab, TKS, SUMMARY_TAB, AdwBin)

void tks_summary_tab_bind(TksSummaryTab *self, TksDocument *document);
