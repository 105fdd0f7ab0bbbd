/* Lengths from two recordings on one scale. */
#pragma once

#include "base/units.h"

/* How many ticks of `to` one tick of `from` lasts. Two counters are taken to run alike unless both
 * rates are known. Fails where one side is in seconds and the other has no rate. */
gboolean tks_clocks_ratio(const TksClock *from, const TksClock *to, long double *ratio,
                          GError **error);
