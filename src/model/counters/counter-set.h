/* The figures of some counters: of their values, or of their changes. */
#pragma once

#include "model/recording/recording.h"

/* Whole numbers are summed exactly. With a count of 0, `min` and `max` are missing. */
typedef struct {
    guint32 event;
    guint64 count;
    guint64 missing;
    TksValue min;
    TksValue max;
    TksWide whole_total;
    long double real_total; /* of the values that are not whole */
    gboolean has_reals;

    /* For a count of instructions: the sums over the times when its cycles were counted too. */
    long double instructions;
    long double cycles;
} TksCounter;

typedef struct {
    GArray *counters; /* TksCounter, in order of first use */
    TksIntMap index_of;
} TksCounterSet;

TksCounterSet *tks_counter_set_new(void);
void tks_counter_set_free(TksCounterSet *set);

/* Finds the counter or adds it. The pointer lasts until the next addition. */
TksCounter *tks_counter_set_get(TksCounterSet *set, guint32 event);

/* Where several pairs of counters give one, that with the most cycles. NAN if there is none. */
double tks_counter_set_ipc(const TksCounterSet *set);

void tks_counter_add(TksCounter *counter, const TksValue *value);

/* NAN without values. The total has 15 digits, which undoes the binary rounding of decimals. */
double tks_counter_real_total(const TksCounter *counter);
double tks_counter_mean(const TksCounter *counter);

/* Instructions per cycle, or NAN. */
double tks_counter_ipc(const TksCounter *counter);

typedef enum {
    TKS_COUNTER_NONE,
    TKS_COUNTER_PLAIN,
    TKS_COUNTER_LEVEL, /* of a waveform */
    TKS_COUNTER_CYCLES,
    TKS_COUNTER_INSTRUCTIONS,
} TksCounterSort;

typedef struct {
    TksCounterSort sort;
    guint32 partner; /* the instructions of these cycles and the other way round, or TKS_NONE */
} TksCounterRole;

/* By event; free it with g_free(). "cycles:u" goes with "instructions:u", and so on. */
TksCounterRole *tks_counter_roles(const TksRecording *recording);

/* Whether the source gives the count of each interval or iteration, rather than a reading. */
gboolean tks_counters_are_amounts(const TksRecording *recording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCounterSet, tks_counter_set_free)
