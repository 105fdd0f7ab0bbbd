#include "app/why/explanation-view.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/why/pane-parts.h"
#include "plot/draw/draw.h"
#include "plot/report/step-bars.h"

#define MAX_SHOWN_CAUSES 4
#define FULL_BAR 10000
#define DOT_Y 12

enum {
    LINK_IS_FIRST = 1 << 0,
    LINK_IS_LAST = 1 << 1,
};

struct _TksExplanationView {
    AdwBin parent;
    GtkLabel *question;
    GtkLabel *verdict_title;
    GtkLabel *verdict;
    GtkWidget *chain_section;
    GtkListBox *chain;
    GtkWidget *shares_section;
    GtkListBox *shares;
    GtkWidget *steps_section;
    GtkWidget *bars;
    GtkListBox *findings;
    GtkWidget *remarks_section;
    GtkLabel *remarks;
    GtkSizeGroup *time_widths;
    GtkSizeGroup *usual_widths;

    TksDocument *document;
    TksPainter *painter;
    TksWorker worker;
    TksExplanation *explanation; /* these two are nullable */
    TksTrail *trail;
    TksLatency *latency; /* these four were last asked for */
    TksInterval interval;
    gboolean show_ticks;
    gboolean draws_path;
};

G_DEFINE_FINAL_TYPE(TksExplanationView, tks_explanation_view, ADW_TYPE_BIN)

/* A line down the chain, with a ring at each thread and a dot at the root. */
static void draw_link(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    int place = GPOINTER_TO_INT(data);
    TksPainter painter = {.cr = cr, .theme = tks_screen_theme()};
    int top = place & LINK_IS_FIRST ? DOT_Y : 0;
    int bottom = place & LINK_IS_LAST ? DOT_Y : height;

    tks_draw_fill(&painter, (TksArea){width / 2.0 - 1, top, 2, bottom - top},
                  painter.theme->warning, 1);
    tks_draw_dot(&painter, width / 2.0, DOT_Y, 6, painter.theme->warning);
    if (!(place & LINK_IS_LAST))
        tks_draw_dot(&painter, width / 2.0, DOT_Y, 4, painter.theme->background);
}

static void show_chain(TksExplanationView *self)
{
    const GArray *chain = self->explanation->chain;

    tks_list_box_clear(self->chain);
    for (guint i = 0; i < chain->len; i++) {
        const TksChainItem *item = &g_array_index(chain, TksChainItem, i);
        g_autofree char *markup = g_markup_printf_escaped(
            "<b>%s</b><span size='smaller' alpha='75%%'>%s%s</span>", item->name,
            item->priority ? " · " : "", item->priority ? item->priority : "");
        GtkWidget *name = tks_paragraph_new(item->name, NULL);
        GtkWidget *words = tks_box_of(GTK_ORIENTATION_VERTICAL, 0, name,
                                      tks_paragraph_new(item->text, NULL), NULL);
        int place = (i == 0 ? LINK_IS_FIRST : 0) | (i + 1 == chain->len ? LINK_IS_LAST : 0);

        gtk_label_set_markup(GTK_LABEL(name), markup);
        gtk_list_box_append(self->chain,
                            tks_box_of(GTK_ORIENTATION_HORIZONTAL, 10,
                                       tks_ornament_new(14, 0, draw_link, place), words, NULL));
    }
    gtk_widget_set_visible(self->chain_section, chain->len > 1);
}

/* The number is the bar's length, and negative for the root. */
static void draw_share(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    int number = GPOINTER_TO_INT(data);
    TksPainter painter = {.cr = cr, .theme = tks_screen_theme()};

    tks_draw_round_path(&painter,
                        (TksArea){0, 0, MAX((double)width * ABS(number) / FULL_BAR, 3), height}, 2);
    tks_draw_set_colour(&painter, number < 0 ? painter.theme->warning : painter.theme->neutral, 1);
    cairo_fill(cr);
}

static GtkWidget *new_share_row(TksExplanationView *self, const TksShare *share)
{
    TksClock clock = tks_document_clock(self->document);
    g_autofree char *time = tks_format_length(&clock, share->time);
    g_autofree char *usual = share->has_usual && share->usual > 0
                                 ? tks_format_length(&clock, share->usual)
                                 : g_strdup(share->has_usual ? "0" : "–");
    GtkWidget *here = tks_figure_new(time, share->is_root ? "strong" : NULL);
    GtkWidget *usually = tks_figure_new(usual, "dim-label");
    int bar = (int)CLAMP((long double)FULL_BAR * share->time /
                             MAX(tks_anatomy_length(&self->explanation->chosen), 1),
                         1, FULL_BAR);

    gtk_size_group_add_widget(self->time_widths, here);
    gtk_size_group_add_widget(self->usual_widths, usually);
    return tks_box_of(GTK_ORIENTATION_VERTICAL, 2,
                      tks_box_of(GTK_ORIENTATION_HORIZONTAL, 12,
                                 tks_paragraph_new(share->label, NULL), here, usually, NULL),
                      tks_ornament_new(0, 5, draw_share, share->is_root ? -bar : bar), NULL);
}

static void show_shares(TksExplanationView *self)
{
    const GArray *shares = self->explanation->shares;

    tks_list_box_clear(self->shares);
    for (guint i = 0; i < shares->len; i++)
        gtk_list_box_append(self->shares, new_share_row(self, &g_array_index(shares, TksShare, i)));
    gtk_widget_set_visible(self->shares_section, shares->len > 1 || self->explanation->has_parts);
}

/* Where no scheduler tells where the time went, the steps between the records do. */
static void show_steps(TksExplanationView *self)
{
    const TksExplanation *explanation = self->explanation;

    tks_list_box_clear(self->findings);
    for (guint i = 0; i < MIN(explanation->causes->len, MAX_SHOWN_CAUSES); i++)
        gtk_list_box_append(
            self->findings,
            tks_paragraph_new(g_array_index(explanation->causes, TksCause, i).sentence, NULL));
    gtk_widget_set_visible(self->steps_section,
                           !explanation->has_parts ||
                               (explanation->has_root && explanation->root.is_estimate));
    gtk_widget_queue_draw(self->bars);
}

static void show_explanation(TksExplanationView *self)
{
    const TksExplanation *explanation = self->explanation;
    g_autoptr(GString) remarks = g_string_new(explanation->evidence);

    for (char **remark = explanation->remarks; *remark; remark++)
        g_string_append_printf(remarks, "%s%s", remarks->len ? "\n" : "", *remark);
    tks_label_show_figures(self->question, explanation->question);
    tks_label_show(self->verdict_title, explanation->title);
    tks_label_show_figures(self->verdict, explanation->verdict);
    (explanation->names_cause ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(
        GTK_WIDGET(self->verdict_title), "cause");
    show_chain(self);
    show_shares(self);
    show_steps(self);
    tks_label_show_figures(self->remarks, remarks->str);
    gtk_widget_set_visible(self->remarks_section, remarks->len > 0);
}

static void visit(TksExplanationView *self, TksStretch stretch, guint32 event, guint32 lane,
                  char *label)
{
    const TksInterval *interval = &self->explanation->chosen.interval;
    gboolean is_inside = stretch.from <= interval->end && stretch.to >= interval->start;
    TksPick pick = {
        .kind = TKS_PICK_RECORD,
        .range = {stretch.from, stretch.to},
        .event = event,
        .lane = lane,
        .end_lane = interval->lane,
        .cpu = interval->cpu == TKS_NO_CPU ? TKS_NONE : interval->cpu,
        .wants_tracks = TRUE,
        .label = label,
    };

    tks_document_visit_range(self->document,
                             is_inside ? (TksRange){interval->start, interval->end} : pick.range);
    tks_document_set_trail(self->document, self->trail);
    tks_document_pick(self->document, &pick);
}

static void visit_link(TksExplanationView *self, GtkListBoxRow *row)
{
    const TksChainItem *item =
        &g_array_index(self->explanation->chain, TksChainItem, gtk_list_box_row_get_index(row));

    visit(self, item->stretch, TKS_NONE, item->lane, item->name);
}

static void visit_share(TksExplanationView *self, GtkListBoxRow *row)
{
    const TksShare *share =
        &g_array_index(self->explanation->shares, TksShare, gtk_list_box_row_get_index(row));

    visit(self, share->longest, TKS_NONE, share->lane, share->label);
}

static void visit_finding(TksExplanationView *self, GtkListBoxRow *row)
{
    const TksCause *cause =
        &g_array_index(self->explanation->causes, TksCause, gtk_list_box_row_get_index(row));

    visit(self, cause->longest, cause->event, cause->lane, cause->name);
}

static gboolean hit_bars(TksExplanationView *self, double x, double y, TksStepHit *hit)
{
    return self->explanation && tks_step_bars_hit(self->explanation, self->painter,
                                                  gtk_widget_get_width(self->bars), x, y, hit);
}

static void on_bars_clicked(TksExplanationView *self, int n_presses, double x, double y)
{
    g_auto(TksStepHit) hit = {0};

    if (hit_bars(self, x, y, &hit))
        visit(self, hit.stretch, TKS_NONE, hit.lane, hit.title);
}

static gboolean on_tooltip(TksExplanationView *self, int x, int y, gboolean by_key,
                           GtkTooltip *tooltip)
{
    g_auto(TksStepHit) hit = {0};

    return hit_bars(self, x, y, &hit) && tks_tooltip_fill(tooltip, hit.title, hit.detail);
}

static void draw(GtkDrawingArea *bars, cairo_t *cr, int width, int height, gpointer data)
{
    TksExplanationView *self = data;

    tks_screen_painter_update(self->painter, bars, self->show_ticks);
    if (self->explanation)
        tks_step_bars_paint(self->explanation, self->painter, cr, width);
}

typedef struct {
    TksLatency *latency;
    TksInterval interval;
    TksClock clock;
    TksExplanation *explanation;
    TksTrail *trail;
} Explaining;

static gboolean explain(gpointer data, const TksJob *job, GError **error)
{
    Explaining *explaining = data;

    explaining->explanation = tks_explanation_new(explaining->latency, &explaining->interval,
                                                  &explaining->clock, job, error);
    if (explaining->explanation)
        explaining->trail = tks_trail_of_path(explaining->explanation, &explaining->clock);
    return explaining->explanation != NULL;
}

static void forget_explanation(TksExplanationView *self)
{
    g_clear_pointer(&self->explanation, tks_explanation_free);
    g_clear_pointer(&self->trail, tks_trail_unref);
}

static void take_explanation(gpointer owner, gpointer data, const GError *error)
{
    TksExplanationView *self = owner;
    Explaining *explaining = data;

    forget_explanation(self);
    self->explanation = g_steal_pointer(&explaining->explanation);
    self->trail = g_steal_pointer(&explaining->trail);
    gtk_widget_set_visible(GTK_WIDGET(self), !error);
    gtk_widget_remove_css_class(GTK_WIDGET(self), "outdated");
    if (self->draws_path)
        tks_document_set_trail(self->document, self->trail);
    if (error) {
        tks_toast(self, error->message);
        return;
    }
    show_explanation(self);
    g_signal_emit_by_name(self, "explained", self->explanation);
}

static void clear_explaining(gpointer data)
{
    Explaining *explaining = data;

    tks_latency_unref(explaining->latency);
    g_clear_pointer(&explaining->explanation, tks_explanation_free);
    g_clear_pointer(&explaining->trail, tks_trail_unref);
}

void tks_explanation_view_show(TksExplanationView *self, TksLatency *latency,
                               const TksInterval *interval, gboolean draws_path)
{
    static const TksWork work = {explain, take_explanation, .clear = clear_explaining};
    Explaining explaining = {.clock = tks_document_clock(self->document)};

    self->draws_path = draws_path;
    if (interval && latency == self->latency && self->show_ticks == self->document->show_ticks &&
        memcmp(interval, &self->interval, sizeof *interval) == 0) {
        if (draws_path && !tks_worker_is_busy(&self->worker))
            tks_document_set_trail(self->document, self->trail);
        return;
    }
    g_clear_pointer(&self->latency, tks_latency_unref);
    if (!interval) {
        tks_worker_cancel(&self->worker);
        gtk_widget_hide(GTK_WIDGET(self));
        forget_explanation(self);
        return;
    }
    self->latency = tks_latency_ref(latency);
    self->interval = explaining.interval = *interval;
    self->show_ticks = self->document->show_ticks;
    explaining.latency = tks_latency_ref(latency);
    gtk_widget_add_css_class(GTK_WIDGET(self), "outdated");
    tks_worker_restart(&self->worker, &work, self, g_memdup2(&explaining, sizeof explaining));
}

void tks_explanation_view_bind(TksExplanationView *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    self->painter = tks_screen_painter_new(self->bars);
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self->bars), TKS_STEP_BARS_HEIGHT);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->bars), draw, self, NULL);
    tks_connect(tks_add_controller(self->bars, gtk_gesture_click_new()), "released",
                on_bars_clicked, self);
    tks_connect(self->bars, "query-tooltip", on_tooltip, self);
    tks_connect(self->chain, "row-activated", visit_link, self);
    tks_connect(self->shares, "row-activated", visit_share, self);
    tks_connect(self->findings, "row-activated", visit_finding, self);
}

static void tks_explanation_view_dispose(GObject *object)
{
    TksExplanationView *self = TKS_EXPLANATION_VIEW(object);

    tks_worker_cancel(&self->worker);
    forget_explanation(self);
    g_clear_pointer(&self->latency, tks_latency_unref);
    g_clear_pointer(&self->painter, tks_painter_free);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_explanation_view_parent_class)->dispose(object);
}

static void tks_explanation_view_class_init(TksExplanationViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_explanation_view_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("explanation-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, question);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, verdict_title);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, verdict);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, chain_section);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, chain);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, shares_section);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, shares);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, steps_section);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, bars);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, findings);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, remarks_section);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, remarks);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, time_widths);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, usual_widths);
    tks_signal_new(klass, "explained", G_TYPE_POINTER);
}

static void tks_explanation_view_init(TksExplanationView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
