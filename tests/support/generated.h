/* Recordings made in memory, for comparing the fast paths with brute force. */
#pragma once

#include "support/support.h"

/* Its events are "e0", "e1"..., its lanes "l0", "l1"..., and its fields "key" and "size". */
typedef struct {
    TksRecord record; /* without fields */
    TksLog log;
    gint key; /* both are left out if negative */
    gint size;
} TksTestRecord;

typedef enum {
    TKS_TEST_STEADY,
    TKS_TEST_TIES,    /* most times are equal */
    TKS_TEST_BURSTS,  /* between silences of any length */
    TKS_TEST_EXTREME, /* at both ends of int64, and around 0 */
    TKS_TEST_N_PACES,
} TksTestPace;

/* Source checkpoints in time order. */
GArray *tks_test_generate(GRand *rand, guint count, TksTestPace pace, guint n_events,
                          guint n_lanes);

/* `gaps` (TksGap) and `setup` are nullable. Equal times keep the order of the array. */
TksRecording *tks_test_store(GArray *records, GArray *gaps, const char *setup);

/* From 0 to 2^bits - 1. */
guint64 tks_test_random_bits(GRand *rand, guint bits);

/* Its edges are on, beside or far from the records' times, and it may be empty. */
TksRange tks_test_random_range(GRand *rand, GArray *records);

static inline TksTestRecord *tks_test_record(GArray *records, guint index)
{
    return &g_array_index(records, TksTestRecord, index);
}
