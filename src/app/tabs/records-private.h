#pragma once

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/tabs/records-tab.h"
#include "app/widgets/record-rows.h"
#include "model/records/record-page.h"

#define TKS_NO_ROW G_MAXUINT64

struct _TksRecordsTab {
    AdwBin parent;
    TksTable *record_table;
    GtkAdjustment *scroll; /* in rows */
    GtkEditable *record_search;
    GtkWidget *previous_button;
    GtkWidget *next_button;
    GtkLabel *match_count;
    GtkLabel *record_title;
    GtkLabel *record_fields;
    GMenuModel *menu;
    GMenu *field_menu;

    TksDocument *document;
    TksWorker indexing;
    TksWorker paging;
    TksWorker searching;
    TksRows *rows; /* these three are nullable */
    GArray *page;  /* TksListedRecord */
    TksMatches *matches;
    guint64 chosen; /* the picked record's row, or TKS_NO_ROW */
    guint page_size;
    gboolean is_leading; /* the change under way is the tab's own */
};

/* Scrolls to the row and picks its record. */
void tks_records_tab_pick_row(TksRecordsTab *self, guint64 row);
void tks_records_tab_choose(TksRecordsTab *self, const TksRow *row);
void tks_records_tab_follow_timeline(TksRecordsTab *self);
void tks_records_tab_follow_scroll(TksRecordsTab *self);
void tks_records_tab_show_page(TksRecordsTab *self);
/* `listed` is nullable. */
void tks_records_tab_show_details(TksRecordsTab *self, const TksListedRecord *listed);

void tks_records_tab_add_search(TksRecordsTab *self);
/* Searches the present rows, without going anywhere. */
void tks_records_tab_search_again(TksRecordsTab *self);
void tks_records_tab_show_count(TksRecordsTab *self);
