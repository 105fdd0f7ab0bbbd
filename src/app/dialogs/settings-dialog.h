/* The clock, the overheads, the counter's shape, and the names of numbered checkpoints. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_SETTINGS_DIALOG (tks_settings_dialog_get_type())
G_DECLARE_FINAL_TYPE(TksSettingsDialog, tks_settings_dialog, TKS, SETTINGS_DIALOG, AdwWindow)

/* Emits "accepted" (const TksSetup *). */
TksSettingsDialog *tks_settings_dialog_new(TksDocument *document);
