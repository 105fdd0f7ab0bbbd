#include "import/formats/linux/threads.h"

struct TksThreads {
    TksCatalog *catalog;
    TksIntMap lanes;
    TksInterner *names;
    TksIntMap offered_names; /* by thread id */
    GArray *lane_names;      /* TksText by lane; empty until the scheduler gives one */
};

TksThreads *tks_threads_new(TksCatalog *catalog)
{
    TksThreads *threads = g_new0(TksThreads, 1);

    threads->catalog = catalog;
    threads->names = tks_interner_new();
    threads->lane_names = g_array_new(FALSE, TRUE, sizeof(TksText));
    return threads;
}

void tks_threads_free(TksThreads *threads)
{
    tks_int_map_clear(&threads->lanes);
    tks_int_map_clear(&threads->offered_names);
    tks_interner_free(threads->names);
    g_array_unref(threads->lane_names);
    g_free(threads);
}

static inline guint64 key_of(gint32 id, guint16 cpu)
{
    return (id == 0 || id == TKS_UNKNOWN_THREAD ? (guint64)cpu << 32 : 0) | (guint32)id;
}

static guint32 add_lane(TksThreads *threads, gint32 id, guint16 cpu)
{
    g_autofree char *key = id == 0                    ? g_strdup_printf("swapper/%u-0", cpu)
                           : id == TKS_UNKNOWN_THREAD ? g_strdup_printf("CPU %u", cpu)
                                                      : g_strdup_printf("%d", id);
    guint32 lane = tks_catalog_add_lane(threads->catalog, tks_text(key));

    tks_catalog_lane(threads->catalog, lane)->thread_id = id == TKS_UNKNOWN_THREAD ? TKS_NO_ID : id;
    tks_catalog_lane(threads->catalog, lane)->is_idle = id == 0;
    tks_int_map_set(&threads->lanes, key_of(id, cpu), lane);
    g_array_set_size(threads->lane_names, threads->catalog->lanes->len);
    return lane;
}

guint32 tks_threads_lane(TksThreads *threads, gint32 id, guint16 cpu)
{
    guint32 lane = tks_int_map_get(&threads->lanes, key_of(id, cpu));

    return lane != TKS_NONE ? lane : add_lane(threads, id, cpu);
}

guint32 tks_threads_named_lane(TksThreads *threads, gint32 id, guint16 cpu, TksText name)
{
    guint32 lane = tks_threads_lane(threads, id, cpu);
    TksText *known = &g_array_index(threads->lane_names, TksText, lane);

    if (id != 0 && name.length > 0 && !tks_text_equal(*known, name))
        *known = tks_interner_get(threads->names, tks_interner_add(threads->names, name));
    return lane;
}

void tks_threads_offer_name(TksThreads *threads, gint32 id, TksText name)
{
    gboolean is_placeholder =
        name.length == 0 || (name.data[0] == '<' && name.data[name.length - 1] == '>');

    if (!is_placeholder)
        tks_int_map_set(&threads->offered_names, (guint32)id,
                        tks_interner_add(threads->names, name));
}

/* Empty if the thread has none. */
static TksText name_of(const TksThreads *threads, gint32 id)
{
    guint32 lane = tks_int_map_get(&threads->lanes, (guint32)id);
    guint32 offered = tks_int_map_get(&threads->offered_names, (guint32)id);

    if (lane != TKS_NONE && g_array_index(threads->lane_names, TksText, lane).length > 0)
        return g_array_index(threads->lane_names, TksText, lane);
    return offered == TKS_NONE ? tks_text("") : tks_interner_get(threads->names, offered);
}

void tks_threads_finish(TksThreads *threads)
{
    for (guint32 i = 0; i < threads->lane_names->len; i++) {
        TksLane *lane = tks_catalog_lane(threads->catalog, i);
        TksText name = name_of(threads, (gint32)lane->thread_id);
        g_autofree char *full = NULL;

        if (lane->is_idle || lane->thread_id == TKS_NO_ID)
            continue;
        full = g_strdup_printf("%s-%d", name.length ? name.data : "<...>", (int)lane->thread_id);
        tks_catalog_set_text(&lane->name, tks_text(full));
        if (lane->process_id == TKS_NO_ID)
            continue;
        name = name_of(threads, (gint32)lane->process_id);
        if (name.length > 0)
            tks_catalog_set_text(&lane->process, name);
    }
}
