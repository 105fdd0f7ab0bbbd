/* Saves or copies the timeline, one of the chosen pair's plots or a flame graph, with a preview. */
#pragma once

#include <adwaita.h>

#include "app/dialogs/plot-job.h"

#define TKS_TYPE_EXPORT_DIALOG (tks_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(TksExportDialog, tks_export_dialog, TKS, EXPORT_DIALOG, AdwWindow)

/* It starts with the tracks of `track_ids`. Without a latency in `chart`, it offers no charts.
 * If `flame` has a tree, it starts with that. */
void tks_export_dialog_show(gpointer widget, TksDocument *document, const char *const *track_ids,
                            const TksChartRequest *chart, TksFlame flame);
