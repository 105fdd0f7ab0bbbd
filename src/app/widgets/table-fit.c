/* How many columns and rows of a table fit its size. */
#include "app/widgets/table-private.h"

static TksOptionalColumn *optional_at(TksTable *self, guint place)
{
    return &g_array_index(self->optional, TksOptionalColumn, place);
}

static int least_width(TksTable *self)
{
    int width;

    gtk_widget_measure(GTK_WIDGET(self->view), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL,
                       NULL);
    return width;
}

static gboolean fit_columns(gpointer data)
{
    TksTable *self = data;
    int room = gtk_widget_get_width(GTK_WIDGET(self));

    self->fitting = 0;
    while (self->n_squeezed > 0 &&
           least_width(self) + optional_at(self, self->n_squeezed - 1)->width <= room)
        gtk_column_view_column_set_visible(
            tks_table_column(self, optional_at(self, --self->n_squeezed)->index), TRUE);
    while (room > 0 && self->n_squeezed < self->optional->len && least_width(self) > room) {
        TksOptionalColumn *column = optional_at(self, self->n_squeezed++);
        int before = least_width(self);

        gtk_column_view_column_set_visible(tks_table_column(self, column->index), FALSE);
        column->width = before - least_width(self);
    }
    return G_SOURCE_REMOVE;
}

/* The width is learnt during the layout, which is no time to change it. */
static void queue_fitting(TksTable *self)
{
    if (!self->fitting && self->overlay)
        self->fitting = g_idle_add(fit_columns, self);
}

void tks_table_make_optional(TksTable *self, guint index)
{
    if (self->optional->len == 0)
        tks_connect(gtk_scrolled_window_get_hadjustment(self->scroller), "changed", queue_fitting,
                    self);
    g_array_append_vals(self->optional, &(TksOptionalColumn){index, 0}, 1);
}

gboolean tks_table_has_column(TksTable *self, guint index)
{
    for (guint place = 0; place < self->n_squeezed; place++)
        if (optional_at(self, place)->index == index)
            return TRUE;
    return gtk_column_view_column_get_visible(tks_table_column(self, index));
}

static void announce_size(TksTable *self)
{
    g_signal_emit_by_name(self, "resized");
}

void tks_table_make_paged(TksTable *self)
{
    gtk_scrolled_window_set_policy(self->scroller, GTK_POLICY_AUTOMATIC, GTK_POLICY_EXTERNAL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "paged");
    tks_connect(gtk_scrolled_window_get_vadjustment(self->scroller), "changed", announce_size,
                self);
}

guint tks_table_rows_that_fit(TksTable *self)
{
    GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment(self->scroller);
    GtkWidget *row = gtk_widget_get_first_child(gtk_widget_get_last_child(GTK_WIDGET(self->view)));
    int row_height = row ? gtk_widget_get_allocated_height(row) : 0;

    return (guint)MAX(gtk_adjustment_get_page_size(scroll) / MAX(row_height, TKS_MIN_ROW_HEIGHT),
                      1);
}
