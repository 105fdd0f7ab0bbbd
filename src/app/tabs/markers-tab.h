/* The list of markers. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_MARKERS_TAB (tks_markers_tab_get_type())
G_DECLARE_FINAL_TYPE(TksMarkersTab, tks_markers_tab, TKS, MARKERS_TAB, AdwBin)

void tks_markers_tab_bind(TksMarkersTab *self, TksDocument *document);
/* Asks for the name of the marker at `time`, which is added if there is none. */
void tks_markers_tab_name_marker(TksMarkersTab *self, TksTime time);
