/* Sums up what the import skipped or inferred, and opens the full list. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_NOTES_BAR (tks_notes_bar_get_type())
G_DECLARE_FINAL_TYPE(TksNotesBar, tks_notes_bar, TKS, NOTES_BAR, AdwBin)

void tks_notes_bar_bind(TksNotesBar *self, TksDocument *document);
