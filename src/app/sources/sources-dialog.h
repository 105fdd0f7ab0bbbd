/* Ties several recordings together, and writes their setup file. It emits "saved" with its path. */
#pragma once

#include <adwaita.h>

#include "model/setup/setup.h"

#define TKS_TYPE_SOURCES_DIALOG (tks_sources_dialog_get_type())
G_DECLARE_FINAL_TYPE(TksSourcesDialog, tks_sources_dialog, TKS, SOURCES_DIALOG, AdwWindow)

/* `path` and `setup` are nullable: the open recording or setup file, and its setup. */
TksSourcesDialog *tks_sources_dialog_new(const char *path, const TksSetup *setup);

/* Adds a source, and proposes syncs for it. */
void tks_sources_dialog_add(TksSourcesDialog *self, const char *path);
