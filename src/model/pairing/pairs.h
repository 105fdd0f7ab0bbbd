/* From what the user asked for to complete rules. */
#pragma once

#include "model/recording/recording.h"

typedef struct {
    const TksPairRule *options; /* nullable. It may name a subject; the rest applies to each pair */
    const char *const *pairs;   /* nullable: defined or suggested pairs, by name */
    const char *const *spans;   /* nullable */
} TksPairRequest;

/* TksPairRule, each with a name and a subject, and with no `pair` or `chain` left. Where `request`
 * is NULL or names nothing, these are the defined pairs, else the suggested ones. */
GPtrArray *tks_pairs_resolve(const TksRecording *recording, const TksPairRequest *request,
                             const TksJob *job, GError **error);
