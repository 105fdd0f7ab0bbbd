#include "app/dialogs/track-chooser.h"

#include "app/core/helpers.h"

typedef struct {
    TksTrack *track;
    gboolean is_chosen;
} Choice;

struct _TksTrackChooser {
    AdwBin parent;
    GtkListView *track_list;

    GArray *choices; /* by position */
};

G_DEFINE_FINAL_TYPE(TksTrackChooser, tks_track_chooser, ADW_TYPE_BIN)

static void on_toggled(GtkListItem *item, GtkCheckButton *button)
{
    TksTrackChooser *self = g_object_get_data(G_OBJECT(item), "chooser");
    Choice *choice = &g_array_index(self->choices, Choice, gtk_list_item_get_position(item));

    if (choice->is_chosen != gtk_check_button_get_active(button)) {
        choice->is_chosen = !choice->is_chosen;
        g_signal_emit_by_name(self, "changed");
    }
}

static void setup_item(TksTrackChooser *self, GtkListItem *item)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, NULL);

    g_object_set_data(G_OBJECT(item), "chooser", self);
    tks_connect(button, "toggled", on_toggled, item);
    gtk_list_item_set_child(item, button);
}

static void bind_item(TksTrackChooser *self, GtkListItem *item)
{
    GtkCheckButton *button = GTK_CHECK_BUTTON(gtk_list_item_get_child(item));
    const char *name = gtk_string_object_get_string(gtk_list_item_get_item(item));

    gtk_label_set_text(GTK_LABEL(gtk_check_button_get_child(button)), name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    gtk_check_button_set_active(
        button, g_array_index(self->choices, Choice, gtk_list_item_get_position(item)).is_chosen);
}

static void add_tracks(TksTrackChooser *self, GtkStringList *names, const TksTrackGroup *group,
                       const char *const *chosen_ids, gboolean is_chosen)
{
    for (guint i = 0; i < group->tracks->len; i++) {
        TksTrack *track = group->tracks->pdata[i];

        if (g_strv_contains(chosen_ids, track->id) != is_chosen)
            continue;
        g_array_append_vals(self->choices, &(Choice){tks_track_ref(track), is_chosen}, 1);
        gtk_string_list_take(names, g_strconcat(track->name, " · ", group->name, NULL));
    }
}

static void clear_choice(gpointer data)
{
    tks_track_unref(((Choice *)data)->track);
}

void tks_track_chooser_fill(TksTrackChooser *self, const TksTrackList *tracks,
                            const char *const *chosen_ids)
{
    const GPtrArray *groups = tks_track_list_groups(tracks);
    GtkStringList *names = gtk_string_list_new(NULL);
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_autoptr(GtkNoSelection) model = NULL;

    self->choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_array_set_clear_func(self->choices, clear_choice);
    for (int is_chosen = TRUE; is_chosen >= FALSE; is_chosen--)
        for (guint i = 0; i < groups->len; i++)
            add_tracks(self, names, groups->pdata[i], chosen_ids, is_chosen);
    model = gtk_no_selection_new(G_LIST_MODEL(names));
    tks_connect(factory, "setup", setup_item, self);
    tks_connect(factory, "bind", bind_item, self);
    gtk_list_view_set_factory(self->track_list, factory);
    gtk_list_view_set_model(self->track_list, GTK_SELECTION_MODEL(model));
}

GStrv tks_track_chooser_list_chosen(TksTrackChooser *self)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();

    for (guint i = 0; i < self->choices->len; i++)
        if (g_array_index(self->choices, Choice, i).is_chosen)
            g_strv_builder_add(ids, g_array_index(self->choices, Choice, i).track->id);
    return g_strv_builder_end(ids);
}

static void tks_track_chooser_dispose(GObject *object)
{
    TksTrackChooser *self = TKS_TRACK_CHOOSER(object);

    g_clear_pointer(&self->choices, g_array_unref);
    G_OBJECT_CLASS(tks_track_chooser_parent_class)->dispose(object);
}

static void tks_track_chooser_class_init(TksTrackChooserClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_track_chooser_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("track-chooser.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksTrackChooser, track_list);
    tks_signal_new(klass, "changed", G_TYPE_NONE);
}

static void tks_track_chooser_init(TksTrackChooser *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
