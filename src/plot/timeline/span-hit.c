/* What the pointer is on in a row of spans. */
#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/timeline/span-shapes.h"
#include "plot/timeline/wakings.h"

static void describe_span(const TksRowView *row, const TksLayer *layer, const TksBlock *block,
                          TksHit *hit)
{
    const TksClock *clock = &row->band.clock;
    g_autofree char *name = tks_span_name(row, layer, block->label);
    g_autofree char *length = tks_label_length(clock, block->range.to - block->range.from);
    g_autofree char *from = tks_format_time(clock, block->range.from);
    g_autofree char *where = g_strdup_printf(_("%s\nfrom %s"), row->strip->track->name, from);
    g_autofree char *waker =
        layer->state == TKS_THREAD_READY ? tks_wakings_describe(row, block->range.from) : NULL;

    hit->title = g_strdup_printf("%s · %s", name, block->is_open ? _("never ends") : length);
    hit->detail = g_strconcat(where, waker ? "\n" : NULL, waker, NULL);
    hit->is_wait = layer->state == TKS_THREAD_BLOCKED || layer->state == TKS_THREAD_SLEEPING;
    if (tks_row_drawing(row) == TKS_DRAW_THREAD)
        hit->event = layer->stored->part;
    *(tks_row_drawing(row) == TKS_DRAW_THREAD ? &hit->cpu
      : tks_row_drawing(row) == TKS_DRAW_CPU  ? &hit->lane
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
    for (guint i = 0; i < tks_spans_n_layers(row); i++) {
        const TksLayer *layer = &row->strip->layers[i];
        g_autofree char *share = tks_label_share(tks_spans_share(band, layer, bin));

        hit->count += layer->series->cells[bin].count;
        if (tks_row_drawing(row) == TKS_DRAW_CPU)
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
    g_autofree char *longest = tks_span_name(row, layer, block->label);
    g_autofree char *where = tks_label_range(&row->band.clock, block->range);

    hit->title = tks_label_spans(block->count);
    hit->detail = block->label == TKS_NONE
                      ? g_steal_pointer(&where)
                      : g_strdup_printf(_("The longest is %s\n%s"), longest, where);
}

void tks_spans_hit(const TksRowView *row, double x, double y, TksHit *hit)
{
    const TksLayer *found_layer = NULL;
    const TksBlock *found = NULL;
    double least = TKS_REACH;

    if (tks_wakings_hit(row, x, y, hit) || tks_scheduled_hit(row, x, y, hit))
        return;
    if (tks_spans_n_layers(row) < row->strip->n_layers && y > tks_area_bottom(tks_spans_area(row)))
        tks_row_hit_counts(row, &row->strip->layers[tks_spans_n_layers(row)], x, hit);
    for (guint i = 0; hit->kind != TKS_HIT_RECORDS && i < tks_spans_n_layers(row); i++) {
        const TksLayer *layer = &row->strip->layers[i];

        for (guint b = 0; b < layer->blocks->len; b++) {
            const TksBlock *block = &g_array_index(layer->blocks, TksBlock, b);
            TksArea box = tks_span_box(row, layer, block);
            double distance = MAX(MAX(box.x - x, x - tks_area_right(box)), 0);

            /* A sliver beside a long sleep is what the pointer is after. */
            distance += layer->state == TKS_THREAD_SLEEPING ? 2 : 0;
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
    if (found->count == 1 && (found->label != TKS_NONE || tks_row_drawing(row) == TKS_DRAW_THREAD))
        describe_span(row, found_layer, found, hit);
    else if (tks_row_drawing(row) == TKS_DRAW_SPANS)
        describe_run(row, found_layer, found, hit);
    else
        describe_shares(row, x, hit);
}
