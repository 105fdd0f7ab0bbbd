/* The keys that act only while the timeline has the focus, and the actions on a track. */
#include "app/timeline/timeline-private.h"

#define SELECTION_STEP 0.05

static const char *row_id(const TksTrackRow *row)
{
    return row->track ? row->track->id : row->group->id;
}

static void step_focus(GtkWidget *widget, const char *action, GVariant *argument)
{
    TksTimelineView *self = TKS_TIMELINE_VIEW(widget);
    int step = g_variant_get_int32(argument);
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(self->document->tracks, &n_rows);
    int last = (int)n_rows - 1;
    int at = 0;

    if (n_rows == 0)
        return;
    while (at <= last && g_strcmp0(row_id(&rows[at]), self->focus_id) != 0)
        at++;
    if (at > last)
        at = (int)tks_track_list_row_at(self->document->tracks,
                                        gtk_adjustment_get_value(self->scroll));
    else
        at += step;
    at = CLAMP(at, 0, last);
    /* A track of nested spans has several rows but is one stop. */
    while (step > 0 && at < last && rows[at].depth > 0)
        at++;
    tks_timeline_view_focus_row(self, row_id(&rows[at]));
    tks_timeline_view_scroll_to(self, &rows[at]);
}

static void set_flag(GtkWidget *widget, const char *action, GVariant *argument)
{
    tks_timeline_view_toggle_flag(TKS_TIMELINE_VIEW(widget),
                                  g_str_equal(action, "track.pin")    ? TKS_FLAG_PINNED
                                  : g_str_equal(action, "track.hide") ? TKS_FLAG_HIDDEN
                                                                      : TKS_FLAG_FOLDED);
}

static void show_all(GtkWidget *widget, const char *action, GVariant *argument)
{
    TksDocument *document = TKS_TIMELINE_VIEW(widget)->document;

    tks_track_list_show_all(document->tracks);
    tks_document_changed(document, TKS_CHANGE_TRACKS);
}

/* Moves the selection's end, starting from the pick or the middle of the view. */
static void extend_selection(GtkWidget *widget, const char *action, GVariant *direction)
{
    TksTimelineView *self = TKS_TIMELINE_VIEW(widget);
    TksDocument *document = self->document;
    TksWide start = tks_viewport_edge_at(document->view.viewport, tks_timeline_view_anchor(self));
    TksWide step = (TksWide)MAX(tks_viewport_length(document->view.viewport) * SELECTION_STEP, 1);
    TksRange bounds = document->view.bounds;
    TksRange range = document->view.has_selection ? document->view.scope : (TksRange){start, start};

    if (g_variant_get_int32(direction) > 0)
        range.to = MIN(range.to + step, bounds.to);
    else
        range.from = MAX(range.from - step, bounds.from);
    if (range.from < range.to)
        tks_document_select(document, &range);
}

static void open_menu(GtkWidget *widget, const char *action, GVariant *argument)
{
    tks_popup_at(TKS_TIMELINE_VIEW(widget)->popover, TKS_HEADER_WIDTH,
                 TKS_OVERVIEW_HEIGHT + TKS_RULER_HEIGHT);
}

void tks_timeline_view_add_keys(GtkWidgetClass *widget_class)
{
    static const struct {
        guint key;
        GdkModifierType modifiers;
        const char *action;
        int argument; /* 0 for none */
    } keys[] = {
        {GDK_KEY_Left, 0, "doc.pan", -1},
        {GDK_KEY_Right, 0, "doc.pan", 1},
        {GDK_KEY_Left, GDK_SHIFT_MASK, "track.extend-selection", -1},
        {GDK_KEY_Right, GDK_SHIFT_MASK, "track.extend-selection", 1},
        {GDK_KEY_Up, 0, "track.step", -1},
        {GDK_KEY_Down, 0, "track.step", 1},
        {GDK_KEY_Page_Up, 0, "track.step", -10},
        {GDK_KEY_Page_Down, 0, "track.step", 10},
        {GDK_KEY_Home, 0, "track.step", -G_MAXINT / 2},
        {GDK_KEY_End, 0, "track.step", G_MAXINT / 2},
        {GDK_KEY_Return, 0, "track.fold", 0},
        {GDK_KEY_p, 0, "track.pin", 0},
        {GDK_KEY_h, 0, "track.hide", 0},
        {GDK_KEY_h, GDK_SHIFT_MASK, "track.show-all", 0},
        {GDK_KEY_Menu, 0, "track.menu", 0},
        {GDK_KEY_F10, GDK_SHIFT_MASK, "track.menu", 0},
        {GDK_KEY_c, GDK_CONTROL_MASK, "doc.copy-timeline", 0},
    };

    gtk_widget_class_install_action(widget_class, "track.step", "i", step_focus);
    gtk_widget_class_install_action(widget_class, "track.extend-selection", "i", extend_selection);
    gtk_widget_class_install_action(widget_class, "track.fold", NULL, set_flag);
    gtk_widget_class_install_action(widget_class, "track.pin", NULL, set_flag);
    gtk_widget_class_install_action(widget_class, "track.hide", NULL, set_flag);
    gtk_widget_class_install_action(widget_class, "track.show-all", NULL, show_all);
    gtk_widget_class_install_action(widget_class, "track.menu", NULL, open_menu);
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_widget_class_add_binding_action(widget_class, keys[i].key, keys[i].modifiers,
                                            keys[i].action, keys[i].argument ? "i" : NULL,
                                            keys[i].argument);
}
