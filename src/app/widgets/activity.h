/* The progress of long work in a window, with a button that cancels it. It is hidden while there is
 * none. */
#pragma once

#include <adwaita.h>

#include "app/core/worker.h"

#define TKS_TYPE_ACTIVITY (tks_activity_get_type())
G_DECLARE_FINAL_TYPE(TksActivity, tks_activity, TKS, ACTIVITY, GtkBox)

/* For a TksWork whose owner is a widget: shows it in the activity of that widget's window. */
void tks_activity_show(gpointer widget, const TksProgress *progress);
