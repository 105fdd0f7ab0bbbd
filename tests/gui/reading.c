/* Finding widgets, and reading what they show. */
#include "gui/driver.h"

typedef gboolean (*WidgetTest)(GtkWidget *widget, const char *text);

static gboolean has_id(GtkWidget *widget, const char *id)
{
    return g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), id) == 0;
}

static gboolean has_label(GtkWidget *widget, const char *text)
{
    return GTK_IS_LABEL(widget) && g_str_equal(gtk_label_get_text(GTK_LABEL(widget)), text);
}

static GtkWidget *search(GtkWidget *widget, WidgetTest fits, const char *text)
{
    GtkWidget *found = NULL;

    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (fits(widget, text) && gtk_widget_get_width(widget) > 0)
        return widget;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = search(child, fits, text);
    return found;
}

static GtkWidget *wait_for(WidgetTest fits, const char *text)
{
    gint64 deadline = gui_deadline();
    GtkWidget *found;

    for (; !(found = search(GTK_WIDGET(gui_top()), fits, text)); gui_spin_until_change())
        if (g_get_monotonic_time() > deadline)
            g_error("“%s” is not among: %s", text, gui_read(GTK_WIDGET(gui_top())));
    return found;
}

GtkWidget *gui_find(const char *id)
{
    return id ? wait_for(has_id, id) : GTK_WIDGET(gui_top());
}

GtkWidget *gui_find_label(const char *text)
{
    return wait_for(has_label, text);
}

gboolean gui_is_shown(const char *id)
{
    return search(GTK_WIDGET(gui_top()), has_id, id) != NULL;
}

static void append_text(GString *text, GtkWidget *widget)
{
    const char *own = GTK_IS_LABEL(widget)  ? gtk_label_get_text(GTK_LABEL(widget))
                      : GTK_IS_TEXT(widget) ? gtk_editable_get_text(GTK_EDITABLE(widget))
                                            : "";

    if (!gtk_widget_get_mapped(widget))
        return;
    if (g_str_equal(gtk_widget_get_css_name(widget), "row"))
        g_string_append_c(text, '\n');
    if (*own && !g_str_equal(own, "■"))
        g_string_append_printf(text, "%s%s",
                               text->len && text->str[text->len - 1] != '\n' ? " " : "", own);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        append_text(text, child);
}

char *gui_read(GtkWidget *widget)
{
    GString *text = g_string_new(NULL);

    append_text(text, widget);
    g_string_replace(text, "\u00a0", " ", 0);
    return g_string_free(text, FALSE);
}

void gui_expect(const char *id, const char *pattern)
{
    gint64 deadline = gui_deadline();

    for (;; gui_spin_until_change()) {
        g_autofree char *text = gui_read(gui_find(id));

        if (g_regex_match_simple(pattern, text, G_REGEX_DOTALL, 0))
            return;
        if (g_get_monotonic_time() > deadline)
            g_assert_cmpstr(text, ==, pattern);
    }
}

void gui_expect_tooltip(const char *id, double x, double y, const char *pattern)
{
    g_autoptr(GtkTooltip) tooltip = g_object_new(GTK_TYPE_TOOLTIP, NULL);
    g_autoptr(GtkWidget) probe = g_object_ref_sink(gtk_label_new(NULL));
    GtkWidget *label;
    gboolean is_shown = FALSE;

    for (int i = 0; i < 2; i++) {
        g_signal_emit_by_name(gui_find(id), "query-tooltip", (int)x, (int)y, FALSE, tooltip,
                              &is_shown);
        gui_settle();
    }
    g_assert_true(is_shown);
    /* The only way to a tooltip's own label is through a widget that is put beside it. */
    gtk_tooltip_set_custom(tooltip, probe);
    for (label = gtk_widget_get_prev_sibling(probe); !GTK_IS_LABEL(label);)
        label = gtk_widget_get_prev_sibling(label);
    tks_assert_matches(gtk_label_get_text(GTK_LABEL(label)), pattern);
    gtk_tooltip_set_custom(tooltip, NULL);
}

GdkTexture *gui_render(GtkWidget *widget)
{
    g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(widget);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, gdk_paintable_get_intrinsic_width(paintable),
                                                gdk_paintable_get_intrinsic_height(paintable));
    GtkSnapshot *snapshot = gtk_snapshot_new();
    g_autoptr(GskRenderNode) node = NULL;

    gdk_paintable_snapshot(paintable, snapshot, bounds.size.width, bounds.size.height);
    node = gtk_snapshot_free_to_node(snapshot);
    g_assert_nonnull(node);
    return gsk_renderer_render_texture(gtk_native_get_renderer(gtk_widget_get_native(widget)), node,
                                       &bounds);
}

guint gui_count_pixels(const char *id, TksColour colour)
{
    return gui_count_pixels_between(id, colour, 0, G_MAXINT16);
}

guint gui_count_pixels_between(const char *id, TksColour colour, int top, int bottom)
{
    g_autoptr(GdkTexture) picture = gui_render(gui_find(id));
    gsize width = gdk_texture_get_width(picture);
    gsize n_pixels = width * gdk_texture_get_height(picture);
    g_autofree guint32 *pixels = g_new(guint32, n_pixels);
    guint count = 0;

    gdk_texture_download(picture, (guchar *)pixels, width * sizeof *pixels);
    for (gsize i = width * top; i < MIN(n_pixels, width * bottom); i++)
        count += pixels[i] == (0xff000000 | colour);
    return count;
}

TksTimeline gui_timeline(void)
{
    return tks_timeline_view_describe(TKS_TIMELINE_VIEW(gui_find("timeline")));
}

double gui_x_of(TksWide time)
{
    TksTimeline timeline = gui_timeline();
    double at_zero = tks_timeline_fraction(&timeline, 0);

    return (tks_viewport_fraction(timeline.view, time) - at_zero) /
           (tks_timeline_fraction(&timeline, 1) - at_zero);
}

double gui_y_of(const char *track_name)
{
    TksTimeline timeline = gui_timeline();
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(timeline.tracks, &n_rows);

    for (guint i = 0; i < n_rows; i++) {
        double y =
            tks_timeline_tracks_top(&timeline) + rows[i].y + rows[i].height / 2.0 - timeline.scroll;

        if (rows[i].track && g_str_equal(rows[i].track->name, track_name) && y < timeline.height &&
            y > tks_timeline_tracks_top(&timeline))
            return y;
    }
    g_error("The track “%s” is not on screen", track_name);
}
