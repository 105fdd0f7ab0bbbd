#include "app/why/cause-list.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/why/pane-parts.h"
#include "app/widgets/activity.h"
#include "model/explain/slow.h"
#include "plot/draw/draw.h"
#include "plot/draw/labels.h"

#define MAX_SHOWN_CLASSES 12

struct _TksCauseList {
    AdwBin parent;
    GtkLabel *causes_title;
    GtkListBox *causes;
    GtkLabel *more_causes;
    GtkWidget *find_causes_button; /* shown where that would take long */

    TksDocument *document;
    TksWorker worker;
    TksLatency *latency; /* these two were last asked for */
    gboolean show_ticks;
    const TksClasses *shown; /* only to compare with the document's */
};

G_DEFINE_FINAL_TYPE(TksCauseList, tks_cause_list, ADW_TYPE_BIN)

static void draw_mark(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer colour)
{
    cairo_scale(cr, 1.4, 1.4);
    tks_draw_cause_mark(&(TksPainter){.cr = cr, .theme = tks_screen_theme()}, 5, 7,
                        GPOINTER_TO_UINT(colour));
}

static GtkWidget *new_row(const TksClasses *classes, guint index)
{
    const TksClass *class = tks_classes_get(classes, index);
    g_autofree char *count = tks_format_count(class->count);

    return tks_box_of(GTK_ORIENTATION_HORIZONTAL, 10,
                      tks_ornament_new(14, 0, draw_mark, (int)tks_cause_colour(classes, index)),
                      tks_box_of(GTK_ORIENTATION_VERTICAL, 0, tks_paragraph_new(class->label, NULL),
                                 tks_paragraph_new(class->detail, "caption dim-label"), NULL),
                      tks_figure_new(count, "strong"), NULL);
}

static void show_classes(TksCauseList *self, const TksClasses *classes)
{
    guint n_shown = MIN(classes->classes->len, MAX_SHOWN_CLASSES);
    guint n_more = classes->classes->len - n_shown;
    g_autofree char *count = tks_format_count(classes->n_slow);
    g_autofree char *title = g_strdup_printf(
        classes->are_misses
            ? ngettext("%s miss, by cause", "All %s misses, by cause", tks_plural(classes->n_slow))
            : ngettext("%s slow interval, by cause", "All %s slow intervals, by cause",
                       tks_plural(classes->n_slow)),
        count);
    g_autofree char *more =
        g_strdup_printf(ngettext("%u more cause, of shorter intervals",
                                 "%u more causes, of shorter intervals", n_more),
                        n_more);

    gtk_label_set_text(self->causes_title, title);
    tks_list_box_clear(self->causes);
    for (guint i = 0; i < n_shown; i++)
        gtk_list_box_append(self->causes, new_row(classes, i));
    tks_label_show(self->more_causes, n_more > 0 ? more : NULL);
}

static void show_or_hide(TksCauseList *self)
{
    const TksClasses *classes = self->document->causes.classes;

    gtk_widget_set_visible(GTK_WIDGET(self),
                           classes ? classes->n_slow > 0
                                   : gtk_widget_get_visible(self->find_causes_button));
}

static void on_document_changed(TksCauseList *self, TksChange changes)
{
    const TksCauseMarks *causes = &self->document->causes;

    if (!(changes & TKS_CHANGE_CAUSES))
        return;
    if (causes->classes && causes->classes != self->shown)
        show_classes(self, causes->classes);
    self->shown = causes->classes;
    show_or_hide(self);
    for (guint i = 0; gtk_list_box_get_row_at_index(self->causes, (int)i); i++) {
        GtkWidget *row = GTK_WIDGET(gtk_list_box_get_row_at_index(self->causes, (int)i));

        (i == causes->chosen ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(row,
                                                                                       "chosen");
        gtk_accessible_update_state(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_STATE_SELECTED,
                                    i == causes->chosen, -1);
    }
}

static void on_row_activated(TksCauseList *self, GtkListBoxRow *row)
{
    guint32 class = (guint32)gtk_list_box_row_get_index(row);

    tks_document_choose_cause(self->document,
                              class == self->document->causes.chosen ? TKS_NONE : class);
}

typedef struct {
    TksLatency *latency;
    TksClock clock;
    TksClasses *classes;
} Classing;

static gboolean find_classes(gpointer data, const TksJob *job, GError **error)
{
    Classing *classing = data;

    return (classing->classes = tks_classes_new(classing->latency, &classing->clock, job, error)) !=
           NULL;
}

static void take_classes(gpointer owner, gpointer data, const GError *error)
{
    TksCauseList *self = owner;
    const TksCauseMarks *old = &self->document->causes;
    TksCauseMarks causes = {((Classing *)data)->classes, TKS_NONE};

    if (error && !tks_error_is_cancellation(error))
        tks_toast(self, error->message);
    for (guint i = 0; !error && tks_cause_marks_choose(old) &&
                      i < MIN(causes.classes->classes->len, MAX_SHOWN_CLASSES);
         i++)
        if (g_str_equal(tks_classes_get(causes.classes, i)->label,
                        tks_classes_get(old->classes, old->chosen)->label))
            causes.chosen = i;
    gtk_widget_remove_css_class(GTK_WIDGET(self), "outdated");
    tks_document_set_causes(self->document, causes);
}

static void clear_classing(gpointer data)
{
    Classing *classing = data;

    tks_latency_unref(classing->latency);
    g_clear_pointer(&classing->classes, tks_classes_unref);
}

static void start_classing(TksCauseList *self)
{
    static const TksWork work = {find_classes, take_classes, clear_classing, tks_activity_show,
                                 N_("Finding the causes…")};
    Classing classing = {tks_latency_ref(self->latency), tks_document_clock(self->document), NULL};

    gtk_widget_hide(self->find_causes_button);
    gtk_widget_add_css_class(GTK_WIDGET(self), "outdated");
    tks_worker_restart(&self->worker, &work, self, g_memdup2(&classing, sizeof classing));
}

static void offer_classing(TksCauseList *self)
{
    guint64 n_slow = tks_latency_count_slow(self->latency);
    g_autofree char *count = tks_format_count(n_slow);
    g_autofree char *title =
        g_strdup_printf(self->latency->plan->extras.has_deadline
                            ? ngettext("%s miss", "%s misses", tks_plural(n_slow))
                            : ngettext("%s slow interval", "%s slow intervals", tks_plural(n_slow)),
                        count);

    gtk_label_set_text(self->causes_title, title);
    tks_list_box_clear(self->causes);
    tks_label_show(self->more_causes, NULL);
    gtk_widget_remove_css_class(GTK_WIDGET(self), "outdated");
    gtk_widget_show(self->find_causes_button);
}

void tks_cause_list_show(TksCauseList *self, TksLatency *latency)
{
    const TksClasses *old = self->document->causes.classes;
    gboolean is_quick = latency && tks_classes_are_quick(latency);

    if (latency == self->latency && self->show_ticks == self->document->show_ticks)
        return;
    tks_worker_cancel(&self->worker);
    g_clear_pointer(&self->latency, tks_latency_unref);
    self->latency = latency ? tks_latency_ref(latency) : NULL;
    self->show_ticks = self->document->show_ticks;
    if (old && (!is_quick || !tks_latencies_are_alike(old->latency, latency)))
        tks_document_set_causes(self->document, (TksCauseMarks){NULL, TKS_NONE});
    if (is_quick)
        start_classing(self);
    else if (latency)
        offer_classing(self);
    else
        gtk_widget_hide(self->find_causes_button);
    show_or_hide(self);
}

void tks_cause_list_bind(TksCauseList *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    tks_connect(self->causes, "row-activated", on_row_activated, self);
    tks_connect(self->find_causes_button, "clicked", start_classing, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_cause_list_dispose(GObject *object)
{
    TksCauseList *self = TKS_CAUSE_LIST(object);

    tks_worker_cancel(&self->worker);
    g_clear_pointer(&self->latency, tks_latency_unref);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_cause_list_parent_class)->dispose(object);
}

static void tks_cause_list_class_init(TksCauseListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_cause_list_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("cause-list.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksCauseList, causes_title);
    gtk_widget_class_bind_template_child(widget_class, TksCauseList, causes);
    gtk_widget_class_bind_template_child(widget_class, TksCauseList, more_causes);
    gtk_widget_class_bind_template_child(widget_class, TksCauseList, find_causes_button);
}

static void tks_cause_list_init(TksCauseList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
