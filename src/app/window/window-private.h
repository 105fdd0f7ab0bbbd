#pragma once

#include "app/core/helpers.h"
#include "app/dialogs/prompts.h"
#include "app/watch/watch-bar.h"
#include "app/window/window.h"

typedef void (*TksWindowFunc)(TksWindow *self);

/* What to open. */
typedef struct {
    char *path;
    char *setup_path; /* nullable */
    TksSetup *flags;
    gboolean is_reload; /* of the present document, whose whole setup is in `flags` */
    gboolean is_edit;   /* which is not what it was */
    char *baud;         /* nullable: for a source to watch */
} TksOpening;

struct _TksWindow {
    AdwApplicationWindow parent;
    AdwWindowTitle *title;
    GtkWidget *view_buttons;
    GtkWidget *document_buttons;
    GtkWidget *export_button;
    GtkStack *pages;
    AdwBin *workspace_slot;
    GtkLabel *loading_title;
    GtkProgressBar *progress;
    TksWatchBar *watch_bar;

    TksDocument *document; /* nullable */
    TksOpening opening;    /* the latest; zeroed before the first */
    TksWatch *watch;       /* nullable; its document, once it has one, is the window's */
    TksWorker loading;
    TksWorker saving;
    TksWindowFunc after_saving; /* nullable */
};

/* `document` is nullable. */
void tks_window_set_document(TksWindow *self, TksDocument *document);
void tks_window_show_page(TksWindow *self);

TksOpening tks_opening_copy(TksOpening opening);
void tks_opening_clear(TksOpening *opening);
/* For the loading page. */
void tks_window_show_progress(gpointer owner, const TksProgress *progress);
void tks_window_choose_and_open(TksWindow *self);
void tks_window_choose_folder_and_open(TksWindow *self);
void tks_window_choose_and_add(TksWindow *self);
void tks_window_cancel_loading(TksWindow *self);
void tks_window_reload(TksWindow *self);
void tks_window_edit_settings(TksWindow *self);
void tks_window_edit_import_options(TksWindow *self);
/* Opens whichever of those two dialogs has the import option. */
void tks_window_edit_option(TksWindow *self, const TksOption *option);

void tks_window_choose_and_watch(TksWindow *self);
/* These three need a watch. */
void tks_window_follow(TksWindow *self);
void tks_window_toggle_wall_clock(TksWindow *self);
void tks_window_stop_watching(TksWindow *self);
/* Ends any watch without reading its capture, which stays on disk. */
void tks_window_drop_watch(TksWindow *self);
char *tks_window_name_source(const char *source);

void tks_window_save(TksWindow *self);
void tks_window_save_as(TksWindow *self);
void tks_window_save_setup(TksWindow *self);
/* Calls `then` once nothing unsaved is in the way; never, if the user cancels. */
void tks_window_settle_changes(TksWindow *self, TksWindowFunc then);
