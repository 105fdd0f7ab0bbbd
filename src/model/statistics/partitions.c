#include "model/statistics/partitions.h"

#include "base/scratch.h"
#include "store/codec.h"

enum {
    LAYER_SIZE = 1024
};

typedef struct {
    guint64 labels[LAYER_SIZE];
    TksLength lengths[LAYER_SIZE];
} Layer;

typedef struct {
    guint64 offset;
    gsize size;
} Extent;

typedef struct {
    GArray *stored; /* an Extent for each full layer */
    guint n_on_top;
    Layer top;
} Pile;

struct TksPiles {
    TksScratch *scratch;
    TksEncoder encoder;
    guint n_piles;
    Pile piles[];
};

TksPiles *tks_piles_new(guint n_piles)
{
    TksPiles *piles = g_malloc0(sizeof(TksPiles) + n_piles * sizeof(Pile));

    piles->scratch = tks_scratch_new();
    tks_encoder_init(&piles->encoder, FALSE);
    piles->n_piles = n_piles;
    for (guint i = 0; i < n_piles; i++)
        piles->piles[i].stored = g_array_new(FALSE, FALSE, sizeof(Extent));
    return piles;
}

void tks_piles_free(TksPiles *piles)
{
    for (guint i = 0; i < piles->n_piles; i++)
        g_array_unref(piles->piles[i].stored);
    tks_encoder_clear(&piles->encoder);
    tks_scratch_free(piles->scratch);
    g_free(piles);
}

static gboolean store_top(TksPiles *piles, Pile *pile, GError **error)
{
    GString *bytes = g_string_truncate(piles->encoder.bytes, 0);

    tks_encode_column(&piles->encoder, pile->top.labels, LAYER_SIZE);
    tks_encode_column(&piles->encoder, pile->top.lengths, LAYER_SIZE);
    g_array_append_vals(pile->stored, &(Extent){tks_scratch_size(piles->scratch), bytes->len}, 1);
    pile->n_on_top = 0;
    return tks_scratch_append(piles->scratch, bytes->str, bytes->len, error);
}

gboolean tks_piles_add(TksPiles *piles, guint pile, guint32 label, TksLength length, GError **error)
{
    Pile *chosen = &piles->piles[pile];

    chosen->top.labels[chosen->n_on_top] = label;
    chosen->top.lengths[chosen->n_on_top] = length;
    return ++chosen->n_on_top < LAYER_SIZE || store_top(piles, chosen, error);
}

static gboolean read_layer(const TksPiles *piles, Extent extent, Layer *layer, GError **error)
{
    g_autofree guint8 *bytes = g_malloc(extent.size);
    TksDecoder decoder = {bytes, bytes + extent.size, FALSE};

    if (!tks_scratch_read(piles->scratch, extent.offset, bytes, extent.size, error))
        return FALSE;
    tks_decode_column(&decoder, layer->labels, LAYER_SIZE);
    tks_decode_column(&decoder, layer->lengths, LAYER_SIZE);
    return TRUE;
}

static gboolean visit(const Layer *layer, guint n, TksPileFunc func, gpointer data)
{
    for (guint i = 0; i < n; i++)
        if (!func((guint32)layer->labels[i], layer->lengths[i], data))
            return FALSE;
    return TRUE;
}

gboolean tks_piles_foreach(const TksPiles *piles, guint pile, TksPileFunc func, gpointer data,
                           GError **error)
{
    const Pile *chosen = &piles->piles[pile];
    Layer layer;

    for (guint i = 0; i < chosen->stored->len; i++) {
        if (!read_layer(piles, g_array_index(chosen->stored, Extent, i), &layer, error))
            return FALSE;
        if (!visit(&layer, LAYER_SIZE, func, data))
            return TRUE;
    }
    visit(&chosen->top, chosen->n_on_top, func, data);
    return TRUE;
}
