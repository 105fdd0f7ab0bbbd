/* Rows of spans: calls, the threads on a CPU, and a thread's states. A span that is wide enough is
 * a labelled box. Narrower ones are bars that show the share of each bin that they cover. */
#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/timeline/span-shapes.h"
#include "plot/timeline/wakings.h"

#define MIN_LABEL_WIDTH 28
#define MIN_LABEL_HEIGHT 9

const char *tks_state_name(TksThreadState state)
{
    static const char *const names[TKS_N_THREAD_STATES] = {
        [TKS_THREAD_RUNNING] = N_("running"), [TKS_THREAD_PREEMPTED] = N_("preempted"),
        [TKS_THREAD_READY] = N_("ready"),     [TKS_THREAD_BLOCKED] = N_("blocked"),
        [TKS_THREAD_UNKNOWN] = N_("other"),   [TKS_THREAD_SLEEPING] = N_("sleeping"),
    };

    return _(names[state]);
}

static TksColour colour_of(const TksRowView *row, const TksLayer *layer, guint32 label)
{
    const TksTheme *theme = row->band.painter->theme;

    if (tks_row_drawing(row) == TKS_DRAW_THREAD)
        return theme->states[layer->state];
    if (label == TKS_NONE)
        return theme->neutral;
    return tks_theme_colour(theme, (tks_row_drawing(row) == TKS_DRAW_CPU
                                        ? tks_lane_colour
                                        : tks_event_colour)(row->band.recording, label));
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
    TksArea area = tks_spans_area(row);
    g_autofree double *stacked = g_new0(double, band->grid->n_bins);

    for (guint i = 0; i < tks_spans_n_layers(row); i++) {
        const TksLayer *layer = &row->strip->layers[i];
        guint32 carried = layer->series->before.last_label;
        guint next = 0;

        for (guint bin = 0; layer->state != TKS_THREAD_SLEEPING && bin < band->end_bin; bin++) {
            const TksCell *cell = &layer->series->cells[bin];
            guint32 label =
                cell->count > 0 && cell->sum >= layer->busy[bin] / 2 ? cell->max_label : carried;
            TksColumn column;
            double height;

            carried = cell->count > 0 ? cell->last_label : carried;
            if (bin < band->first_bin || !short_block_in(band, layer, bin, &next))
                continue;
            height = MAX(area.height * tks_spans_share(band, layer, bin), TKS_MIN_MARK);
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
    for (guint i = tks_spans_n_layers(row); i-- > 0;) {
        const TksLayer *layer = &row->strip->layers[i];

        for (guint b = 0; b < layer->blocks->len; b++) {
            const TksBlock *block = &g_array_index(layer->blocks, TksBlock, b);
            TksArea box = tks_span_box(row, layer, block);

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

    if (layer->state == TKS_THREAD_SLEEPING ||
        (tks_row_drawing(row) == TKS_DRAW_SPANS && block->is_short))
        tks_bars_add(row->band.painter, box.x, box.y, tks_area_right(box), tks_area_bottom(box),
                     layer->state == TKS_THREAD_SLEEPING
                         ? colour
                         : tks_colour_tint(row->band.painter, colour, 0.5));
}

static void add_box(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                    TksArea box)
{
    double seam = box.width > 5 && tks_area_right(box) < tks_area_right(row->band.area) ? 1 : 0;

    if (!block->is_short && layer->state != TKS_THREAD_SLEEPING)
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

/* The part of a box from `time` on, if that has room for a label. What lies before a path is faded.
 */
static TksArea start_at(const TksRowView *row, TksArea box, TksWide time)
{
    double x = tks_band_x(&row->band, time) + 3;

    return x > box.x && tks_area_right(box) - x >= 3 * MIN_LABEL_WIDTH
               ? (TksArea){x, box.y, tks_area_right(box) - x, box.height}
               : box;
}

static void label_block(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                        TksArea box)
{
    TksPainter *painter = row->band.painter;
    TksColour ink = tks_colour_ink(colour_of(row, layer, block->label));
    gboolean is_state = tks_row_drawing(row) == TKS_DRAW_THREAD;
    g_autofree char *name = NULL;
    g_autofree char *waker = NULL;
    const TksCaption *caption = NULL;

    if (block->is_open && !block->is_short && box.height >= MIN_LABEL_HEIGHT && box.width > 12) {
        tks_draw_arrow(painter, tks_area_right(box) - 6, tks_area_middle(box), 1, 0, ink);
        box.width -= 10;
    }
    if (is_state && row->trail && !block->is_short && box.width >= MIN_LABEL_WIDTH)
        caption = tks_trail_caption(row->trail, row->strip->track->lane, block->range);
    if (caption)
        box = start_at(row, box, caption->range.from);
    else if (row->trail && row->trail->is_path && block->range.from < row->trail->range.from)
        box = start_at(row, box, row->trail->range.from);
    if (caption && box.height < MIN_LABEL_HEIGHT)
        tks_draw_text(painter, caption->text, box.x + 5, box.y - 7,
                      (TksPen){TKS_FONT_SMALL, painter->theme->dim_text, 0, box.width - 12});
    if (box.width < MIN_LABEL_WIDTH || box.height < MIN_LABEL_HEIGHT)
        return;
    if (block->is_short) {
        if (tks_row_drawing(row) == TKS_DRAW_SPANS)
            label_run(row, block, box);
        return;
    }
    name = caption ? g_strdup(caption->text) : tks_span_name(row, layer, block->label);
    if (!caption && layer->state == TKS_THREAD_READY &&
        (waker = tks_wakings_describe(row, block->range.from))) {
        g_autofree char *state = g_steal_pointer(&name);

        name = g_strconcat(state, " · ", waker, NULL);
    }
    if (is_state && tks_text_measure(painter, name, TKS_FONT_TINY) > box.width - 7) {
        g_free(name);
        name = g_strdup(tks_state_name(layer->state));
    }
    tks_draw_text(painter, name, box.x + 4, tks_area_middle(box),
                  (TksPen){is_state ? TKS_FONT_TINY : TKS_FONT_SMALL, ink, 0, box.width - 7});
}

static void paint_spans(const TksRowView *row, TksRowLegend *legend)
{
    TksArea area = row->band.area;

    foreach_block(row, add_backdrop);
    add_shares(row);
    foreach_block(row, add_box);
    if (tks_spans_n_layers(row) < row->strip->n_layers)
        tks_row_add_counts(row, &row->strip->layers[tks_spans_n_layers(row)],
                           (TksArea){area.x, tks_area_bottom(area) - TKS_RECORDS_HEIGHT - 2,
                                     area.width, TKS_RECORDS_HEIGHT});
    tks_bars_flush(row->band.painter, area);
    foreach_block(row, label_block);
    tks_scheduled_paint(row);
    tks_wakings_paint(row);
}

const TksRowPainter tks_spans_row = {paint_spans, tks_spans_hit};
