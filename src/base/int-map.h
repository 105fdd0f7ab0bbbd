/* A map from 64-bit keys to 32-bit indexes, for look-ups made once a record, where GHashTable's
 * indirect calls would dominate. A zeroed map is empty. */
#pragma once

#include <glib.h>

/* No index, no event, no lane. */
#define TKS_NONE G_MAXUINT32

typedef struct {
    guint64 key;
    guint32 value; /* TKS_NONE in a free slot */
} TksIntMapSlot;

typedef struct {
    TksIntMapSlot *slots;
    guint32 mask;
    guint32 count;
} TksIntMap;

static inline guint32 tks_int_map_home(const TksIntMap *map, guint64 key)
{
    return (guint32)(((key ^ key >> 29) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)) >> 32) &
           map->mask;
}

/* TKS_NONE if the key is absent. */
static inline guint32 tks_int_map_get(const TksIntMap *map, guint64 key)
{
    if (!map->slots)
        return TKS_NONE;
    for (guint32 at = tks_int_map_home(map, key);; at = (at + 1) & map->mask)
        if (map->slots[at].key == key || map->slots[at].value == TKS_NONE)
            return map->slots[at].value;
}

void tks_int_map_set(TksIntMap *map, guint64 key, guint32 value);
void tks_int_map_remove(TksIntMap *map, guint64 key);

/* Frees the memory and leaves the map empty. */
void tks_int_map_clear(TksIntMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksIntMap, tks_int_map_clear)
