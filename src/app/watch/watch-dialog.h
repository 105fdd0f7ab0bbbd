/* Asks what to watch. It emits "accepted" (const TksWatchChoice *). */
#pragma once

#include <adwaita.h>

#define TKS_TYPE_WATCH_DIALOG (tks_watch_dialog_get_type())
G_DECLARE_FINAL_TYPE(TksWatchDialog, tks_watch_dialog, TKS, WATCH_DIALOG, AdwWindow)

typedef struct {
    const char *source;
    const char *baud;
    const char *format; /* nullable */
} TksWatchChoice;

TksWatchDialog *tks_watch_dialog_new(void);
