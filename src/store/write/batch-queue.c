#include "store/write/batch-queue.h"

#include "store/tile.h"

enum {
    /* The least that a tile's cells should sum up, on average. */
    RECORDS_PER_COUNT = 1,
    RECORDS_PER_MEASURE = 2,
    /* This bounds the log that a frame reads in place of a tile, and the batches held. */
    LONGEST_STRETCH = 8,
    TILE_CELLS = 1 << TKS_TILE_CELL_BITS,
};

/* One starts at each batch, and none ends before an earlier one. */
typedef struct {
    TksTime first; /* G_MAXINT64 until its first batch has come */
    TksTime last;  /* valid once `last_batch` is below the queue's `n_known` */
    guint64 last_batch;
} Stretch;

struct TksBatchQueue {
    guint64 n_pushed;
    guint64 n_known; /* batches whose last time is known */
    guint64 n_taken;
    gboolean has_ended;
    GArray *stretches;
    guint64 first_stretch; /* the batch at which stretches[0] starts */
    GQueue held;           /* copies, the oldest first */
    TksBatch *taken;       /* nullable; a copy */
    const TksBatch *borrowed;
};

TksBatchQueue *tks_batch_queue_new(void)
{
    TksBatchQueue *queue = g_new0(TksBatchQueue, 1);

    queue->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    return queue;
}

void tks_batch_queue_free(TksBatchQueue *queue)
{
    g_array_unref(queue->stretches);
    g_queue_clear_full(&queue->held, g_free);
    g_free(queue->taken);
    g_free(queue);
}

static gsize size_of_copy(const TksBatch *batch)
{
    return sizeof *batch + batch->n_routes * sizeof *batch->routes +
           batch->count * (sizeof *batch->times + sizeof *batch->extents + sizeof *batch->route_of);
}

static gpointer place(guint8 **at, gconstpointer data, gsize size)
{
    *at += size;
    return memcpy(*at - size, data, size);
}

/* In one block. */
static TksBatch *copy_batch(const TksBatch *batch)
{
    guint8 *at = g_malloc(size_of_copy(batch));
    TksBatch *copy = place(&at, batch, sizeof *batch);

    copy->times = place(&at, batch->times, batch->count * sizeof *batch->times);
    copy->extents = place(&at, batch->extents, batch->count * sizeof *batch->extents);
    copy->routes = place(&at, batch->routes, batch->n_routes * sizeof *batch->routes);
    copy->route_of = place(&at, batch->route_of, batch->count * sizeof *batch->route_of);
    return copy;
}

typedef struct {
    guint32 count;
    guint32 records_per_cell;
} ActiveTrack;

static GArray *list_active_tracks(const TksBatch *batch)
{
    GArray *tracks = g_array_new(FALSE, TRUE, sizeof(ActiveTrack));
    g_autofree guint32 *counts = g_new0(guint32, batch->n_routes);
    g_auto(TksIntMap) places = {0};

    for (guint i = 0; i < batch->count; i++)
        counts[batch->route_of[i]]++;
    for (guint i = 0; i < batch->n_routes; i++) {
        for (guint t = 0; t < batch->routes[i].n_targets; t++) {
            const TksTarget *target = &batch->routes[i].targets[t];
            guint32 at = tks_int_map_get(&places, target->track);

            if (at == TKS_NONE) {
                at = tracks->len;
                tks_int_map_set(&places, target->track, at);
                g_array_set_size(tracks, at + 1);
            }
            g_array_index(tracks, ActiveTrack, at).count += counts[i];
            g_array_index(tracks, ActiveTrack, at).records_per_cell =
                target->kind == TKS_KIND_CHECKPOINT ? RECORDS_PER_COUNT : RECORDS_PER_MEASURE;
        }
    }
    return tracks;
}

/* How many batches like this one a tile must cover to be worth storing. */
static guint choose_length(const TksBatch *batch, guint n_tracks)
{
    g_autoptr(GArray) tracks = NULL;
    guint length = 1;

    if ((guint64)n_tracks * TILE_CELLS * RECORDS_PER_MEASURE <= batch->count)
        return 1;
    tracks = list_active_tracks(batch);
    for (; length < LONGEST_STRETCH; length++) {
        guint64 needed = 0;

        for (guint i = 0; i < tracks->len; i++) {
            const ActiveTrack *track = &g_array_index(tracks, ActiveTrack, i);

            needed += MIN((guint64)length * track->count, TILE_CELLS) * track->records_per_cell;
        }
        if (needed <= (guint64)length * batch->count)
            break;
    }
    return length;
}

static Stretch *stretch_from(const TksBatchQueue *queue, guint64 batch)
{
    return &g_array_index(queue->stretches, Stretch, batch - queue->first_stretch);
}

static void learn_last(TksBatchQueue *queue, guint64 batch, TksTime last)
{
    for (guint i = 0; i < queue->stretches->len; i++)
        if (g_array_index(queue->stretches, Stretch, i).last_batch == batch)
            g_array_index(queue->stretches, Stretch, i).last = last;
    queue->n_known = batch + 1;
}

void tks_batch_queue_push(TksBatchQueue *queue, const TksBatch *batch, const TksTime *next_last,
                          guint n_tracks)
{
    guint64 number = queue->n_pushed++;
    guint length = choose_length(batch, n_tracks);
    Stretch next = {G_MAXINT64, 0, number + length};
    Stretch *oldest;

    if (number == 0)
        g_array_append_vals(queue->stretches, &(Stretch){.last_batch = length - 1}, 1);
    stretch_from(queue, number)->first = batch->times[0];
    next.last_batch = MAX(next.last_batch, stretch_from(queue, number)->last_batch);
    g_array_append_val(queue->stretches, next);
    /* If there are fewer batches than one stretch, the tile over all of them is still stored. */
    oldest = stretch_from(queue, queue->first_stretch);
    if (!next_last)
        oldest->last_batch = MIN(oldest->last_batch, number);
    learn_last(queue, number, batch->times[batch->count - 1]);
    if (next_last)
        learn_last(queue, number + 1, *next_last);
    queue->has_ended = !next_last;
    queue->borrowed = batch;
}

const TksBatch *tks_batch_queue_take(TksBatchQueue *queue)
{
    guint64 number = queue->n_taken;

    g_clear_pointer(&queue->taken, g_free);
    if (number == queue->n_pushed)
        return NULL;
    if (!queue->has_ended && stretch_from(queue, number + 1)->last_batch >= queue->n_known) {
        if (queue->borrowed)
            g_queue_push_tail(&queue->held, copy_batch(g_steal_pointer(&queue->borrowed)));
        return NULL;
    }
    /* Of the stretches that lie before the batch, only the nearest matters. */
    for (; stretch_from(queue, queue->first_stretch + 1)->last_batch < number;
         queue->first_stretch++)
        g_array_remove_index(queue->stretches, 0);
    queue->n_taken++;
    queue->taken = g_queue_pop_head(&queue->held);
    return queue->taken ? queue->taken : g_steal_pointer(&queue->borrowed);
}

/* A tile that covers a stretch must hold every other record of its time too. So a record goes into
 * the smallest tile around it that covers a stretch with its batch, or the nearest on either side.
 * Tiles that cover stretches further off are no smaller.
 *
 * Say that one stretch has the times 0 to 520, and the next 600 to 700. Tiles of level 0 are 256
 * ticks long, and those of level 1 are 1,024. The first fits no smaller tile than [0, 1024), so its
 * records up to 511 go there. But [512, 768) will cover the second, so the record at 520 goes into
 * that. */
guint tks_batch_queue_level(const TksBatchQueue *queue, TksTime time, TksWide *end)
{
    const Stretch *from = stretch_from(queue, queue->first_stretch);
    const Stretch *to = from;
    guint level = TKS_TILE_LEVELS - 1;

    for (; to <= stretch_from(queue, queue->n_taken) && to->last_batch < queue->n_known; to++)
        level = MIN(level, tks_tile_common_level(MIN(to->first, time), MAX(to->last, time)));
    *end = tks_tile_start(tks_tile_index(tks_tile_position(time), level) + 1, level);
    for (; level > 0 && from < to; from++) {
        TksWide smaller =
            tks_tile_start(tks_tile_index(tks_tile_position(from->last), level - 1), level - 1);

        if (smaller > time)
            *end = MIN(*end, smaller);
    }
    return level;
}
