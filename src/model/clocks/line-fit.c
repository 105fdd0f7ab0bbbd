#include "model/clocks/line-fit.h"

#include <math.h>

/* From a clock that runs at twice its stated rate to one that runs at half. */
#define LEAST_SLOPE (-0.5)
#define GREATEST_SLOPE 1.0

/* What is assumed of a crystal whose drift the points leave open. */
#define CRYSTAL_TOLERANCE 100e-6

enum {
    SEARCH_STEPS = 100,
    POINTS_FOR_A_SLOPE = 3,
};

/* The points of one side that a line can touch, as if the line had to pass above them. */
typedef struct {
    GArray *corners; /* TksBound */
    int side;
    guint count;
    double sum_x;
} Hull;

typedef struct {
    Hull sides[2];
    double x; /* where lines are measured */
    const Hull *chosen;
} Hulls;

static void add_corner(Hull *hull, TksBound point)
{
    GArray *corners = hull->corners;

    hull->count++;
    hull->sum_x += point.x;
    point.y *= hull->side;
    while (corners->len >= 2) {
        const TksBound *b = &g_array_index(corners, TksBound, corners->len - 1);
        const TksBound *a = b - 1;

        if (b->x == point.x && b->y >= point.y)
            return;
        if ((b->y - a->y) * (point.x - a->x) > (point.y - a->y) * (b->x - a->x))
            break;
        if (a->x == b->x && b->y > a->y)
            break;
        g_array_set_size(corners, corners->len - 1);
    }
    g_array_append_val(corners, point);
}

static Hulls find_hulls(const TksBound *bounds, guint n, double x)
{
    Hulls hulls = {{{g_array_new(FALSE, FALSE, sizeof(TksBound)), .side = 1},
                    {g_array_new(FALSE, FALSE, sizeof(TksBound)), .side = -1}},
                   .x = x};

    for (guint i = 0; i < n; i++)
        add_corner(&hulls.sides[bounds[i].side < 0], bounds[i]);
    return hulls;
}

static void clear_hulls(Hulls *hulls)
{
    g_array_unref(hulls->sides[0].corners);
    g_array_unref(hulls->sides[1].corners);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hulls, clear_hulls)

/* The height at `x` of the line with that slope that touches the hull. */
static double touch(const Hull *hull, double slope, double x)
{
    double highest = -INFINITY;

    for (guint i = 0; i < hull->corners->len; i++) {
        const TksBound *corner = &g_array_index(hull->corners, TksBound, i);

        highest = MAX(highest, corner->y + hull->side * slope * (x - corner->x));
    }
    return hull->side * highest;
}

static double margin_at(const Hulls *hulls, double slope)
{
    return (touch(&hulls->sides[1], slope, hulls->x) - touch(&hulls->sides[0], slope, hulls->x)) /
           2;
}

/* How far the touching line gets towards the chosen side. */
static double advance_at(const Hulls *hulls, double slope)
{
    return -hulls->chosen->side * touch(hulls->chosen, slope, hulls->x);
}

/* Both of those functions are concave. */
static double best_slope(double (*merit)(const Hulls *, double), const Hulls *hulls, double low,
                         double high)
{
    for (guint i = 0; i < SEARCH_STEPS; i++) {
        double third = (high - low) / 3;

        if (merit(hulls, low + third) < merit(hulls, high - third))
            low += third;
        else
            high -= third;
    }
    return (low + high) / 2;
}

gboolean tks_bounds_alternate(const TksBound *bounds, guint n)
{
    double first[2] = {INFINITY, INFINITY};
    double last[2] = {-INFINITY, -INFINITY};

    for (guint i = 0; i < n; i++) {
        first[bounds[i].side < 0] = MIN(first[bounds[i].side < 0], bounds[i].x);
        last[bounds[i].side < 0] = bounds[i].x;
    }
    return first[0] < last[1] && first[1] < last[0];
}

TksLine tks_line_fit(const TksBound *bounds, guint n)
{
    g_auto(Hulls) hulls = find_hulls(bounds, n, 0);
    const Hull *larger = &hulls.sides[hulls.sides[1].count > hulls.sides[0].count];
    TksLine line = {larger->sum_x / larger->count, .is_held = tks_bounds_alternate(bounds, n)};
    const GArray *corners = larger->corners;

    hulls.x = line.x;
    hulls.chosen = larger;
    line.has_slope = line.is_held || (larger->count >= POINTS_FOR_A_SLOPE &&
                                      g_array_index(corners, TksBound, 0).x <
                                          g_array_index(corners, TksBound, corners->len - 1).x);
    if (line.has_slope)
        line.slope =
            best_slope(line.is_held ? margin_at : advance_at, &hulls, LEAST_SLOPE, GREATEST_SLOPE);
    if (larger->count < n)
        line.margin = margin_at(&hulls, line.slope);
    line.y = touch(larger, line.slope, line.x) + larger->side * line.margin;
    return line;
}

/* The last slope on the way from `inside` to `outside` at which a line passes. */
static double find_limit(const Hulls *hulls, double slack, double inside, double outside)
{
    for (guint i = 0; i < SEARCH_STEPS; i++) {
        double middle = (inside + outside) / 2;

        if (margin_at(hulls, middle) + slack >= 0)
            inside = middle;
        else
            outside = middle;
    }
    return inside;
}

double tks_line_reach(const TksLine *line, const TksBound *bounds, guint n, double slack, double x,
                      double y)
{
    g_auto(Hulls) hulls = find_hulls(bounds, n, line->x);
    double low = find_limit(&hulls, slack, line->slope,
                            line->is_held ? LEAST_SLOPE : MIN(line->slope, 0) - CRYSTAL_TOLERANCE);
    double high =
        find_limit(&hulls, slack, line->slope,
                   line->is_held ? GREATEST_SLOPE : MAX(line->slope, 0) + CRYSTAL_TOLERANCE);
    double reach = 0;

    hulls.x = x;
    for (guint i = 0; i < 2; i++) {
        hulls.chosen = &hulls.sides[i];
        reach = MAX(reach, fabs(touch(hulls.chosen, best_slope(advance_at, &hulls, low, high), x) -
                                hulls.chosen->side * slack - y));
    }
    return reach;
}
