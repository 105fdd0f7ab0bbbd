#pragma once

#include "app/calls/calls-tab.h"
#include "app/core/helpers.h"
#include "app/tabs/filter-bar.h"
#include "app/tabs/latency-tab.h"
#include "app/tabs/markers-tab.h"
#include "app/tabs/records-tab.h"
#include "app/tabs/summary-tab.h"
#include "app/timeline/timeline-view.h"
#include "app/window/notes-bar.h"
#include "app/window/workspace.h"

struct _TksWorkspace {
    AdwBin parent;
    GtkWidget *reload_bar;
    TksNotesBar *notes;
    GtkPaned *side_paned;
    TksWhyPane *why;
    GtkPaned *paned;
    TksTimelineView *timeline;
    GtkStack *tabs;
    TksFilterBar *filters;
    GtkLabel *scope_label;
    GtkWidget *new_pair_button;
    TksLatencyTab *latency;
    TksSummaryTab *summary;
    TksRecordsTab *records;
    TksMarkersTab *markers;
    TksCallsTab *calls;

    TksDocument *document;
    GSimpleActionGroup *actions;
    TksWorker copying;
    TksWorker exporting;
    guint fitting;    /* an idle source */
    char *pair_start; /* nullable: the event of "Start a Pair Here" */
};

void tks_workspace_add_actions(TksWorkspace *self);
void tks_workspace_update_actions(TksWorkspace *self);

void tks_workspace_export_records(TksWorkspace *self, GVariant *unused);
void tks_workspace_export_intervals(TksWorkspace *self, GVariant *unused);
void tks_workspace_export_report(TksWorkspace *self, GVariant *unused);
