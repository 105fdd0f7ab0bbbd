/* Brings the times of a trace's clocks onto its primary one. */
#pragma once

#include "base/ticks.h"
#include "import/formats/perfetto/wire.h"

enum {
    TKS_PERFETTO_MONOTONIC = 3,
    TKS_PERFETTO_MONOTONIC_RAW = 5,
    TKS_PERFETTO_BOOTTIME = 6,
};

typedef struct TksPerfettoClocks TksPerfettoClocks;

TksPerfettoClocks *tks_perfetto_clocks_new(guint32 primary);
void tks_perfetto_clocks_free(TksPerfettoClocks *clocks);

/* The clock that a ClockSnapshot names as the primary one, or 0. */
guint32 tks_perfetto_snapshot_primary(TksWire snapshot);

void tks_perfetto_clocks_add_snapshot(TksPerfettoClocks *clocks, guint32 sequence,
                                      TksWire snapshot);

typedef enum {
    TKS_PERFETTO_TIME_CONVERTED,
    TKS_PERFETTO_TIME_UNRELATED, /* no snapshot ties the clock to the primary one; left as it is */
    TKS_PERFETTO_TIME_UNKNOWN,   /* a private clock without a snapshot, or out of range */
} TksPerfettoTiming;

/* An incremental clock moves on by `stamp`. */
TksPerfettoTiming tks_perfetto_clocks_convert(TksPerfettoClocks *clocks, guint32 sequence,
                                              guint32 id, guint64 stamp, TksTime *time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPerfettoClocks, tks_perfetto_clocks_free)
