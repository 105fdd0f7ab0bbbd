#include "store/read/recent.h"

typedef struct {
    guint64 key;
    guint64 last_use;
    gpointer box;
} Entry;

struct TksRecent {
    GMutex lock;
    GDestroyNotify unref;
    guint64 uses;
    guint capacity;
    Entry entries[];
};

TksRecent *tks_recent_new(guint capacity, GDestroyNotify unref)
{
    TksRecent *recent = g_malloc0(sizeof *recent + capacity * sizeof(Entry));

    g_mutex_init(&recent->lock);
    recent->unref = unref;
    recent->capacity = capacity;
    return recent;
}

void tks_recent_free(TksRecent *recent)
{
    for (guint i = 0; i < recent->capacity; i++)
        g_clear_pointer(&recent->entries[i].box, recent->unref);
    g_mutex_clear(&recent->lock);
    g_free(recent);
}

gpointer tks_recent_find(TksRecent *recent, guint64 key)
{
    gpointer box = NULL;

    g_mutex_lock(&recent->lock);
    for (guint i = 0; i < recent->capacity && !box; i++) {
        Entry *entry = &recent->entries[i];

        if (entry->box && entry->key == key) {
            entry->last_use = ++recent->uses;
            box = g_atomic_rc_box_acquire(entry->box);
        }
    }
    g_mutex_unlock(&recent->lock);
    return box;
}

void tks_recent_add(TksRecent *recent, guint64 key, gpointer box)
{
    Entry *oldest = recent->entries;

    g_mutex_lock(&recent->lock);
    for (guint i = 1; i < recent->capacity; i++)
        if (recent->entries[i].last_use < oldest->last_use)
            oldest = &recent->entries[i];
    g_clear_pointer(&oldest->box, recent->unref);
    *oldest = (Entry){key, ++recent->uses, g_atomic_rc_box_acquire(box)};
    g_mutex_unlock(&recent->lock);
}
