/* Stable sorts of unsigned keys, in time proportional to the bits in which the keys differ. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 key;
    guint64 payload;
} TksKeyed;

/* `spare` has room for `n` more elements; the result is in the first array. */
void tks_radix_sort(guint64 *keys, guint64 *spare, gsize n);
void tks_radix_sort_keyed(TksKeyed *items, TksKeyed *spare, gsize n);
