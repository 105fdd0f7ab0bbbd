#include "app/sources/sources-dialog.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/dialogs/prompts.h"
#include "app/sources/source-rows.h"
#include "app/widgets/activity.h"
#include "model/recording/recording-file.h"
#include "model/recording/source-text.h"
#include "model/recording/sync-proposal.h"
#include "model/setup/setup-file.h"
#include "plot/chart/residuals.h"

struct _TksSourcesDialog {
    AdwWindow parent;
    GtkWidget *accept_button;
    GtkWidget *add_source_button;
    GtkWidget *add_sync_button;
    GtkGrid *source_grid;
    GtkGrid *sync_grid;
    GtkDrawingArea *residual_canvas;
    GtkLabel *fit_label;

    TksSetup *setup;
    char *path;        /* nullable: the setup file that it came from */
    gboolean proposes; /* until the sources have opened, or the user edits a sync */
    TksWorker worker;
    GPtrArray *recordings; /* nullable; they stay while the sources do not change */
    TksResiduals *residuals;
    TksPainter *painter;
};

G_DEFINE_FINAL_TYPE(TksSourcesDialog, tks_sources_dialog, ADW_TYPE_WINDOW)

typedef struct {
    TksSetup *setup;
    GPtrArray *recordings;
    gboolean proposes;
    guint n_proposed; /* the last syncs of the setup */
    gboolean has_proposed;
    TksResiduals *residuals;
    char *summary;
} Fitting;

/* A sync that the user has emptied is removed. */
static TksSetup *copy_filled(const TksSetup *setup)
{
    TksSetup *copy = tks_setup_copy(setup);

    for (guint i = copy->syncs->len; i-- > 0;) {
        const TksSyncRule *rule = copy->syncs->pdata[i];

        if (!rule->from && !rule->to)
            g_ptr_array_remove_index(copy->syncs, i);
    }
    return copy;
}

static char *summarise(const TksAlignment *alignment)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(TksMergedSource));
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < alignment->n_sources; i++)
        g_array_append_val(sources, alignment->sources[i].facts);
    for (guint i = 1; i < alignment->n_sources; i++) {
        g_autofree char *line = tks_source_describe(&(TksCatalog){.sources = sources}, i);

        g_string_append_printf(text, "%s%s", i > 1 ? "\n" : "", line);
    }
    for (guint i = 0; i < alignment->notes->len; i++)
        g_string_append_printf(text, "\n%s", g_array_index(alignment->notes, TksNote, i).message);
    return g_string_free(text, FALSE);
}

static gboolean fit(gpointer data, const TksJob *job, GError **error)
{
    Fitting *fitting = data;
    g_autoptr(TksAlignment) alignment = NULL;
    guint n_given = fitting->setup->syncs->len;

    if (!fitting->recordings &&
        !(fitting->recordings = tks_sources_open(fitting->setup, job, error)))
        return FALSE;
    if (fitting->proposes && !tks_propose_syncs(fitting->setup, fitting->recordings, job, error))
        return FALSE;
    fitting->has_proposed = fitting->proposes;
    fitting->n_proposed = fitting->setup->syncs->len - n_given;
    if (!(alignment = tks_alignment_new(fitting->setup, fitting->recordings, job, error)))
        return FALSE;
    fitting->residuals = tks_residuals_new(alignment);
    fitting->summary = summarise(alignment);
    return TRUE;
}

static void clear_fitting(gpointer data)
{
    Fitting *fitting = data;

    tks_setup_free(fitting->setup);
    g_clear_pointer(&fitting->recordings, g_ptr_array_unref);
    g_clear_pointer(&fitting->residuals, tks_residuals_free);
    g_free(fitting->summary);
}

static void on_sync_changed(gpointer owner);

static void take_fit(gpointer owner, gpointer data, const GError *error)
{
    TksSourcesDialog *self = owner;
    Fitting *fitting = data;
    GPtrArray *syncs = fitting->setup->syncs;
    g_autofree char *failure = error ? tks_text_printable(error->message) : NULL;

    g_clear_pointer(&self->recordings, g_ptr_array_unref);
    self->recordings = g_steal_pointer(&fitting->recordings);
    g_clear_pointer(&self->residuals, tks_residuals_free);
    self->residuals = g_steal_pointer(&fitting->residuals);
    self->proposes &= !fitting->has_proposed;
    for (guint i = syncs->len - fitting->n_proposed; i < syncs->len; i++)
        tks_sync_rules_add_copy(self->setup->syncs, syncs->pdata[i]);
    if (fitting->n_proposed > 0)
        tks_sync_rows_fill(self->sync_grid, self->setup, on_sync_changed, self);
    gtk_label_set_text(self->fit_label, error ? failure : fitting->summary);
    (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->fit_label),
                                                                     "error");
    gtk_widget_set_sensitive(self->accept_button, !error);
    gtk_widget_queue_draw(GTK_WIDGET(self->residual_canvas));
}

static void start_fit(TksSourcesDialog *self)
{
    static const TksWork work = {fit, take_fit, clear_fitting, tks_activity_show, N_("Aligning…")};
    Fitting fitting = {copy_filled(self->setup),
                       self->recordings ? g_ptr_array_ref(self->recordings) : NULL,
                       .proposes = self->proposes};

    gtk_widget_set_sensitive(self->accept_button, FALSE);
    tks_worker_restart(&self->worker, &work, self, g_memdup2(&fitting, sizeof fitting));
}

static void on_source_changed(gpointer owner)
{
    g_clear_pointer(&TKS_SOURCES_DIALOG(owner)->recordings, g_ptr_array_unref);
    start_fit(owner);
}

static void on_sync_changed(gpointer owner)
{
    TKS_SOURCES_DIALOG(owner)->proposes = FALSE;
    start_fit(owner);
}

static gboolean has_source(const TksSetup *setup, const char *name)
{
    for (guint i = 0; i < setup->sources->len; i++)
        if (g_ascii_strcasecmp(((TksSourceRule *)setup->sources->pdata[i])->name, name) == 0)
            return TRUE;
    return FALSE;
}

/* It is named after its file. */
static TksSourceRule *add_source(TksSetup *setup, const char *path)
{
    g_autofree char *stem = g_strdelimit(g_filename_display_basename(path), "/*?,;= ", '-');
    g_autofree char *name = NULL;
    TksSourceRule *rule;

    stem[1 + strcspn(stem + 1, ".")] = '\0';
    name = g_strdup(stem);
    for (guint number = 2; has_source(setup, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, number);
    }
    rule = tks_source_rules_add(setup->sources, name);
    rule->file = g_canonicalize_filename(path, NULL);
    return rule;
}

void tks_sources_dialog_add(TksSourcesDialog *self, const char *path)
{
    add_source(self->setup, path);
    tks_source_rows_fill(self->source_grid, self->setup, on_source_changed, self);
    self->proposes = TRUE;
    on_source_changed(self);
}

static const char *first_file(TksSourcesDialog *self)
{
    return self->setup->sources->len > 0 ? ((TksSourceRule *)self->setup->sources->pdata[0])->file
                                         : NULL;
}

static void add_chosen(gpointer owner, const char *path)
{
    tks_sources_dialog_add(owner, path);
}

static void choose_source(TksSourcesDialog *self)
{
    tks_choose_input(self, _("Add a Recording"), first_file(self), add_chosen);
}

static void add_sync(TksSourcesDialog *self)
{
    g_autofree char *name = g_strdup_printf("%u", self->setup->syncs->len + 1);

    tks_sync_rules_add(self->setup->syncs, name);
    tks_sync_rows_fill(self->sync_grid, self->setup, on_sync_changed, self);
    gtk_widget_grab_focus(gtk_grid_get_child_at(self->sync_grid, 1, (int)self->setup->syncs->len));
}

static void save_chosen(gpointer owner, const char *path)
{
    TksSourcesDialog *self = owner;
    g_autoptr(TksSetup) setup = copy_filled(self->setup);
    g_autoptr(GError) error = NULL;

    if (!tks_open_request_check_output(&(TksOpenRequest){.flags = setup, .flags_are_all = TRUE},
                                       path, &error) ||
        !tks_setup_save(setup, path, &error)) {
        tks_show_error(self, _("Cannot Save the Setup"), error->message);
        return;
    }
    g_signal_emit_by_name(self, "saved", path);
    gtk_window_close(GTK_WINDOW(self));
}

static void choose_place(TksSourcesDialog *self)
{
    g_autofree char *name = g_filename_display_basename(self->path ? self->path : "rig.ini");

    tks_choose_output(self, _("Save the Setup File"), self->path ? self->path : first_file(self),
                      name, save_chosen);
}

static void draw(GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
    TksSourcesDialog *self = data;

    tks_screen_painter_update(self->painter, canvas, FALSE);
    if (self->residuals)
        tks_residuals_paint(self->residuals, self->painter, cr, width, height);
}

TksSourcesDialog *tks_sources_dialog_new(const char *path, const TksSetup *setup)
{
    TksSourcesDialog *self = g_object_new(TKS_TYPE_SOURCES_DIALOG, NULL);

    self->setup = setup ? tks_setup_copy(setup) : tks_setup_new();
    if (path && tks_setup_file_has_sources(path)) {
        self->path = g_strdup(path);
    } else if (path) {
        g_ptr_array_set_size(self->setup->sources, 0);
        g_ptr_array_set_size(self->setup->syncs, 0);
        add_source(self->setup, path)->import = self->setup->import;
        self->setup->import = (TksImportOptions){0};
    }
    tks_sync_rows_fill(self->sync_grid, self->setup, on_sync_changed, self);
    return self;
}

static void tks_sources_dialog_dispose(GObject *object)
{
    TksSourcesDialog *self = TKS_SOURCES_DIALOG(object);

    tks_worker_cancel(&self->worker);
    G_OBJECT_CLASS(tks_sources_dialog_parent_class)->dispose(object);
}

static void tks_sources_dialog_finalize(GObject *object)
{
    TksSourcesDialog *self = TKS_SOURCES_DIALOG(object);

    g_clear_pointer(&self->setup, tks_setup_free);
    g_clear_pointer(&self->recordings, g_ptr_array_unref);
    g_clear_pointer(&self->residuals, tks_residuals_free);
    tks_painter_free(self->painter);
    g_free(self->path);
    G_OBJECT_CLASS(tks_sources_dialog_parent_class)->finalize(object);
}

static void tks_sources_dialog_class_init(TksSourcesDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_sources_dialog_dispose;
    G_OBJECT_CLASS(klass)->finalize = tks_sources_dialog_finalize;
    tks_signal_new(klass, "saved", G_TYPE_STRING);
    g_type_ensure(TKS_TYPE_ACTIVITY);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("sources-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksSourcesDialog, accept_button);
    gtk_widget_class_bind_template_child(widget_class, TksSourcesDialog, add_source_button);
    gtk_widget_class_bind_template_child(widget_class, TksSourcesDialog, add_sync_button);
    gtk_widget_class_bind_template_child(widget_class, TksSourcesDialog, source_grid);
    gtk_widget_class_bind_template_child(widget_class, TksSourcesDialog, sync_grid);
    gtk_widget_class_bind_template_child(widget_class, TksSourcesDialog, residual_canvas);
    gtk_widget_class_bind_template_child(widget_class, TksSourcesDialog, fit_label);
}

static void tks_sources_dialog_init(TksSourcesDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->painter = tks_screen_painter_new(self->residual_canvas);
    gtk_drawing_area_set_draw_func(self->residual_canvas, draw, self, NULL);
    tks_connect(self->accept_button, "clicked", choose_place, self);
    tks_connect(self->add_source_button, "clicked", choose_source, self);
    tks_connect(self->add_sync_button, "clicked", add_sync, self);
}
