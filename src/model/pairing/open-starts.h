/* The starts that wait for an end, in a queue for each key. Past the first million they are kept
 * in scratch space. */
#pragma once

#include "model/pairing/interval-filter.h"

#define TKS_OPEN_STARTS_SEGMENT (1 << 18)

typedef struct {
    TksMark mark;
    guint64 entry; /* in the ledger */
    gboolean is_restarted;
    guint32 next; /* private */
    guint32 last; /* private, in a queue's first */
} TksOpenStart;

/* A zeroed one is empty. */
typedef struct {
    TksIntMap first_by_key; /* TKS_NONE is absent; so an emptied queue is removed */
    TksOpenStart **segments;
    guint8 *is_in_use; /* by segment: it was touched since its pages were last handed back */
    guint32 count;
    guint32 pool_size;
    guint32 n_changes;
    guint32 free_list; /* plus one */
    GError *failure;   /* after which nothing more is pushed */
} TksOpenStarts;

void tks_open_starts_clear(TksOpenStarts *starts);

static inline TksOpenStart *tks_open_starts_at(const TksOpenStarts *starts, guint32 index)
{
    starts->is_in_use[index / TKS_OPEN_STARTS_SEGMENT] = TRUE;
    return &starts->segments[index / TKS_OPEN_STARTS_SEGMENT][index % TKS_OPEN_STARTS_SEGMENT];
}

/* The one that an end would close, or NULL. Valid until the next change. */
static inline TksOpenStart *tks_open_starts_peek(const TksOpenStarts *starts, guint64 key)
{
    guint32 first = tks_int_map_get(&starts->first_by_key, key);

    return first == TKS_NONE ? NULL : tks_open_starts_at(starts, first);
}

void tks_open_starts_push(TksOpenStarts *starts, guint64 key, const TksOpenStart *start,
                          gboolean to_front);

/* Removes the one that tks_open_starts_peek() gives. */
void tks_open_starts_pop(TksOpenStarts *starts, guint64 key);

/* Visits all: the keys in no particular order, and each one's queue from its front. */
void tks_open_starts_foreach(TksOpenStarts *starts,
                             void (*func)(guint64 key, const TksOpenStart *start, gpointer data),
                             gpointer data);
