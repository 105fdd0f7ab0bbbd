#include "base/radix-sort.h"

enum {
    MAX_DIGIT_BITS = 11,
    SHORT_ARRAY = 32,
};

/* An element is `words` 64-bit words, the first being its key. Always inlined, so that each
 * caller gets loops for its own constant width. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void insertion_sort(guint64 *items, gsize n, gsize words)
{
    for (gsize i = 1; i < n; i++) {
        guint64 item[2];
        gsize at = i;

        memcpy(item, items + i * words, words * sizeof *items);
        for (; at > 0 && items[(at - 1) * words] > item[0]; at--)
            memcpy(items + at * words, items + (at - 1) * words, words * sizeof *items);
        memcpy(items + at * words, item, words * sizeof *items);
    }
}

SPECIALISED void distribute(const guint64 *from, guint64 *to, gsize n, gsize words, guint64 least,
                            guint shift, guint bits)
{
    guint32 starts[1 << MAX_DIGIT_BITS] = {0};
    guint64 mask = ((guint64)1 << bits) - 1;
    guint32 total = 0;

    for (gsize i = 0; i < n; i++)
        starts[(from[i * words] - least) >> shift & mask]++;
    for (gsize digit = 0; digit <= mask; digit++) {
        guint32 count = starts[digit];

        starts[digit] = total;
        total += count;
    }
    for (gsize i = 0; i < n; i++) {
        gsize at = starts[(from[i * words] - least) >> shift & mask]++;

        memcpy(to + at * words, from + i * words, words * sizeof *from);
    }
}

SPECIALISED void sort(guint64 *items, guint64 *spare, gsize n, gsize words)
{
    guint64 least = G_MAXUINT64;
    guint64 most = 0;
    gboolean sorted = TRUE;
    guint64 *from = items;
    guint width, passes, bits;

    if (n <= SHORT_ARRAY) {
        insertion_sort(items, n, words);
        return;
    }
    for (gsize i = 0; i < n; i++) {
        sorted &= items[i * words] >= most;
        least = MIN(least, items[i * words]);
        most = MAX(most, items[i * words]);
    }
    if (sorted)
        return;
    width = g_bit_storage(most - least);
    passes = (width + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
    bits = (width + passes - 1) / passes;
    for (guint shift = 0; shift < width; shift += bits) {
        guint64 *to = from == items ? spare : items;

        distribute(from, to, n, words, least, shift, bits);
        from = to;
    }
    if (from != items)
        memcpy(items, from, n * words * sizeof *items);
}

void tks_radix_sort(guint64 *keys, guint64 *spare, gsize n)
{
    sort(keys, spare, n, 1);
}

void tks_radix_sort_keyed(TksKeyed *items, TksKeyed *spare, gsize n)
{
    sort((guint64 *)items, (guint64 *)spare, n, 2);
}
