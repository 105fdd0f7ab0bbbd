#include "model/clocks/sync-match.h"

#include <math.h>
#include <stdlib.h>

enum {
    RETRY_REACH = 8, /* a key that is seen again within so many marks was sent again */
    WINDOW = 32,     /* marks that are compared to propose a place */
    PROBES = 6,      /* windows along the shorter list, beside those at its two ends */
    END_PROBES = 3,
    KEPT_PLACES = 12, /* for each window */
    LEAST_HITS = 3,
};

/* The share of the best place's hit rate from which another place fits as well. */
#define RIVAL_RATE 0.85

static const TksSyncMark *mark_at(const GArray *marks, gssize index)
{
    return &g_array_index(marks, TksSyncMark, index);
}

static double distance(TksTime from, TksTime to)
{
    return (double)((TksWide)to - from);
}

static void add_match(GArray *matches, const TksSyncMark *from, const TksSyncMark *to)
{
    TksSyncMatch match = {from->time, to->time, from->lane, to->lane};

    g_array_append_val(matches, match);
}

/* By key, its first mark. NULL if keys come round again, as a short counter's do. A few that recur
 * are left out instead. */
static guint32 *index_keys(const GArray *marks, guint n_keys)
{
    g_autofree guint32 *first = memset(g_new(guint32, n_keys), 0xff, n_keys * sizeof(guint32));
    g_autofree guint32 *last = g_new0(guint32, n_keys);
    g_autofree guint8 *recurs = g_new0(guint8, n_keys);
    guint n_again = 0;
    guint n_recurring = 0;

    for (guint32 i = 0; i < marks->len; i++) {
        guint32 key = mark_at(marks, i)->key;

        if (first[key] == TKS_NONE) {
            first[key] = i;
        } else if (i - last[key] > RETRY_REACH) {
            recurs[key] = TRUE;
            n_recurring++;
        } else {
            n_again++;
        }
        last[key] = i;
    }
    if (n_recurring > marks->len / 100 ||
        (n_again > 0 && marks->len - n_again <= RETRY_REACH && n_again >= marks->len / 2))
        return NULL;
    for (guint key = 0; key < n_keys; key++)
        first[key] = recurs[key] ? TKS_NONE : first[key];
    return g_steal_pointer(&first);
}

static gboolean match_keys(const TksSyncMarks *marks, GArray *matches)
{
    g_autofree guint32 *from = index_keys(marks->from, marks->n_keys);
    g_autofree guint32 *to = index_keys(marks->to, marks->n_keys);

    for (guint key = 0; from && to && key < marks->n_keys; key++)
        if (from[key] != TKS_NONE && to[key] != TKS_NONE)
            add_match(matches, mark_at(marks->from, from[key]), mark_at(marks->to, to[key]));
    return from && to;
}

/* The shorter list is walked, and its marks are looked up in the longer. */
typedef struct {
    const GArray *walked;
    const GArray *other;
    GArray *sorted; /* the other, by key and then by time */
    gboolean walks_from;
    gboolean has_keys;
    double spacing; /* the usual one between the other's marks of one key */
    double miss;    /* an error that is no better than chance */
    double resolution;
    double tolerance;
} Pattern;

/* A guess that one walked mark is one of the others. */
typedef struct {
    guint walked;
    guint other; /* in `sorted` */
    double cost;
    double noise; /* the usual error of a spacing */
    guint hits;
    double rate; /* of hits, where the lists overlap */
} Place;

static int compare_marks(gconstpointer a, gconstpointer b)
{
    const TksSyncMark *x = a;
    const TksSyncMark *y = b;

    return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
                            : (x->time > y->time) - (x->time < y->time);
}

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, guint n)
{
    if (n == 0)
        return 0;
    qsort(values, n, sizeof *values, compare_doubles);
    return values[(n - 1) / 2];
}

static double find_spacing(const GArray *sorted)
{
    g_autofree double *gaps = g_new(double, sorted->len);
    guint n = 0;

    for (guint i = 1; i < sorted->len; i++)
        if (mark_at(sorted, i)->key == mark_at(sorted, i - 1)->key &&
            mark_at(sorted, i)->time > mark_at(sorted, i - 1)->time)
            gaps[n++] = distance(mark_at(sorted, i - 1)->time, mark_at(sorted, i)->time);
    return median(gaps, n);
}

/* The first of the sorted marks that is not before that key and time. */
static guint find_from(const Pattern *pattern, guint32 key, TksWide time)
{
    guint low = 0;

    for (guint high = pattern->sorted->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const TksSyncMark *mark = mark_at(pattern->sorted, middle);

        if (mark->key < key || (mark->key == key && mark->time < time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns how much later than `time` the nearest mark of that key is; infinite if there is none. */
static double find_nearest(const Pattern *pattern, guint32 key, TksWide time, guint *nearest)
{
    guint next = find_from(pattern, key, time);
    double error = INFINITY;

    for (guint i = next > 0 ? next - 1 : 0; i <= next && i < pattern->sorted->len; i++) {
        const TksSyncMark *mark = mark_at(pattern->sorted, i);

        if (mark->key == key && fabs((double)(mark->time - time)) < fabs(error)) {
            error = (double)(mark->time - time);
            *nearest = i;
        }
    }
    return error;
}

static TksWide offset_of(const Pattern *pattern, guint walked, guint other)
{
    return (TksWide)mark_at(pattern->sorted, other)->time - mark_at(pattern->walked, walked)->time;
}

/* Compares the spacings of a window, and gives up once the cost passes `limit`. */
static void weigh(const Pattern *pattern, Place *place, int step, double limit)
{
    double errors[WINDOW];
    TksWide offset = offset_of(pattern, place->walked, place->other);
    guint n = 0;

    for (gssize i = (gssize)place->walked + step, k = 0;
         i >= 0 && i < pattern->walked->len && k < WINDOW && place->cost < limit; i += step, k++) {
        const TksSyncMark *mark = mark_at(pattern->walked, i);
        double error = find_nearest(pattern, mark->key, mark->time + offset, &(guint){0});

        place->cost += MIN(fabs(error), pattern->miss);
        if (fabs(error) < pattern->miss) {
            errors[n++] = fabs(error);
            offset += (TksWide)error;
        }
    }
    place->noise = n > 0 && place->cost < limit ? median(errors, n) : INFINITY;
}

/* Appends the cheapest places for one walked mark, and returns the noise of the best. */
static double propose(const Pattern *pattern, guint walked, GArray *places)
{
    guint32 key = mark_at(pattern->walked, walked)->key;
    Place best[KEPT_PLACES + 1];
    guint n = 0;

    for (guint i = find_from(pattern, key, G_MININT64);
         i < pattern->sorted->len && mark_at(pattern->sorted, i)->key == key; i++) {
        Place place = {.walked = walked, .other = i};
        guint at = n;

        weigh(pattern, &place, 2 * walked < pattern->walked->len ? 1 : -1,
              n == KEPT_PLACES ? best[n - 1].cost : INFINITY);
        for (; at > 0 && best[at - 1].cost > place.cost; at--)
            best[at] = best[at - 1];
        best[at] = place;
        n = MIN(n + 1, KEPT_PLACES);
    }
    g_array_append_vals(places, best, n);
    return n > 0 ? best[0].noise : INFINITY;
}

/* Follows the offset one way from a place. `partners` gets the hits, by walked mark. After a pause
 * the clocks may have drifted further than the tolerance, so a looser fit takes up the trail. */
static void follow(const Pattern *pattern, const Place *place, int step, guint32 *partners)
{
    TksWide offset = offset_of(pattern, place->walked, place->other);
    TksTime last_hit = mark_at(pattern->walked, place->walked)->time;
    guint last_partner = place->other;

    for (gssize i = (gssize)place->walked + step; i >= 0 && i < pattern->walked->len; i += step) {
        const TksSyncMark *mark = mark_at(pattern->walked, i);
        double spacings = fabs(distance(last_hit, mark->time)) / (8 * pattern->miss);
        guint partner = 0;
        double error = find_nearest(pattern, mark->key, mark->time + offset, &partner);

        if (fabs(error) <= pattern->tolerance && partner != last_partner) {
            partners[i] = last_partner = partner;
            offset += (TksWide)(error / 2);
            last_hit = mark->time;
        } else if (fabs(error) <= MIN(pattern->tolerance * spacings / 4, 2 * pattern->miss)) {
            offset += (TksWide)error;
        }
    }
}

static guint count_between(const GArray *marks, TksWide from, TksWide to)
{
    guint count = 0;

    for (guint i = 0; i < marks->len; i++)
        count += mark_at(marks, i)->time >= from && mark_at(marks, i)->time <= to;
    return count;
}

/* The marks of `a` that lie within `b`, whose times are later by `offset`. */
static guint count_within(const GArray *a, const GArray *b, TksWide offset)
{
    return count_between(a, mark_at(b, 0)->time - offset, mark_at(b, b->len - 1)->time - offset);
}

static void try_place(const Pattern *pattern, Place *place, guint32 *partners)
{
    TksWide offset = offset_of(pattern, place->walked, place->other);
    guint overlap = MIN(count_within(pattern->walked, pattern->other, offset),
                        count_within(pattern->other, pattern->walked, -offset));

    memset(partners, 0xff, pattern->walked->len * sizeof *partners);
    partners[place->walked] = place->other;
    follow(pattern, place, 1, partners);
    follow(pattern, place, -1, partners);
    place->hits = 0;
    for (guint i = 0; i < pattern->walked->len; i++)
        place->hits += partners[i] != TKS_NONE;
    place->rate = (double)place->hits / MAX(overlap, place->hits);
}

/* The places to try. Sets the tolerance from the windows that fit best. */
static GArray *propose_places(Pattern *pattern, const TksJob *job)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
    guint n = pattern->walked->len;
    double noises[PROBES + 2 * END_PROBES];
    guint n_noises = 0;

    for (guint i = 0; i < n && tks_job_check(job, NULL); i++)
        if ((i < END_PROBES || n - i <= END_PROBES || i % (n / (PROBES + 1) + 1) == 0) &&
            n_noises < G_N_ELEMENTS(noises))
            noises[n_noises++] = propose(pattern, i, places);
    qsort(noises, n_noises, sizeof *noises, compare_doubles);
    pattern->tolerance =
        n_noises == 0 ? 0 : MIN(8 * noises[n_noises > 2] + 2 * pattern->resolution, pattern->miss);
    return places;
}

static gboolean is_rival(const Place *place, const Place *best)
{
    return place->hits >= MAX(best->hits / 3, MIN(best->hits - 1, LEAST_HITS)) &&
           place->rate >= RIVAL_RATE * best->rate;
}

/* A wrong guess may stray onto the best one's trail, so only other hits than those count. */
static gboolean has_own_trail(const Pattern *pattern, Place place, const Place *best,
                              const guint32 *partners, guint32 *trial)
{
    try_place(pattern, &place, trial);
    for (guint i = 0; i < pattern->walked->len; i++) {
        if (trial[i] != TKS_NONE && trial[i] == partners[i]) {
            place.rate -= place.rate / place.hits;
            place.hits--;
        }
    }
    return place.hits > 0 && is_rival(&place, best);
}

static TksSyncOutcome choose_place(Pattern *pattern, const TksJob *job, guint32 *partners)
{
    g_autoptr(GArray) places = propose_places(pattern, job);
    g_autofree guint32 *trial = g_new(guint32, pattern->walked->len);
    const Place *best = NULL;

    for (guint i = 0; i < places->len && tks_job_check(job, NULL); i++) {
        Place *place = &g_array_index(places, Place, i);

        try_place(pattern, place, trial);
        if (!best || place->hits * place->rate > best->hits * best->rate) {
            best = place;
            memcpy(partners, trial, pattern->walked->len * sizeof *partners);
        }
    }
    /* By chance, a mark is within the tolerance of another so often. Few marks give chance more
     * room, so the hits must also be unlikely for all the places that there are. */
    if (!best || best->hits < LEAST_HITS || best->rate < 0.5 ||
        (best->hits - 1) * log(pattern->spacing / (2 * pattern->tolerance)) <
            log(100.0 * pattern->walked->len * pattern->other->len))
        return TKS_SYNC_FITS_NOWHERE;
    for (guint i = 0; i < places->len; i++) {
        const Place *place = &g_array_index(places, Place, i);

        if (is_rival(place, best) && has_own_trail(pattern, *place, best, partners, trial))
            return TKS_SYNC_FITS_TWICE;
    }
    return TKS_SYNC_MATCHED;
}

/* A slow message misses the pattern. Its other end is the next mark, if that is free and near. */
static void add_slow_messages(const Pattern *pattern, guint32 *partners)
{
    g_autofree guint8 *is_taken = g_new0(guint8, pattern->sorted->len);
    double reach = pattern->has_keys ? pattern->spacing / 2 : pattern->spacing;
    TksWide lead = (TksWide)(pattern->walks_from ? -pattern->tolerance : pattern->tolerance);
    TksWide offset = 0;

    for (guint i = pattern->walked->len; i-- > 0;) {
        if (partners[i] != TKS_NONE) {
            is_taken[partners[i]] = TRUE;
            offset = offset_of(pattern, i, partners[i]);
        }
    }
    for (guint i = 0; i < pattern->walked->len; i++) {
        const TksSyncMark *mark = mark_at(pattern->walked, i);
        guint other =
            find_from(pattern, mark->key, mark->time + offset + lead) - !pattern->walks_from;

        if (partners[i] != TKS_NONE) {
            offset = offset_of(pattern, i, partners[i]);
        } else if (other < pattern->sorted->len && !is_taken[other] &&
                   mark_at(pattern->sorted, other)->key == mark->key &&
                   fabs((double)(offset_of(pattern, i, other) - offset)) < reach) {
            partners[i] = other;
            is_taken[other] = TRUE;
        }
    }
}

static double length_of(const GArray *marks)
{
    return distance(mark_at(marks, 0)->time, mark_at(marks, marks->len - 1)->time);
}

static TksSyncOutcome match_pattern(const TksSyncMarks *marks, const TksJob *job, GArray *matches)
{
    gboolean walks_from = length_of(marks->from) < length_of(marks->to);
    g_autoptr(GArray) sorted = g_array_copy(walks_from ? marks->to : marks->from);
    Pattern pattern = {walks_from ? marks->from : marks->to,
                       walks_from ? marks->to : marks->from,
                       sorted,
                       walks_from,
                       marks->n_keys > 0,
                       .resolution = (double)marks->resolution};
    g_autofree guint32 *partners = g_new(guint32, pattern.walked->len);
    TksSyncOutcome outcome;

    g_array_sort(sorted, compare_marks);
    if ((pattern.spacing = find_spacing(sorted)) == 0)
        pattern.spacing = MAX(length_of(pattern.other), 1);
    pattern.miss = MIN(pattern.spacing, length_of(pattern.other) / (sorted->len - 1)) / 8;
    /* Ticks are coarse only if the spacings say so: exact multiples of a period are not. */
    pattern.resolution = MIN(pattern.resolution, pattern.miss / 8);
    if ((outcome = choose_place(&pattern, job, partners)) != TKS_SYNC_MATCHED)
        return outcome;
    if (!marks->same_instant)
        add_slow_messages(&pattern, partners);
    for (guint i = 0; i < pattern.walked->len; i++) {
        const TksSyncMark *own = mark_at(pattern.walked, i);
        const TksSyncMark *other = partners[i] != TKS_NONE ? mark_at(sorted, partners[i]) : NULL;

        if (other)
            add_match(matches, walks_from ? own : other, walks_from ? other : own);
    }
    return outcome;
}

/* One mark on each side, or two that lie as far apart, leave nothing to choose. */
static TksSyncOutcome match_few(const TksSyncMarks *marks, GArray *matches)
{
    if (marks->from->len != marks->to->len)
        return TKS_SYNC_FITS_TWICE;
    if (fabs(length_of(marks->from) - length_of(marks->to)) > length_of(marks->from) / 8)
        return TKS_SYNC_FITS_NOWHERE;
    for (guint i = 0; i < marks->from->len; i++)
        if (mark_at(marks->from, i)->key == mark_at(marks->to, i)->key)
            add_match(matches, mark_at(marks->from, i), mark_at(marks->to, i));
    return matches->len > 0 ? TKS_SYNC_MATCHED : TKS_SYNC_FITS_NOWHERE;
}

TksSyncOutcome tks_sync_match(const TksSyncMarks *marks, const TksJob *job, GArray *matches)
{
    guint fewer = MIN(marks->from->len, marks->to->len);

    if (fewer == 0 || (marks->n_keys > 0 && match_keys(marks, matches)))
        return matches->len > 0 ? TKS_SYNC_MATCHED : TKS_SYNC_FITS_NOWHERE;
    return fewer < LEAST_HITS ? match_few(marks, matches) : match_pattern(marks, job, matches);
}
