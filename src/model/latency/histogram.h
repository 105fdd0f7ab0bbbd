/* Exact counts of lengths, in bars whose edges are whole ticks. */
#pragma once

#include "model/latency/length-range.h"
#include "model/latency/sample.h"

/* A run, and another to compare it with, which may be empty. */
#define TKS_N_RUNS 2

typedef struct {
    TksLengthRange lengths;
    guint64 counts[TKS_N_RUNS];
} TksBar;

typedef struct {
    TksSample runs[TKS_N_RUNS];
    TksLengthRange lengths; /* from the shortest to the longest of both runs */
    gboolean is_logarithmic;
    TksLength shift; /* at least 1: added before a logarithm is taken, so that 0 has a place */
    gboolean has_split;
    TksLength split;   /* no bar holds both this length and a longer one */
    guint max_bars;    /* at least 4 */
    TksLength quantum; /* the recording's resolution: bars are multiples of it, lest they alias */
} TksHistogramRequest;

/* Each returns ascending TksBar, without the empty ones. */

/* Bars of equal width on the axis. */
GArray *tks_histogram_bin(const TksHistogramRequest *request, const TksJob *job, GError **error);

/* A bar for each length that occurs, or none at all if there are more than `max_bars`. */
GArray *tks_histogram_list(const TksHistogramRequest *request, const TksJob *job, GError **error);
