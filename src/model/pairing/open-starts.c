#include "model/pairing/open-starts.h"

#include "base/scratch.h"

#include <sys/mman.h>

#define SEGMENT_BYTES (TKS_OPEN_STARTS_SEGMENT * sizeof(TksOpenStart))
#define RESIDENT_SEGMENTS 4
#define CHANGES_BETWEEN_RELEASES 2048 /* each may bring in a few pages and their neighbours */

static guint count_segments(const TksOpenStarts *starts)
{
    return (starts->pool_size + TKS_OPEN_STARTS_SEGMENT - 1) / TKS_OPEN_STARTS_SEGMENT;
}

void tks_open_starts_clear(TksOpenStarts *starts)
{
    tks_int_map_clear(&starts->first_by_key);
    for (guint i = 0; i < count_segments(starts); i++) {
        if (i < RESIDENT_SEGMENTS)
            g_free(starts->segments[i]);
        else
            munmap(starts->segments[i], SEGMENT_BYTES);
    }
    g_free(starts->segments);
    g_free(starts->is_in_use);
    g_clear_error(&starts->failure);
}

/* Now and then hands the mapped pages back to their files. */
static inline void count_change(TksOpenStarts *starts)
{
    if (++starts->n_changes % CHANGES_BETWEEN_RELEASES != 0)
        return;
    for (guint i = RESIDENT_SEGMENTS; i < count_segments(starts); i++) {
        if (starts->is_in_use[i])
            madvise(starts->segments[i], SEGMENT_BYTES, MADV_DONTNEED);
        starts->is_in_use[i] = FALSE;
    }
}

static gboolean add_segment(TksOpenStarts *starts)
{
    guint n = count_segments(starts);

    starts->segments = g_renew(TksOpenStart *, starts->segments, n + 1);
    starts->is_in_use = g_renew(guint8, starts->is_in_use, n + 1);
    starts->is_in_use[n] = TRUE;
    starts->segments[n] = n < RESIDENT_SEGMENTS ? g_malloc(SEGMENT_BYTES)
                                                : tks_scratch_map(SEGMENT_BYTES, &starts->failure);
    return starts->segments[n] != NULL;
}

/* TKS_NONE on failure. */
static guint32 allocate(TksOpenStarts *starts)
{
    guint32 index = starts->free_list - 1;

    if (starts->free_list) {
        starts->free_list = tks_open_starts_at(starts, index)->next;
        return index;
    }
    if (starts->failure ||
        (starts->pool_size % TKS_OPEN_STARTS_SEGMENT == 0 && !add_segment(starts)))
        return TKS_NONE;
    return starts->pool_size++;
}

void tks_open_starts_push(TksOpenStarts *starts, guint64 key, const TksOpenStart *start,
                          gboolean to_front)
{
    guint32 first = tks_int_map_get(&starts->first_by_key, key);
    guint32 index = allocate(starts);
    TksOpenStart *head = first == TKS_NONE ? NULL : tks_open_starts_at(starts, first);
    TksOpenStart *added;

    if (index == TKS_NONE)
        return;
    added = tks_open_starts_at(starts, index);
    *added = *start;
    starts->count++;
    if (!head || to_front) {
        added->next = first;
        added->last = head ? head->last : index;
        tks_int_map_set(&starts->first_by_key, key, index);
    } else {
        added->next = TKS_NONE;
        tks_open_starts_at(starts, head->last)->next = index;
        head->last = index;
    }
    count_change(starts);
}

void tks_open_starts_pop(TksOpenStarts *starts, guint64 key)
{
    guint32 index = tks_int_map_get(&starts->first_by_key, key);
    TksOpenStart *first = tks_open_starts_at(starts, index);

    if (first->next == TKS_NONE) {
        tks_int_map_remove(&starts->first_by_key, key);
    } else {
        tks_open_starts_at(starts, first->next)->last = first->last;
        tks_int_map_set(&starts->first_by_key, key, first->next);
    }
    first->next = starts->free_list;
    starts->free_list = index + 1;
    starts->count--;
    count_change(starts);
}

void tks_open_starts_foreach(TksOpenStarts *starts,
                             void (*func)(guint64 key, const TksOpenStart *start, gpointer data),
                             gpointer data)
{
    const TksIntMap *map = &starts->first_by_key;

    for (gsize slot = 0; map->slots && slot <= map->mask; slot++) {
        for (guint32 at = map->slots[slot].value; at != TKS_NONE;
             at = tks_open_starts_at(starts, at)->next) {
            func(map->slots[slot].key, tks_open_starts_at(starts, at), data);
            count_change(starts);
        }
    }
}
