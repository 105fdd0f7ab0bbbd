/* From what the user asked for to complete rules. */
#pragma once

#include "model/recording/recording.h"

/* Which suggestions stand in where no pair is named or defined. A name finds any of them. */
typedef enum {
    TKS_SUGGESTIONS_LISTED,  /* for programs: all but the lighter spans, in a stable order */
    TKS_SUGGESTIONS_SHOWN,   /* for people: by prominence, without those that have betters */
    TKS_SUGGESTIONS_CHECKED, /* version 1's kinds, so that a job that passed keeps passing */
    TKS_SUGGESTIONS_ALL,
} TksSuggestions;

typedef struct {
    const TksPairRule *options; /* nullable. It may name a subject; the rest applies to each pair */
    const char *const *pairs;   /* nullable: defined or suggested pairs, by name */
    const char *const *spans;   /* nullable */
    TksSuggestions suggestions;
    char **
        left_out; /* nullable: gets a printable sentence that names the other suggestions, if any */
} TksPairRequest;

/* TksPairRule, each with a name and a subject, and with no `pair` or `chain` left. Where `request`
 * is NULL or names nothing, these are the defined pairs, else the suggested ones. */
GPtrArray *tks_pairs_resolve(const TksRecording *recording, const TksPairRequest *request,
                             const TksJob *job, GError **error);
