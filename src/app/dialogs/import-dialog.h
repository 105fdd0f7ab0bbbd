/* Lets the user say how a file is to be read, with a preview of the records that come out. */
#pragma once

#include <adwaita.h>

#include "model/setup/setup.h"

#define TKS_TYPE_IMPORT_DIALOG (tks_import_dialog_get_type())
G_DECLARE_FINAL_TYPE(TksImportDialog, tks_import_dialog, TKS, IMPORT_DIALOG, AdwWindow)

/* `failure` is nullable: why `setup` did not do. It emits "accepted" (const TksSetup *). */
TksImportDialog *tks_import_dialog_new(const char *path, const TksSetup *setup,
                                       const char *failure);
