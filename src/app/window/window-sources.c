/* Opening several recordings together. */
#include <glib/gi18n.h>

#include "app/dialogs/form.h"
#include "app/sources/sources-dialog.h"
#include "app/window/window-private.h"

static void open_saved(TksWindow *self, const char *path)
{
    tks_window_open(self, path, NULL, NULL);
}

static void show_dialog(TksWindow *self, const char *first, const TksSetup *setup,
                        const char *const *others)
{
    TksSourcesDialog *dialog = tks_sources_dialog_new(first, setup);

    for (; *others; others++)
        tks_sources_dialog_add(dialog, *others);
    tks_connect(dialog, "saved", open_saved, self);
    tks_dialog_present(dialog, self);
}

void tks_window_open_all(TksWindow *self, const char *const *paths)
{
    if (paths[1])
        show_dialog(self, NULL, NULL, paths);
    else
        tks_window_open(self, paths[0], NULL, NULL);
}

static void add_chosen(gpointer owner, const char *path)
{
    TksWindow *self = owner;

    if (self->document)
        show_dialog(self, self->document->path, self->document->setup,
                    (const char *[]){path, NULL});
}

void tks_window_choose_and_add(TksWindow *self)
{
    if (self->watch)
        tks_show_error(self, _("Cannot Add a Recording"), _("Stop watching first."));
    else
        tks_choose_input(self, _("Add a Recording"), self->document->path, add_chosen);
}
