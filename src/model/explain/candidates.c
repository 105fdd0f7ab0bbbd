#include "model/explain/candidates.h"

#include "model/statistics/significance.h"
#include "store/read/cursor.h"

#define FALSE_ALARMS 0.03
#define SMALLEST_SHARE 0.15 /* of the excess, for measured time to count */

typedef struct {
    const TksSamples *samples;
    const TksCatalog *catalog;
    double excess;
    double slow_length; /* totals over the samples */
    double usual_length;
    double recording_length;
    guint n_candidates; /* the kinds of event that chance could have singled out */
} Weighing;

/* One factor over one sample. */
typedef struct {
    guint holders;
    guint early_holders; /* that hold it before a usual interval would have ended */
    double count;
    double time;
    TksLength most_time;
    guint64 most_count;
} Presence;

static double total_length(GPtrArray *readings)
{
    double total = 0;

    for (guint i = 0; i < readings->len; i++)
        total += (double)tks_reading_length(readings->pdata[i]);
    return MAX(total, 1);
}

static Presence find_presence(const Weighing *weighing, GPtrArray *readings, TksFactor factor)
{
    double early = weighing->usual_length / weighing->samples->usual->len;
    Presence presence = {0};

    for (guint i = 0; i < readings->len; i++) {
        const TksReading *reading = readings->pdata[i];
        const TksOccurrence *occurrence = tks_reading_find(reading, factor);

        if (!occurrence)
            continue;
        presence.holders++;
        presence.early_holders +=
            (double)tks_time_distance(reading->anatomy.interval.start, occurrence->first) <= early;
        presence.count += (double)occurrence->count;
        presence.time += (double)occurrence->time;
        presence.most_count = MAX(presence.most_count, occurrence->count);
        presence.most_time = MAX(presence.most_time, occurrence->time);
    }
    return presence;
}

static gboolean may_go_along(TksFactor factor)
{
    return factor.kind == TKS_CAUSE_EVENT || factor.kind == TKS_CAUSE_SPAN;
}

/* Those that most usual intervals hold can never be singled out, so they do not count. */
static guint count_candidates(const TksSamples *samples)
{
    GPtrArray *groups[] = {samples->slow, samples->usual};
    g_auto(TksIntMap) in_usual = {0};
    guint common = 0;

    for (guint group = 0; group < G_N_ELEMENTS(groups); group++) {
        for (guint i = 0; i < groups[group]->len; i++) {
            GArray *occurrences = ((const TksReading *)groups[group]->pdata[i])->occurrences;

            for (guint j = 0; j < occurrences->len; j++) {
                TksFactor factor = g_array_index(occurrences, TksOccurrence, j).factor;
                guint32 holders = tks_int_map_get(&in_usual, tks_factor_key(factor));

                if (!may_go_along(factor))
                    continue;
                holders = (holders == TKS_NONE ? 0 : holders) + group;
                common += group == 1 && holders == samples->usual->len / 2 + 1;
                tks_int_map_set(&in_usual, tks_factor_key(factor), holders);
            }
        }
    }
    return MAX(in_usual.count - common, 1);
}

static double count_records(const Weighing *weighing, guint32 event)
{
    const guint64 *counts = tks_catalog_event(weighing->catalog, event)->counts;

    return (double)(counts[TKS_LOG_SOURCE] + counts[TKS_LOG_DERIVED]);
}

/* That a bystander would be in so many slow intervals merely because they are long. It comes at
 * its rate in the usual intervals, or outside the slow ones if that is higher. */
static double chance_by_length(const Weighing *weighing, double n_records, const Presence *slow,
                               const Presence *usual)
{
    const TksStatistics *statistics = &weighing->samples->latency->statistics;
    GPtrArray *readings = weighing->samples->slow;
    double all_slow =
        MAX((double)(statistics->all.total - statistics->steady.total), weighing->slow_length);
    double outside = MAX(n_records - slow->count * all_slow / weighing->slow_length, 0) + 0.5;
    double rate = MAX(outside / MAX(weighing->recording_length - all_slow, weighing->usual_length),
                      usual->holders / weighing->usual_length);
    double expected = 0;

    for (guint i = 0; i < readings->len; i++)
        expected += MIN(rate * (double)tks_reading_length(readings->pdata[i]), 1);
    return tks_binomial_tail(slow->holders, readings->len, expected / readings->len);
}

/* Two tests are free of the bias of length: one allows for it, and one looks only at the first
 * part of each slow interval. The better counts, at twice its chance. */
static double chance_of_going_along(const Weighing *weighing, guint32 event, const Presence *slow,
                                    const Presence *usual)
{
    double n_records = count_records(weighing, event);
    guint n_slow = weighing->samples->slow->len;
    guint n_usual = weighing->samples->usual->len;
    double by_count =
        MIN(tks_fisher_tail(slow->holders, n_slow, usual->holders, n_usual),
            tks_binomial_tail(slow->holders, n_slow,
                              n_records / (double)weighing->samples->latency->statistics.count));
    double whole = MAX(by_count, chance_by_length(weighing, n_records, slow, usual));
    double early = slow->early_holders * n_usual < 2 * usual->holders * n_slow
                       ? 1
                       : tks_fisher_tail(slow->early_holders, n_slow, usual->holders, n_usual);

    if (slow->holders * n_usual < 2 * usual->holders * n_slow)
        return 1;
    return MIN(2 * MIN(whole, early), 1);
}

/* What the usual intervals hold too can still come in bursts: more often than in any of them, and
 * at twice the rate that length explains. Counts the slow intervals with one, if the chosen is. */
static guint count_bursts(const Weighing *weighing, const TksOccurrence *chosen,
                          const Presence *usual)
{
    GPtrArray *slow = weighing->samples->slow;
    double rate = MAX(usual->count / weighing->usual_length,
                      count_records(weighing, chosen->event) / weighing->recording_length);
    guint bursts = 0;

    for (guint i = 0; i < slow->len && (i == 0 || bursts > 0); i++) {
        const TksOccurrence *occurrence = tks_reading_find(slow->pdata[i], chosen->factor);

        bursts += occurrence && (double)occurrence->count >
                                    (double)usual->most_count +
                                        2 * rate * (double)tks_reading_length(slow->pdata[i]);
    }
    return bursts;
}

static gboolean occurs_in(const Weighing *weighing, guint32 event, TksRange range, guint64 wanted)
{
    g_autofree guint8 *events = g_new0(guint8, weighing->catalog->events->len);
    g_autoptr(TksCursor) cursor = NULL;

    events[event] = TRUE;
    cursor = tks_cursor_new(weighing->samples->latency->plan->recording->profile,
                            &(TksScan){range, events, .with_derived = TRUE}, NULL);
    while (wanted > 0 && tks_cursor_next(cursor))
        wanted--;
    return wanted == 0;
}

/* What repeats in another lane, and does so half as often for as long before or after the
 * interval, is only in it because it is long. */
static gboolean only_goes_on(const Weighing *weighing, const TksOccurrence *occurrence)
{
    const TksInterval *interval = &weighing->samples->chosen->anatomy.interval;
    TksWide length = tks_reading_length(weighing->samples->chosen);
    TksRange before = {interval->start - length, interval->start};
    TksRange after = {interval->end, interval->end + length};

    return occurrence->factor.is_elsewhere && occurrence->count >= 6 &&
           (occurs_in(weighing, occurrence->event, before, occurrence->count / 2) ||
            occurs_in(weighing, occurrence->event, after, occurrence->count / 2));
}

static void weigh_occurrences(const Weighing *weighing, TksCandidate *candidate,
                              const Presence *slow, const Presence *usual)
{
    guint n_slow = weighing->samples->slow->len;
    guint bursts = usual->holders > 0 ? count_bursts(weighing, candidate->occurrence, usual) : 0;
    double by_bursts =
        2 * bursts < n_slow ? 1 : tks_fisher_tail(bursts, n_slow, 1, weighing->samples->usual->len);

    candidate->chance = chance_of_going_along(weighing, candidate->occurrence->event, slow, usual);
    if (candidate->chance * weighing->n_candidates >= FALSE_ALARMS &&
        by_bursts * weighing->n_candidates < FALSE_ALARMS) {
        candidate->chance = by_bursts;
        candidate->is_burst = TRUE;
        candidate->in_slow = bursts;
        candidate->in_usual = 0;
    }
}

/* The share of the whole recording that an event's spans take in a lane. */
static double background_share(const Weighing *weighing, const TksOccurrence *occurrence)
{
    GArray *streams = weighing->catalog->streams;
    double total = 0;

    for (guint i = 0; i < streams->len; i++) {
        const TksStream *stream = &g_array_index(streams, TksStream, i);

        if (stream->event == occurrence->event && stream->lane == occurrence->lane)
            total += (double)stream->total;
    }
    return total / weighing->recording_length;
}

/* The time that it took beyond any usual interval, and beyond what a steady tick would take. */
static double unusual_time(const Weighing *weighing, const TksOccurrence *occurrence,
                           const Presence *usual)
{
    const TksSamples *samples = weighing->samples;
    double length = (double)tks_reading_length(samples->chosen);
    double share = usual->time / weighing->usual_length;
    double expected = (double)usual->most_time;
    gboolean repeats = occurrence->count >= 3 &&
                       (double)occurrence->count > 1.5 * usual->count / samples->usual->len;

    if (repeats && occurrence->factor.kind == TKS_CAUSE_INTERRUPT)
        expected = MAX(expected, share * length);
    if (repeats && occurrence->factor.kind == TKS_CAUSE_SPAN)
        expected = MAX(expected, MIN(share, background_share(weighing, occurrence)) * length);
    /* A span that only grew along with the interval says nothing about why. */
    if (!repeats && occurrence->factor.kind == TKS_CAUSE_SPAN &&
        (double)occurrence->time < 1.5 * share * length)
        return 0;
    return (double)occurrence->time - expected;
}

/* Each occurrence is taken to cost what it typically does in the slow intervals. */
static TksLength estimate_time(const TksSamples *samples, const TksOccurrence *occurrence)
{
    g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(TksLength));
    TksLength excess = tks_samples_excess(samples, samples->chosen);

    for (guint i = 0; i < samples->slow->len; i++) {
        const TksOccurrence *other = tks_reading_find(samples->slow->pdata[i], occurrence->factor);
        TksUnsignedWide all = tks_samples_excess(samples, samples->slow->pdata[i]);
        TksLength cost = other ? (TksLength)MIN(all * occurrence->count / other->count, excess) : 0;

        if (other)
            g_array_append_val(costs, cost);
    }
    return tks_lengths_median(costs);
}

/* A period is late for what is in the way when it falls due, however common that is at other
 * times. This is how long an interrupt went on from then. */
static TksLength time_past_due(const TksSamples *samples, TksFactor factor)
{
    const TksInterval *interval = &samples->chosen->anatomy.interval;
    TksTime due = (TksTime)(interval->end - (TksWide)tks_samples_excess(samples, samples->chosen));
    GArray *claims = samples->chosen->claims;

    if (samples->latency->plan->subject != TKS_SUBJECT_PERIOD || factor.kind != TKS_CAUSE_INTERRUPT)
        return 0;
    for (guint i = 0; i < claims->len; i++) {
        const TksClaim *claim = &g_array_index(claims, TksClaim, i);

        if (tks_factor_key(claim->factor) == tks_factor_key(factor) && claim->stretch.from <= due &&
            claim->stretch.to > due)
            return tks_time_distance(due, claim->stretch.to);
    }
    return 0;
}

static guint count_longer(const TksSamples *samples, TksFactor factor, const Presence *usual)
{
    guint count = 0;

    for (guint i = 0; i < samples->slow->len; i++) {
        const TksOccurrence *occurrence = tks_reading_find(samples->slow->pdata[i], factor);

        count += occurrence && (double)occurrence->time > 1.5 * usual->time / samples->usual->len;
    }
    return count;
}

static TksCandidate weigh(const Weighing *weighing, const TksOccurrence *occurrence,
                          gboolean is_root)
{
    const TksSamples *samples = weighing->samples;
    Presence slow = find_presence(weighing, samples->slow, occurrence->factor);
    Presence usual = find_presence(weighing, samples->usual, occurrence->factor);
    TksCandidate candidate = {
        .occurrence = occurrence,
        .evidence = TKS_EVIDENCE_NONE,
        .chance = 1,
        .in_slow = slow.holders,
        .in_usual = usual.holders,
        .longer_in_slow = count_longer(samples, occurrence->factor, &usual),
        .most_usual_count = usual.most_count,
        .usual_count = usual.count / samples->usual->len,
        .usual_time = usual.time / samples->usual->len,
    };
    double share = unusual_time(weighing, occurrence, &usual) / weighing->excess;
    gboolean is_usual_span =
        occurrence->factor.kind == TKS_CAUSE_SPAN && 2 * usual.holders > samples->usual->len;
    TksLength past_due = time_past_due(samples, occurrence->factor);

    if (share < 0.5 && (double)past_due >= weighing->excess / 2 &&
        2 * usual.holders <= samples->usual->len) {
        candidate.evidence = is_root ? TKS_EVIDENCE_IS_ROOT : TKS_EVIDENCE_TOOK_MOST;
        candidate.held_up = TRUE;
        candidate.time = past_due;
        return candidate;
    }
    if (is_root) {
        candidate.evidence = TKS_EVIDENCE_IS_ROOT;
        candidate.time = occurrence->time - MIN((TksLength)candidate.usual_time, occurrence->time);
        return candidate;
    }
    if (may_go_along(occurrence->factor))
        weigh_occurrences(weighing, &candidate, &slow, &usual);
    if (candidate.chance < FALSE_ALARMS && only_goes_on(weighing, occurrence))
        candidate.chance = 1;
    if (share >= 0.5 && !is_usual_span)
        candidate.evidence = TKS_EVIDENCE_TOOK_MOST;
    else if (candidate.chance * weighing->n_candidates < FALSE_ALARMS)
        candidate.evidence = TKS_EVIDENCE_GOES_ALONG;
    else if (share >= SMALLEST_SHARE)
        candidate.evidence = TKS_EVIDENCE_TOOK_SOME;
    else if (usual.holders == 0 && candidate.chance < 0.5)
        candidate.evidence = TKS_EVIDENCE_ONLY_HERE;
    candidate.is_estimate = share < SMALLEST_SHARE;
    if (candidate.evidence != TKS_EVIDENCE_NONE)
        candidate.time = candidate.is_estimate ? estimate_time(samples, occurrence)
                                               : occurrence->time - (TksLength)candidate.usual_time;
    return candidate;
}

static int compare_likeliest_first(gconstpointer a, gconstpointer b)
{
    const TksCandidate *x = a;
    const TksCandidate *y = b;

    if (x->evidence != y->evidence)
        return (int)x->evidence - (int)y->evidence;
    if (x->is_estimate != y->is_estimate)
        return x->is_estimate - y->is_estimate;
    if (x->is_estimate && x->chance != y->chance)
        return x->chance < y->chance ? -1 : 1;
    if (!x->is_estimate && x->time != y->time)
        return x->time > y->time ? -1 : 1;
    return (x->occurrence->first > y->occurrence->first) -
           (x->occurrence->first < y->occurrence->first);
}

GArray *tks_find_candidates(const TksSamples *samples, const TksFactor *root)
{
    const TksCatalog *catalog = samples->latency->plan->recording->catalog;
    GArray *occurrences = samples->chosen->occurrences;
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(TksCandidate));
    Weighing weighing = {
        .samples = samples,
        .catalog = catalog,
        .excess = (double)tks_samples_excess(samples, samples->chosen),
        .slow_length = total_length(samples->slow),
        .usual_length = total_length(samples->usual),
        .recording_length = MAX((double)tks_time_distance(catalog->first, catalog->end), 1),
        .n_candidates = count_candidates(samples),
    };

    for (guint i = 0; i < occurrences->len && weighing.excess > 0; i++) {
        const TksOccurrence *occurrence = &g_array_index(occurrences, TksOccurrence, i);
        TksCandidate candidate =
            weigh(&weighing, occurrence,
                  root && tks_factor_key(*root) == tks_factor_key(occurrence->factor));

        if (candidate.evidence != TKS_EVIDENCE_NONE)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_likeliest_first);
    return candidates;
}
