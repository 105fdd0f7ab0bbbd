#include "busy.h"

#include "store/codec.h"

#include <stdio.h>

enum {
    N_CPUS = 4,
    PRIORITY = 120,
    NAME_SIZE = 16,
    PAGE_SIZE = 4096,
    PAGE_HEADER = 16,
    SWITCH_ID = 1,
    WAKING_ID = 2,
    BUNDLED_EVENTS = 2000,
    SLICE_THREADS = 8,
    SLICE_NAMES = 16,
    STEPS = 3,
};

static guint pick(GRand *rand, guint count)
{
    return (guint)g_rand_int_range(rand, 0, (gint32)count);
}

static void print_bytes(GString *bytes)
{
    fwrite(bytes->str, 1, bytes->len, stdout);
    g_string_truncate(bytes, 0);
}

static void put_varint(GString *bytes, guint64 value)
{
    guint8 packed[TKS_MAX_VARINT_SIZE];

    g_string_append_len(bytes, (char *)packed, tks_varint_put(packed, value) - packed);
}

/* Protobuf's fields. Each returns `message`, which is new if it was NULL. */
static GString *number_field(GString *message, guint field, guint64 value)
{
    message = message ? message : g_string_new(NULL);
    put_varint(message, field << 3);
    put_varint(message, value);
    return message;
}

/* Frees `inner`. */
static GString *bytes_field(GString *message, guint field, GString *inner)
{
    message = message ? message : g_string_new(NULL);
    put_varint(message, field << 3 | 2);
    put_varint(message, inner->len);
    g_string_append_len(message, inner->str, (gssize)inner->len);
    g_string_free(inner, TRUE);
    return message;
}

static void print_packet(GString *packet, guint sequence)
{
    g_autoptr(GString) trace = bytes_field(NULL, 1, number_field(packet, 10, sequence));

    print_bytes(trace);
}

typedef struct {
    guint64 time;
    guint cpu;
    int running; /* 0 is idle */
    gboolean is_switch;
    int other;    /* the thread that comes next, or is woken */
    guint detail; /* whether the running thread goes to sleep, or the woken one's CPU */
} Event;

typedef struct {
    char text[NAME_SIZE];
} Name;

static Name name_of(int thread)
{
    Name name = {"swapper"};

    if (thread)
        g_snprintf(name.text, sizeof name.text, "worker%d", thread);
    return name;
}

static void print_line(const Event *event)
{
    Name running = name_of(event->running), other = name_of(event->other);

    printf("%16s-%-7d [%03u] d.%c2. %5u.%06u: ", event->running ? running.text : "<idle>",
           event->running, event->cpu, event->running ? '.' : 'h',
           (guint)(event->time / 1000000000), (guint)(event->time / 1000 % 1000000));
    if (event->is_switch)
        printf("sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%c ==> "
               "next_comm=%s next_pid=%d next_prio=120\n",
               running.text, event->running, "RS"[event->detail], other.text, event->other);
    else
        printf("sched_waking: comm=%s pid=%d prio=120 target_cpu=%03u\n", other.text, event->other,
               event->detail);
}

static void put_integer(GString *bytes, guint64 value, gsize size)
{
    g_string_append_len(bytes, (char *)&(guint64){GUINT64_TO_LE(value)}, (gssize)size);
}

static void put_thread(GString *bytes, int thread)
{
    Name name = name_of(thread);

    g_string_append_len(bytes, name.text, NAME_SIZE);
    put_integer(bytes, (guint)thread, 4);
    put_integer(bytes, PRIORITY, 4);
}

static void pad_to_page(GString *bytes)
{
    while (bytes->len % PAGE_SIZE != 0)
        g_string_append_c(bytes, 0);
}

/* One CPU's events. */
static GString *make_pages(const GArray *events)
{
    GString *pages = g_string_new(NULL);
    guint64 last = 0;

    for (guint i = 0; i < events->len; i++) {
        const Event *event = &g_array_index(events, Event, i);
        guint size = event->is_switch ? 64 : 36;
        gsize used;

        if (pages->len % PAGE_SIZE + 4 + size >= PAGE_SIZE)
            pad_to_page(pages);
        if (pages->len % PAGE_SIZE == 0) {
            put_integer(pages, last = event->time, 8);
            put_integer(pages, 0, 8);
        }
        put_integer(pages, (event->time - last) << 5 | size / 4, 4);
        put_integer(pages, event->is_switch ? SWITCH_ID : WAKING_ID, 4);
        put_integer(pages, (guint)event->running, 4);
        put_thread(pages, event->is_switch ? event->running : event->other);
        put_integer(pages, event->detail, event->is_switch ? 8 : 4);
        if (event->is_switch)
            put_thread(pages, event->other);
        last = event->time;
        used = pages->len % PAGE_SIZE;
        memcpy(pages->str + pages->len - used + 8, &(guint64){GUINT64_TO_LE(used - PAGE_HEADER)},
               8);
    }
    pad_to_page(pages);
    return pages;
}

static void put_sized(GString *bytes, const char *text)
{
    put_integer(bytes, strlen(text), 8);
    g_string_append(bytes, text);
}

#define PUT_LITERAL(bytes, text) g_string_append_len(bytes, text, sizeof(text))
#define FIELD(declaration, offset, size)                                                           \
    "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:1;\n"
#define COMMON_FIELDS                                                                              \
    "format:\n" FIELD("short common_type", 0, 2) FIELD("char common_flags", 2, 1)                  \
        FIELD("char common_preempt_count", 3, 1) FIELD("int common_pid", 4, 4) "\n"

static void print_dat(GArray *events[N_CPUS], guint n_threads)
{
    /* clang-format off */
    static const char page[] =
        FIELD(" u64 timestamp", 0, 8) FIELD(" local_t commit", 8, 8)
        FIELD(" int overwrite", 8, 1) FIELD(" char data", 16, 4080);
    static const char switch_format[] =
        "name: sched_switch\nID: 1\n" COMMON_FIELDS
        FIELD("char prev_comm[16]", 8, 16) FIELD("pid_t prev_pid", 24, 4)
        FIELD("int prev_prio", 28, 4) FIELD("long prev_state", 32, 8)
        FIELD("char next_comm[16]", 40, 16) FIELD("pid_t next_pid", 56, 4)
        FIELD("int next_prio", 60, 4) "\nprint fmt: \"next_pid=%d\", REC->next_pid\n";
    static const char waking_format[] =
        "name: sched_waking\nID: 2\n" COMMON_FIELDS
        FIELD("char comm[16]", 8, 16) FIELD("pid_t pid", 24, 4) FIELD("int prio", 28, 4)
        FIELD("int target_cpu", 32, 4) "\nprint fmt: \"pid=%d\", REC->pid\n";
    /* clang-format on */
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    GString *pages[N_CPUS];
    guint64 offset;

    for (int thread = 1; thread <= (int)n_threads; thread++)
        g_string_append_printf(names, "%d %s\n", thread, name_of(thread).text);
    PUT_LITERAL(head, "\027\010Dtracing6");
    put_integer(head, 8 << 8, 2); /* little-endian, with longs of 8 bytes */
    put_integer(head, PAGE_SIZE, 4);
    put_sized(PUT_LITERAL(head, "header_page"), page);
    put_sized(PUT_LITERAL(head, "header_event"), "\n");
    put_integer(head, 0, 4); /* ftrace's own events */
    put_integer(head, 1, 4);
    put_integer(PUT_LITERAL(head, "sched"), 2, 4);
    put_sized(head, switch_format);
    put_sized(head, waking_format);
    put_integer(head, 0, 8); /* no symbols, and no printk formats */
    put_sized(head, names->str);
    put_integer(head, N_CPUS, 4);
    PUT_LITERAL(head, "flyrecord");
    offset = (head->len + 16 * (gsize)N_CPUS + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE;
    for (guint cpu = 0; cpu < N_CPUS; offset += pages[cpu++]->len) {
        pages[cpu] = make_pages(events[cpu]);
        put_integer(head, offset, 8);
        put_integer(head, pages[cpu]->len, 8);
    }
    pad_to_page(head);
    print_bytes(head);
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        print_bytes(pages[cpu]);
        g_string_free(pages[cpu], TRUE);
    }
}

/* Perfetto's CompactSched, whose fields are columns. Empties `events`. */
static void print_bundle(GArray *events, guint cpu)
{
    static const guint fields[2][5] = {{7, 9, 8, 10, 11}, {1, 2, 3, 4, 6}};
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL); /* an index plus one, by thread */
    GString *compact = g_string_new(NULL);

    for (gboolean is_switch = FALSE; is_switch <= TRUE; is_switch++) {
        GString *columns[G_N_ELEMENTS(fields[0])];
        guint64 last = 0;

        for (guint c = 0; c < G_N_ELEMENTS(columns); c++)
            columns[c] = g_string_new(NULL);
        for (guint i = 0; i < events->len; i++) {
            const Event *event = &g_array_index(events, Event, i);
            gpointer thread = GINT_TO_POINTER(event->other);

            if (event->is_switch != is_switch)
                continue;
            if (!g_hash_table_contains(names, thread)) {
                g_hash_table_insert(names, thread, GUINT_TO_POINTER(g_hash_table_size(names) + 1));
                bytes_field(compact, 5, g_string_new(name_of(event->other).text));
            }
            put_varint(columns[0], event->time - last);
            put_varint(columns[1], event->detail);
            put_varint(columns[2], (guint)event->other);
            put_varint(columns[3], PRIORITY);
            put_varint(columns[4], GPOINTER_TO_UINT(g_hash_table_lookup(names, thread)) - 1);
            last = event->time;
        }
        for (guint c = 0; c < G_N_ELEMENTS(columns); c++)
            bytes_field(compact, fields[is_switch][c], columns[c]);
    }
    print_packet(bytes_field(NULL, 1, bytes_field(number_field(NULL, 1, cpu), 4, compact)), 1);
    g_array_set_size(events, 0);
}

typedef struct {
    GRand *rand;
    guint64 time;
    int running[N_CPUS];
    GQueue queued[N_CPUS];
    GArray *asleep;
} Scheduler;

static Event next_event(Scheduler *scheduler)
{
    guint cpu = pick(scheduler->rand, N_CPUS);
    Event event = {scheduler->time += 1000 * (1 + (guint64)pick(scheduler->rand, 19)), cpu,
                   .running = scheduler->running[cpu]};
    gboolean is_idle = !event.running && scheduler->queued[cpu].length == 0;

    if (scheduler->asleep->len > 0 && (is_idle || pick(scheduler->rand, 100) < 36)) {
        guint place = pick(scheduler->rand, scheduler->asleep->len);

        event.other = g_array_index(scheduler->asleep, int, place);
        event.detail = pick(scheduler->rand, N_CPUS);
        g_array_remove_index_fast(scheduler->asleep, place);
        g_queue_push_tail(&scheduler->queued[event.detail], GINT_TO_POINTER(event.other));
        return event;
    }
    if (is_idle)
        return next_event(scheduler);
    event.is_switch = TRUE;
    event.other = GPOINTER_TO_INT(g_queue_pop_head(&scheduler->queued[cpu]));
    event.detail = event.running && (!event.other || pick(scheduler->rand, 100) < 85);
    if (event.detail)
        g_array_append_val(scheduler->asleep, event.running);
    else if (event.running)
        g_queue_push_tail(&scheduler->queued[cpu], GINT_TO_POINTER(event.running));
    scheduler->running[cpu] = event.other;
    return event;
}

void print_busy(guint64 count, const char *format, guint n_threads)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(GArray) asleep = g_array_new(FALSE, FALSE, sizeof(int));
    Scheduler scheduler = {rand, .asleep = asleep};
    gboolean is_text = g_str_equal(format, "txt");
    gboolean is_perfetto = g_str_equal(format, "pftrace");
    GArray *events[N_CPUS];

    for (int thread = 1; thread <= (int)n_threads; thread++)
        g_array_append_val(asleep, thread);
    for (guint cpu = 0; cpu < N_CPUS; cpu++)
        events[cpu] = g_array_new(FALSE, FALSE, sizeof(Event));
    if (is_text)
        puts("# tracer: nop");
    for (guint64 i = 0; i < count; i++) {
        Event event = next_event(&scheduler);

        if (is_text)
            print_line(&event);
        else if (g_array_append_val(events[event.cpu], event)->len == BUNDLED_EVENTS && is_perfetto)
            print_bundle(events[event.cpu], event.cpu);
    }
    if (!is_text && !is_perfetto)
        print_dat(events, n_threads);
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        if (is_perfetto)
            print_bundle(events[cpu], cpu);
        g_array_unref(events[cpu]);
        g_queue_clear(&scheduler.queued[cpu]);
    }
}

static Name slice_name(guint number)
{
    Name name = {"frame"};

    if (number > 0)
        g_snprintf(name.text, sizeof name.text, "step%02u", number);
    return name;
}

/* Each thread has a sequence of packets, with its own track as the default and interned names. */
static void print_sequence_start(guint thread)
{
    GString *packet = number_field(NULL, 13, 1);
    GString *names = NULL;

    for (guint i = 0; i < SLICE_NAMES; i++)
        names = bytes_field(
            names, 2,
            bytes_field(number_field(NULL, 1, i + 1), 2, g_string_new(slice_name(i).text)));
    bytes_field(packet, 59, bytes_field(NULL, 11, number_field(NULL, 11, thread)));
    bytes_field(packet, 12, names);
    bytes_field(packet, 60,
                bytes_field(number_field(NULL, 1, thread), 4,
                            number_field(number_field(NULL, 1, 100), 2, 100 + thread)));
    print_packet(packet, thread);
}

/* `name` counts from 1, and is 0 for an end. */
static void print_edge(guint thread, guint64 time, guint name)
{
    GString *event = number_field(NULL, 9, name ? 1 : 2);
    GString *packet = number_field(number_field(NULL, 8, time), 13, 2);

    print_packet(bytes_field(packet, 11, name ? number_field(event, 10, name) : event), thread);
}

static void print_complete(guint thread, guint name, guint64 start, guint64 end)
{
    printf(",\n{\"ph\":\"X\",\"cat\":\"app\",\"name\":\"%s\",\"pid\":100,\"tid\":%u,"
           "\"ts\":%" G_GUINT64_FORMAT ".%03u,\"dur\":%u.%03u}",
           slice_name(name).text, 100 + thread, start / 1000, (guint)(start % 1000),
           (guint)((end - start) / 1000), (guint)((end - start) % 1000));
}

/* Returns its end. */
static guint64 print_frame(GRand *rand, guint thread, guint64 start, gboolean is_json)
{
    guint64 edges[STEPS + 1] = {start + 500};

    for (guint i = 0; i < STEPS; i++)
        edges[i + 1] = edges[i] + 1300 + pick(rand, 30000);
    if (is_json)
        print_complete(thread, 0, start, edges[STEPS]);
    else
        print_edge(thread, start, 1);
    for (guint i = 0; i < STEPS; i++) {
        guint name = 1 + pick(rand, SLICE_NAMES - 1);

        if (is_json) {
            print_complete(thread, name, edges[i], edges[i + 1] - 300);
        } else {
            print_edge(thread, edges[i], name + 1);
            print_edge(thread, edges[i + 1] - 300, 0);
        }
    }
    if (!is_json)
        print_edge(thread, edges[STEPS], 0);
    return edges[STEPS];
}

void print_slices(guint64 count, const char *format)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    gboolean is_json = g_str_equal(format, "json");
    guint64 free_at[SLICE_THREADS] = {0};

    if (is_json)
        fputs("{\"traceEvents\":[{\"ph\":\"M\",\"pid\":100,\"name\":\"process_name\","
              "\"args\":{\"name\":\"app\"}}",
              stdout);
    for (guint i = 0; !is_json && i < SLICE_THREADS; i++)
        print_sequence_start(i + 1);
    for (guint64 i = 0; i < count; i += STEPS + 1) {
        guint first = 0;

        for (guint t = 1; t < SLICE_THREADS; t++)
            first = free_at[t] < free_at[first] ? t : first;
        free_at[first] = print_frame(rand, first + 1, free_at[first] + 1000, is_json);
        free_at[first] += pick(rand, 20000);
    }
    if (is_json)
        puts("]}");
}
