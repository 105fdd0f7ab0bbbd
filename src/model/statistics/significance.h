/* The chance of a result at least as extreme, if nothing but chance is at work. */
#pragma once

#include <glib.h>

/* Of `hits` or more in `trials` that each hit with the chance `chance`. */
double tks_binomial_tail(guint64 hits, guint64 trials, double chance);

/* Fisher's exact test, one-sided: that so many of all the hits fall in the first group. */
double tks_fisher_tail(guint64 hits, guint64 size, guint64 other_hits, guint64 other_size);

/* The Mann-Whitney test of two ascending samples, corrected for ties, as a standard score. It is
 * positive if `b` tends to be larger. */
double tks_rank_sum_score(const double *a, gsize n_a, const double *b, gsize n_b);
