/* Whether pairs keep to their budgets. Results are read-only; any thread may use them. */
#pragma once

#include "model/budgets/budget.h"
#include "model/pairing/pairs.h"

typedef enum {
    TKS_STANDING_UNTESTED, /* there is no budget, or it needs a baseline and none was given */
    TKS_STANDING_HOLDS,
    TKS_STANDING_FAILS,
} TksStanding;

/* "holds", "fails" or a dash; translated. */
const char *tks_standing_label(TksStanding standing);

/* The result of one budget, or a failure that any budget implies. */
typedef struct {
    char *name; /* the budget as written, or a stable key such as "no-intervals" */
    TksStanding standing;
    long double value; /* in ticks, hertz or occurrences; NAN if there is none */
    long double limit; /* the same */
    char *sentence;    /* printable: "max is 71.42 µs, over the limit of 50.00 µs." */
} TksFinding;

typedef struct {
    char *name;           /* the pair's */
    TksLatency *latency;  /* NULL if one of its events never occurs */
    TksStanding standing; /* it fails if any finding does, else holds if any does */
    GArray *findings;     /* TksFinding */
    char *counts;         /* "160 intervals, 2 unmatched starts" */
    TksRange covered;     /* as from tks_losses_covered() */
    char *coverage;       /* a sentence that says so; NULL without `latency` */
} TksCheck;

/* `baseline` is nullable: the same pair in another recording. */
TksCheck *tks_check_new(TksLatency *latency, const TksLatency *baseline, GError **error);
void tks_check_free(TksCheck *check);

/* Measures the requested pairs that have budgets, and gives a TksCheck for each. Having no budget
 * at all, or lacking a `baseline` that one needs, is a TKS_ERROR_USAGE. */
GPtrArray *tks_check_recording(TksRecording *recording, TksRecording *baseline,
                               const TksPairRequest *request, TksRange range, const TksJob *job,
                               GError **error);

/* A test suite for each TksCheck, and a test case for each finding. The nullable sentence
 * `untested` becomes a skipped case. */
char *tks_checks_to_junit(GPtrArray *checks, const char *untested);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCheck, tks_check_free)
