/* Makes the benchmark's inputs. The same arguments always give the same file. */
#include "busy.h"
#include "store/write/writer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    N_EVENTS = 24,
    N_LANES = 8,
    PAIR_EVERY = 20, /* so 100 M records hold 5 M intervals */
    MANY = 50000,
    PAGE_SIZE = 4096,
};

typedef struct {
    guint64 random;
    guint64 index;
    TksTime time;
    guint event; /* 0 starts an interval and 1 ends it */
    guint lane;
} Walk;

static guint64 next_random(Walk *walk)
{
    walk->random = walk->random * G_GUINT64_CONSTANT(6364136223846793005) + 1442695040888963407;
    return walk->random >> 24;
}

/* Steps are mostly short, with a long tail. */
static void step_among(Walk *walk, guint n_events)
{
    guint64 random = next_random(walk);
    guint phase = (guint)(walk->index % PAIR_EVERY);
    gboolean is_paired = phase == 0 || phase == PAIR_EVERY / 2;

    walk->time += 20 + (TksTime)(random % 400 << (random >> 32 == 0 ? random >> 10 & 7 : 0));
    walk->event = is_paired ? phase != 0 : 2 + (guint)(random >> 12) % (n_events - 2);
    walk->lane = (guint)(is_paired ? walk->index / PAIR_EVERY : random >> 24) % N_LANES;
    walk->index++;
}

static void step(Walk *walk)
{
    step_among(walk, N_EVENTS);
}

static char *event_name(guint event)
{
    return event < 2 ? g_strdup(event ? "step_end" : "step_start")
                     : g_strdup_printf("event_%u", event);
}

static char *lane_name(guint lane)
{
    return g_strdup_printf("%s%u", lane < N_LANES / 2 ? "big" : "little", lane);
}

static TksCatalog *make_catalog(guint n_events)
{
    TksCatalog *catalog = tks_catalog_new();

    catalog->format = g_strdup("generated");
    catalog->source = g_strdup("generated");
    for (guint i = 0; i < n_events; i++) {
        g_autofree char *event = event_name(i);
        g_autofree char *lane = lane_name(i % N_LANES);

        tks_catalog_add_event(catalog, tks_text(""), tks_text(event));
        tks_catalog_add_lane(catalog, tks_text(lane));
    }
    return catalog;
}

static gboolean write_profile(guint64 count, const char *path, GError **error)
{
    g_autoptr(TksCatalog) catalog = make_catalog(N_EVENTS);
    g_autoptr(TksWriter) writer = tks_writer_new(path, catalog, FALSE, NULL, error);

    for (Walk walk = {0}; writer && walk.index < count;) {
        step(&walk);
        if (!tks_writer_add(writer, TKS_LOG_SOURCE,
                            &(TksRecord){walk.time, 0, walk.event, walk.lane, .cpu = TKS_NO_CPU}, 0,
                            error))
            return FALSE;
    }
    return writer && tks_writer_finish(writer, NULL, NULL, error);
}

static void print_table(guint64 count, guint n_events)
{
    g_autoptr(TksCatalog) names = make_catalog(n_events);

    puts("cycles,event,lane");
    for (Walk walk = {0}; walk.index < count;) {
        step_among(&walk, n_events);
        printf("%" G_GINT64_FORMAT ",%s,%s\n", walk.time,
               tks_catalog_event(names, walk.event)->name,
               tks_catalog_lane(names, walk.lane)->name);
    }
}

/* Complete events with an argument, and a begin and an end among every twenty. */
static void print_json(guint64 count)
{
    fputs("{\"traceEvents\":[", stdout);
    for (Walk walk = {0}; walk.index < count;) {
        step(&walk);
        printf("%s\n{\"pid\":4711,\"tid\":%u,\"ts\":%" G_GINT64_FORMAT ".%03d,\"cat\":\"app\",",
               walk.index > 1 ? "," : "", 4711 + walk.lane, walk.time / 1000,
               (int)(walk.time % 1000));
        if (walk.event < 2)
            printf("\"ph\":\"%c\",\"name\":\"step\"}", "BE"[walk.event]);
        else
            printf("\"ph\":\"X\",\"name\":\"event_%u\",\"dur\":0.0%02u,\"args\":{\"size\":%u}}",
                   walk.event, (guint)(next_random(&walk) % 20), (guint)(walk.index % 1500));
    }
    puts("]}");
}

static void print_awkward(const char *shape, guint64 count)
{
    puts("cycles,event,lane,duration");
    for (Walk walk = {0}; walk.index < count;) {
        guint64 random = next_random(&walk);
        gint64 duration = -1;

        step(&walk);
        if (g_str_equal(shape, "shuffled"))
            walk.time = (TksTime)random;
        else if (g_str_equal(shape, "lanes"))
            walk.lane = (guint)((walk.event < 2 ? (walk.index - 1) / PAIR_EVERY : random) % MANY);
        else if (g_str_equal(shape, "events") && walk.event >= 2)
            walk.event = 2 + (guint)(random % MANY);
        else if (g_str_equal(shape, "instant"))
            walk.time = 7;
        else if (g_str_equal(shape, "bursts") && walk.index % 100000 == 0)
            walk.time += (TksTime)1 << (20 + random % 30);
        else if (g_str_equal(shape, "unended") && walk.index > PAIR_EVERY)
            walk.event = 0;
        else if ((g_str_equal(shape, "nested") && walk.event >= 2) ||
                 (g_str_equal(shape, "spanning") && walk.index == 2))
            duration = (gint64)count * 1000 - 2 * walk.time;
        printf("%" G_GINT64_FORMAT ",%s%.0u,l%u,", walk.time,
               walk.event > 1 ? "e"
               : walk.event   ? "step_end"
                              : "step_start",
               walk.event > 1 ? walk.event : 0, walk.lane);
        if (duration >= 0)
            printf("%" G_GINT64_FORMAT, duration);
        putchar('\n');
    }
}

typedef struct {
    guint64 offset;
    guint64 size;
} CpuData;

/* A page starts with its time, and has it again wherever an interrupt logged during a write. */
static void shift_page(char *page, guint64 shift)
{
    enum {
        LONG_RECORD = 0,
        PADDING = 29,
        TIME_EXTEND = 30,
        TIME_STAMP = 31,
        TYPE_BITS = 5
    };
    guint64 header[2]; /* the time, and the length with flags */

    memcpy(header, page, sizeof header);
    header[0] += shift;
    memcpy(page, header, sizeof header);
    for (gsize at = sizeof header; at + 8 <= sizeof header + (header[1] & 0xffff);) {
        guint64 entry;
        guint type;

        memcpy(&entry, page + at, sizeof entry);
        type = entry % (1 << TYPE_BITS);
        entry += type == TIME_STAMP ? shift << TYPE_BITS : 0;
        memcpy(page + at, &entry, sizeof entry);
        at += 4 + (type == LONG_RECORD || type == PADDING ? entry >> 32
                   : type >= TIME_EXTEND                  ? 4
                                                          : 4 * type);
    }
}

/* A little-endian version 6 trace with four CPUs, repeated with its pages' times shifted. */
static gboolean print_repeated_trace(guint64 times, const char *path, GError **error)
{
    static const char tag[] = "flyrecord";
    const guint64 shift = (guint64)20 * 1000 * 1000 * 1000;
    g_autofree char *trace = NULL;
    CpuData cpus[4];
    char *table;
    gsize size;

    if (!g_file_get_contents(path, &trace, &size, error))
        return FALSE;
    table = memmem(trace, size, tag, sizeof tag);
    g_assert(table);
    memcpy(cpus, table + sizeof tag, sizeof cpus);
    for (guint64 cpu = 0, offset = cpus[0].offset; cpu < G_N_ELEMENTS(cpus); cpu++) {
        CpuData grown = {offset, cpus[cpu].size * times};

        memcpy(table + sizeof tag + cpu * sizeof grown, &grown, sizeof grown);
        offset += grown.size;
    }
    fwrite(trace, 1, cpus[0].offset, stdout);
    for (guint64 round = 0; round < G_N_ELEMENTS(cpus) * times; round++) {
        const CpuData *cpu = &cpus[round / times];

        fwrite(trace + cpu->offset, 1, cpu->size, stdout);
        for (char *page = trace + cpu->offset; page < trace + cpu->offset + cpu->size;
             page += PAGE_SIZE)
            shift_page(page, shift);
    }
    return TRUE;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    guint64 count;

    if (argc < 3)
        g_error("Usage: csv COUNT [EVENTS], json|SHAPE COUNT, busy COUNT txt|dat|pftrace THREADS, "
                "slices COUNT json|pftrace, profile COUNT OUT.tks, or repeat TIMES TRACE.dat");
    count = g_ascii_strtoull(argv[2], NULL, 10);
    if (g_str_equal(argv[1], "profile") && argc > 3)
        write_profile(count, argv[3], &error);
    else if (g_str_equal(argv[1], "repeat") && argc > 3)
        print_repeated_trace(count, argv[3], &error);
    else if (g_str_equal(argv[1], "csv"))
        print_table(count, argc > 3 ? (guint)g_ascii_strtoull(argv[3], NULL, 10) : N_EVENTS);
    else if (g_str_equal(argv[1], "json"))
        print_json(count);
    else if (g_str_equal(argv[1], "busy") && argc > 4)
        print_busy(count, argv[3], (guint)g_ascii_strtoull(argv[4], NULL, 10));
    else if (g_str_equal(argv[1], "slices") && argc > 3)
        print_slices(count, argv[3]);
    else
        print_awkward(argv[1], count);
    if (error)
        g_error("%s", error->message);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
