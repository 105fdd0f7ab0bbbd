#include "import/trackers/threads.h"

#include "base/text-hash.h"
#include "import/trackers/shared-names.h"
#include "store/thread-state.h"

/* How a thread is known. Each way has a map of its own to the threads. */
typedef enum {
    BY_LINUX_ID,
    BY_TEXT,    /* "process\nthread", or a lone id, as numbered by `texts` */
    BY_PROCESS, /* the same numbers; it only holds the process's name */
    BY_TASK_ID,
    N_WAYS,
} Way;

typedef struct {
    Way way;
    guint64 key;
    guint32 lane;    /* TKS_NONE until it is needed */
    TksText name;    /* owned and terminated, or empty; any bytes */
    TksText offered; /* likewise */
    gint32 process;  /* 0 unless it was set */
    TksTaskKind kind;
    guint reuses; /* how many lanes had this id before */
    gboolean is_idle;
    gboolean is_shared; /* its lane is that of a thread BY_TEXT too, which names it */
} Thread;

struct TksThreads {
    TksCatalog *catalog;
    GArray *threads;
    TksIntMap maps[N_WAYS];
    TksInterner *texts;
    TksIntMap cpu_lanes; /* by CPU and the form of their name */
    GString *key;
};

static void clear_thread(gpointer data)
{
    Thread *thread = data;

    g_free((char *)thread->name.data);
    g_free((char *)thread->offered.data);
}

TksThreads *tks_threads_new(TksCatalog *catalog)
{
    TksThreads *threads = g_new0(TksThreads, 1);

    threads->catalog = catalog;
    threads->threads = g_array_new(FALSE, FALSE, sizeof(Thread));
    g_array_set_clear_func(threads->threads, clear_thread);
    threads->texts = tks_interner_new();
    threads->key = g_string_new(NULL);
    return threads;
}

void tks_threads_free(TksThreads *threads)
{
    for (Way way = 0; way < N_WAYS; way++)
        tks_int_map_clear(&threads->maps[way]);
    tks_int_map_clear(&threads->cpu_lanes);
    g_array_unref(threads->threads);
    tks_interner_free(threads->texts);
    g_string_free(threads->key, TRUE);
    g_free(threads);
}

static inline Thread *find(const TksThreads *threads, Way way, guint64 key)
{
    guint32 index = tks_int_map_get(&threads->maps[way], key);

    return index == TKS_NONE ? NULL : &g_array_index(threads->threads, Thread, index);
}

/* The result lasts until the next addition. */
static Thread *add(TksThreads *threads, Way way, guint64 key)
{
    tks_int_map_set(&threads->maps[way], key, threads->threads->len);
    g_array_append_vals(threads->threads, &(Thread){way, key, .lane = TKS_NONE}, 1);
    return find(threads, way, key);
}

static inline Thread *find_or_add(TksThreads *threads, Way way, guint64 key)
{
    Thread *thread = find(threads, way, key);

    return thread ? thread : add(threads, way, key);
}

static inline void set_name(TksText *name, TksText text)
{
    if (tks_text_is_same(*name, text))
        return;
    g_free((char *)name->data);
    *name = (TksText){g_strndup(text.data, text.length), text.length};
}

/* Its key in the catalog is one that no reader would choose. */
static guint32 add_lane(TksThreads *threads, gint64 id)
{
    g_autofree char *key = g_strdup_printf("\n\n%u", threads->catalog->lanes->len);
    guint32 lane = tks_catalog_add_lane(threads->catalog, tks_text(key));

    tks_catalog_lane(threads->catalog, lane)->thread_id = id;
    return lane;
}

typedef enum {
    CPU_SWAPPER,
    CPU_UNKNOWN_THREAD,
    CPU_IDLE_TASK,
    CPU_UNKNOWN_TASK,
} CpuLane;

static guint32 lane_on_cpu(TksThreads *threads, CpuLane which, guint16 cpu)
{
    guint64 key = (guint64)which << 16 | cpu;
    guint32 index = tks_int_map_get(&threads->cpu_lanes, key);
    g_autofree char *name = NULL;
    TksLane *lane;

    if (index != TKS_NONE)
        return index;
    name = which == CPU_SWAPPER          ? g_strdup_printf("swapper/%u-0", cpu)
           : which == CPU_UNKNOWN_THREAD ? g_strdup_printf("CPU %u", cpu)
           : which == CPU_UNKNOWN_TASK   ? g_strdup_printf("cpu %u", cpu)
           : cpu > 0                     ? g_strdup_printf("idle (cpu %u)", cpu)
                                         : g_strdup("idle");
    index = tks_catalog_add_lane(threads->catalog, tks_text(name));
    lane = tks_catalog_lane(threads->catalog, index);
    lane->thread_id = which == CPU_SWAPPER ? 0 : TKS_NO_ID;
    lane->is_idle = which == CPU_SWAPPER || which == CPU_IDLE_TASK;
    tks_int_map_set(&threads->cpu_lanes, key, index);
    return index;
}

guint32 tks_threads_idle_lane(TksThreads *threads, guint16 cpu)
{
    return lane_on_cpu(threads, CPU_IDLE_TASK, cpu);
}

guint32 tks_threads_cpu_lane(TksThreads *threads, guint16 cpu)
{
    return lane_on_cpu(threads, CPU_UNKNOWN_TASK, cpu);
}

guint32 tks_threads_named_lane(TksThreads *threads, gint32 id, guint16 cpu, TksText name)
{
    Thread *thread;

    if (id == 0 || id == TKS_UNKNOWN_THREAD)
        return lane_on_cpu(threads, id == 0 ? CPU_SWAPPER : CPU_UNKNOWN_THREAD, cpu);
    thread = find_or_add(threads, BY_LINUX_ID, (guint32)id);
    if (thread->lane == TKS_NONE)
        thread->lane = add_lane(threads, id);
    if (name.length > 0)
        set_name(&thread->name, name);
    return thread->lane;
}

guint32 tks_threads_lane(TksThreads *threads, gint32 id, guint16 cpu)
{
    return tks_threads_named_lane(threads, id, cpu, tks_text(""));
}

void tks_threads_offer_name(TksThreads *threads, gint32 id, TksText name)
{
    gboolean is_placeholder =
        name.length == 0 || (name.data[0] == '<' && name.data[name.length - 1] == '>');

    if (!is_placeholder)
        set_name(&find_or_add(threads, BY_LINUX_ID, (guint32)id)->offered, name);
}

void tks_threads_set_process(TksThreads *threads, gint32 id, gint32 process)
{
    find_or_add(threads, BY_LINUX_ID, (guint32)id)->process = process;
}

static TksText name_of(const Thread *thread)
{
    if (thread && thread->name.length > 0)
        return thread->name;
    return thread && thread->offered.length > 0 ? thread->offered : tks_text("");
}

TksText tks_threads_name(const TksThreads *threads, gint32 id)
{
    return name_of(find(threads, BY_LINUX_ID, (guint32)id));
}

static gint64 parse_id(TksText text)
{
    gint64 id;

    return tks_parse_int(text.data, text.length, &id) ? id : TKS_NO_ID;
}

static inline gboolean is_linux_id(gint64 id)
{
    return id > 0 && id <= G_MAXINT32;
}

static inline TksText join_ids(TksThreads *threads, TksText process, TksText thread)
{
    threads->key->len = 0;
    tks_bytes_append(threads->key, process);
    tks_bytes_append(threads->key, tks_text("\n"));
    tks_bytes_append(threads->key, thread.length ? thread : process);
    return (TksText){threads->key->str, threads->key->len};
}

guint32 tks_threads_lane_in(TksThreads *threads, TksText process, TksText thread)
{
    guint32 key = tks_interner_add(threads->texts, join_ids(threads, process, thread));
    guint32 lane = find_or_add(threads, BY_TEXT, key)->lane;
    Thread *namesake;
    gint64 id;

    if (lane != TKS_NONE)
        return lane;
    id = parse_id(thread.length ? thread : process);
    namesake = is_linux_id(id) ? find_or_add(threads, BY_LINUX_ID, (guint64)id) : NULL;
    if (namesake && !namesake->is_shared) {
        namesake->is_shared = TRUE;
        lane = tks_threads_lane(threads, (gint32)id, 0);
    } else {
        lane = add_lane(threads, id);
    }
    threads->catalog->name_bytes += threads->key->len;
    return find(threads, BY_TEXT, key)->lane = lane;
}

/* uftrace writes "[ID] NAME". */
static void name_by_text(TksThreads *threads, Way way, TksText key, TksText id, TksText name)
{
    g_autofree char *prefix = g_strdup_printf("[%.*s] ", (int)id.length, id.data);
    gsize cut = tks_text_has_prefix(name, prefix) ? strlen(prefix) : 0;

    set_name(&find_or_add(threads, way, tks_interner_add(threads->texts, key))->name,
             tks_text_trim((TksText){name.data + cut, name.length - cut}));
}

void tks_threads_name_in(TksThreads *threads, TksText process, TksText thread, TksText name)
{
    name_by_text(threads, BY_TEXT, thread.length ? join_ids(threads, process, thread) : process,
                 thread.length ? thread : process, name);
}

void tks_threads_name_process(TksThreads *threads, TksText process, TksText name)
{
    name_by_text(threads, BY_PROCESS, process, process, name);
}

guint32 tks_threads_task(TksThreads *threads, guint64 id, TksTaskKind kind)
{
    Thread *task = find_or_add(threads, BY_TASK_ID, id);

    if (task->lane == TKS_NONE) {
        task->lane = add_lane(threads, (gint64)(id + (guint64)task->reuses * TKS_THREAD_ID_STEP));
        task->kind = kind;
        tks_catalog_lane(threads->catalog, task->lane)->is_idle =
            task->is_idle && kind != TKS_TASK_THREAD;
    }
    return task->lane;
}

guint32 tks_threads_delete_task(TksThreads *threads, guint64 id)
{
    Thread old = *find_or_add(threads, BY_TASK_ID, id);

    add(threads, BY_TASK_ID, id)->reuses = old.reuses + (old.lane != TKS_NONE);
    return old.lane;
}

guint32 tks_threads_name_task(TksThreads *threads, guint64 id, TksText name, gboolean is_idle)
{
    Thread *task = find_or_add(threads, BY_TASK_ID, id);
    guint32 deleted = TKS_NONE;

    if (name.length > 0 && task->name.length > 0 && task->lane != TKS_NONE &&
        task->kind != TKS_TASK_THREAD && !tks_text_equal(task->name, name)) {
        deleted = tks_threads_delete_task(threads, id);
        task = find(threads, BY_TASK_ID, id);
    }
    if (name.length > 0)
        set_name(&task->name, name);
    task->is_idle = is_idle;
    if (task->lane != TKS_NONE && task->kind != TKS_TASK_THREAD)
        tks_catalog_lane(threads->catalog, task->lane)->is_idle = is_idle;
    return deleted;
}

void tks_threads_rename_task(TksThreads *threads, guint64 id, TksText name)
{
    set_name(&find_or_add(threads, BY_TASK_ID, id)->name, name);
}

G_GNUC_PRINTF(2, 3) static void rename_lane(TksLane *lane, const char *format, ...)
{
    g_autofree char *name = NULL;
    va_list arguments;

    va_start(arguments, format);
    name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tks_catalog_set_text(&lane->name, tks_text(name));
}

static void describe_linux_thread(const TksThreads *threads, const Thread *thread, TksLane *lane)
{
    TksText name = name_of(thread);
    TksText process = tks_text("");

    if (thread->process > 0)
        lane->process_id = thread->process;
    if (lane->process_id != TKS_NO_ID)
        process = tks_threads_name(threads, (gint32)lane->process_id);
    rename_lane(lane, "%s-%d", name.length ? name.data : "<...>", (int)lane->thread_id);
    if (process.length > 0)
        tks_catalog_set_text(&lane->process, process);
}

/* Returns the process's id. The thread's is terminated. */
static TksText split_ids(const TksThreads *threads, const Thread *thread, TksText *id)
{
    TksText both = tks_interner_get(threads->texts, (guint32)thread->key);
    gsize length = (gsize)((const char *)memchr(both.data, '\n', both.length) - both.data);

    *id = (TksText){both.data + length + 1, both.length - length - 1};
    return (TksText){both.data, length};
}

static TksText name_for_text(const TksThreads *threads, Way way, TksText id)
{
    return name_of(find(threads, way, tks_interner_find(threads->texts, id)));
}

static void describe_thread_in_process(const TksThreads *threads, const Thread *thread,
                                       TksLane *lane)
{
    TksText id;
    TksText process_id = split_ids(threads, thread, &id);
    TksText process = name_for_text(threads, BY_PROCESS, process_id);
    TksText name = name_of(thread);

    if (process_id.length > 0)
        lane->process_id = parse_id(process_id);
    if (process.length == 0 && lane->process_id == TKS_NO_ID)
        process = process_id;
    if (process.length > 0)
        tks_catalog_set_text(&lane->process, process);

    /* uftrace names a thread by its id alone, in the place of the process's. */
    if (name.length == 0)
        name = name_for_text(threads, BY_TEXT, id);
    if (name.length == 0 && tks_text_equal(process_id, id))
        name = process;
    if (name.length == 0 && is_linux_id(lane->thread_id))
        name = tks_threads_name(threads, (gint32)lane->thread_id);
    if (lane->thread_id != TKS_NO_ID)
        rename_lane(lane, "%s-%s", name.length ? name.data : "thread", id.data);
    else
        tks_catalog_set_text(&lane->name, name.length ? name : id.length ? id : tks_text("main"));
}

static char *format_task_id(const Thread *task)
{
    return task->kind == TKS_TASK_ADDRESS
               ? g_strdup_printf("0x%08" G_GINT64_MODIFIER "x", task->key)
               : g_strdup_printf("%" G_GUINT64_FORMAT, task->key);
}

static void describe_task(const Thread *task, TksLane *lane)
{
    g_autofree char *id = format_task_id(task);

    if (task->name.length > 0)
        tks_catalog_set_text(&lane->name, task->name);
    else
        rename_lane(lane, "%s %s", task->kind == TKS_TASK_THREAD ? "thread" : "task", id);
}

static void tell_apart(const TksThreads *threads, const Thread *thread, TksLane *lane)
{
    if (thread->way == BY_TEXT) {
        TksText id;
        TksText process = split_ids(threads, thread, &id);

        rename_lane(lane, "%s (%.*s)", lane->name, (int)process.length, process.data);
    } else if (thread->way == BY_TASK_ID) {
        g_autofree char *id = format_task_id(thread);

        if (thread->name.length > 0)
            rename_lane(lane, "%s-%s", lane->name, id);
        if (thread->reuses > 0)
            rename_lane(lane, "%s (%u)", lane->name, thread->reuses + 1);
    }
}

/* NULL for a thread that names no lane. */
static TksLane *lane_named_by(const TksThreads *threads, const Thread *thread)
{
    return thread->lane == TKS_NONE || thread->is_shared
               ? NULL
               : tks_catalog_lane(threads->catalog, thread->lane);
}

void tks_threads_finish(const TksThreads *threads)
{
    g_autoptr(GHashTable) shared = NULL;

    for (guint i = 0; i < threads->threads->len; i++) {
        const Thread *thread = &g_array_index(threads->threads, Thread, i);
        TksLane *lane = lane_named_by(threads, thread);

        if (lane && thread->way == BY_LINUX_ID)
            describe_linux_thread(threads, thread, lane);
        else if (lane && thread->way == BY_TEXT)
            describe_thread_in_process(threads, thread, lane);
        else if (lane)
            describe_task(thread, lane);
    }
    shared = tks_find_shared_lane_names(threads->catalog);
    for (guint i = 0; i < threads->threads->len; i++) {
        const Thread *thread = &g_array_index(threads->threads, Thread, i);
        TksLane *lane = lane_named_by(threads, thread);

        if (lane && g_hash_table_contains(shared, lane->name))
            tell_apart(threads, thread, lane);
    }
}
