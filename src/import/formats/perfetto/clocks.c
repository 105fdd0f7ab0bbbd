#include "import/formats/perfetto/clocks.h"

#include "base/int-map.h"

enum {
    FIRST_PRIVATE = 64,
    LAST_PRIVATE = 127,
    MAX_SNAPSHOT_CLOCKS = 32,
};

/* One instant on a clock and on its anchor. */
typedef struct {
    TksWide own;
    TksWide anchor;
} Tie;

/* A global clock's anchor is the primary one. A private clock's is a global one. */
typedef struct {
    guint32 anchor;
    guint32 multiplier;
    gboolean is_incremental;
    guint64 stamp; /* the latest */
    GArray *ties;  /* ascending; a private clock keeps only the latest */
} Clock;

typedef struct {
    guint32 id;
    guint32 multiplier;
    gboolean is_incremental;
    guint64 stamp;
} Reading;

struct TksPerfettoClocks {
    guint32 primary;
    TksIntMap indexes;
    GArray *clocks;
};

static void clear_clock(gpointer clock)
{
    g_array_unref(((Clock *)clock)->ties);
}

TksPerfettoClocks *tks_perfetto_clocks_new(guint32 primary)
{
    TksPerfettoClocks *clocks = g_new0(TksPerfettoClocks, 1);

    clocks->primary = primary;
    clocks->clocks = g_array_new(FALSE, FALSE, sizeof(Clock));
    g_array_set_clear_func(clocks->clocks, clear_clock);
    return clocks;
}

void tks_perfetto_clocks_free(TksPerfettoClocks *clocks)
{
    tks_int_map_clear(&clocks->indexes);
    g_array_unref(clocks->clocks);
    g_free(clocks);
}

static inline gboolean is_private(guint32 id)
{
    return id >= FIRST_PRIVATE && id <= LAST_PRIVATE;
}

static inline guint64 key_of(guint32 sequence, guint32 id)
{
    return is_private(id) ? (guint64)sequence << 32 | id : id;
}

static inline Clock *find_clock(const TksPerfettoClocks *clocks, guint32 sequence, guint32 id)
{
    guint32 index = tks_int_map_get(&clocks->indexes, key_of(sequence, id));

    return index == TKS_NONE ? NULL : &g_array_index(clocks->clocks, Clock, index);
}

/* By the last snapshot before that time, since clocks drift apart while a device is suspended. */
static TksWide move_to_anchor(const Clock *clock, TksWide own)
{
    const Tie *ties = (const Tie *)(gconstpointer)clock->ties->data;
    guint low = 0;

    for (guint high = clock->ties->len; low + 1 < high;) {
        guint middle = (low + high) / 2;

        *(ties[middle].own <= own ? &low : &high) = middle;
    }
    return own - ties[low].own + ties[low].anchor;
}

guint32 tks_perfetto_snapshot_primary(TksWire snapshot)
{
    guint32 primary = 0;

    while (tks_wire_next(&snapshot))
        if (snapshot.number == 2 && !is_private((guint32)snapshot.value))
            primary = (guint32)snapshot.value;
    return primary;
}

static Reading read_clock(TksWire wire)
{
    Reading reading = {.multiplier = 1};

    while (tks_wire_next(&wire)) {
        if (wire.number == 1)
            reading.id = (guint32)wire.value;
        else if (wire.number == 2)
            reading.stamp = wire.value;
        else if (wire.number == 3)
            reading.is_incremental = wire.value != 0;
        else if (wire.number == 4)
            reading.multiplier = (guint32)CLAMP(wire.value, 1, G_MAXUINT32);
    }
    return reading;
}

static TksWide nanoseconds_of(const Reading *reading)
{
    return (TksWide)reading->stamp * reading->multiplier;
}

static void tie_clock(TksPerfettoClocks *clocks, guint32 sequence, const Reading *reading,
                      guint32 anchor, TksWide anchor_time)
{
    Clock *clock = find_clock(clocks, sequence, reading->id);
    Tie tie = {nanoseconds_of(reading), anchor_time};

    if (!clock) {
        tks_int_map_set(&clocks->indexes, key_of(sequence, reading->id), clocks->clocks->len);
        g_array_append_vals(clocks->clocks,
                            &(Clock){.ties = g_array_new(FALSE, FALSE, sizeof(Tie))}, 1);
        clock = find_clock(clocks, sequence, reading->id);
    }
    *clock =
        (Clock){anchor, reading->multiplier, reading->is_incremental, reading->stamp, clock->ties};
    if (is_private(reading->id))
        g_array_set_size(clock->ties, 0);
    if (clock->ties->len == 0 ||
        g_array_index(clock->ties, Tie, clock->ties->len - 1).own < tie.own)
        g_array_append_val(clock->ties, tie);
}

/* How near to the primary clock it brings the others of a snapshot. */
static guint rank_anchor(const TksPerfettoClocks *clocks, guint32 id)
{
    if (is_private(id))
        return 0;
    return id == clocks->primary ? 3 : find_clock(clocks, 0, id) ? 2 : 1;
}

void tks_perfetto_clocks_add_snapshot(TksPerfettoClocks *clocks, guint32 sequence, TksWire snapshot)
{
    Reading readings[MAX_SNAPSHOT_CLOCKS];
    const Reading *anchor = NULL;
    guint count = 0, rank = 0;

    while (tks_wire_next(&snapshot) && count < G_N_ELEMENTS(readings)) {
        if (snapshot.number != 1)
            continue;
        readings[count] = read_clock(tks_wire_enter(&snapshot));
        if (rank_anchor(clocks, readings[count].id) > rank)
            rank = rank_anchor(clocks, (anchor = &readings[count])->id);
        count++;
    }
    for (const Reading *reading = readings; anchor && reading < readings + count; reading++) {
        TksWide time = nanoseconds_of(anchor);

        if (is_private(reading->id))
            tie_clock(clocks, sequence, reading, anchor->id, time);
        else if (reading->id != anchor->id && rank > 1)
            tie_clock(clocks, sequence, reading, clocks->primary,
                      rank == 3 ? time : move_to_anchor(find_clock(clocks, 0, anchor->id), time));
    }
}

TksPerfettoTiming tks_perfetto_clocks_convert(TksPerfettoClocks *clocks, guint32 sequence,
                                              guint32 id, guint64 stamp, TksTime *time)
{
    Clock *clock = id == clocks->primary ? NULL : find_clock(clocks, sequence, id);
    TksWide wide = stamp;

    if (clock) {
        clock->stamp = stamp + (clock->is_incremental ? clock->stamp : 0);
        wide = move_to_anchor(clock, (TksWide)clock->stamp * clock->multiplier);
        id = clock->anchor;
    }
    if (clock && id != clocks->primary && (clock = find_clock(clocks, 0, id))) {
        wide = move_to_anchor(clock, wide);
        id = clocks->primary;
    }
    /* With this much room, no sum or difference of two times overflows. */
    if (is_private(id) || wide < -G_MAXINT64 / 2 || wide > G_MAXINT64 / 2)
        return TKS_PERFETTO_TIME_UNKNOWN;
    *time = (TksTime)wide;
    return id == clocks->primary ? TKS_PERFETTO_TIME_CONVERTED : TKS_PERFETTO_TIME_UNRELATED;
}
