#include "plot/report/step-bars.h"

#include "model/timeline/track.h"
#include "plot/draw/draw.h"

#include <glib/gi18n.h>

enum {
    BAR_HEIGHT = 24,
    ROW_HEIGHT = TKS_STEP_BARS_HEIGHT - BAR_HEIGHT,
    LABEL_GAP = 12,
    MIN_WIDTH = 2,
    MAX_MARKS = 2000, /* of one cause */
};

typedef struct {
    TksArea area;
    TksStretch stretch;
    const TksAnatomy *anatomy;
    const TksStep *step; /* one of these two is NULL */
    const TksCause *cause;
    gboolean is_labelled;
} Piece;

typedef struct {
    double left;
    double pixels; /* to a tick */
    GArray *pieces;
} Layout;

static TksArea area_of(const Layout *layout, const TksAnatomy *anatomy, TksStretch stretch, int row)
{
    return (TksArea){
        layout->left +
            (double)tks_time_distance(anatomy->interval.start, stretch.from) * layout->pixels,
        row * ROW_HEIGHT,
        (double)tks_stretch_length(stretch) * layout->pixels,
        BAR_HEIGHT,
    };
}

static void add_steps(Layout *layout, const TksAnatomy *anatomy, int row)
{
    for (guint i = 0; anatomy->steps && i < anatomy->steps->len; i++) {
        const TksStep *step = &g_array_index(anatomy->steps, TksStep, i);
        Piece piece = {area_of(layout, anatomy, step->stretch, row), step->stretch, anatomy,
                       .step = step, .is_labelled = TRUE};

        /* However short the interval, its bar shows. */
        if (i == 0)
            piece.area.width = MAX(piece.area.width, MIN_WIDTH);
        g_array_append_val(layout->pieces, piece);
    }
}

/* An event has no length, so its estimated cost is drawn from where it occurs. */
static void add_cause(Layout *layout, const TksAnatomy *anatomy, const TksCause *cause)
{
    double right = layout->left + (double)tks_anatomy_length(anatomy) * layout->pixels;
    guint first = layout->pieces->len;
    guint widest = first;

    for (guint i = 0; i < cause->stretches->len && layout->pieces->len - first < MAX_MARKS; i++) {
        TksStretch stretch = g_array_index(cause->stretches, TksStretch, i);
        Piece piece = {area_of(layout, anatomy, stretch, 0), stretch, anatomy, .cause = cause};
        Piece *last = i > 0 ? &g_array_index(layout->pieces, Piece, layout->pieces->len - 1) : NULL;

        if (cause->is_estimate)
            piece.area.width = (double)cause->time / cause->stretches->len * layout->pixels;
        piece.area.width = MAX(piece.area.width, 1);
        piece.area.x = MIN(piece.area.x, right - piece.area.width);
        if (last && piece.area.x <= tks_area_right(last->area) + 0.5) {
            last->area.width = MAX(last->area.width, tks_area_right(piece.area) - last->area.x);
            last->stretch.to = MAX(last->stretch.to, stretch.to);
        } else {
            g_array_append_val(layout->pieces, piece);
        }
    }
    for (guint i = first; i < layout->pieces->len; i++)
        if (g_array_index(layout->pieces, Piece, i).area.width >
            g_array_index(layout->pieces, Piece, widest).area.width)
            widest = i;
    g_array_index(layout->pieces, Piece, widest).is_labelled = TRUE;
}

/* A step's name would show beside a cause that covers part of it, cut short. */
static void hide_covered_labels(GArray *pieces, guint n_steps)
{
    for (guint i = 0; i < n_steps; i++) {
        Piece *step = &g_array_index(pieces, Piece, i);

        for (guint j = n_steps; j < pieces->len && step->area.y == 0 && step->is_labelled; j++) {
            TksArea cause = g_array_index(pieces, Piece, j).area;

            step->is_labelled = cause.x + 1 >= tks_area_right(step->area) ||
                                tks_area_right(cause) <= step->area.x + 1;
        }
    }
}

/* Later pieces lie on top. Estimates would all claim the same time, so only a first one is drawn.
 */
static GArray *lay_out(const TksExplanation *explanation, TksPainter *painter, double width)
{
    TksLength longest =
        MAX(tks_anatomy_length(&explanation->chosen), tks_anatomy_length(&explanation->usual));
    Layout layout = {.pieces = g_array_new(FALSE, FALSE, sizeof(Piece))};
    guint n_steps;

    layout.left = LABEL_GAP + ceil(MAX(tks_text_measure(painter, _("This one"), TKS_FONT_SMALL),
                                       tks_text_measure(painter, _("Usual"), TKS_FONT_SMALL)));
    layout.pixels = MAX(width - layout.left, 1) / (double)MAX(longest, 1);
    add_steps(&layout, &explanation->chosen, 0);
    add_steps(&layout, &explanation->usual, 1);
    n_steps = layout.pieces->len;
    for (guint i = explanation->causes->len; i-- > 0;) {
        const TksCause *cause = &g_array_index(explanation->causes, TksCause, i);

        if (i == 0 || !cause->is_estimate)
            add_cause(&layout, &explanation->chosen, cause);
    }
    hide_covered_labels(layout.pieces, n_steps);
    return layout.pieces;
}

static char *name_step(const TksExplanation *explanation, const TksStep *step)
{
    g_autofree char *from = tks_step_end_name(explanation, step, FALSE);
    g_autofree char *to = tks_step_end_name(explanation, step, TRUE);
    g_autofree char *name = g_strconcat(from, " → ", to, NULL);

    return tks_text_printable(name);
}

/* Causes are strong and steps pale, so that the eye goes to the cause. */
static TksColour colour_of(const TksExplanation *explanation, const TksPainter *painter,
                           const Piece *piece)
{
    const TksTheme *theme = painter->theme;
    const TksCause *first = (const TksCause *)(gconstpointer)explanation->causes->data;
    TksColour colour = theme->accent;

    if (piece->cause)
        return piece->cause == first ? theme->warning
                                     : tks_theme_colour(theme, (guint)(piece->cause - first - 1));
    if (piece->step->from != TKS_NONE)
        colour = tks_theme_colour(
            theme, tks_event_colour(explanation->latency->plan->recording, piece->step->from));
    return tks_colour_tint(painter, colour, 0.4);
}

static void draw_piece(const TksExplanation *explanation, TksPainter *painter, const Piece *piece)
{
    TksColour colour = colour_of(explanation, painter, piece);
    TksArea area = piece->area;
    TksPen pen = {TKS_FONT_SMALL_BOLD, tks_colour_ink(colour), 0.5, MAX(area.width - 8, 1)};
    g_autofree char *name = NULL;

    if (piece->step && area.width > 2 * MIN_WIDTH)
        area.width--;
    tks_draw_fill(painter, area, colour, 1);
    if (!piece->is_labelled || area.width < BAR_HEIGHT)
        return;
    if (piece->step) {
        name = name_step(explanation, piece->step);
        pen.font = TKS_FONT_SMALL;
        if (tks_text_measure(painter, name, pen.font) > pen.max_width)
            return;
    }
    tks_draw_text(painter, name ? name : piece->cause->label, area.x + area.width / 2,
                  tks_area_middle(area), pen);
}

void tks_step_bars_paint(const TksExplanation *explanation, TksPainter *painter, cairo_t *cr,
                         double width)
{
    g_autoptr(GArray) pieces = lay_out(explanation, painter, width);
    TksPen pen = {.font = TKS_FONT_SMALL, .colour = painter->theme->dim_text};

    painter->cr = cr;
    tks_draw_text(painter, _("This one"), 0, BAR_HEIGHT / 2.0, pen);
    if (explanation->usual.steps)
        tks_draw_text(painter, _("Usual"), 0, ROW_HEIGHT + BAR_HEIGHT / 2.0, pen);
    for (guint i = 0; i < pieces->len; i++)
        draw_piece(explanation, painter, &g_array_index(pieces, Piece, i));
}

static void describe_piece(const TksExplanation *explanation, const TksClock *clock,
                           const Piece *piece, TksStepHit *hit)
{
    g_autofree char *length = tks_format_length(clock, tks_stretch_length(piece->stretch));
    g_autofree char *usual = NULL;

    hit->stretch = piece->stretch;
    hit->lane = piece->cause ? piece->cause->lane : piece->anatomy->interval.lane;
    if (piece->cause) {
        hit->title = g_strdup(piece->cause->label);
        hit->detail = g_strdup(piece->cause->sentence);
        return;
    }
    usual = tks_format_length(clock, piece->step->usual);
    hit->title = name_step(explanation, piece->step);
    hit->detail = piece->step->has_usual ? g_strdup_printf(_("%s (usually %s)"), length, usual)
                                         : g_strdup(length);
}

gboolean tks_step_bars_hit(const TksExplanation *explanation, TksPainter *painter, double width,
                           double x, double y, TksStepHit *hit)
{
    g_autoptr(GArray) pieces = lay_out(explanation, painter, width);
    TksClock clock = tks_painter_clock(painter, explanation->latency->plan->recording);

    *hit = (TksStepHit){0};
    for (guint i = pieces->len; i-- > 0;) {
        const Piece *piece = &g_array_index(pieces, Piece, i);

        if (x >= piece->area.x && x < tks_area_right(piece->area) && y >= piece->area.y &&
            y < tks_area_bottom(piece->area)) {
            describe_piece(explanation, &clock, piece, hit);
            return TRUE;
        }
    }
    return FALSE;
}

void tks_step_hit_clear(TksStepHit *hit)
{
    g_clear_pointer(&hit->title, g_free);
    g_clear_pointer(&hit->detail, g_free);
}
