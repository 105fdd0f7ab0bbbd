#include "model/explain/claims.h"

GArray *tks_claims_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TksClaim));
}

static int compare_outer_first(gconstpointer a, gconstpointer b)
{
    const TksStretch *x = &((const TksClaim *)a)->stretch;
    const TksStretch *y = &((const TksClaim *)b)->stretch;

    if (x->from != y->from)
        return x->from < y->from ? -1 : 1;
    return (x->to < y->to) - (x->to > y->to);
}

/* Empties the claims into the result. */
static GArray *take_all(GArray *claims)
{
    GArray *copy = g_array_copy(claims);

    g_array_set_size(claims, 0);
    return copy;
}

static void add_piece(GArray *claims, TksClaim claim, TksTime from, TksTime to)
{
    claim.stretch = (TksStretch){from, to};
    if (from < to)
        g_array_append_val(claims, claim);
}

void tks_claims_flatten(GArray *claims)
{
    g_autoptr(GArray) nested = take_all(claims);
    g_autoptr(GArray) open = tks_claims_new();
    TksTime now = G_MININT64;

    g_array_sort(nested, compare_outer_first);
    for (guint i = 0; i <= nested->len; i++) {
        TksTime next =
            i < nested->len ? g_array_index(nested, TksClaim, i).stretch.from : G_MAXINT64;

        while (open->len > 0 && now < next) {
            TksClaim top = g_array_index(open, TksClaim, open->len - 1);

            add_piece(claims, top, now, MIN(top.stretch.to, next));
            now = MAX(now, MIN(top.stretch.to, next));
            if (top.stretch.to <= next)
                g_array_set_size(open, open->len - 1);
        }
        now = next;
        if (i < nested->len)
            g_array_append_val(open, g_array_index(nested, TksClaim, i));
    }
}

void tks_claims_subtract(GArray *claims, GArray *taken)
{
    g_autoptr(GArray) whole = take_all(claims);
    guint next = 0;

    for (guint i = 0; i < whole->len; i++) {
        TksClaim claim = g_array_index(whole, TksClaim, i);
        TksTime now = claim.stretch.from;

        for (; next < taken->len; next++) {
            TksStretch cut = g_array_index(taken, TksClaim, next).stretch;

            add_piece(claims, claim, now, MIN(cut.from, claim.stretch.to));
            now = MAX(now, cut.to);
            if (cut.to >= claim.stretch.to)
                break;
        }
        add_piece(claims, claim, now, claim.stretch.to);
    }
}
