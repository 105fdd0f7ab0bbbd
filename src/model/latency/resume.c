#include "model/latency/resume.h"

#include "model/pairing/matcher.h"
#include "store/growing/snapshot.h"

#define MATCHING_SHARE 0.8 /* of the time that a new pair takes */

/* Each snapshot adds a part. Parts are joined as in a log-structured tree, so that there are few,
 * and an entry is copied only a few times. */
enum {
    YOUNG_PARTS = 2, /* the last, which are mostly written again */
    JOINED_AT_ONCE = 8,
    JOINED_RATIO = 6,     /* a part is joined only to this many times its own size */
    BOOKMARK_SPACING = 3, /* they lie at most this many times further apart than they are old */
};

static guint64 size_of(const TksIntervalPart *part)
{
    return tks_ledger_count(part->ledger);
}

static gboolean gaps_are_equal(const TksGap *a, const TksGap *b)
{
    return a->from == b->from && a->to == b->to && a->cpu == b->cpu && a->lane == b->lane;
}

/* A gap of no length also takes the tick before it. */
static TksWide find_gap_change(const GArray *before, const GArray *after)
{
    for (guint i = 0; i < MAX(before->len, after->len); i++) {
        const TksGap *a = i < before->len ? &g_array_index(before, TksGap, i) : NULL;
        const TksGap *b = i < after->len ? &g_array_index(after, TksGap, i) : NULL;

        if (!a || !b || !gaps_are_equal(a, b))
            return (TksWide)MIN(a ? a->from : G_MAXINT64, b ? b->from : G_MAXINT64) - 1;
    }
    return TKS_RANGE_ALL.to;
}

/* Takes over the bookmarks that still hold, and returns the time of the first change. */
static TksWide keep_bookmarks(TksMatched *matched, const TksMatched *earlier)
{
    const TksRecording *before = earlier->plan->recording, *after = matched->plan->recording;
    g_autofree guint8 *events = tks_match_list_events(matched->plan);
    TksWide gap_change = find_gap_change(before->catalog->gaps, after->catalog->gaps);
    TksWide change;

    if (!tks_snapshot_first_change(before->profile, after->profile, events, &change) ||
        !tks_pair_plan_continues(earlier->plan, matched->plan))
        return TKS_RANGE_ALL.from;
    for (guint i = 0; i < earlier->bookmarks->len; i++) {
        TksBookmark *bookmark = earlier->bookmarks->pdata[i];

        if (tks_bookmark_time(bookmark) <= change && tks_bookmark_reach(bookmark) <= gap_change)
            g_ptr_array_add(matched->bookmarks, tks_bookmark_ref(bookmark));
    }
    return MIN(change, gap_change);
}

static void thin_out(GPtrArray *bookmarks)
{
    for (guint i = bookmarks->len - MIN(bookmarks->len, 2); i-- > 1;) {
        TksWide newest = tks_bookmark_time(bookmarks->pdata[bookmarks->len - 1]);
        TksWide next = tks_bookmark_time(bookmarks->pdata[i + 1]);

        if (next - tks_bookmark_time(bookmarks->pdata[i - 1]) <= BOOKMARK_SPACING * (newest - next))
            g_ptr_array_remove_index(bookmarks, i);
    }
}

/* The amendments that are yet to be applied. */
typedef struct {
    const TksAmendment *at;
    const TksAmendment *end;
} Amendments;

/* Appends entries [from, to) of a part whose first has the number `first`. */
static gboolean copy_entries(const TksIntervalPart *part, guint64 first, guint64 from, guint64 to,
                             Amendments amendments, TksLedger *into, GError **error)
{
    TksInterval entries[TKS_LEDGER_BLOCK];

    for (guint64 i = from; i < to; i++) {
        const TksInterval *entry = &entries[i % TKS_LEDGER_BLOCK];

        if ((i == from || entry == entries) &&
            !tks_ledger_read(part->ledger, i / TKS_LEDGER_BLOCK, entries, error))
            return FALSE;
        while (amendments.at < amendments.end && amendments.at->number == first + i)
            entry = &amendments.at++->entry;
        tks_ledger_append(into, entry);
    }
    return TRUE;
}

static gboolean entries_are_equal(const TksInterval *a, const TksInterval *b)
{
    return a->end == b->end && a->length == b->length && a->lane == b->lane &&
           a->group == b->group && a->cpu == b->cpu && a->outcome == b->outcome &&
           a->flags == b->flags;
}

/* A start that stays open is amended at every snapshot, to what it is already. */
static gboolean would_change(const TksIntervalPart *part, guint64 first, Amendments amendments,
                             gboolean *changes, GError **error)
{
    TksInterval entries[TKS_LEDGER_BLOCK];
    guint64 block = G_MAXUINT64;

    for (const TksAmendment *at = amendments.at; at < amendments.end && !*changes; at++) {
        guint64 index = at->number - first;

        if (at + 1 < amendments.end && at[1].number == at->number)
            continue;
        if (index / TKS_LEDGER_BLOCK != block &&
            !tks_ledger_read(part->ledger, block = index / TKS_LEDGER_BLOCK, entries, error))
            return FALSE;
        *changes = !entries_are_equal(&entries[index % TKS_LEDGER_BLOCK], &at->entry);
    }
    return TRUE;
}

/* Takes the closed ledger. */
static gboolean insert_part(TksMatched *matched, guint index, TksLedger *ledger, const TksJob *job,
                            GError **error)
{
    const TksExtras *extras = &matched->plan->extras;
    TksIntervalPart *part;

    if (tks_ledger_count(ledger) == 0) {
        tks_ledger_free(ledger);
        return TRUE;
    }
    part = tks_interval_part_new(ledger, extras->has_deadline ? extras->deadline : G_MAXUINT64, job,
                                 error);
    if (part)
        g_ptr_array_insert(matched->parts, (gint)index, part);
    return part != NULL;
}

/* The earlier parts as far as `ledger` continues them, and as it amends them. */
static gboolean keep_parts(TksMatched *matched, GPtrArray *earlier, const TksLedger *ledger,
                           GError **error)
{
    const GArray *all = tks_ledger_earlier_amendments(ledger);
    const TksAmendment *none = &(TksAmendment){0};
    const TksAmendment *start = all->len > 0 ? &g_array_index(all, TksAmendment, 0) : none;
    Amendments own = {start, start};
    guint64 first = 0;

    for (guint i = 0; first < tks_ledger_first(ledger); first += size_of(earlier->pdata[i++])) {
        TksIntervalPart *part = earlier->pdata[i];
        guint64 count = MIN(size_of(part), tks_ledger_first(ledger) - first);
        gboolean changes = count < size_of(part);
        g_autoptr(TksLedger) copy = NULL;

        for (own.at = own.end; own.end < start + all->len && own.end->number < first + count;)
            own.end++;
        if (!would_change(part, first, own, &changes, error))
            return FALSE;
        if (!changes) {
            g_ptr_array_add(matched->parts, tks_interval_part_ref(part));
            continue;
        }
        copy = tks_ledger_new(0);
        if (!copy_entries(part, first, 0, count, own, copy, error) ||
            !tks_ledger_close(copy, error) ||
            !insert_part(matched, matched->parts->len, g_steal_pointer(&copy), NULL, error))
            return FALSE;
    }
    return TRUE;
}

/* The first of the parts before `to` that are due to be joined; else `to`. */
static guint choose_parts(const GPtrArray *parts, guint to)
{
    guint64 later = 0;
    guint from = to;

    for (guint i = to; i-- > 0 && size_of(parts->pdata[i]) < TKS_LARGE_RUN_ENTRIES;
         later += size_of(parts->pdata[i]))
        if ((to - i >= JOINED_AT_ONCE && JOINED_RATIO * size_of(parts->pdata[i]) <= later) ||
            later + size_of(parts->pdata[i]) >= TKS_LARGE_RUN_ENTRIES)
            from = i;
    return from;
}

/* A part of exactly one large run is the cheapest to measure. It is never joined again, which would
 * hold an update up. */
static gboolean join_parts(TksMatched *matched, GError **error)
{
    guint to = matched->parts->len - MIN(matched->parts->len, YOUNG_PARTS);
    guint index = choose_parts(matched->parts, to);
    g_autoptr(GPtrArray) old =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_interval_part_unref);
    g_autoptr(TksLedger) joined = NULL;

    if (index == to)
        return TRUE;
    while (index + old->len < to)
        g_ptr_array_add(old, g_ptr_array_steal_index(matched->parts, index));
    joined = tks_ledger_new(0);
    for (guint i = 0; i < old->len; i++) {
        for (guint64 from = 0, end, size = size_of(old->pdata[i]); from < size; from = end) {
            end = MIN(size, from + TKS_LARGE_RUN_ENTRIES - tks_ledger_count(joined));
            if (!copy_entries(old->pdata[i], 0, from, end, (Amendments){0}, joined, error))
                return FALSE;
            if (tks_ledger_count(joined) < TKS_LARGE_RUN_ENTRIES)
                continue;
            if (!tks_ledger_close(joined, error) ||
                !insert_part(matched, index++, g_steal_pointer(&joined), NULL, error))
                return FALSE;
            joined = tks_ledger_new(0);
        }
    }
    return tks_ledger_close(joined, error) &&
           insert_part(matched, index, g_steal_pointer(&joined), NULL, error);
}

gboolean tks_matched_init(TksMatched *matched, TksPairPlan *plan, const TksMatched *earlier,
                          const TksJob *job, GError **error)
{
    TksJob matching = tks_job_part(job, 0, MATCHING_SHARE);
    TksJob indexing = tks_job_part(job, MATCHING_SHARE, 1);
    TksTime last = plan->recording->catalog->last;
    GPtrArray *bookmarks = g_ptr_array_new_with_free_func((GDestroyNotify)tks_bookmark_unref);
    g_autoptr(TksLedger) ledger = NULL;
    const TksBookmark *from;
    TksWide change, start;
    TksTime stops[2];
    guint n_stops = 0;

    *matched = (TksMatched){plan, tks_interner_new(),
                            g_ptr_array_new_with_free_func((GDestroyNotify)tks_interval_part_unref),
                            bookmarks};
    change = earlier ? keep_bookmarks(matched, earlier) : TKS_RANGE_ALL.from;
    from = earlier && bookmarks->len > 0 ? bookmarks->pdata[bookmarks->len - 1] : NULL;
    start = from ? tks_bookmark_time(from) : TKS_RANGE_ALL.from;
    /* If this snapshot reached back, as when a span has ended, the next is likely to as well. */
    if (earlier && change > start && change < MIN(earlier->plan->recording->catalog->last, last))
        stops[n_stops++] = (TksTime)change;
    if (last > start && tks_profile_is_snapshot(plan->recording->profile))
        stops[n_stops++] = last;
    for (guint32 i = 0; from && i < tks_interner_count(earlier->groups); i++)
        tks_interner_add(matched->groups, tks_interner_get(earlier->groups, i));
    if (!(ledger = tks_match_from(plan, matched->groups, from, stops, n_stops, bookmarks, &matching,
                                  error)) ||
        (from && !keep_parts(matched, earlier->parts, ledger, error)))
        return FALSE;
    thin_out(bookmarks);
    return insert_part(matched, matched->parts->len, g_steal_pointer(&ledger), &indexing, error) &&
           join_parts(matched, error);
}

void tks_matched_clear(TksMatched *matched)
{
    g_ptr_array_unref(matched->bookmarks);
    g_ptr_array_unref(matched->parts);
    tks_interner_free(matched->groups);
    tks_pair_plan_free(matched->plan);
}
