/* The document's pairs set against the same pairs in an earlier recording. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_COMPARE_DIALOG (tks_compare_dialog_get_type())
G_DECLARE_FINAL_TYPE(TksCompareDialog, tks_compare_dialog, TKS, COMPARE_DIALOG, AdwWindow)

/* The base is read with the document's import options and names. Both are compared whole. */
void tks_compare_dialog_show(gpointer widget, TksDocument *document, const char *base_path);
