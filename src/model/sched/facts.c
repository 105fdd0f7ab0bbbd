#include "model/sched/facts.h"

/* From `place` outwards, the first span that lasts beyond `time`. */
static guint32 find_open(const TksFacts *facts, guint32 place, TksTime time)
{
    while (place != TKS_NONE && facts->items[place].stretch.to <= time)
        place = facts->items[place].parent;
    return place;
}

static void set_parents(TksFacts *facts, guint32 first)
{
    for (guint32 i = first; i < facts->count; i++)
        facts->items[i].parent =
            find_open(facts, i > 0 ? i - 1 : TKS_NONE, facts->items[i].stretch.from);
}

void tks_facts_nest(TksFacts *facts, const TksFact *span)
{
    guint32 place = facts->count;

    tks_facts_append(facts, span);
    for (; place > 0 && facts->items[place - 1].stretch.from == span->stretch.from &&
           facts->items[place - 1].stretch.to > span->stretch.from &&
           facts->items[place - 1].stretch.to < span->stretch.to;
         place--)
        facts->items[place] = facts->items[place - 1];
    facts->items[place] = *span;
    set_parents(facts, place);
}

void tks_facts_prepend(TksFacts *facts, const TksFact *earlier, guint n, gboolean is_nested)
{
    if (n == 0)
        return;
    facts->room = MAX(facts->room, facts->count + n);
    facts->items = g_renew(TksFact, facts->items, facts->room);
    memmove(facts->items + n, facts->items, facts->count * sizeof *earlier);
    memcpy(facts->items, earlier, n * sizeof *earlier);
    facts->count += n;
    if (is_nested)
        set_parents(facts, 0);
}

void tks_facts_drop_before(TksFacts *facts, TksTime time, gboolean is_nested)
{
    guint32 kept = 0;

    for (guint32 i = 0; i < facts->count; i++)
        if (facts->items[i].stretch.to >= time || i + 1 == facts->count ||
            facts->items[i + 1].stretch.from >= time)
            facts->items[kept++] = facts->items[i];
    facts->count = kept;
    if (is_nested)
        set_parents(facts, 0);
    if (facts->room > 8 * kept + 4096)
        facts->items = g_renew(TksFact, facts->items, facts->room = 2 * kept + 4);
}

void tks_facts_clear(TksFacts *facts)
{
    g_free(facts->items);
    *facts = (TksFacts){0};
}

guint32 tks_facts_after(const TksFacts *facts, TksTime time)
{
    guint32 low = 0;

    for (guint32 high = facts->count; low < high;) {
        guint32 middle = low + (high - low) / 2;

        if (facts->items[middle].stretch.from <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const TksFact *tks_facts_latest(const TksFacts *facts, TksTime time)
{
    guint32 next = tks_facts_after(facts, time);

    return next > 0 ? &facts->items[next - 1] : NULL;
}

const TksFact *tks_facts_at(const TksFacts *facts, TksTime time, TksTime *until)
{
    guint32 next = tks_facts_after(facts, time);
    guint32 open = find_open(facts, next > 0 ? next - 1 : TKS_NONE, time);

    if (next < facts->count)
        *until = MIN(*until, facts->items[next].stretch.from);
    if (open == TKS_NONE)
        return NULL;
    *until = MIN(*until, facts->items[open].stretch.to);
    return &facts->items[open];
}
