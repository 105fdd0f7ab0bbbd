/* Rows of spans: calls, the threads on a CPU, and a thread's states. A span that is wide enough is
 * a labelled box. Narrower ones are bars that show the share of each bin that they cover. */
#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/timeline/row.h"

#define MIN_LABEL_WIDTH 28
#define RECORDS_HEIGHT 5

/* Thread states differ in height as well as in colour. */
static const double state_heights[TKS_N_STATES] = {1, 0.8, 0.8, 0.6, 0.6, 0.1};

TksColour tks_state_colour(const TksTheme *theme, TksThreadState state)
{
    const TksColour colours[TKS_N_STATES] = {
        [TKS_STATE_RUNNING] = theme->series[1], [TKS_STATE_PREEMPTED] = theme->series[2],
        [TKS_STATE_READY] = theme->series[4],   [TKS_STATE_BLOCKED] = theme->series[3],
        [TKS_STATE_OTHER] = theme->series[5],   [TKS_STATE_SLEEPING] = theme->border,
    };

    return colours[state];
}

const char *tks_state_name(TksThreadState state)
{
    static const char *const names[TKS_N_STATES] = {
        [TKS_STATE_RUNNING] = N_("running"), [TKS_STATE_PREEMPTED] = N_("preempted"),
        [TKS_STATE_READY] = N_("ready"),     [TKS_STATE_BLOCKED] = N_("blocked"),
        [TKS_STATE_OTHER] = N_("other"),     [TKS_STATE_SLEEPING] = N_("sleeping"),
    };

    return _(names[state]);
}

static TksDrawing drawing_of(const TksRowView *row)
{
    return row->strip->track->drawing;
}

static guint n_span_layers(const TksRowView *row)
{
    return row->strip->n_layers - (row->strip->layers[row->strip->n_layers - 1].blocks == NULL);
}

static TksArea spans_area(const TksRowView *row)
{
    TksArea area = row->band.area;
    double above = drawing_of(row) == TKS_DRAW_SPANS && row->strip->depth > 0 ? 0 : 4;
    double below = drawing_of(row) == TKS_DRAW_SPANS ? 1
                   : drawing_of(row) == TKS_DRAW_CPU ? 4
                                                     : RECORDS_HEIGHT + 3;

    return (TksArea){area.x, area.y + above, area.width, area.height - above - below};
}

static TksColour colour_of(const TksRowView *row, const TksLayer *layer, guint32 label)
{
    const TksTheme *theme = row->band.painter->theme;

    if (drawing_of(row) == TKS_DRAW_THREAD)
        return tks_state_colour(theme, layer->state);
    if (label == TKS_NONE)
        return theme->neutral;
    return tks_theme_colour(theme, (drawing_of(row) == TKS_DRAW_CPU
                                        ? tks_lane_colour
                                        : tks_event_colour)(row->band.recording, label));
}

static char *name_of(const TksRowView *row, const TksLayer *layer, guint32 label)
{
    if (drawing_of(row) == TKS_DRAW_CPU)
        return tks_label_lane(row->band.recording, label);
    if (drawing_of(row) == TKS_DRAW_SPANS)
        return tks_label_event(row->band.recording, label);
    if (layer->state == TKS_STATE_RUNNING && label != TKS_NONE)
        return g_strdup_printf(_("running on CPU %u"), label);
    return layer->state == TKS_STATE_OTHER
               ? tks_label_event(row->band.recording, layer->stored->part)
               : g_strdup(tks_state_name(layer->state));
}

/* Without width if it is not on view. */
static TksArea block_area(const TksRowView *row, const TksLayer *layer, const TksBlock *block)
{
    TksArea area = spans_area(row);
    double x0 = tks_band_x(&row->band, block->range.from);
    double x1 = MAX(tks_band_x(&row->band, block->range.to), x0 + 1);
    double height = drawing_of(row) == TKS_DRAW_THREAD
                        ? MAX(round(area.height * state_heights[layer->state]), TKS_MIN_MARK)
                        : area.height;

    x0 = MAX(x0, area.x);
    x1 = MIN(x1, tks_area_right(area));
    return (TksArea){x0, tks_area_bottom(area) - height, MAX(x1 - x0, 0), height};
}

static double share_of(const TksBand *band, const TksLayer *layer, guint bin)
{
    return (double)layer->busy[bin] / (double)((TksLength)1 << band->grid->shift);
}

/* Whether a bin holds any part of a span that is not drawn as a box. `*next` walks the blocks. */
static const TksBlock *short_block_in(const TksBand *band, const TksLayer *layer, guint bin,
                                      guint *next)
{
    const TksBlock *blocks = (const TksBlock *)layer->blocks->data;
    TksRange range;

    if (layer->busy[bin] == 0 && layer->series->cells[bin].count == 0)
        return NULL;
    range = tks_band_bin_range(band, bin);
    while (*next < layer->blocks->len &&
           (!blocks[*next].is_short || blocks[*next].range.to < range.from))
        ++*next;
    return *next < layer->blocks->len && blocks[*next].range.from < range.to ? &blocks[*next]
                                                                             : NULL;
}

/* Only a bar with none after it is widened to a mark's least width. */
static TksColumn share_column(const TksBand *band, const TksLayer *layer, guint bin)
{
    TksColumn column = tks_band_column(band, bin);

    if (bin + 1 < band->end_bin && layer->busy[bin + 1] > 0)
        column.x1 = column.x0 + MIN(band->bin_width, 2 * TKS_MIN_MARK);
    return column;
}

/* Stacks the layers' shares of each bin, so that a mostly idle bin looks it. */
static void add_shares(const TksRowView *row)
{
    const TksBand *band = &row->band;
    TksArea area = spans_area(row);
    g_autofree double *stacked = g_new0(double, band->grid->n_bins);

    for (guint i = 0; i < n_span_layers(row); i++) {
        const TksLayer *layer = &row->strip->layers[i];
        guint32 carried = layer->series->before.last_label;
        guint next = 0;

        for (guint bin = 0; layer->state != TKS_STATE_SLEEPING && bin < band->end_bin; bin++) {
            const TksCell *cell = &layer->series->cells[bin];
            guint32 label =
                cell->count > 0 && cell->sum >= layer->busy[bin] / 2 ? cell->max_label : carried;
            TksColumn column;
            double height;

            carried = cell->count > 0 ? cell->last_label : carried;
            if (bin < band->first_bin || !short_block_in(band, layer, bin, &next))
                continue;
            height = MAX(area.height * share_of(band, layer, bin), TKS_MIN_MARK);
            stacked[bin] = MIN(stacked[bin] + height, area.height);
            column = share_column(band, layer, bin);
            tks_bars_add(band->painter, column.x0, tks_area_bottom(area) - stacked[bin], column.x1,
                         tks_area_bottom(area) - stacked[bin] + height,
                         colour_of(row, layer, label));
        }
        tks_bars_next_layer(band->painter);
    }
}

typedef void (*BlockFunc)(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                          TksArea box);

static void foreach_block(const TksRowView *row, BlockFunc func)
{
    for (guint i = n_span_layers(row); i-- > 0;) {
        const TksLayer *layer = &row->strip->layers[i];

        for (guint b = 0; b < layer->blocks->len; b++) {
            const TksBlock *block = &g_array_index(layer->blocks, TksBlock, b);
            TksArea box = block_area(row, layer, block);

            if (box.width > 0)
                func(row, layer, block, box);
        }
        tks_bars_next_layer(row->band.painter);
    }
}

/* What lies behind the bars: the extent of a run of calls, and sleep. */
static void add_backdrop(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                         TksArea box)
{
    TksColour colour = colour_of(row, layer, block->label);

    if (layer->state == TKS_STATE_SLEEPING ||
        (drawing_of(row) == TKS_DRAW_SPANS && block->is_short))
        tks_bars_add(row->band.painter, box.x, box.y, tks_area_right(box), tks_area_bottom(box),
                     layer->state == TKS_STATE_SLEEPING
                         ? colour
                         : tks_colour_tint(row->band.painter, colour, 0.5));
}

static void add_box(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                    TksArea box)
{
    double seam = box.width > 5 && tks_area_right(box) < tks_area_right(row->band.area) ? 1 : 0;

    if (!block->is_short && layer->state != TKS_STATE_SLEEPING)
        tks_bars_add(row->band.painter, box.x, box.y, tks_area_right(box) - seam,
                     tks_area_bottom(box), colour_of(row, layer, block->label));
}

static void label_run(const TksRowView *row, const TksBlock *block, TksArea box)
{
    TksPainter *painter = row->band.painter;
    g_autofree char *label = tks_label_spans(block->count);
    TksArea patch = {box.x + 3, tks_area_middle(box) - 6,
                     tks_text_measure(painter, label, TKS_FONT_TINY) + 6, 12};

    if (patch.width * 1.5 > box.width)
        return;
    tks_draw_fill(painter, patch, painter->theme->background, 0.85);
    tks_draw_text(painter, label, patch.x + 3, tks_area_middle(patch),
                  (TksPen){.font = TKS_FONT_TINY, .colour = painter->theme->text});
}

static void label_block(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                        TksArea box)
{
    TksPainter *painter = row->band.painter;
    TksColour ink = tks_colour_ink(colour_of(row, layer, block->label));
    gboolean is_state = drawing_of(row) == TKS_DRAW_THREAD;
    g_autofree char *name = NULL;

    if (block->is_open && !block->is_short && layer->state != TKS_STATE_SLEEPING &&
        box.width > 12) {
        tks_draw_arrow(painter, tks_area_right(box) - 6, tks_area_middle(box), 1, 0, ink);
        box.width -= 10;
    }
    if (box.width < MIN_LABEL_WIDTH || box.height < 9)
        return;
    if (block->is_short) {
        if (drawing_of(row) == TKS_DRAW_SPANS)
            label_run(row, block, box);
        return;
    }
    name = name_of(row, layer, block->label);
    if (is_state && tks_text_measure(painter, name, TKS_FONT_TINY) > box.width - 7) {
        g_free(name);
        name = g_strdup(tks_state_name(layer->state));
    }
    tks_draw_text(painter, name, box.x + 3, tks_area_middle(box),
                  (TksPen){is_state ? TKS_FONT_TINY : TKS_FONT_SMALL, ink, 0, box.width - 6});
}

static void paint_spans(const TksRowView *row, TksRowLegend *legend)
{
    TksArea area = row->band.area;

    foreach_block(row, add_backdrop);
    add_shares(row);
    foreach_block(row, add_box);
    if (n_span_layers(row) < row->strip->n_layers)
        tks_row_add_counts(row, &row->strip->layers[n_span_layers(row)],
                           (TksArea){area.x, tks_area_bottom(area) - RECORDS_HEIGHT - 2, area.width,
                                     RECORDS_HEIGHT});
    tks_bars_flush(row->band.painter, area);
    foreach_block(row, label_block);
}

static void describe_span(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                          TksHit *hit)
{
    const TksClock *clock = &row->band.clock;
    g_autofree char *name = name_of(row, layer, block->label);
    g_autofree char *length = tks_label_length(clock, block->range.to - block->range.from);
    g_autofree char *from = tks_format_time(clock, block->range.from);

    hit->title = g_strdup_printf("%s · %s", name, block->is_open ? _("never ends") : length);
    hit->detail = g_strdup_printf(_("%s\nfrom %s"), row->strip->track->name, from);
    if (drawing_of(row) == TKS_DRAW_THREAD)
        hit->event = layer->stored->part;
    *(drawing_of(row) == TKS_DRAW_THREAD ? &hit->cpu
      : drawing_of(row) == TKS_DRAW_CPU  ? &hit->lane
                                         : &hit->event) = block->label;
}

/* For a CPU or a thread: what the bar under the pointer is made of. */
static void describe_shares(const TksRowView *row, double x, TksHit *hit)
{
    const TksBand *band = &row->band;
    guint bin = (guint)CLAMP((x - band->grid_x) / band->bin_width, 0, band->grid->n_bins - 1);
    GString *title = g_string_new(row->strip->track->name);

    hit->range = tks_band_bin_range(band, bin);
    hit->count = 0;
    for (guint i = 0; i < n_span_layers(row); i++) {
        const TksLayer *layer = &row->strip->layers[i];
        g_autofree char *share = tks_label_share(share_of(band, layer, bin));

        hit->count += layer->series->cells[bin].count;
        if (drawing_of(row) == TKS_DRAW_CPU)
            g_string_append_printf(title, _(" · %s busy"), share);
        else if (layer->busy[bin] > 0)
            g_string_append_printf(title, " · %s %s", share, tks_state_name(layer->state));
    }
    hit->title = g_string_free(title, FALSE);
    hit->detail = tks_label_range(&band->clock, hit->range);
}

static void describe_run(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                         TksHit *hit)
{
    g_autofree char *longest = name_of(row, layer, block->label);
    g_autofree char *where = tks_label_range(&row->band.clock, block->range);

    hit->title = tks_label_spans(block->count);
    hit->detail = block->label == TKS_NONE
                      ? g_steal_pointer(&where)
                      : g_strdup_printf(_("The longest is %s\n%s"), longest, where);
}

static void hit_spans(const TksRowView *row, double x, double y, TksHit *hit)
{
    const TksLayer *found_layer = NULL;
    const TksBlock *found = NULL;
    double least = TKS_REACH;

    if (n_span_layers(row) < row->strip->n_layers && y > tks_area_bottom(spans_area(row)))
        tks_row_hit_counts(row, &row->strip->layers[n_span_layers(row)], x, hit);
    for (guint i = 0; hit->kind != TKS_HIT_RECORDS && i < n_span_layers(row); i++) {
        const TksLayer *layer = &row->strip->layers[i];

        for (guint b = 0; b < layer->blocks->len; b++) {
            const TksBlock *block = &g_array_index(layer->blocks, TksBlock, b);
            TksArea box = block_area(row, layer, block);
            double distance = MAX(MAX(box.x - x, x - tks_area_right(box)), 0);

            /* A sliver beside a long sleep is what the pointer is after. */
            distance += layer->state == TKS_STATE_SLEEPING ? 2 : 0;
            if (box.width > 0 && distance < least) {
                least = distance;
                found = block;
                found_layer = layer;
            }
        }
    }
    if (!found)
        return;
    hit->kind = TKS_HIT_SPANS;
    hit->range = found->range;
    hit->count = found->count;
    if (found->count == 1 && (found->label != TKS_NONE || drawing_of(row) == TKS_DRAW_THREAD))
        describe_span(row, found_layer, found, hit);
    else if (drawing_of(row) == TKS_DRAW_SPANS)
        describe_run(row, found_layer, found, hit);
    else
        describe_shares(row, x, hit);
}

const TksRowPainter tks_spans_row = {paint_spans, hit_spans};
