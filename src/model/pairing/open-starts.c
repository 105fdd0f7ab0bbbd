#include "model/pairing/open-starts.h"

void tks_open_starts_clear(TksOpenStarts *starts)
{
    tks_int_map_clear(&starts->first_by_key);
    g_free(starts->pool);
}

static guint32 allocate(TksOpenStarts *starts)
{
    guint32 index = starts->free_list - 1;

    if (starts->free_list) {
        starts->free_list = starts->pool[index].next;
        return index;
    }
    if (starts->pool_size == starts->capacity) {
        starts->capacity += starts->capacity / 2 + 16;
        starts->pool = g_renew(TksOpenStart, starts->pool, starts->capacity);
    }
    return starts->pool_size++;
}

void tks_open_starts_push(TksOpenStarts *starts, guint64 key, const TksOpenStart *start,
                          gboolean to_front)
{
    guint32 first = tks_int_map_get(&starts->first_by_key, key);
    guint32 index = allocate(starts);
    TksOpenStart *pool = starts->pool;

    pool[index] = *start;
    if (first == TKS_NONE || to_front) {
        pool[index].next = first;
        pool[index].last = first == TKS_NONE ? index : pool[first].last;
        tks_int_map_set(&starts->first_by_key, key, index);
    } else {
        pool[index].next = TKS_NONE;
        pool[pool[first].last].next = index;
        pool[first].last = index;
    }
}

void tks_open_starts_pop(TksOpenStarts *starts, guint64 key)
{
    guint32 index = tks_int_map_get(&starts->first_by_key, key);
    TksOpenStart *first = &starts->pool[index];

    if (first->next == TKS_NONE) {
        tks_int_map_remove(&starts->first_by_key, key);
    } else {
        starts->pool[first->next].last = first->last;
        tks_int_map_set(&starts->first_by_key, key, first->next);
    }
    first->next = starts->free_list;
    starts->free_list = index + 1;
}

void tks_open_starts_foreach(const TksOpenStarts *starts,
                             void (*func)(const TksOpenStart *start, gpointer data), gpointer data)
{
    const TksIntMap *map = &starts->first_by_key;

    for (gsize slot = 0; map->slots && slot <= map->mask; slot++)
        for (guint32 at = map->slots[slot].value; at != TKS_NONE; at = starts->pool[at].next)
            func(&starts->pool[at], data);
}
