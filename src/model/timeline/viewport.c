#include "model/timeline/viewport.h"

#include <math.h>

/* Far beyond any axis, and far within TksWide. */
#define MAX_SUBTICKS 1e30L

TksRange tks_timeline_bounds(const TksCatalog *catalog)
{
    return (TksRange){catalog->first, (TksWide)MAX(catalog->last, catalog->end) + 1};
}

TksViewport tks_viewport_of(TksRange range)
{
    return (TksViewport){range.from * TKS_SUBTICKS, MAX(range.to, range.from + 1) * TKS_SUBTICKS};
}

TksRange tks_viewport_range(TksViewport view)
{
    return (TksRange){tks_wide_floor_divide(view.from, TKS_SUBTICKS),
                      tks_wide_floor_divide(view.to - 1, TKS_SUBTICKS) + 1};
}

gboolean tks_viewport_equal(TksViewport a, TksViewport b)
{
    return a.from == b.from && a.to == b.to;
}

double tks_viewport_length(TksViewport view)
{
    return (double)(view.to - view.from) / TKS_SUBTICKS;
}

double tks_viewport_fraction(TksViewport view, TksWide time)
{
    return (double)(time * TKS_SUBTICKS - view.from) / (double)(view.to - view.from);
}

static TksWide scale(TksWide length, long double factor)
{
    long double scaled = roundl((long double)length * factor);

    if (factor == 1)
        return length;
    return isnan(scaled) ? 0 : (TksWide)CLAMP(scaled, -MAX_SUBTICKS, MAX_SUBTICKS);
}

static TksWide subtick_at(TksViewport view, double fraction)
{
    return view.from + scale(view.to - view.from, fraction);
}

TksWide tks_viewport_tick_at(TksViewport view, double fraction)
{
    return tks_wide_floor_divide(subtick_at(view, fraction), TKS_SUBTICKS);
}

TksWide tks_viewport_edge_at(TksViewport view, double fraction)
{
    return tks_wide_floor_divide(subtick_at(view, fraction) + TKS_SUBTICKS / 2, TKS_SUBTICKS);
}

static TksWide clamp_length(TksWide length, TksRange bounds)
{
    TksViewport whole = tks_viewport_of(bounds);

    return CLAMP(length, TKS_SUBTICKS, whole.to - whole.from);
}

TksViewport tks_viewport_clamp(TksViewport view, TksRange bounds)
{
    TksViewport whole = tks_viewport_of(bounds);
    TksWide length = clamp_length(view.to - view.from, bounds);
    TksWide from = CLAMP(view.from, whole.from, whole.to - length);

    return (TksViewport){from, from + length};
}

TksViewport tks_viewport_zoom(TksViewport view, double factor, double anchor, TksRange bounds)
{
    TksWide length = clamp_length(scale(view.to - view.from, 1.0L / factor), bounds);
    TksWide from = subtick_at(view, anchor) - scale(length, anchor);

    return tks_viewport_clamp((TksViewport){from, from + length}, bounds);
}

TksViewport tks_viewport_pan(TksViewport view, double fraction, TksRange bounds)
{
    TksWide step = scale(view.to - view.from, fraction);

    return tks_viewport_clamp((TksViewport){view.from + step, view.to + step}, bounds);
}

TksViewport tks_viewport_centre(TksViewport view, TksWide time, TksRange bounds)
{
    TksWide length = view.to - view.from;
    TksWide from = time * TKS_SUBTICKS - MIN(length / 2, length - TKS_SUBTICKS);

    return tks_viewport_clamp((TksViewport){from, from + length}, bounds);
}

TksViewport tks_viewport_around(TksRange range, double margin, TksRange bounds)
{
    TksViewport view = tks_viewport_of(range);
    TksWide extra = scale(view.to - view.from, margin);

    return tks_viewport_clamp((TksViewport){view.from - extra, view.to + extra}, bounds);
}
