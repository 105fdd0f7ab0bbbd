#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/figure/contents.h"

enum {
    TITLE_HEIGHT = 56,
    UNTITLED_HEIGHT = 4,
    CAPTION_PITCH = 18,
    CAPTION_LINES = 2,
};

static const struct {
    const char *key;
    const char *title;
} kinds[TKS_N_PLOT_KINDS] = {
    [TKS_PLOT_TIMELINE] = {"timeline", N_("Timeline")},
    [TKS_PLOT_HISTOGRAM] = {"histogram", N_("Latency histogram")},
    [TKS_PLOT_OVER_TIME] = {"over-time", N_("Latency over time")},
    [TKS_PLOT_TAIL] = {"tail", N_("Latency tail")},
    [TKS_PLOT_FLAME] = {"flame", N_("Flame graph")},
    [TKS_PLOT_WHY] = {"why", NULL},
};

gboolean tks_plot_kind_parse(const char *text, TksPlotKind *kind, GError **error)
{
    for (*kind = 0; *kind < TKS_N_PLOT_KINDS; ++*kind)
        if (g_ascii_strcasecmp(text, kinds[*kind].key) == 0)
            return TRUE;
    return tks_fail(error, TKS_ERROR_USAGE,
                    _("“%s” is no kind of plot. There are timeline, histogram, over-time, tail, "
                      "flame and why."),
                    text);
}

static gboolean check_request(const TksPlotRequest *request, GError **error)
{
    if ((request->width != 0 &&
         (request->width < TKS_PLOT_MIN_WIDTH || request->width > TKS_PLOT_MAX_SIZE)) ||
        (request->height != 0 &&
         (request->height < TKS_PLOT_MIN_HEIGHT || request->height > TKS_PLOT_MAX_SIZE)))
        return tks_fail(error, TKS_ERROR_LIMIT, _("A plot’s size is from %dx%d to %dx%d pixels."),
                        TKS_PLOT_MIN_WIDTH, TKS_PLOT_MIN_HEIGHT, TKS_PLOT_MAX_SIZE,
                        TKS_PLOT_MAX_SIZE);
    return request->kind == TKS_PLOT_TIMELINE || request->calls || request->explanation ||
           request->n_charts > 0 ||
           tks_fail(error, TKS_ERROR_USAGE, _("This kind of plot needs a pair."));
}

static char *title_of(const TksPlotRequest *request)
{
    g_autofree char *title = NULL;

    if (request->title)
        return tks_text_printable(request->title);
    if (request->calls && request->calls->is_bottom_up)
        return g_strdup(_("Flame graph, bottom-up"));
    if (request->kind == TKS_PLOT_TIMELINE || request->n_charts != 1)
        return g_strdup(_(kinds[request->kind].title));
    title = g_strdup_printf(_("%s: %s"), _(kinds[request->kind].title),
                            request->charts[0].latency->plan->rule->name);
    return tks_text_printable(title);
}

/* An open edge becomes the recording's own, unless that would leave nothing. */
static TksRange settle_range(TksRange range, TksRange bounds)
{
    if (range.from == TKS_RANGE_ALL.from)
        range.from = MIN(bounds.from, range.to - 1);
    if (range.to == TKS_RANGE_ALL.to)
        range.to = MAX(bounds.to, range.from + 1);
    return range;
}

/* Where the figure comes from: the file, the stretch of it, and the clock. */
static char *subtitle_of(const TksRecording *recording, TksRange range, gboolean show_ticks)
{
    const TksCatalog *catalog = recording->catalog;
    TksClock clock = recording->clock;
    g_autoptr(GString) text =
        g_string_new(catalog->source && *catalog->source ? catalog->source : _("Recording"));
    g_autofree char *part = NULL;
    g_autofree char *length = NULL;

    if (show_ticks && clock.kind != TKS_TICK_TIME)
        clock.ticks = 0;
    if (range.from <= catalog->first && range.to > catalog->last) {
        part = tks_label_records(catalog->counts[TKS_LOG_SOURCE]);
        length = tks_format_length(
            &clock, tks_time_distance(catalog->first, MAX(catalog->last, catalog->end)));
    } else {
        g_autofree char *exact = tks_label_range(&clock, range);
        g_autoptr(GRegex) zeros = g_regex_new("(?<=\\.\\d{3}|\\.\\d{6})(000)+(?= s)", 0, 0, NULL);

        part = g_regex_replace_literal(zeros, exact, -1, 0, "", 0, NULL);
        length = tks_format_length(&clock, (long double)(range.to - range.from));
    }
    g_string_append_printf(text, " · %s · %s", part, length);
    if (recording->clock.kind != TKS_TICK_TIME && tks_clock_is_known(&recording->clock)) {
        g_autofree char *rate = tks_format_rate(tks_clock_hz(&recording->clock));

        g_string_append_printf(text, " · %s", rate);
    }
    return tks_text_printable(text->str);
}

TksPlot *tks_plot_new(const TksPlotRequest *request, const TksJob *job, GError **error)
{
    gboolean is_timeline = request->kind == TKS_PLOT_TIMELINE;
    g_autoptr(TksPlot) plot = g_atomic_rc_box_new0(TksPlot);
    const TksRecording *recording;
    TksRange range;

    if (!check_request(request, error))
        return NULL;
    if (request->kind == TKS_PLOT_WHY)
        return tks_why_plot_new(request, job, error);
    if (is_timeline) {
        recording = tks_track_list_recording(request->tracks);
        range = request->range;
    } else if (request->calls) {
        recording = request->calls->recording;
        range = request->calls->range;
    } else {
        recording = request->charts[0].latency->plan->recording;
        range = request->charts[0].latency->range;
    }
    range = settle_range(range, tks_timeline_bounds(recording->catalog));
    plot->show_ticks = request->show_ticks;
    plot->title = title_of(request);
    plot->subtitle = subtitle_of(recording, range, request->show_ticks);
    plot->page = (TksPage){request->width, request->height, 1,
                           *plot->title ? TITLE_HEIGHT : UNTITLED_HEIGHT};
    if (request->caption) {
        plot->caption = tks_text_printable(request->caption);
        plot->page.top += CAPTION_LINES * CAPTION_PITCH + 4;
    }
    if (is_timeline)
        plot->timeline = tks_timeline_figure_new(request, range, &plot->page, job, error);
    else if (request->calls)
        plot->flame = tks_flame_figure_new(request, &plot->page);
    else
        plot->panels = tks_panels_new(request, &plot->page, job, error);
    return plot->timeline || plot->flame || plot->panels ? g_steal_pointer(&plot) : NULL;
}

static void clear(gpointer data)
{
    TksPlot *plot = data;

    g_free(plot->title);
    g_free(plot->subtitle);
    g_free(plot->caption);
    g_clear_pointer(&plot->timeline, tks_timeline_figure_free);
    g_clear_pointer(&plot->flame, tks_flame_figure_free);
    g_clear_pointer(&plot->panels, tks_panels_free);
}

void tks_plot_unref(TksPlot *plot)
{
    g_atomic_rc_box_release_full(plot, clear);
}

int tks_plot_width(const TksPlot *plot)
{
    return plot->page.width;
}

int tks_plot_height(const TksPlot *plot)
{
    return plot->page.height;
}

void tks_figure_translate(TksPainter *painter, double x, double y)
{
    double scale = painter->style.scale > 0 ? painter->style.scale : 1;

    cairo_translate(painter->cr, round(x * scale) / scale, round(y * scale) / scale);
}

static void draw(const TksPlot *plot, cairo_t *cr, double scale)
{
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    const TksTheme *theme = tks_theme_get(FALSE, FALSE);
    const TksPage *page = &plot->page;
    double room = page->width / page->zoom - 2 * TKS_PLOT_MARGIN;

    tks_painter_set_style(painter, (TksStyle){theme, scale * page->zoom, plot->show_ticks});
    painter->cr = cr;
    cairo_save(cr);
    cairo_scale(cr, page->zoom, page->zoom);
    tks_draw_fill(painter, (TksArea){0, 0, page->width / page->zoom, page->height / page->zoom},
                  theme->background, 1);
    if (*plot->title) {
        tks_draw_text(painter, plot->title, TKS_PLOT_MARGIN, 21,
                      (TksPen){TKS_FONT_TITLE, theme->text, 0, room});
        tks_draw_text(painter, plot->subtitle, TKS_PLOT_MARGIN, 42,
                      (TksPen){TKS_FONT_SMALL, theme->dim_text, 0, room});
    }
    if (plot->caption) {
        tks_draw_clip(painter, (TksArea){0, 0, page->width / page->zoom, page->top - 4});
        tks_draw_paragraph(painter, plot->caption, TKS_PLOT_MARGIN,
                           TITLE_HEIGHT + CAPTION_PITCH / 2.0, CAPTION_PITCH,
                           (TksPen){TKS_FONT_NORMAL, theme->text, 0, room});
        cairo_restore(cr);
    }
    tks_figure_translate(painter, 0, page->top);
    if (plot->timeline)
        tks_timeline_figure_draw(plot->timeline, painter);
    else if (plot->flame)
        tks_flame_figure_draw(plot->flame, painter);
    else
        tks_panels_draw(plot->panels, painter);
    cairo_restore(cr);
}

void tks_plot_draw(const TksPlot *plot, cairo_t *cr)
{
    draw(plot, cr, 0);
}

cairo_surface_t *tks_plot_render(const TksPlot *plot, double scale)
{
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, (int)MAX(round(plot->page.width * scale), 1),
        (int)MAX(round(plot->page.height * scale), 1));
    cairo_t *cr = cairo_create(image);

    cairo_scale(cr, scale, scale);
    draw(plot, cr, scale);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    return image;
}
