/* Tries a rule that is being edited on the whole recording. It is run on a worker. */
#pragma once

#include "model/recording/recording.h"

typedef struct {
    /* Asked for, and owned. */
    TksRecording *recording;
    TksClock clock;
    TksPairRule *rule;

    /* These are set even if the trial fails. */
    const char *start; /* the events at the two ends; empty until they are chosen */
    const char *end;
    GStrv start_fields;
    GStrv end_fields;

    /* These are NULL while the rule does not yet say what to measure. */
    char *name;
    char *headline; /* "15,000 intervals" */
    char *details;
} TksPairTrial;

/* The parts of a TksWork. */
gboolean tks_pair_trial_run(gpointer data, const TksJob *job, GError **error);
void tks_pair_trial_clear(gpointer data);
