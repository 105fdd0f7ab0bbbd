/* Defines a pair, showing how many intervals it matches as it is edited. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_PAIR_DIALOG (tks_pair_dialog_get_type())
G_DECLARE_FINAL_TYPE(TksPairDialog, tks_pair_dialog, TKS, PAIR_DIALOG, AdwWindow)

/* `rule` is what it starts with. If that has a name, that pair is being edited. */
void tks_pair_dialog_show(gpointer widget, TksDocument *document, const TksPairRule *rule);
