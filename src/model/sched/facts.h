/* Lists of what a schedule knows about one thread or one CPU, in the order of time. */
#pragma once

#include "model/sched/stretch.h"

/* A span or a moment. schedule.h says which members each list uses; a number that is not used or
 * not known is TKS_NONE. */
typedef struct {
    TksStretch stretch;
    gint64 value;
    guint32 parent; /* in a nested list, the place of the span around it */
    guint32 event;
    guint32 lane;
    guint32 name; /* these two are labels of the schedule */
    guint32 detail;
    guint16 cpu;
    guint8 kind;
    guint8 flags;
} TksFact;

/* A zeroed list is empty. */
typedef struct {
    TksFact *items;
    guint32 count;
    guint32 room;
} TksFacts;

static inline TksFact tks_fact(TksTime from, TksTime to)
{
    return (TksFact){{from, to}, 0,        TKS_NONE,   TKS_NONE, TKS_NONE,
                     TKS_NONE,   TKS_NONE, TKS_NO_CPU, 0,        0};
}

/* The fact starts no earlier than the others. */
static inline void tks_facts_append(TksFacts *facts, const TksFact *fact)
{
    if (!facts->items || facts->count == facts->room)
        facts->items = g_renew(TksFact, facts->items, facts->room = MAX(2 * facts->room, 4));
    facts->items[facts->count++] = *fact;
}

/* The same, inside whichever spans are under way. Of two that start together, the longer is
 * outside. */
void tks_facts_nest(TksFacts *facts, const TksFact *span);

/* Puts facts that start before all others in front, in order. */
void tks_facts_prepend(TksFacts *facts, const TksFact *earlier, guint n, gboolean is_nested);

/* Drops what ended before `time`, apart from the latest fact that started before it. */
void tks_facts_drop_before(TksFacts *facts, TksTime time, gboolean is_nested);

void tks_facts_clear(TksFacts *facts);

/* The place of the first that starts after `time`, or the count. */
guint32 tks_facts_after(const TksFacts *facts, TksTime time);

/* The last that starts at or before `time`, or NULL. */
const TksFact *tks_facts_latest(const TksFacts *facts, TksTime time);

/* The innermost span under way at `time`, or NULL. Lowers `*until` to where that changes. */
const TksFact *tks_facts_at(const TksFacts *facts, TksTime time, TksTime *until);

static inline TksFact *tks_facts_last(const TksFacts *facts)
{
    return facts->count > 0 ? &facts->items[facts->count - 1] : NULL;
}
