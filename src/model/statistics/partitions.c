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
} Partition;

struct TksPartitions {
    TksScratch *scratch;
    TksEncoder encoder;
    guint n_partitions;
    Partition partitions[];
};

TksPartitions *tks_partitions_new(guint n_partitions)
{
    TksPartitions *partitions = g_malloc0(sizeof(TksPartitions) + n_partitions * sizeof(Partition));

    partitions->scratch = tks_scratch_new();
    tks_encoder_init(&partitions->encoder, TKS_CODING_PLAIN);
    partitions->n_partitions = n_partitions;
    for (guint i = 0; i < n_partitions; i++)
        partitions->partitions[i].stored = g_array_new(FALSE, FALSE, sizeof(Extent));
    return partitions;
}

void tks_partitions_free(TksPartitions *partitions)
{
    for (guint i = 0; i < partitions->n_partitions; i++)
        g_array_unref(partitions->partitions[i].stored);
    tks_encoder_clear(&partitions->encoder);
    tks_scratch_free(partitions->scratch);
    g_free(partitions);
}

static gboolean store_top(TksPartitions *partitions, Partition *partition, GError **error)
{
    GString *bytes = g_string_truncate(partitions->encoder.bytes, 0);

    tks_encode_column(&partitions->encoder, partition->top.labels, LAYER_SIZE);
    tks_encode_column(&partitions->encoder, partition->top.lengths, LAYER_SIZE);
    g_array_append_vals(partition->stored,
                        &(Extent){tks_scratch_size(partitions->scratch), bytes->len}, 1);
    partition->n_on_top = 0;
    return tks_scratch_append(partitions->scratch, bytes->str, bytes->len, error);
}

gboolean tks_partitions_add(TksPartitions *partitions, guint partition, guint32 label,
                            TksLength length, GError **error)
{
    Partition *chosen = &partitions->partitions[partition];

    chosen->top.labels[chosen->n_on_top] = label;
    chosen->top.lengths[chosen->n_on_top] = length;
    return ++chosen->n_on_top < LAYER_SIZE || store_top(partitions, chosen, error);
}

static gboolean read_layer(const TksPartitions *partitions, Extent extent, Layer *layer,
                           GError **error)
{
    g_autofree guint8 *bytes = g_malloc(extent.size);
    TksDecoder decoder = {bytes, bytes + extent.size, FALSE};

    if (!tks_scratch_read(partitions->scratch, extent.offset, bytes, extent.size, error))
        return FALSE;
    tks_decode_column(&decoder, layer->labels, LAYER_SIZE);
    tks_decode_column(&decoder, layer->lengths, LAYER_SIZE);
    return TRUE;
}

static gboolean visit(const Layer *layer, guint n, TksPartitionFunc func, gpointer data)
{
    for (guint i = 0; i < n; i++)
        if (!func((guint32)layer->labels[i], layer->lengths[i], data))
            return FALSE;
    return TRUE;
}

gboolean tks_partitions_foreach(const TksPartitions *partitions, guint partition,
                                TksPartitionFunc func, gpointer data, GError **error)
{
    const Partition *chosen = &partitions->partitions[partition];
    Layer layer;

    for (guint i = 0; i < chosen->stored->len; i++) {
        if (!read_layer(partitions, g_array_index(chosen->stored, Extent, i), &layer, error))
            return FALSE;
        if (!visit(&layer, LAYER_SIZE, func, data))
            return TRUE;
    }
    visit(&chosen->top, chosen->n_on_top, func, data);
    return TRUE;
}
