#include "import/formats/perfetto/bundles.h"

#include "base/scratch.h"
#include "import/formats/linux/deriver.h"

enum {
    MAX_OPEN_BYTES = 1 << 30
};

/* Fields of FtraceEventBundle. */
enum {
    CPU = 1,
    EVENT = 2,
    LOST_EVENTS = 3,
    COMPACT_SCHED = 4,
    FTRACE_CLOCK = 5,
    FTRACE_TIMESTAMP = 6,
    BOOT_TIMESTAMP = 7,
    FTRACE_CLOCK_MONOTONIC_RAW = 4,
};

/* Fields of CompactSched. */
enum {
    SWITCH_TIME = 1,
    SWITCH_STATE = 2,
    SWITCH_THREAD = 3,
    SWITCH_PRIORITY = 4,
    NAMES = 5,
    SWITCH_NAME = 6,
    WAKING_TIME = 7,
    WAKING_THREAD = 8,
    WAKING_CPU = 9,
    WAKING_PRIORITY = 10,
    WAKING_NAME = 11,
    WAKING_FLAGS = 12,
    N_COLUMNS,
};

typedef struct {
    guint64 position; /* in the scratch space */
    guint64 first;    /* as stamped */
    guint64 last;
    guint64 shift; /* from there to its clock, and in the end to the axis */
    guint32 size;
    guint32 clock;
    gboolean follows_loss;
    TksBundleOrigin origin;
} Bundle;

/* A bundle whose turn has come. */
typedef struct {
    TksTime time; /* of the next event */
    const Bundle *bundle;
    GString *bytes;
    GArray *events;
    guint next;
} Open;

typedef struct {
    guint n_losses; /* that its bundles have taken note of */
    gboolean has_loss;
    gboolean has_bundle;
    TksTime last;
} Cpu;

struct TksBundles {
    TksSink *sink;
    TksScratch *scratch;
    GArray *bundles;
    GArray *cpus;
    guint n_losses;

    GPtrArray *heap; /* of Open */
    GPtrArray *spare;
    gsize open_bytes;
    GArray *columns[N_COLUMNS];
    GArray *names;
    GArray *runs[3]; /* of events, by their form */
};

static void free_open(gpointer data)
{
    Open *open = data;

    g_string_free(open->bytes, TRUE);
    g_array_unref(open->events);
    g_free(open);
}

TksBundles *tks_bundles_new(TksSink *sink)
{
    TksBundles *bundles = g_new0(TksBundles, 1);

    bundles->sink = sink;
    bundles->scratch = tks_scratch_new();
    bundles->bundles = g_array_new(FALSE, FALSE, sizeof(Bundle));
    bundles->cpus = g_array_new(FALSE, TRUE, sizeof(Cpu));
    bundles->heap = g_ptr_array_new_with_free_func(free_open);
    bundles->spare = g_ptr_array_new_with_free_func(free_open);
    bundles->names = g_array_new(FALSE, FALSE, sizeof(TksText));
    for (guint i = 0; i < N_COLUMNS; i++)
        bundles->columns[i] = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < G_N_ELEMENTS(bundles->runs); i++)
        bundles->runs[i] = g_array_new(FALSE, FALSE, sizeof(TksBundledEvent));
    return bundles;
}

void tks_bundles_free(TksBundles *bundles)
{
    tks_scratch_free(bundles->scratch);
    g_array_unref(bundles->bundles);
    g_array_unref(bundles->cpus);
    g_ptr_array_unref(bundles->heap);
    g_ptr_array_unref(bundles->spare);
    g_array_unref(bundles->names);
    for (guint i = 0; i < N_COLUMNS; i++)
        g_array_unref(bundles->columns[i]);
    for (guint i = 0; i < G_N_ELEMENTS(bundles->runs); i++)
        g_array_unref(bundles->runs[i]);
    g_free(bundles);
}

static inline gboolean find_stamp(TksWire event, guint64 *stamp)
{
    while (tks_wire_next(&event)) {
        if (event.number == 1) {
            *stamp = event.value;
            return *stamp <= G_MAXINT64 / 2;
        }
    }
    return FALSE;
}

/* Reads the columns that `wanted` has a bit for, and sums the times' differences. */
static void read_columns(TksBundles *bundles, TksWire bundle, guint wanted)
{
    for (guint i = 0; i < N_COLUMNS; i++)
        bundles->columns[i]->len = 0;
    bundles->names->len = 0;
    while (tks_wire_next(&bundle)) {
        if (bundle.number != COMPACT_SCHED)
            continue;
        for (TksWire compact = tks_wire_enter(&bundle); tks_wire_next(&compact);) {
            if (compact.number >= N_COLUMNS || !(wanted >> compact.number & 1))
                continue;
            if (compact.number == NAMES)
                g_array_append_val(bundles->names, compact.bytes);
            else
                tks_wire_append_numbers(&compact, TKS_WIRE_VARINT,
                                        bundles->columns[compact.number]);
        }
    }
    for (guint column = SWITCH_TIME; column <= WAKING_TIME; column += WAKING_TIME - SWITCH_TIME) {
        GArray *times = bundles->columns[column];

        for (guint i = 0; i < times->len; i++) {
            guint64 *time = &g_array_index(times, guint64, i);

            if ((*time += i ? time[-1] : 0) > G_MAXINT64 / 2) {
                *bundle.is_damaged = TRUE;
                times->len = i;
            }
        }
    }
}

static inline void reach(Bundle *bundle, guint64 stamp)
{
    bundle->first = MIN(bundle->first, stamp);
    bundle->last = MAX(bundle->last, stamp);
}

/* Returns the bundle's CPU. */
static guint64 survey(TksBundles *bundles, TksWire wire, Bundle *bundle)
{
    guint64 cpu = 0, stamp, own = 0, boot = 0;

    read_columns(bundles, wire, 1 << SWITCH_TIME | 1 << WAKING_TIME);
    for (guint column = SWITCH_TIME; column <= WAKING_TIME; column += WAKING_TIME - SWITCH_TIME)
        for (guint i = 0; i < bundles->columns[column]->len; i++)
            reach(bundle, g_array_index(bundles->columns[column], guint64, i));
    while (tks_wire_next(&wire)) {
        if (wire.number == EVENT && find_stamp(tks_wire_enter(&wire), &stamp))
            reach(bundle, stamp);
        else if (wire.number == EVENT)
            *wire.is_damaged = TRUE;
        else if (wire.number == CPU)
            cpu = wire.value;
        else if (wire.number == LOST_EVENTS)
            bundle->follows_loss = wire.value != 0;
        else if (wire.number == FTRACE_CLOCK && wire.value == FTRACE_CLOCK_MONOTONIC_RAW)
            bundle->clock = TKS_PERFETTO_MONOTONIC_RAW;
        else if (wire.number == FTRACE_TIMESTAMP)
            own = wire.value;
        else if (wire.number == BOOT_TIMESTAMP)
            boot = wire.value;
    }
    if (own && boot && bundle->clock == TKS_PERFETTO_BOOTTIME)
        bundle->shift = boot - own;
    return cpu;
}

gboolean tks_bundles_add(TksBundles *bundles, TksWire wire, guint32 symbols, guint64 offset,
                         GError **error)
{
    Bundle bundle = {
        .position = tks_scratch_size(bundles->scratch),
        .first = G_MAXUINT64,
        .size = (guint32)(wire.end - wire.at),
        .clock = TKS_PERFETTO_BOOTTIME,
    };
    guint64 number = survey(bundles, wire, &bundle);
    Cpu *cpu;

    if (number >= TKS_MAX_CPUS) {
        *wire.is_damaged = TRUE;
        return TRUE;
    }
    if (number >= bundles->cpus->len)
        g_array_set_size(bundles->cpus, (guint)number + 1);
    cpu = &g_array_index(bundles->cpus, Cpu, number);
    if (bundle.follows_loss)
        tks_notes_count(bundles->sink->import->notes, "lost-events", TKS_OFFSET(offset),
                        _("The kernel lost events, which leaves a gap. Record with a larger "
                          "buffer_size_kb, or a shorter drain_period_ms."));
    cpu->has_loss |= bundle.follows_loss || cpu->n_losses < bundles->n_losses;
    cpu->n_losses = bundles->n_losses;
    if (bundle.first > bundle.last)
        return TRUE;
    bundle.follows_loss = cpu->has_loss;
    bundle.origin = (TksBundleOrigin){(guint16)number, symbols, TKS_OFFSET(offset)};
    cpu->has_loss = FALSE;
    g_array_append_val(bundles->bundles, bundle);
    return tks_scratch_append(bundles->scratch, wire.at, bundle.size, error);
}

void tks_bundles_lose(TksBundles *bundles)
{
    bundles->n_losses++;
}

static inline TksTime start_of(const Bundle *bundle)
{
    return (TksTime)(bundle->first + bundle->shift);
}

static int compare_bundles(gconstpointer a, gconstpointer b)
{
    return (start_of(a) > start_of(b)) - (start_of(a) < start_of(b));
}

static int compare_gaps(gconstpointer a, gconstpointer b)
{
    const TksGap *x = a, *y = b;

    return (x->from > y->from) - (x->from < y->from);
}

/* Puts the bundles on the axis, and gives the sink the gaps between them. */
static void place_bundles(TksBundles *bundles, TksPerfettoClocks *clocks)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(TksGap));

    for (guint i = 0; i < bundles->bundles->len; i++) {
        Bundle *bundle = &g_array_index(bundles->bundles, Bundle, i);
        Cpu *cpu = &g_array_index(bundles->cpus, Cpu, bundle->origin.cpu);
        TksTime start = (TksTime)bundle->first, before = cpu->has_bundle ? cpu->last : G_MININT64;

        if (tks_perfetto_clocks_convert(clocks, 0, bundle->clock, bundle->first + bundle->shift,
                                        &start) != TKS_PERFETTO_TIME_CONVERTED)
            tks_notes_count(bundles->sink->import->notes, "unrelated-clock", bundle->origin.place,
                            _("No snapshot ties an event’s clock to the trace’s own, so its time "
                              "was left as it is."));
        bundle->shift = (guint64)start - bundle->first;
        if (bundle->follows_loss)
            g_array_append_vals(
                gaps, &(TksGap){before, MAX(before, start), bundle->origin.cpu, TKS_NONE, 0}, 1);
        cpu->last = MAX(before, (TksTime)(bundle->last + bundle->shift));
        cpu->has_bundle = TRUE;
    }
    for (guint i = 0; i < bundles->cpus->len; i++) {
        const Cpu *cpu = &g_array_index(bundles->cpus, Cpu, i);

        if (cpu->has_bundle && (cpu->has_loss || cpu->n_losses < bundles->n_losses))
            g_array_append_vals(gaps, &(TksGap){cpu->last, G_MAXINT64, (guint16)i, TKS_NONE, 0}, 1);
    }
    g_array_sort(gaps, compare_gaps);
    for (guint i = 0; i < gaps->len; i++)
        tks_sink_add_gap(bundles->sink, &g_array_index(gaps, TksGap, i));
    g_array_sort(bundles->bundles, compare_bundles);
}

static inline guint64 cell(const TksBundles *bundles, guint column, guint row, gboolean *is_damaged)
{
    *is_damaged |= row >= bundles->columns[column]->len;
    return *is_damaged ? 0 : g_array_index(bundles->columns[column], guint64, row);
}

static void read_compact(TksBundles *bundles, TksBundledForm form, gboolean *is_damaged)
{
    gboolean is_switch = form == TKS_BUNDLED_SWITCH, is_short = FALSE;
    const GArray *times = bundles->columns[is_switch ? SWITCH_TIME : WAKING_TIME];
    const GArray *flags = bundles->columns[WAKING_FLAGS];
    GArray *run = g_array_set_size(bundles->runs[form], times->len);

    for (guint i = 0; i < run->len; i++) {
        guint64 name = cell(bundles, is_switch ? SWITCH_NAME : WAKING_NAME, i, &is_short);

        g_array_index(run, TksBundledEvent, i) = (TksBundledEvent){
            .time = (TksTime)g_array_index(times, guint64, i),
            .text = name < bundles->names->len ? g_array_index(bundles->names, TksText, name)
                                               : tks_text(""),
            .state = (gint64)cell(bundles, is_switch ? SWITCH_STATE : WAKING_CPU, i, &is_short),
            .thread =
                (gint32)cell(bundles, is_switch ? SWITCH_THREAD : WAKING_THREAD, i, &is_short),
            .priority =
                (gint32)cell(bundles, is_switch ? SWITCH_PRIORITY : WAKING_PRIORITY, i, &is_short),
            .flags =
                (gint16)(is_switch || i >= flags->len ? -1
                                                      : (guint8)g_array_index(flags, guint64, i)),
            .form = form,
        };
        if (is_short)
            run->len = i;
    }
    *is_damaged |= is_short;
}

static int compare_events(gconstpointer a, gconstpointer b)
{
    const TksBundledEvent *x = a, *y = b;

    return (x->time > y->time) - (x->time < y->time);
}

/* Of events at one time, a switch is taken to be the last: the others are of the thread before. */
static void join_runs(TksBundles *bundles, GArray *events, guint64 shift)
{
    static const TksBundledForm order[] = {TKS_BUNDLED_MESSAGE, TKS_BUNDLED_WAKING,
                                           TKS_BUNDLED_SWITCH};
    const TksBundledEvent *heads[3], *ends[3];
    gboolean is_sorted = TRUE;
    guint count = 0;

    for (guint i = 0; i < G_N_ELEMENTS(order); i++) {
        const GArray *run = bundles->runs[order[i]];

        heads[i] = ends[i] = (const TksBundledEvent *)(gconstpointer)run->data;
        if (run->len > 0)
            ends[i] += run->len;
        count += run->len;
    }
    g_array_set_size(events, count);
    for (guint n = 0; n < count; n++) {
        TksBundledEvent *event = &g_array_index(events, TksBundledEvent, n);
        guint best = 0;

        for (guint i = 1; i < G_N_ELEMENTS(order); i++)
            if (heads[i] != ends[i] &&
                (heads[best] == ends[best] || heads[i]->time < heads[best]->time))
                best = i;
        *event = *heads[best]++;
        event->time = (TksTime)((guint64)event->time + shift);
        is_sorted &= n == 0 || event[-1].time <= event->time;
    }
    if (!is_sorted)
        g_array_sort(events, compare_events);
}

static void read_events(TksBundles *bundles, Open *open)
{
    gboolean was_noted = FALSE, is_damaged = FALSE;
    TksWire wire = tks_wire((TksText){open->bytes->str, open->bytes->len}, &was_noted);
    GArray *messages = bundles->runs[TKS_BUNDLED_MESSAGE];
    guint64 stamp;

    read_columns(bundles, wire, G_MAXUINT);
    read_compact(bundles, TKS_BUNDLED_SWITCH, &is_damaged);
    read_compact(bundles, TKS_BUNDLED_WAKING, &is_damaged);
    for (messages->len = 0; tks_wire_next(&wire);)
        if (wire.number == EVENT && find_stamp(tks_wire_enter(&wire), &stamp))
            g_array_append_vals(messages, &(TksBundledEvent){(TksTime)stamp, .text = wire.bytes},
                                1);
    join_runs(bundles, open->events, open->bundle->shift);
    if (!is_damaged)
        return;
    tks_notes_count(bundles->sink->import->notes, "damaged-record", open->bundle->origin.place,
                    _("A packet is damaged inside. What could be read of it was kept."));
    tks_sink_add_gap(bundles->sink, &(TksGap){start_of(open->bundle),
                                              (TksTime)(open->bundle->last + open->bundle->shift),
                                              open->bundle->origin.cpu, TKS_NONE, 0});
}

/* Equal times go by CPU, then by the order of the file. */
static inline gboolean precedes(const Open *a, const Open *b)
{
    if (a->time != b->time)
        return a->time < b->time;
    return a->bundle->origin.cpu != b->bundle->origin.cpu
               ? a->bundle->origin.cpu < b->bundle->origin.cpu
               : a->bundle->position < b->bundle->position;
}

static inline void sift_down(GPtrArray *heap)
{
    Open *moving = heap->pdata[0];
    guint at = 0;

    for (guint child; (child = 2 * at + 1) < heap->len; at = child) {
        child += child + 1 < heap->len && precedes(heap->pdata[child + 1], heap->pdata[child]);
        if (!precedes(heap->pdata[child], moving))
            break;
        heap->pdata[at] = heap->pdata[child];
    }
    heap->pdata[at] = moving;
}

static gsize size_of(const Open *open)
{
    return open->bytes->len + open->events->len * sizeof(TksBundledEvent) + 256;
}

static gboolean open_bundle(TksBundles *bundles, const Bundle *bundle, GError **error)
{
    GPtrArray *heap = bundles->heap;
    Open *open;
    guint at;

    if (bundles->spare->len == 0)
        g_ptr_array_add(
            bundles->spare,
            g_memdup2(&(Open){.bytes = g_string_new(NULL),
                              .events = g_array_new(FALSE, FALSE, sizeof(TksBundledEvent))},
                      sizeof(Open)));
    open = bundles->spare->pdata[bundles->spare->len - 1];
    if (!tks_scratch_read(bundles->scratch, bundle->position,
                          g_string_set_size(open->bytes, bundle->size)->str, bundle->size, error))
        return FALSE;
    open->bundle = bundle;
    open->next = 0;
    read_events(bundles, open);
    if (open->events->len == 0)
        return TRUE;
    g_array_index(open->events, TksBundledEvent, 0).follows_loss = bundle->follows_loss != 0;
    open->time = g_array_index(open->events, TksBundledEvent, 0).time;
    g_ptr_array_add(heap, g_ptr_array_steal_index(bundles->spare, bundles->spare->len - 1));
    for (at = heap->len - 1; at > 0 && precedes(open, heap->pdata[(at - 1) / 2]); at = (at - 1) / 2)
        heap->pdata[at] = heap->pdata[(at - 1) / 2];
    heap->pdata[at] = open;
    return (bundles->open_bytes += size_of(open)) <= MAX_OPEN_BYTES ||
           tks_fail(error, TKS_ERROR_LIMIT,
                    _("More than 1 GiB of its kernel events overlap in time, bundle by bundle."));
}

gboolean tks_bundles_merge(TksBundles *bundles, TksPerfettoClocks *clocks, TksBundledFunc func,
                           gpointer data, GError **error)
{
    GPtrArray *heap = bundles->heap;
    guint count = bundles->bundles->len;

    place_bundles(bundles, clocks);
    for (guint next = 0; next < count || heap->len > 0;) {
        Open *open = heap->len > 0 ? heap->pdata[0] : NULL;

        if (!open || (next < count &&
                      start_of(&g_array_index(bundles->bundles, Bundle, next)) <= open->time)) {
            if (!tks_job_step(bundles->sink->import->job, _("Matching"), (double)next / count,
                              error) ||
                !open_bundle(bundles, &g_array_index(bundles->bundles, Bundle, next++), error))
                return FALSE;
            continue;
        }
        if (!func(data, &g_array_index(open->events, TksBundledEvent, open->next++),
                  &open->bundle->origin, error))
            return FALSE;
        if (open->next < open->events->len) {
            open->time = g_array_index(open->events, TksBundledEvent, open->next).time;
        } else {
            bundles->open_bytes -= size_of(open);
            g_ptr_array_add(bundles->spare, g_ptr_array_steal_index_fast(heap, 0));
        }
        if (heap->len > 1)
            sift_down(heap);
    }
    return TRUE;
}
