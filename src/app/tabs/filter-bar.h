/* The filters of the Records and Summary tabs as chips, and an entry that adds one. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_FILTER_BAR (tks_filter_bar_get_type())
G_DECLARE_FINAL_TYPE(TksFilterBar, tks_filter_bar, TKS, FILTER_BAR, AdwBin)

void tks_filter_bar_bind(TksFilterBar *self, TksDocument *document);
