#include "app/tabs/explanation-view.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/navigation.h"
#include "app/document/view.h"
#include "model/sched/wakings.h"
#include "plot/report/step-bars.h"

#define MAX_SHOWN_CAUSES 4
#define STARTER_LINK "starter"

struct _TksExplanationView {
    AdwBin parent;
    GtkLabel *question;
    GtkLabel *causes;
    GtkLabel *starter;
    GtkWidget *bars;
    GtkLabel *remarks;

    TksDocument *document;
    TksPainter *painter;
    TksWorker worker;
    TksExplanation *explanation; /* nullable */
    gboolean has_waker;          /* its interval starts with a waking */
    TksLatency *latency;         /* these three were last asked for */
    TksInterval interval;
    gboolean show_ticks;
};

G_DEFINE_FINAL_TYPE(TksExplanationView, tks_explanation_view, ADW_TYPE_BIN)

static void append_link(GString *markup, const char *target, const char *text)
{
    g_autofree char *link = g_markup_printf_escaped("<a href='%s'>%s</a>", target, text);

    g_string_append(markup, link);
}

static void show_causes(TksExplanationView *self)
{
    const TksExplanation *explanation = self->explanation;
    g_autoptr(GString) markup = g_string_new(NULL);
    g_autoptr(GString) remarks = g_string_new(NULL);

    for (guint i = 0; i < MIN(explanation->causes->len, MAX_SHOWN_CAUSES); i++) {
        const TksCause *cause = &g_array_index(explanation->causes, TksCause, i);
        g_autofree char *sentence = g_markup_escape_text(cause->sentence, -1);
        g_autofree char *number = g_strdup_printf("%u", i);

        g_string_append_printf(markup, "%s%s ", i ? "\n" : "", sentence);
        append_link(markup, number, _("Show"));
        if (i == 0 && cause->evidence)
            g_string_append(remarks, cause->evidence);
    }
    for (char **remark = explanation->remarks; *remark; remark++)
        g_string_append_printf(remarks, "%s%s", remarks->len ? "\n" : "", *remark);
    if (markup->len > 0)
        gtk_label_set_markup(self->causes, markup->str);
    else
        gtk_label_set_text(self->causes, explanation->answer);
    tks_label_show(self->remarks, remarks->str);
}

static void show_starter(TksExplanationView *self, gboolean was_interrupt)
{
    const TksInterval *interval = &self->explanation->chosen.interval;
    const TksPairPlan *plan = self->explanation->latency->plan;
    g_autoptr(GString) link = g_string_new(NULL);
    g_autofree char *name = NULL;
    g_autofree char *markup = NULL;

    gtk_widget_set_visible(GTK_WIDGET(self->starter), interval->start_lane != interval->lane);
    name = tks_text_printable(tks_recording_lane_name(plan->recording, interval->start_lane));
    append_link(link, STARTER_LINK, name);
    markup = g_strdup_printf(was_interrupt             ? _("Woken by an interrupt during %s")
                             : plan->ends_at_switch_in ? _("Woken by %s")
                                                       : _("Started in %s"),
                             link->str);
    gtk_label_set_markup(self->starter, markup);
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
    tks_document_pick(self->document, &pick);
}

static gboolean follow_link(TksExplanationView *self, const char *target)
{
    const TksInterval *interval = &self->explanation->chosen.interval;
    const TksCause *cause;

    if (g_str_equal(target, STARTER_LINK) && self->has_waker) {
        tks_document_go_to_waker(self->document, interval->lane, interval->start);
        return TRUE;
    }
    if (g_str_equal(target, STARTER_LINK)) {
        visit(self, (TksStretch){interval->start, interval->start}, TKS_NONE, interval->start_lane,
              NULL);
        return TRUE;
    }
    cause = &g_array_index(self->explanation->causes, TksCause, g_ascii_strtoull(target, NULL, 10));
    visit(self, cause->longest, cause->event, cause->lane, cause->name);
    return TRUE;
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
    gboolean has_waker;
    gboolean was_interrupt;
} Explaining;

static gboolean find_waker(Explaining *explaining, const TksJob *job, GError **error)
{
    TksRecording *recording = explaining->latency->plan->recording;
    TksTime start = explaining->interval.start;
    g_autoptr(GArray) all =
        tks_wakings_read(recording, (TksRange){start, (TksWide)start + 1}, job, error);
    g_autoptr(GArray) own =
        all ? tks_wakings_of_lane(all, recording, explaining->interval.lane) : NULL;

    explaining->has_waker = own && own->len > 0;
    explaining->was_interrupt =
        explaining->has_waker && g_array_index(own, TksWaking, 0).in_interrupt;
    return own != NULL;
}

static gboolean explain(gpointer data, const TksJob *job, GError **error)
{
    Explaining *explaining = data;

    explaining->explanation = tks_explanation_new(explaining->latency, &explaining->interval,
                                                  &explaining->clock, job, error);
    return explaining->explanation &&
           (!explaining->latency->plan->ends_at_switch_in || find_waker(explaining, job, error));
}

static void take_explanation(gpointer owner, gpointer data, const GError *error)
{
    TksExplanationView *self = owner;

    g_clear_pointer(&self->explanation, tks_explanation_free);
    self->explanation = g_steal_pointer(&((Explaining *)data)->explanation);
    gtk_widget_set_visible(GTK_WIDGET(self), !error);
    gtk_widget_remove_css_class(GTK_WIDGET(self), "outdated");
    if (error) {
        tks_toast(self, error->message);
        return;
    }
    gtk_label_set_text(self->question, self->explanation->question);
    show_causes(self);
    self->has_waker = ((Explaining *)data)->has_waker;
    show_starter(self, ((Explaining *)data)->was_interrupt);
    gtk_widget_queue_draw(self->bars);
}

static void clear_explaining(gpointer data)
{
    Explaining *explaining = data;

    tks_latency_unref(explaining->latency);
    g_clear_pointer(&explaining->explanation, tks_explanation_free);
}

void tks_explanation_view_show(TksExplanationView *self, TksLatency *latency,
                               const TksInterval *interval)
{
    static const TksWork work = {explain, take_explanation, .clear = clear_explaining};
    Explaining explaining = {.clock = tks_document_clock(self->document)};

    if (interval && latency == self->latency && self->show_ticks == self->document->show_ticks &&
        memcmp(interval, &self->interval, sizeof *interval) == 0)
        return;
    g_clear_pointer(&self->latency, tks_latency_unref);
    if (!interval) {
        tks_worker_cancel(&self->worker);
        gtk_widget_hide(GTK_WIDGET(self));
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
    tks_connect(self->causes, "activate-link", follow_link, self);
    tks_connect(self->starter, "activate-link", follow_link, self);
}

static void tks_explanation_view_dispose(GObject *object)
{
    TksExplanationView *self = TKS_EXPLANATION_VIEW(object);

    tks_worker_cancel(&self->worker);
    g_clear_pointer(&self->explanation, tks_explanation_free);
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
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, causes);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, starter);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, bars);
    gtk_widget_class_bind_template_child(widget_class, TksExplanationView, remarks);
}

static void tks_explanation_view_init(TksExplanationView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
