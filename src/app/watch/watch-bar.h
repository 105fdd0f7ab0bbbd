/* Says how a watch stands, and has its buttons. */
#pragma once

#include <adwaita.h>

#include "app/watch/watch.h"

#define TKS_TYPE_WATCH_BAR (tks_watch_bar_get_type())
G_DECLARE_FINAL_TYPE(TksWatchBar, tks_watch_bar, TKS, WATCH_BAR, AdwBin)

/* It is hidden unless the nullable `watch` has a document. */
void tks_watch_bar_show(TksWatchBar *self, const TksWatch *watch);
