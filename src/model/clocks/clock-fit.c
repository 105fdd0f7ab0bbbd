/* What is fitted is the correction, axis less own time, against own time. An arrival bounds it from
 * below, a departure from above, and an instant does both, by its scatter. */
#include "model/clocks/clock-fit.h"

#include "model/clocks/line-fit.h"

#include <math.h>

enum {
    COMPARED_TRIPS = 6, /* the spread of so many of the quickest is taken as chance */
    BLOCK = 8,          /* of so many messages one way, one is taken to be quick */
    LEAST_BLOCKS = 6,
    STRAY_FACTOR = 8,
};

typedef struct {
    guint from; /* its bounds */
    guint count;
    TksLine line;
    double bend; /* how far the clock may have left the line unseen */
} Piece;

typedef struct {
    TksKnot origin; /* numbers are counted from here, so that a double holds them exactly */
    double resolution;
    gboolean is_one_way;
    double scatter; /* of the instants */
    GArray *bounds;
    GArray *pieces;
} Fitting;

static int compare_points(gconstpointer a, gconstpointer b)
{
    const TksSyncPoint *x = a;
    const TksSyncPoint *y = b;

    return x->own != y->own ? (x->own > y->own) - (x->own < y->own) : (int)x->kind - (int)y->kind;
}

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(GArray *values, double share)
{
    g_autoptr(GArray) sorted = g_array_copy(values);

    g_array_sort(sorted, compare_doubles);
    return sorted->len > 0 ? g_array_index(sorted, double, (guint)(share * (sorted->len - 1))) : 0;
}

static double x_of(const Fitting *fitting, TksTime own)
{
    return (double)((TksWide)own - fitting->origin.own);
}

static TksBound bound_of(const Fitting *fitting, const TksSyncPoint *point)
{
    return (TksBound){
        x_of(fitting, point->own),
        (double)((TksWide)point->axis - fitting->origin.axis - point->own + fitting->origin.own),
        point->kind == TKS_SYNC_DEPARTURE ? -1 : 1};
}

/* For each instant, how far it lies from the line through its neighbours. At the ends that line is
 * prolonged, which enlarges their errors, so the distance is reduced to match. */
static GArray *measure_scatter(const Fitting *fitting, const GArray *points)
{
    g_autoptr(GArray) instants = g_array_new(FALSE, FALSE, sizeof(TksBound));
    GArray *distances = g_array_new(FALSE, TRUE, sizeof(double));

    for (guint i = 0; i < points->len; i++) {
        TksBound bound = bound_of(fitting, &g_array_index(points, TksSyncPoint, i));

        if (g_array_index(points, TksSyncPoint, i).kind == TKS_SYNC_INSTANT)
            g_array_append_val(instants, bound);
    }
    g_array_set_size(distances, instants->len);
    for (guint i = 0, n = instants->len; n >= 3 && i < n; i++) {
        const TksBound *own = &g_array_index(instants, TksBound, i);
        const TksBound *a = i == 0 ? own + 1 : i == n - 1 ? own - 2 : own - 1;
        const TksBound *b = i == 0 ? own + 2 : i == n - 1 ? own - 1 : own + 1;
        double share = b->x > a->x ? (own->x - a->x) / (b->x - a->x) : 0;

        g_array_index(distances, double, i) =
            fabs(own->y - a->y - share * (b->y - a->y)) / (fabs(share) + fabs(1 - share));
    }
    return distances;
}

/* Returns the number of strays. */
static guint find_bounds(Fitting *fitting, const GArray *points)
{
    g_autoptr(GArray) distances = measure_scatter(fitting, points);
    double limit = STRAY_FACTOR * (quantile(distances, 0.75) + fitting->resolution);
    guint n_strays = 0;

    for (guint i = 0; i < distances->len; i++)
        if (g_array_index(distances, double, i) <= limit)
            fitting->scatter =
                MAX(fitting->scatter, g_array_index(distances, double, i) + fitting->resolution);
    for (guint i = 0, instant = 0; i < points->len; i++) {
        const TksSyncPoint *point = &g_array_index(points, TksSyncPoint, i);
        TksBound bound = bound_of(fitting, point);
        TksBound both[] = {{bound.x, bound.y - fitting->scatter, 1},
                           {bound.x, bound.y + fitting->scatter, -1}};

        if (point->kind != TKS_SYNC_INSTANT)
            g_array_append_val(fitting->bounds, bound);
        else if (g_array_index(distances, double, instant++) <= limit)
            g_array_append_vals(fitting->bounds, both, 2);
        else
            n_strays++;
    }
    return n_strays;
}

static const TksBound *bounds_of(const Fitting *fitting, const Piece *piece)
{
    return &g_array_index(fitting->bounds, TksBound, piece->from);
}

/* A round trip takes as long whatever the clocks do. A line that the clock has left has less room
 * than the quickest one allows, while messages that are merely slow for a time take no room. */
static gboolean lacks_room(const Fitting *fitting, Piece *piece)
{
    const TksBound *bounds = bounds_of(fitting, piece);
    double quickest[COMPARED_TRIPS + 1] = {0};
    guint n = 0;

    for (guint i = 1; i < piece->count; i++) {
        double half = (tks_line_clearance(&piece->line, &bounds[i - 1]) +
                       tks_line_clearance(&piece->line, &bounds[i])) /
                      2;
        guint at = n;

        if (bounds[i].side == bounds[i - 1].side)
            continue;
        for (; at > 0 && quickest[at - 1] > half; at--)
            quickest[at] = quickest[at - 1];
        quickest[at] = half;
        n = MIN(n + 1, COMPARED_TRIPS);
    }
    piece->bend = 2 * MAX(quickest[0] - piece->line.margin, 0);
    return piece->line.margin < -fitting->resolution ||
           piece->bend > 4 * (quickest[MAX(n, 1) - 1] - quickest[0]) + 2 * fitting->resolution;
}

/* With messages one way, slowness looks like a clock that wanders. It is put down to the clock only
 * where the quick messages leave the line smoothly, and for most of the time. */
static gboolean leaves_line(const Fitting *fitting, const Piece *piece)
{
    const TksBound *bounds = bounds_of(fitting, piece);
    g_autoptr(GArray) floors = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) kinks = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint i = 0; i + BLOCK <= piece->count; i += BLOCK) {
        double lowest = INFINITY;

        for (guint j = i; j < i + BLOCK; j++)
            lowest = MIN(lowest, tks_line_clearance(&piece->line, &bounds[j]));
        g_array_append_val(floors, lowest);
    }
    for (guint i = 2; i < floors->len; i++) {
        const double *last = &g_array_index(floors, double, i);
        double kink = fabs(last[0] - 2 * last[-1] + last[-2]);

        g_array_append_val(kinks, kink);
    }
    return floors->len >= LEAST_BLOCKS &&
           quantile(floors, 0.5) > 2 * quantile(kinks, 0.5) + fitting->resolution;
}

/* At the longest pause in the middle third. 0 if a part would leave its slope open. */
static guint find_split(const Fitting *fitting, const Piece *piece)
{
    const TksBound *bounds = bounds_of(fitting, piece);
    guint best = piece->count / 2;

    if (best < 2)
        return 0;
    for (guint i = (piece->count + 2) / 3; i <= 2 * piece->count / 3; i++)
        if (bounds[i].x - bounds[i - 1].x > 2 * (bounds[best].x - bounds[best - 1].x))
            best = i;
    return fitting->is_one_way || (tks_bounds_alternate(bounds, best) &&
                                   tks_bounds_alternate(bounds + best, piece->count - best))
               ? best
               : 0;
}

static void add_pieces(Fitting *fitting, guint from, guint count)
{
    Piece piece = {.from = from, .count = count};
    guint split;

    piece.line = tks_line_fit(bounds_of(fitting, &piece), count);
    if ((fitting->is_one_way ? leaves_line(fitting, &piece) : lacks_room(fitting, &piece)) &&
        (split = find_split(fitting, &piece)) > 0) {
        add_pieces(fitting, from, split);
        add_pieces(fitting, from + split, count - split);
    } else {
        g_array_append_val(fitting->pieces, piece);
    }
}

static double measure_reach(const Fitting *fitting, const Piece *piece, double x, double y)
{
    return tks_line_reach(&piece->line, bounds_of(fitting, piece), piece->count,
                          MAX(fitting->resolution, -piece->line.margin), x, y) +
           piece->bend;
}

/* How much the pieces' rates differ. Where no point is near, the rate may be any of them. */
static double measure_wander(const Fitting *fitting)
{
    double low = INFINITY;
    double high = -INFINITY;

    for (guint i = 0; i < fitting->pieces->len; i++) {
        low = MIN(low, g_array_index(fitting->pieces, Piece, i).line.slope);
        high = MAX(high, g_array_index(fitting->pieces, Piece, i).line.slope);
    }
    return high - low;
}

static TksWide to_wide(double value)
{
    return (TksWide)CLAMP(round(value), -0x1p100, 0x1p100);
}

/* Puts a knot at each end and between each two pieces. Returns the uncertainty. */
static double join_pieces(const Fitting *fitting, TksTime first, TksTime last, GArray *map)
{
    const Piece *pieces = (const Piece *)fitting->pieces->data;
    guint n = fitting->pieces->len;
    double uncertainty = 0;

    for (guint i = 0; i <= n; i++) {
        const Piece *before = &pieces[i > 0 ? i - 1 : 0];
        const Piece *after = &pieces[i < n ? i : n - 1];
        const TksBound *left = bounds_of(fitting, before) + before->count - 1;
        const TksBound *right = bounds_of(fitting, after);
        TksTime own =
            i == 0   ? first
            : i == n ? last
                     : tks_time_saturate(fitting->origin.own + to_wide((left->x + right->x) / 2));
        double x = x_of(fitting, own);
        double a = tks_line_at(&before->line, x);
        double b = tks_line_at(&after->line, x);
        double y = !fitting->is_one_way ? (a + b) / 2 : left->side > 0 ? MAX(a, b) : MIN(a, b);
        double beyond = i == 0 ? right->x - x : i == n ? x - left->x : 0;

        tks_clock_map_add(map, own,
                          (TksWide)fitting->origin.axis + own - fitting->origin.own + to_wide(y));
        if (!fitting->is_one_way)
            uncertainty = MAX(uncertainty, fmax(measure_reach(fitting, before, x, y),
                                                measure_reach(fitting, after, x, y)) +
                                               (beyond > 0 ? beyond * measure_wander(fitting) : 0));
    }
    return uncertainty + fitting->scatter / 2;
}

/* How long the quickest message takes on the map. */
static TksWide find_quickest(const GArray *map, const GArray *points)
{
    TksWide quickest = G_MAXINT64;

    for (guint i = 0; i < points->len; i++) {
        const TksSyncPoint *point = &g_array_index(points, TksSyncPoint, i);
        TksWide lead = (TksWide)tks_clock_map_apply(map, point->own) - point->axis;

        if (point->kind != TKS_SYNC_INSTANT)
            quickest = MIN(quickest, point->kind == TKS_SYNC_ARRIVAL ? lead : -lead);
    }
    return quickest;
}

/* Whether so many messages arrive before they left that the fault is not the clock's. */
static gboolean is_contradicted(const Fitting *fitting)
{
    guint count = 0;

    for (guint i = 0; i < fitting->pieces->len; i++) {
        const Piece *piece = &g_array_index(fitting->pieces, Piece, i);

        count += piece->line.margin < -fitting->resolution ? piece->count : 0;
    }
    return count > fitting->bounds->len / 2;
}

static void shift_map(GArray *map, TksWide by)
{
    for (guint i = 0; i < map->len; i++)
        g_array_index(map, TksKnot, i).axis =
            tks_time_saturate(g_array_index(map, TksKnot, i).axis + by);
}

/* Bends the map at each point, as little as lets no message arrive before it left. Coarse ticks
 * need this, and clocks that jump. Returns the furthest that it moved. */
static double bend_map(TksClockFit *fit, const GArray *points, TksTime first, TksTime last)
{
    g_autoptr(GArray) old = g_steal_pointer(&fit->map);
    g_autofree TksTime *latest = g_new(TksTime, points->len + 1);
    const TksSyncPoint *all = (const TksSyncPoint *)points->data;
    TksTime earliest = G_MININT64;
    double moved = 0;

    fit->map = tks_clock_map_new();
    latest[points->len] = G_MAXINT64;
    for (guint i = points->len; i-- > 0;)
        latest[i] =
            all[i].kind == TKS_SYNC_DEPARTURE ? MIN(latest[i + 1], all[i].axis) : latest[i + 1];
    if (first < all[0].own)
        tks_clock_map_add(fit->map, first, MIN(tks_clock_map_apply(old, first), latest[0]));
    for (guint i = 0, next = 0; i < points->len; i = next) {
        TksTime was = tks_clock_map_apply(old, all[i].own);
        TksTime now;

        for (; next < points->len && all[next].own == all[i].own; next++)
            if (all[next].kind == TKS_SYNC_ARRIVAL)
                earliest = MAX(earliest, all[next].axis);
        now = MAX(MIN(was, latest[i]), earliest);
        moved = MAX(moved, fabs((double)((TksWide)now - was)));
        tks_clock_map_add(fit->map, all[i].own, now);
        for (guint j = i; j < next; j++) {
            if (all[j].kind == TKS_SYNC_DEPARTURE && all[j].axis < now) {
                fit->n_early++;
                fit->earliness = MAX(fit->earliness, tks_time_distance(all[j].axis, now));
            }
        }
    }
    tks_clock_map_add(fit->map, last, tks_clock_map_apply(old, last));
    return moved;
}

static TksTie find_tie(const GArray *points)
{
    guint kinds = 0;

    for (guint i = 0; i < points->len; i++)
        kinds |= 1u << g_array_index(points, TksSyncPoint, i).kind;
    if (kinds & 1u << TKS_SYNC_INSTANT)
        return TKS_TIE_SAME_INSTANT;
    return kinds & (kinds - 1) ? TKS_TIE_BOTH_WAYS : TKS_TIE_ONE_WAY;
}

static void find_drift(TksClockFit *fit, const Fitting *fitting, TksTime first, TksTime last)
{
    const TksLine *line = &g_array_index(fitting->pieces, Piece, 0).line;
    double slope = line->slope;

    if (fitting->pieces->len > 1 && last > first)
        slope = (double)((TksWide)tks_clock_map_apply(fit->map, last) - last -
                         tks_clock_map_apply(fit->map, first) + first) /
                (double)tks_time_distance(first, last);
    fit->has_drift = line->has_slope && slope > -1;
    fit->drift = fit->has_drift ? -slope / (1 + slope) : 0;
}

TksClockFit tks_clock_fit(GArray *points, TksTime first, TksTime last, TksLength resolution)
{
    g_autoptr(GArray) bounds = g_array_new(FALSE, FALSE, sizeof(TksBound));
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    TksClockFit fit = {tks_clock_map_new(), .tie = find_tie(points)};
    Fitting fitting = {.resolution = (double)resolution,
                       .is_one_way = fit.tie == TKS_TIE_ONE_WAY,
                       .bounds = bounds,
                       .pieces = pieces};
    const TksSyncPoint *earliest;
    double uncertainty;
    TksWide quickest;

    g_array_sort(points, compare_points);
    earliest = &g_array_index(points, TksSyncPoint, 0);
    fitting.origin = (TksKnot){earliest->own, earliest->axis};
    fit.n_strays = find_bounds(&fitting, points);
    add_pieces(&fitting, 0, bounds->len);
    fit.n_pieces = pieces->len;
    uncertainty = join_pieces(&fitting, first, last, fit.map);
    find_drift(&fit, &fitting, earliest->own, earliest[points->len - 1].own);
    quickest = find_quickest(fit.map, points);
    if (fitting.is_one_way)
        shift_map(fit.map, earliest->kind == TKS_SYNC_ARRIVAL ? -quickest : quickest);
    else if (quickest < 0)
        uncertainty += bend_map(&fit, points, first, last);
    if (quickest < 0 && is_contradicted(&fitting))
        fit.earliness = MAX(fit.earliness, (TksLength)-quickest);
    fit.uncertainty = (TksLength)MIN(ceil(uncertainty), 0x1p62);
    return fit;
}

void tks_clock_fit_clear(TksClockFit *fit)
{
    g_clear_pointer(&fit->map, g_array_unref);
}
