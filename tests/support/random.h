#pragma once

#include <glib.h>
#include <math.h>

static inline double random_normal(GRand *rand)
{
    return sqrt(-2 * log(1 - g_rand_double(rand))) * cos(2 * G_PI * g_rand_double(rand));
}

/* At least 1. The smaller the shape, the heavier the tail. */
static inline double random_pareto(GRand *rand, double shape)
{
    return pow(1 - g_rand_double(rand), -1 / shape);
}
