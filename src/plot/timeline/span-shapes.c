#include "plot/timeline/span-shapes.h"

#include "base/error.h"
#include "plot/draw/labels.h"

/* Thread states differ in height as well as in colour. */
static const double state_heights[TKS_N_THREAD_STATES] = {
    [TKS_THREAD_UNKNOWN] = 0.6,   [TKS_THREAD_RUNNING] = 1,   [TKS_THREAD_READY] = 0.7,
    [TKS_THREAD_PREEMPTED] = 0.7, [TKS_THREAD_BLOCKED] = 0.3, [TKS_THREAD_SLEEPING] = 0.1,
};

guint tks_spans_n_layers(const TksRowView *row)
{
    return row->strip->n_layers - (row->strip->layers[row->strip->n_layers - 1].blocks == NULL);
}

TksArea tks_handlers_area(TksArea area)
{
    double height = round(area.height / 6);

    return (TksArea){area.x, tks_area_bottom(area) - height - 2, area.width, height};
}

TksArea tks_spans_area_of(const TksTrack *track, guint depth, TksArea area)
{
    double above = depth > 0 || track->owner ? 0 : track->drawing == TKS_DRAW_HANDLER ? 2 : 4;
    double below = track->drawing == TKS_DRAW_THREAD  ? TKS_RECORDS_HEIGHT + 4
                   : track->drawing == TKS_DRAW_CPU   ? tks_handlers_area(area).height + 3
                   : track->drawing == TKS_DRAW_SPANS ? 1
                                                      : 3;

    return (TksArea){area.x, area.y + above, area.width, area.height - above - below};
}

TksArea tks_spans_area(const TksRowView *row)
{
    return tks_spans_area_of(row->strip->track, row->strip->depth, row->band.area);
}

char *tks_span_name(const TksRowView *row, const TksLayer *layer, guint32 label)
{
    if (tks_row_drawing(row) == TKS_DRAW_CPU)
        return tks_label_lane(row->band.recording, label);
    if (tks_row_drawing(row) == TKS_DRAW_SPANS)
        return tks_label_event(row->band.recording, label);
    if (layer->state == TKS_THREAD_RUNNING && label != TKS_NONE)
        return g_strdup_printf(_("running on CPU %u"), label);
    return layer->state == TKS_THREAD_UNKNOWN
               ? tks_label_event(row->band.recording, layer->stored->part)
               : g_strdup(tks_state_name(layer->state));
}

TksArea tks_span_box(const TksRowView *row, const TksLayer *layer, const TksBlock *block)
{
    TksArea area = tks_spans_area(row);
    double x0 = tks_band_x(&row->band, block->range.from);
    double x1 = MAX(tks_band_x(&row->band, block->range.to), x0 + 1);
    double height = tks_row_drawing(row) == TKS_DRAW_THREAD
                        ? MAX(round(area.height * state_heights[layer->state]), TKS_MIN_MARK)
                        : area.height;

    x0 = MAX(x0, area.x);
    x1 = MIN(x1, tks_area_right(area));
    return (TksArea){x0, tks_area_bottom(area) - height, MAX(x1 - x0, 0), height};
}

double tks_spans_share(const TksBand *band, const TksLayer *layer, guint bin)
{
    return (double)layer->busy[bin] / (double)((TksLength)1 << band->grid->shift);
}
