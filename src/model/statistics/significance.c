#include "model/statistics/significance.h"

#include <math.h>

static long double log_factorial(guint64 n)
{
    int sign;

    return lgammal_r((long double)n + 1, &sign);
}

static long double log_choose(guint64 n, guint64 k)
{
    return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

double tks_binomial_tail(guint64 hits, guint64 trials, double chance)
{
    long double sum = 0;

    if (hits == 0 || chance >= 1)
        return 1;
    for (guint64 k = hits; k <= trials && chance > 0; k++)
        sum += expl(log_choose(trials, k) + k * logl(chance) + (trials - k) * log1pl(-chance));
    return (double)MIN(sum, 1);
}

double tks_fisher_tail(guint64 hits, guint64 size, guint64 other_hits, guint64 other_size)
{
    guint64 all = hits + other_hits;
    long double term = expl(log_choose(size, hits) + log_choose(other_size, other_hits) -
                            log_choose(size + other_size, all));
    long double sum = term;

    /* Far below the expected number, the first terms underflow. */
    if (term < 1e-30L && (long double)hits * other_size < (long double)other_hits * size)
        return 1;
    for (guint64 k = hits; k < MIN(size, all) && term > sum * 1e-18L; k++) {
        term *= (long double)(size - k) * (all - k) /
                ((long double)(k + 1) * (other_size - (all - k) + 1));
        sum += term;
    }
    return (double)MIN(sum, 1);
}

double tks_rank_sum_score(const double *a, gsize n_a, const double *b, gsize n_b)
{
    double n = (double)(n_a + n_b);
    double pairs = (double)n_a * (double)n_b;
    double lead = -pairs / 2; /* of b: the pairs that it wins, less half of all */
    double ties = 0;
    double variance;

    for (gsize i = 0, j = 0; i < n_a || j < n_b;) {
        double value = j == n_b || (i < n_a && a[i] < b[j]) ? a[i] : b[j];
        double below = (double)i;
        double in_a = 0;
        double in_b = 0;

        for (; i < n_a && a[i] == value; i++)
            in_a++;
        for (; j < n_b && b[j] == value; j++)
            in_b++;
        lead += in_b * (below + in_a / 2);
        ties += pow(in_a + in_b, 3) - (in_a + in_b);
    }
    variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)));
    return variance > 1e-9 ? copysign(MAX(fabs(lead) - 0.5, 0), lead) / sqrt(variance) : 0;
}
