/* All of a setup's pairs, matched. A pair that cannot be matched says why and spoils no other. */
#pragma once

#include "model/latency/intervals.h"

typedef struct {
    TksPairRule *rule;
    char *origin;            /* the defined pair that it comes from; NULL for a suggestion */
    TksIntervals *intervals; /* or NULL, and then */
    char *problem;
} TksPair;

/* TksPair for the pairs of `setup`, else for the suggestions that are shown to people, in their
 * order. The nullable `left_out` is as in TksPairRequest. Intervals are taken over from the
 * nullable `earlier` set where the recording and the rule are the same. Cancelling keeps the pairs
 * that were matched by then. */
GPtrArray *tks_pair_set_new(TksRecording *recording, const TksSetup *setup, GPtrArray *earlier,
                            char **left_out, const TksJob *job, GError **error);

/* TksPair for complete rules. Here a pair that cannot be matched fails them all. */
GPtrArray *tks_pair_set_match(TksRecording *recording, GPtrArray *rules, const TksJob *job,
                              GError **error);

/* The same for a snapshot, going on from the nullable `earlier` set. A pair whose events have not
 * come yet has a problem, and fails no other. `rules` is nullable. */
GPtrArray *tks_pair_set_advance(TksRecording *recording, GPtrArray *rules, GPtrArray *earlier,
                                const TksJob *job, GError **error);

/* Whether the rules of the nullable set will do for a later snapshot. Suggesting takes a scan, so
 * it is done again only for another sort of record, for twice as many, or for a pair with a
 * problem. */
gboolean tks_pair_set_still_fits(GPtrArray *set, const TksRecording *later);

/* NULL if there is none such. `set` and `name` are nullable. */
const TksPair *tks_pair_set_find(GPtrArray *set, const char *name);
