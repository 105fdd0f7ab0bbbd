/* Interrupt handlers and system calls: in rows of their own, and handlers also under their CPU. */
#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/timeline/span-shapes.h"

#define MIN_LABEL_WIDTH 30
#define LABEL_HEIGHT 13

static TksArea box_of(const TksRowView *row, const TksBlock *block)
{
    gboolean is_cpu = tks_row_drawing(row) == TKS_DRAW_CPU;
    TksArea area = is_cpu ? tks_handlers_area(row->band.area) : tks_spans_area(row);
    double x0 = tks_band_x(&row->band, block->range.from);
    double x1 =
        MIN(MAX(tks_band_x(&row->band, block->range.to), x0 + TKS_MIN_MARK), tks_area_right(area));
    double height;

    x0 = MAX(x0, area.x);
    /* A long handler reaches into the thread that it interrupts, to make room for its name. */
    height = !block->is_short && x1 - x0 >= MIN_LABEL_WIDTH ? MAX(area.height, LABEL_HEIGHT)
                                                            : area.height;
    return (TksArea){x0, tks_area_bottom(area) - height, MAX(x1 - x0, 0), height};
}

static TksColour colour_of(const TksRowView *row, const TksBlock *block)
{
    TksPainter *painter = row->band.painter;

    if (tks_row_drawing(row) == TKS_DRAW_HANDLER)
        return tks_theme_colour(painter->theme, row->strip->track->colour);
    return tks_row_drawing(row) == TKS_DRAW_CPU
               ? tks_colour_tint(painter, painter->theme->text,
                                 block->count > 1  ? 0.3
                                 : block->is_short ? 0.6
                                                   : 0.8)
               : tks_colour_tint(painter, painter->theme->series[2], block->is_short ? 0.7 : 0.3);
}

static char *name_of(const TksRowView *row, const TksBlock *block)
{
    return tks_text_printable(
        block->label == TKS_NONE ? "?" : tks_interner_get(row->labels, block->label).data);
}

void tks_scheduled_paint(const TksRowView *row)
{
    const GArray *blocks = row->strip->scheduled;
    TksPainter *painter = row->band.painter;

    for (guint i = 0; blocks && i < blocks->len; i++) {
        const TksBlock *block = &g_array_index(blocks, TksBlock, i);
        TksArea box = box_of(row, block);

        if (box.width > 0)
            tks_bars_add(painter, box.x, box.y, tks_area_right(box) - (box.width > 5),
                         tks_area_bottom(box), colour_of(row, block));
    }
    tks_bars_flush(painter, row->band.area);
    for (guint i = 0; blocks && i < blocks->len; i++) {
        const TksBlock *block = &g_array_index(blocks, TksBlock, i);
        TksArea box = box_of(row, block);
        g_autofree char *name = NULL;

        /* Of handlers inside each other, the innermost is named. */
        if (block->is_short || box.width < MIN_LABEL_WIDTH ||
            (i + 1 < blocks->len && block[1].range.from < block->range.to &&
             box_of(row, block + 1).width > box.width / 2))
            continue;
        name = name_of(row, block);
        tks_draw_text(
            painter, name, box.x + 3, tks_area_middle(box),
            (TksPen){TKS_FONT_TINY, tks_colour_ink(colour_of(row, block)), 0, box.width - 6});
    }
}

gboolean tks_scheduled_hit(const TksRowView *row, double x, double y, TksHit *hit)
{
    const GArray *blocks = row->strip->scheduled;
    const TksBlock *found = NULL;
    double least = TKS_REACH;
    g_autofree char *name = NULL;
    g_autofree char *length = NULL;

    for (guint i = 0; blocks && i < blocks->len; i++) {
        TksArea box = box_of(row, &g_array_index(blocks, TksBlock, i));
        double distance = MAX(MAX(box.x - x, x - tks_area_right(box)), 0);

        if (box.width > 0 && y >= box.y - 1 && distance <= least) {
            least = distance;
            found = &g_array_index(blocks, TksBlock, i);
        }
    }
    if (!found)
        return FALSE;
    name = name_of(row, found);
    length = tks_label_length(&row->band.clock, found->range.to - found->range.from);
    hit->kind = TKS_HIT_SPANS;
    hit->range = found->range;
    hit->count = found->count;
    hit->title = found->count > 1
                     ? tks_label_spans(found->count)
                     : g_strdup_printf("%s · %s", name, found->is_open ? _("never ends") : length);
    hit->detail = tks_label_range(&row->band.clock, found->range);
    return TRUE;
}

/* In a crowded view a handler's row counts its records, like any event's. */
static gboolean counts_instead(const TksRowView *row)
{
    return !row->strip->scheduled && row->strip->layers[0].stored;
}

static void paint(const TksRowView *row, TksRowLegend *legend)
{
    if (counts_instead(row))
        tks_event_row.paint(row, legend);
    else if (!row->strip->scheduled)
        legend->summary = g_strdup(_("zoom in"));
    tks_scheduled_paint(row);
}

static void hit_scheduled(const TksRowView *row, double x, double y, TksHit *hit)
{
    if (counts_instead(row))
        tks_event_row.hit(row, x, y, hit);
    else
        tks_scheduled_hit(row, x, y, hit);
}

const TksRowPainter tks_scheduled_row = {paint, hit_scheduled};
