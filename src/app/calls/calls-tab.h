/* The calls of the scope, or of the chosen pair's slow intervals, as a flame graph and a tree. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"
#include "plot/flame/flame.h"

#define TKS_TYPE_CALLS_TAB (tks_calls_tab_get_type())
G_DECLARE_FINAL_TYPE(TksCallsTab, tks_calls_tab, TKS, CALLS_TAB, AdwBin)

void tks_calls_tab_bind(TksCallsTab *self, TksDocument *document);

/* Its tree is borrowed, and NULL unless a flame graph is on screen. */
TksFlame tks_calls_tab_flame(TksCallsTab *self);
