#include "base/int-map.h"

/* A collision costs a mispredicted branch, so a map is kept emptier while that is cheap. */
enum {
    SMALL_MAP_SLOTS = 2048
};

static TksIntMapSlot *find_slot(const TksIntMap *map, guint64 key)
{
    guint32 at = tks_int_map_home(map, key);

    while (map->slots[at].value != TKS_NONE && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static void grow(TksIntMap *map)
{
    TksIntMap old = *map;
    gsize size = old.slots ? 2 * ((gsize)old.mask + 1) : 64;

    map->slots = memset(g_new(TksIntMapSlot, size), 0xff, size * sizeof *map->slots);
    map->mask = (guint32)(size - 1);
    for (gsize i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].value != TKS_NONE)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    g_free(old.slots);
}

void tks_int_map_set(TksIntMap *map, guint64 key, guint32 value)
{
    TksIntMapSlot *slot;

    if (!map->slots || map->count > map->mask / (map->mask < SMALL_MAP_SLOTS ? 8 : 2))
        grow(map);
    slot = find_slot(map, key);
    map->count += slot->value == TKS_NONE;
    *slot = (TksIntMapSlot){key, value};
}

void tks_int_map_remove(TksIntMap *map, guint64 key)
{
    guint32 hole;

    if (tks_int_map_get(map, key) == TKS_NONE)
        return;
    hole = (guint32)(find_slot(map, key) - map->slots);
    /* Later slots move back, so that no probe meets a hole before its key. */
    for (guint32 at = (hole + 1) & map->mask; map->slots[at].value != TKS_NONE;
         at = (at + 1) & map->mask) {
        guint32 home = tks_int_map_home(map, map->slots[at].key);

        if (((at - home) & map->mask) >= ((at - hole) & map->mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = TKS_NONE;
    map->count--;
}

void tks_int_map_clear(TksIntMap *map)
{
    g_free(map->slots);
    *map = (TksIntMap){0};
}
