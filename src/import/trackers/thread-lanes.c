#include "import/trackers/thread-lanes.h"

#include "base/number.h"
#include "import/io/bytes.h"
#include "import/trackers/shared-names.h"

typedef struct {
    char *process;
    char *thread;
} Ids;

struct TksThreadLanes {
    TksCatalog *catalog;
    GArray *ids;               /* by lane */
    GHashTable *thread_names;  /* by the lane's key, or by a lone id */
    GHashTable *process_names; /* by process id */
    GString *key;
};

static void clear_ids(gpointer ids)
{
    g_free(((Ids *)ids)->process);
    g_free(((Ids *)ids)->thread);
}

TksThreadLanes *tks_thread_lanes_new(TksCatalog *catalog)
{
    TksThreadLanes *threads = g_new(TksThreadLanes, 1);

    threads->catalog = catalog;
    threads->ids = g_array_new(FALSE, FALSE, sizeof(Ids));
    g_array_set_clear_func(threads->ids, clear_ids);
    threads->thread_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    threads->process_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    threads->key = g_string_new(NULL);
    return threads;
}

void tks_thread_lanes_free(TksThreadLanes *threads)
{
    g_array_unref(threads->ids);
    g_hash_table_unref(threads->thread_names);
    g_hash_table_unref(threads->process_names);
    g_string_free(threads->key, TRUE);
    g_free(threads);
}

static inline TksText make_key(TksThreadLanes *threads, TksText process, TksText thread)
{
    threads->key->len = 0;
    tks_bytes_append(threads->key, process);
    tks_bytes_append(threads->key, tks_text("\n"));
    tks_bytes_append(threads->key, thread.length ? thread : process);
    return (TksText){threads->key->str, threads->key->len};
}

guint32 tks_thread_lanes_add(TksThreadLanes *threads, TksText process, TksText thread)
{
    guint32 lane = tks_catalog_add_lane(threads->catalog, make_key(threads, process, thread));

    if (lane == threads->ids->len) {
        Ids ids = {tks_text_dup(process), tks_text_dup(thread.length ? thread : process)};

        g_array_append_val(threads->ids, ids);
    }
    return lane;
}

/* uftrace writes "[ID] NAME". */
static char *copy_name(TksText name, TksText id)
{
    g_autofree char *digits = tks_text_dup(id);
    g_autofree char *prefix = g_strdup_printf("[%s] ", digits);
    gsize cut = tks_text_has_prefix(name, prefix) ? strlen(prefix) : 0;

    return tks_text_dup(tks_text_trim((TksText){name.data + cut, name.length - cut}));
}

void tks_thread_lanes_name_thread(TksThreadLanes *threads, TksText process, TksText thread,
                                  TksText name)
{
    TksText key = thread.length ? make_key(threads, process, thread) : process;

    g_hash_table_insert(threads->thread_names, tks_text_dup(key),
                        copy_name(name, thread.length ? thread : process));
}

void tks_thread_lanes_name_process(TksThreadLanes *threads, TksText process, TksText name)
{
    g_hash_table_insert(threads->process_names, tks_text_dup(process), copy_name(name, process));
}

static gint64 parse_id(const char *text)
{
    gint64 id;

    return tks_parse_int(text, strlen(text), &id) ? id : TKS_NO_ID;
}

static void describe_lane(const TksThreadLanes *threads, const Ids *ids, TksLane *lane)
{
    const char *process = g_hash_table_lookup(threads->process_names, ids->process);
    g_autofree char *key = g_strconcat(ids->process, "\n", ids->thread, NULL);
    const char *name = g_hash_table_lookup(threads->thread_names, key);

    lane->thread_id = parse_id(ids->thread);
    lane->process_id = parse_id(ids->process);
    if (!process && lane->process_id == TKS_NO_ID && *ids->process)
        process = ids->process;
    lane->process = g_strdup(process);

    /* uftrace names a thread by its id alone, in the place of the process's. */
    if (!name)
        name = g_hash_table_lookup(threads->thread_names, ids->thread);
    if (!name && g_str_equal(ids->process, ids->thread))
        name = process;
    g_free(lane->name);
    if (lane->thread_id != TKS_NO_ID)
        lane->name = g_strdup_printf("%s-%s", name && *name ? name : "thread", ids->thread);
    else
        lane->name = g_strdup(name && *name ? name : *ids->thread ? ids->thread : "main");
}

void tks_thread_lanes_finish(TksThreadLanes *threads)
{
    g_autoptr(GHashTable) shared = NULL;

    for (guint i = 0; i < threads->ids->len; i++)
        describe_lane(threads, &g_array_index(threads->ids, Ids, i),
                      tks_catalog_lane(threads->catalog, i));
    shared = tks_find_shared_lane_names(threads->catalog);
    for (guint i = 0; i < threads->ids->len; i++) {
        TksLane *lane = tks_catalog_lane(threads->catalog, i);

        if (g_hash_table_contains(shared, lane->name)) {
            g_autofree char *name = lane->name;

            lane->name =
                g_strdup_printf("%s (%s)", name, g_array_index(threads->ids, Ids, i).process);
        }
    }
}
