#include "app/dialogs/export-dialog.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/dialogs/form.h"
#include "app/dialogs/prompts.h"
#include "app/dialogs/track-chooser.h"
#include "app/document/files.h"
#include "app/document/view.h"
#include "base/error.h"
#include "base/number.h"

#define LARGEST_PREVIEW 1600

/* These are as in the drop-downs. */
typedef enum {
    RANGE_VISIBLE,
    RANGE_WHOLE,
    RANGE_SELECTION
} Range;
static const char *const extensions[] = {".svg", ".pdf", ".png"};

static const struct {
    const char *title;
    const char *suffix;
} kinds[TKS_N_PLOT_KINDS] = {
    [TKS_PLOT_TIMELINE] = {N_("Timeline"), "-timeline"},
    [TKS_PLOT_HISTOGRAM] = {N_("Histogram"), "-histogram"},
    [TKS_PLOT_OVER_TIME] = {N_("Latency over time"), "-over-time"},
    [TKS_PLOT_TAIL] = {N_("Tail curve"), "-tail"},
    [TKS_PLOT_FLAME] = {N_("Flame graph"), "-flame"},
    [TKS_PLOT_WHY] = {N_("The interval’s path"), "-why"},
};

struct _TksExportDialog {
    AdwWindow parent;
    GtkWidget *accept_button;
    GtkWidget *copy_button;
    GtkDropDown *kind;
    GtkDropDown *range;
    GtkDropDown *format;
    GtkEditable *title_entry;
    GtkEntry *width_entry;
    GtkEntry *height_entry;
    TksTrackChooser *tracks;
    GtkPicture *preview;
    GtkLabel *problem;

    GtkWidget *opener; /* which outlives the dialog */
    TksDocument *document;
    TksChartRequest chart;
    TksTrail *path;                        /* nullable */
    TksFlame flame;                        /* owns its tree */
    TksPlotKind offered[TKS_N_PLOT_KINDS]; /* by place in the drop-down */
    TksWorker previewing;
    TksWorker delivering;
};

G_DEFINE_FINAL_TYPE(TksExportDialog, tks_export_dialog, ADW_TYPE_WINDOW)

/* 0 if it is empty. What is no size becomes one that the plot refuses. */
static int read_size(GtkEntry *entry)
{
    TksText text = tks_text_trim(tks_text(gtk_editable_get_text(GTK_EDITABLE(entry))));
    gint64 size = 0;

    if (text.length > 0 && !tks_parse_int(text.data, text.length, &size))
        return 1;
    return text.length == 0 ? 0 : (int)CLAMP(size, 1, G_MAXINT);
}

static TksPlotKind chosen_kind(TksExportDialog *self)
{
    return self->offered[gtk_drop_down_get_selected(self->kind)];
}

/* Adds it to the drop-down, and returns its place. */
static guint offer(TksExportDialog *self, TksPlotKind kind)
{
    GListModel *titles = gtk_drop_down_get_model(self->kind);
    guint place = g_list_model_get_n_items(titles);

    self->offered[place] = kind;
    gtk_string_list_append(GTK_STRING_LIST(titles), _(kinds[kind].title));
    gtk_widget_set_sensitive(GTK_WIDGET(self->kind), place > 0);
    return place;
}

static TksPlotJob *new_order(TksExportDialog *self)
{
    TksPlotKind kind = chosen_kind(self);
    Range range = gtk_drop_down_get_selected(self->range);
    g_auto(GStrv) ids = tks_track_chooser_list_chosen(self->tracks);
    const char *title = gtk_editable_get_text(self->title_entry);
    TksPlotJob *plot_job = kind == TKS_PLOT_TIMELINE
                               ? tks_plot_job_new_timeline(self->document, (const char *const *)ids)
                           : kind == TKS_PLOT_WHY ? tks_plot_job_new_why(self->document, self->path)
                           : kind == TKS_PLOT_FLAME
                               ? tks_plot_job_new_flame(self->document, &self->flame)
                               : tks_plot_job_new_chart(self->document, kind, &self->chart);

    if (range != RANGE_VISIBLE)
        plot_job->request.range = range == RANGE_WHOLE ? TKS_RANGE_ALL : self->document->view.scope;
    plot_job->title = *title ? g_strdup(title) : NULL;
    plot_job->request.width = read_size(self->width_entry);
    plot_job->request.height = read_size(self->height_entry);
    return plot_job;
}

static void hint_size(GtkEntry *entry, int size)
{
    g_autofree char *hint = g_strdup_printf("%d", size);

    gtk_entry_set_placeholder_text(entry, hint);
}

static void take_preview(gpointer owner, gpointer data, const GError *error)
{
    TksExportDialog *self = owner;
    const TksPlotJob *plot_job = data;

    tks_label_show(self->problem, error ? error->message : NULL);
    gtk_widget_set_sensitive(self->accept_button, !error);
    gtk_widget_set_sensitive(self->copy_button, !error);
    gtk_picture_set_paintable(self->preview, GDK_PAINTABLE(plot_job->picture));
    if (!error) {
        hint_size(self->width_entry, plot_job->width);
        hint_size(self->height_entry, plot_job->height);
    }
}

static void on_changed(TksExportDialog *self)
{
    static const TksWork work = {tks_plot_job_run, take_preview, .clear = tks_plot_job_clear};
    TksPlotJob *plot_job;

    if (!self->document)
        return;
    plot_job = new_order(self);
    tks_form_show_row(self->range, plot_job->request.kind == TKS_PLOT_TIMELINE);
    tks_form_show_row(self->tracks, plot_job->request.kind == TKS_PLOT_TIMELINE);
    plot_job->largest_picture = LARGEST_PREVIEW;
    tks_worker_follow(&self->previewing, &work, self, plot_job);
}

static void on_saved(gpointer owner, gpointer data, const GError *error)
{
    TksExportDialog *self = owner;
    g_autofree char *name = g_filename_display_basename(((TksPlotJob *)data)->path);
    g_autofree char *message = g_strdup_printf(_("Exported “%s”"), name);

    if (error) {
        tks_show_error(self, _("Cannot Export"), error->message);
        return;
    }
    tks_toast(self->opener, message);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void save_to(gpointer owner, const char *path)
{
    static const TksWork work = {tks_plot_job_run, on_saved, .clear = tks_plot_job_clear};
    TksExportDialog *self = owner;
    gboolean is_complete = tks_plot_check_path(path, NULL);
    g_autofree char *full = g_strconcat(
        path, is_complete ? "" : extensions[gtk_drop_down_get_selected(self->format)], NULL);
    g_autoptr(GError) error = NULL;
    TksPlotJob *plot_job;

    if (!tks_document_check_output(self->document, full, TKS_OUTPUT_EXPORT, &error)) {
        tks_show_error(self, _("Cannot Export"), error->message);
        return;
    }
    plot_job = new_order(self);
    plot_job->path = g_steal_pointer(&full);
    plot_job->replace = is_complete;
    tks_worker_restart(&self->delivering, &work, self, plot_job);
}

static void choose_file(TksExportDialog *self)
{
    g_autofree char *suffix =
        g_strconcat(kinds[chosen_kind(self)].suffix,
                    extensions[gtk_drop_down_get_selected(self->format)], NULL);
    g_autofree char *name = tks_document_suggest_name(self->document, suffix);

    tks_choose_output(self, _("Export Plot"), self->document->path, name, save_to);
}

static void copy(TksExportDialog *self)
{
    tks_plot_job_copy_to_clipboard(new_order(self), &self->delivering, self->preview);
}

void tks_export_dialog_show(gpointer widget, TksDocument *document, const char *const *track_ids,
                            const TksChartRequest *chart, TksFlame flame)
{
    TksExportDialog *self = g_object_new(TKS_TYPE_EXPORT_DIALOG, NULL);

    self->opener = widget;
    self->document = g_object_ref(document);
    self->chart = tks_chart_request_copy(chart);
    offer(self, TKS_PLOT_TIMELINE);
    if (document->trail && document->trail->is_path) {
        self->path = tks_trail_ref(document->trail);
        offer(self, TKS_PLOT_WHY);
    }
    for (TksPlotKind kind = TKS_PLOT_HISTOGRAM; chart->latency && kind <= TKS_PLOT_TAIL; kind++)
        offer(self, kind);
    if (flame.tree) {
        self->flame = (TksFlame){tks_call_tree_ref(flame.tree), .focus = flame.focus};
        gtk_drop_down_set_selected(self->kind, offer(self, TKS_PLOT_FLAME));
    }
    if (document->view.has_selection) {
        gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(self->range)),
                               _("Selection"));
        gtk_drop_down_set_selected(self->range, RANGE_SELECTION);
    }
    tks_form_watch(self, G_CALLBACK(on_changed));
    tks_track_chooser_fill(self->tracks, document->tracks, track_ids);
    tks_connect(self->tracks, "changed", on_changed, self);
    tks_connect(self->accept_button, "clicked", choose_file, self);
    tks_connect(self->copy_button, "clicked", copy, self);
    on_changed(self);
    tks_dialog_present(self, widget);
}

static void tks_export_dialog_dispose(GObject *object)
{
    TksExportDialog *self = TKS_EXPORT_DIALOG(object);

    tks_worker_cancel(&self->previewing);
    tks_worker_cancel(&self->delivering);
    tks_chart_request_clear(&self->chart);
    g_clear_pointer(&self->path, tks_trail_unref);
    g_clear_pointer(&self->flame.tree, tks_call_tree_unref);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_export_dialog_parent_class)->dispose(object);
}

static void tks_export_dialog_class_init(TksExportDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_export_dialog_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("export-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, accept_button);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, copy_button);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, kind);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, range);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, format);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, title_entry);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, width_entry);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, height_entry);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, tracks);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, TksExportDialog, problem);
    g_type_ensure(TKS_TYPE_TRACK_CHOOSER);
}

static void tks_export_dialog_init(TksExportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
