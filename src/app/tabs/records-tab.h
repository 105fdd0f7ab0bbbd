/* The records that pass the filter, tied to the timeline both ways. Only a page of them is read. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_RECORDS_TAB (tks_records_tab_get_type())
G_DECLARE_FINAL_TYPE(TksRecordsTab, tks_records_tab, TKS, RECORDS_TAB, AdwBin)

void tks_records_tab_bind(TksRecordsTab *self, TksDocument *document);
/* Picks the record that many rows from the pick, or with none from the start of the view. */
void tks_records_tab_step(TksRecordsTab *self, gint64 step);
void tks_records_tab_focus_search(TksRecordsTab *self);
