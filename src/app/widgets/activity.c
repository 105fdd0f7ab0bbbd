#include "app/widgets/activity.h"

#include "app/core/helpers.h"

#define WINDOW_KEY "tks-activity"
#define PATIENCE (350 * G_TIME_SPAN_MILLISECOND) /* shorter work would only flash up */
#define SILENCE_MILLISECONDS 250                 /* after which the work has ended */

struct _TksActivity {
    GtkBox parent;
    GtkLabel *activity_title;
    GtkProgressBar *activity_bar;
    GtkWidget *stop_button;

    GCancellable *cancellable; /* nullable: of the work that is shown */
    guint timer;
};

G_DEFINE_FINAL_TYPE(TksActivity, tks_activity, GTK_TYPE_BOX)

static void forget_work(TksActivity *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_object(&self->cancellable);
}

static gboolean hide(gpointer self)
{
    forget_work(self);
    gtk_widget_hide(self);
    return G_SOURCE_REMOVE;
}

void tks_activity_show(gpointer widget, const TksProgress *progress)
{
    GtkWindow *window = tks_window_of(widget);
    TksActivity *self = window ? g_object_get_data(G_OBJECT(window), WINDOW_KEY) : NULL;

    if (!self || progress->elapsed < PATIENCE ||
        (self->cancellable && self->cancellable != progress->cancellable))
        return;
    forget_work(self);
    self->cancellable = g_object_ref(progress->cancellable);
    self->timer = g_timeout_add(SILENCE_MILLISECONDS, hide, self);
    gtk_label_set_text(self->activity_title, progress->title);
    if (progress->stage)
        gtk_progress_bar_set_fraction(self->activity_bar, progress->fraction);
    else
        gtk_progress_bar_pulse(self->activity_bar);
    gtk_widget_show(GTK_WIDGET(self));
}

static void stop(TksActivity *self)
{
    g_cancellable_cancel(self->cancellable);
}

static void tks_activity_root(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tks_activity_parent_class)->root(widget);
    g_object_set_data(G_OBJECT(tks_window_of(widget)), WINDOW_KEY, widget);
}

static void tks_activity_unroot(GtkWidget *widget)
{
    forget_work(TKS_ACTIVITY(widget));
    g_object_set_data(G_OBJECT(tks_window_of(widget)), WINDOW_KEY, NULL);
    GTK_WIDGET_CLASS(tks_activity_parent_class)->unroot(widget);
}

static void tks_activity_class_init(TksActivityClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    widget_class->root = tks_activity_root;
    widget_class->unroot = tks_activity_unroot;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("activity.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksActivity, activity_title);
    gtk_widget_class_bind_template_child(widget_class, TksActivity, activity_bar);
    gtk_widget_class_bind_template_child(widget_class, TksActivity, stop_button);
}

static void tks_activity_init(TksActivity *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_connect(self->stop_button, "clicked", stop, self);
}
