/* The main window. It holds at most one document. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_WINDOW (tks_window_get_type())
G_DECLARE_FINAL_TYPE(TksWindow, tks_window, TKS, WINDOW, AdwApplicationWindow)

TksWindow *tks_window_new(GtkApplication *application);
/* Asks about unsaved changes, then opens the file in the background. The present document stays
 * unless that succeeds. `setup_path` and `flags` are nullable, and as in TksOpenRequest. */
void tks_window_open(TksWindow *self, const char *path, const char *setup_path,
                     const TksSetup *flags);
/* Opens one path. Of several, it asks how the recordings belong together, and opens the setup file
 * that says so. */
void tks_window_open_all(TksWindow *self, const char *const *paths);
/* As tks_window_open(), for a running source. `baud` is nullable. */
void tks_window_watch(TksWindow *self, const char *source, const char *baud, const char *setup_path,
                      const TksSetup *flags);
/* Offers the capture of a watch that a crash or a kill cut off, if there is one. */
void tks_window_offer_leftover(TksWindow *self);
/* Borrowed and nullable. */
TksDocument *tks_window_document(TksWindow *self);
