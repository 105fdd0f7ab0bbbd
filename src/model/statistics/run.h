/* Sorted lengths. A large run lives in scratch space, and only every 256th value stays in
 * memory. It never changes, and any thread may use it. */
#pragma once

#include "base/scratch.h"
#include "base/ticks.h"

/* Of values less their run's minimum, so that a large offset costs no precision. */
typedef struct {
    TksUnsignedWide sum;
    long double squares;
} TksSums;

typedef struct {
    gsize count;
    TksLength min; /* these two are 0 without values */
    TksLength max;

    /* Private. */
    gsize n_samples;
    TksLength *samples; /* the first value of each stride */
    TksSums total;
    guint width; /* of a stored value, less the minimum: 2, 4 or 8 bytes */
    /* The values and then the sums before each stride: here, or else in the scratch. */
    guint8 *bytes;
    const TksScratch *scratch;
    guint64 offset;
} TksRun;

/* Sorts `lengths` in place; `spare` has room for as many. With a `scratch`, which must outlive the
 * run, the values are appended there instead of being kept. */
TksRun *tks_run_new(TksLength *lengths, TksLength *spare, gsize n, TksScratch *scratch,
                    GError **error);
TksRun *tks_run_ref(TksRun *run);
void tks_run_unref(TksRun *run);

/* The rest is for runs that have values. */

/* Counts the values that are at most `limit`. `sums` is nullable. */
gboolean tks_run_measure(const TksRun *run, TksLength limit, gsize *count, TksSums *sums,
                         GError **error);

/* Without reading: that count is at least this, or with `at_most` no more than this. */
gsize tks_run_bound_count(const TksRun *run, TksLength limit, gboolean at_most);

/* Without reading: at least this many values are different. */
guint tks_run_least_variety(const TksRun *run);

/* Appends the values in [low, high) to an array of TksLength, and adds the count of those below. */
gboolean tks_run_gather(const TksRun *run, TksLength low, TksLength high, GArray *values,
                        guint64 *below, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksRun, tks_run_unref)
