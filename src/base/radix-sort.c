#include "base/radix-sort.h"

enum {
    MAX_DIGIT_BITS = 11,
    SHORT_ARRAY = 24,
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

/* Leaves the end of each digit's elements in `ends`. */
SPECIALISED void distribute(const guint64 *from, guint64 *to, gsize n, gsize words, guint64 least,
                            guint shift, guint bits, guint32 *ends)
{
    guint64 mask = ((guint64)1 << bits) - 1;
    guint32 total = 0;

    memset(ends, 0, sizeof *ends << bits);
    for (gsize i = 0; i < n; i++)
        ends[(from[i * words] - least) >> shift & mask]++;
    for (gsize digit = 0; digit <= mask; digit++) {
        guint32 count = ends[digit];

        ends[digit] = total;
        total += count;
    }
    for (gsize i = 0; i < n; i++) {
        gsize at = ends[(from[i * words] - least) >> shift & mask]++;

        memcpy(to + at * words, from + i * words, words * sizeof *from);
    }
}

SPECIALISED void sort_part(guint64 *items, guint64 *spare, gsize n, gsize words)
{
    if (words == 1)
        tks_radix_sort(items, spare, n);
    else
        tks_radix_sort_keyed((TksKeyed *)items, (TksKeyed *)spare, n);
}

/* Keys of up to two digits are sorted from the lower one. Wider keys are split by their top digit,
 * so that the rest of the work is on parts that fit the cache. */
SPECIALISED void sort(guint64 *items, guint64 *spare, gsize n, gsize words)
{
    guint bits = MIN(g_bit_storage(n) + 1, MAX_DIGIT_BITS);
    guint32 ends[1 << MAX_DIGIT_BITS];
    guint64 least = G_MAXUINT64;
    guint64 most = 0;
    gboolean sorted = TRUE;
    guint width;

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
    if (width > bits && width <= 2 * bits) {
        bits = (width + 1) / 2;
        distribute(items, spare, n, words, least, 0, bits, ends);
        distribute(spare, items, n, words, least, bits, bits, ends);
        return;
    }
    bits = MIN(bits, width);
    distribute(items, spare, n, words, least, width - bits, bits, ends);
    memcpy(items, spare, n * words * sizeof *items);
    if (width == bits)
        return;
    for (gsize digit = 0, start = 0; digit < (gsize)1 << bits; start = ends[digit++])
        if (ends[digit] - start > SHORT_ARRAY)
            sort_part(items + start * words, spare, ends[digit] - start, words);
    insertion_sort(items, n, words);
}

void tks_radix_sort(guint64 *keys, guint64 *spare, gsize n)
{
    sort(keys, spare, n, 1);
}

void tks_radix_sort_keyed(TksKeyed *items, TksKeyed *spare, gsize n)
{
    sort((guint64 *)items, (guint64 *)spare, n, 2);
}
