#include "plot/draw/band.h"

#include "base/error.h"
#include "plot/draw/labels.h"

#define MIN_GAP_WIDTH 6
#define OVERSHOOT 16

TksBand tks_band_of(TksPainter *painter, const TksRecording *recording, TksArea area,
                    TksViewport view, const TksGrid *grid)
{
    TksRange range = tks_viewport_range(view);
    TksWide width = (TksWide)1 << grid->shift;
    TksWide first = tks_wide_floor_divide(range.from - grid->from, width);
    TksWide end = tks_wide_floor_divide(range.to - 1 - grid->from, width) + 1;

    if (grid->shift == 0 && view.from % TKS_SUBTICKS != 0)
        first++;
    return (TksBand){
        .painter = painter,
        .recording = recording,
        .clock = tks_painter_clock(painter, recording),
        .area = area,
        .view = view,
        .grid = grid,
        .grid_x = area.x + tks_viewport_fraction(view, grid->from) * area.width,
        .bin_width = (double)width / tks_viewport_length(view) * area.width,
        .first_bin = (guint)CLAMP(first, 0, grid->n_bins),
        .end_bin = (guint)CLAMP(end, 0, grid->n_bins),
    };
}

double tks_time_x(TksViewport view, TksArea area, TksWide time)
{
    double offset = tks_viewport_fraction(view, time) * area.width;

    return area.x + CLAMP(offset, -OVERSHOOT, area.width + OVERSHOOT);
}

TksColumn tks_band_column(const TksBand *band, guint bin)
{
    double width = band->grid->shift == 0 ? TKS_MIN_MARK : MAX(band->bin_width, TKS_MIN_MARK);
    double x = tks_band_bin_x(band, bin);
    double right = tks_area_right(band->area);
    double x0 = CLAMP(x, band->area.x, right - TKS_MIN_MARK);

    return (TksColumn){x0, CLAMP(x + width, x0 + TKS_MIN_MARK, right)};
}

guint tks_band_nearest(const TksBand *band, const TksSeries *series, double x)
{
    guint nearest = TKS_NONE;
    double least = TKS_REACH;

    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        TksColumn column = tks_band_column(band, bin);
        double distance = MAX(column.x0 - x, x - column.x1);

        if (series->cells[bin].count > 0 && distance < least) {
            least = distance;
            nearest = bin;
        }
    }
    return nearest;
}

/* FALSE if the gap is someone else's, or not on view. */
static gboolean place_gap(const TksBand *band, const TksGapRun *run, TksGapOwner owner,
                          TksColumn *column)
{
    const TksGap *gap = &run->gap;
    TksRange range = tks_viewport_range(band->view);
    double x0, x1, width;

    if ((owner.source != TKS_NONE && run->source != owner.source) ||
        (gap->lane != TKS_NONE && owner.lane != TKS_NONE && gap->lane != owner.lane) ||
        (gap->cpu != TKS_NO_CPU && owner.cpu != TKS_NONE && gap->cpu != owner.cpu) ||
        gap->to < range.from || gap->from >= range.to)
        return FALSE;
    x0 = MAX(tks_band_x(band, gap->from), band->area.x);
    x1 = MIN(tks_band_x(band, gap->to), tks_area_right(band->area));
    width = MAX(x1 - x0, MIN_GAP_WIDTH);
    x0 = round(CLAMP((x0 + x1 - width) / 2, band->area.x, tks_area_right(band->area) - width));
    *column = (TksColumn){x0, x0 + round(width)};
    return TRUE;
}

char *tks_gap_run_label(const TksGapRun *run, gboolean with_cpu)
{
    g_autofree char *lost = tks_format_count(run->gap.lost);
    g_autofree char *label = run->is_counted ? g_strdup_printf(_("%s lost"), lost)
                                             : g_strdup(ngettext("gap", "gaps", run->count));

    return with_cpu && run->gap.cpu != TKS_NO_CPU
               ? g_strdup_printf(_("%s on CPU %u"), label, run->own_cpu)
               : g_steal_pointer(&label);
}

static void label_gaps(const TksBand *band, const GArray *gaps, TksGapOwner owner)
{
    const TksTheme *theme = band->painter->theme;
    double free_from = band->area.x;

    for (guint i = 0; i < gaps->len; i++) {
        const TksGapRun *run = &g_array_index(gaps, TksGapRun, i);
        g_autofree char *label = NULL;
        TksColumn column;
        TksArea patch;

        if (!place_gap(band, run, owner, &column) || column.x0 < free_from)
            continue;
        label = tks_gap_run_label(run, owner.cpu == TKS_NONE);
        patch = (TksArea){column.x0 + 2, band->area.y + 2,
                          tks_text_measure(band->painter, label, TKS_FONT_TINY) + 6, 13};
        if (patch.width + 4 > column.x1 - column.x0)
            patch.x = column.x1 + 1;
        if (tks_area_right(patch) > tks_area_right(band->area))
            continue;
        tks_draw_fill(band->painter, patch, theme->background, 0.85);
        tks_draw_text(band->painter, label, patch.x + 3, tks_area_middle(patch),
                      (TksPen){.font = TKS_FONT_TINY, .colour = theme->dim_text});
        free_from = tks_area_right(patch);
    }
}

void tks_band_draw_gaps(const TksBand *band, const GArray *gaps, TksGapOwner owner,
                        gboolean labelled)
{
    const TksTheme *theme = band->painter->theme;
    TksColumn all = {G_MAXDOUBLE, -G_MAXDOUBLE};
    double top = round(band->area.y);
    double height = round(tks_area_bottom(band->area)) - top;

    for (guint i = 0; i < gaps->len; i++) {
        TksColumn column;

        if (!place_gap(band, &g_array_index(gaps, TksGapRun, i), owner, &column))
            continue;
        cairo_rectangle(band->painter->cr, column.x0, top, column.x1 - column.x0, height);
        all = (TksColumn){MIN(all.x0, column.x0), MAX(all.x1, column.x1)};
    }
    if (all.x0 > all.x1)
        return;
    tks_draw_hatch(band->painter, (TksArea){all.x0, top, all.x1 - all.x0, height},
                   tks_colour_tint(band->painter, theme->neutral, 0.8));
    if (labelled)
        label_gaps(band, gaps, owner);
}

const TksGapRun *tks_band_find_gap(const TksBand *band, const GArray *gaps, TksGapOwner owner,
                                   double x)
{
    for (guint i = 0; i < gaps->len; i++) {
        const TksGapRun *run = &g_array_index(gaps, TksGapRun, i);
        TksColumn column;

        if (place_gap(band, run, owner, &column) && x >= column.x0 && x < column.x1)
            return run;
    }
    return NULL;
}

gboolean tks_band_has_room_for_dots(const TksBand *band, const TksSeries *series)
{
    const double pixels_each = 4;
    guint64 count = 0;

    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        count += series->cells[bin].count;
    return (double)count * pixels_each <= band->area.width;
}
