#include "app/watch/watch-bar.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"

struct _TksWatchBar {
    AdwBin parent;
    GtkWidget *watch_light;
    GtkLabel *watch_mode;
    GtkLabel *watch_status;
    GtkLabel *watch_misses;
    GtkWidget *follow_button;
    GtkWidget *wall_clock_button;
};

G_DEFINE_FINAL_TYPE(TksWatchBar, tks_watch_bar, ADW_TYPE_BIN)

void tks_watch_bar_show(TksWatchBar *self, const TksWatch *watch)
{
    g_autofree char *status = NULL;
    g_autofree char *count = NULL;
    g_autofree char *misses = NULL;

    gtk_widget_set_visible(GTK_WIDGET(self), watch && watch->document);
    if (!watch || !watch->document)
        return;
    status = watch->problem || watch->state.problem
                 ? tks_text_printable(watch->problem ? watch->problem : watch->state.problem)
                 : tks_session_describe(&watch->state);
    count = tks_format_count(watch->n_misses);
    misses = g_strdup_printf(ngettext("%s miss", "%s misses", watch->n_misses), count);
    gtk_widget_set_css_classes(
        self->watch_light,
        (const char *[]){watch->state.capture.is_connected ? "success" : "warning", NULL});
    gtk_label_set_text(self->watch_mode, watch->is_following ? _("Live") : _("Capturing"));
    gtk_label_set_text(self->watch_status, status);
    tks_label_show(self->watch_misses, watch->n_misses > 0 ? misses : NULL);
    gtk_widget_set_visible(self->follow_button, !watch->is_following);
    gtk_widget_set_visible(self->wall_clock_button,
                           tks_clock_is_known(&watch->document->recording->clock));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->wall_clock_button),
                                 watch->shows_wall_clock);
}

static void on_wall_clock_clicked(TksWatchBar *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.wall-clock", NULL);
}

static void tks_watch_bar_class_init(TksWatchBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("watch-bar.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksWatchBar, watch_light);
    gtk_widget_class_bind_template_child(widget_class, TksWatchBar, watch_mode);
    gtk_widget_class_bind_template_child(widget_class, TksWatchBar, watch_status);
    gtk_widget_class_bind_template_child(widget_class, TksWatchBar, watch_misses);
    gtk_widget_class_bind_template_child(widget_class, TksWatchBar, follow_button);
    gtk_widget_class_bind_template_child(widget_class, TksWatchBar, wall_clock_button);
}

static void tks_watch_bar_init(TksWatchBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_connect(self->wall_clock_button, "clicked", on_wall_clock_clicked, self);
}
