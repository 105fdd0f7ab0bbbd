#include "store/write/tile-builder.h"

#include "base/radix-sort.h"
#include "store/fold.h"
#include "store/tile.h"
#include "store/write/batch-queue.h"

/* A tile with more entries is written in parts, which bounds memory when many tracks are active. */
enum {
    PART_ENTRIES = 1 << 16
};

/* The open tile of one level. Its entries are in time order. */
typedef struct {
    gboolean is_open;
    guint64 cell;     /* the newest, counted from the start of time */
    guint cell_start; /* its first entry */
    TksTileEntry *entries;
    guint n_entries;
    guint capacity;
    guint32 *entry_of; /* by track; may be stale, so it is checked against the entry */
    guint n_tracks;
    GArray *rows;
} Level;

struct TksTileBuilder {
    TksTileSink sink;
    TksEncoder encoder;
    Level levels[TKS_TILE_LEVELS];
    guint n_tracks;
    gboolean has_previous;
    TksTime first;
    TksBatchQueue *queue;
};

TksTileBuilder *tks_tile_builder_new(TksTileSink sink)
{
    TksTileBuilder *builder = g_new0(TksTileBuilder, 1);

    builder->sink = sink;
    builder->queue = tks_batch_queue_new();
    tks_encoder_init(&builder->encoder, TKS_CODING_PACKED);
    for (guint i = 0; i < TKS_TILE_LEVELS; i++)
        builder->levels[i].rows = g_array_new(FALSE, FALSE, sizeof(TksTileRow));
    return builder;
}

void tks_tile_builder_free(TksTileBuilder *builder)
{
    for (guint i = 0; i < TKS_TILE_LEVELS; i++) {
        g_free(builder->levels[i].entries);
        g_free(builder->levels[i].entry_of);
        g_array_unref(builder->levels[i].rows);
    }
    tks_batch_queue_free(builder->queue);
    tks_encoder_clear(&builder->encoder);
    g_free(builder);
}

/* The track's cell in the level's newest stretch of time. */
static inline TksCell *cell_of(gpointer data, guint32 track)
{
    Level *level = data;
    guint32 at = level->entry_of[track];

    if (at >= level->cell_start && at < level->n_entries && level->entries[at].track == track)
        return &level->entries[at].cell;
    if (level->n_entries == level->capacity) {
        level->capacity += level->capacity / 2 + 256;
        level->entries = g_renew(TksTileEntry, level->entries, level->capacity);
    }
    at = level->entry_of[track] = level->n_entries++;
    level->entries[at] = (TksTileEntry){.track = track, .index = (guint8)level->cell};
    return &level->entries[at].cell;
}

static gboolean write_rows(TksTileBuilder *builder, Level *level, GError **error)
{
    guint n = level->n_entries;
    g_autofree TksKeyed *order = g_new(TksKeyed, 2 * (gsize)n + 1);

    for (guint i = 0; i < n; i++)
        order[i] = (TksKeyed){level->entries[i].track, i};
    tks_radix_sort_keyed(order, order + n, n);
    for (guint first = 0; first < n; first += TKS_TILE_ROW_ENTRIES) {
        guint count = MIN(n - first, TKS_TILE_ROW_ENTRIES);
        TksTileRow row = {0, (guint32)order[first].key, (guint32)order[first + count - 1].key};
        const TksTileEntry *entries[TKS_TILE_ROW_ENTRIES];
        g_autoptr(GBytes) bytes = NULL;

        for (guint i = 0; i < count; i++)
            entries[i] = &level->entries[order[first + i].payload];
        bytes = tks_tile_encode_row(entries, count, &builder->encoder);
        if (!builder->sink.put_row(builder->sink.data, bytes, &row.id, error))
            return FALSE;
        g_array_append_val(level->rows, row);
    }
    return TRUE;
}

static gboolean write_part(TksTileBuilder *builder, guint number, gboolean has_parent,
                           GError **error);

/* Makes `cell` the newest of its level. It lies in the open tile, if there is one. */
static gboolean enter_cell(TksTileBuilder *builder, guint number, guint64 cell, GError **error)
{
    Level *level = &builder->levels[number];

    if (level->n_tracks < builder->n_tracks) {
        level->entry_of = g_renew(guint32, level->entry_of, builder->n_tracks);
        memset(level->entry_of + level->n_tracks, 0,
               (builder->n_tracks - level->n_tracks) * sizeof *level->entry_of);
        level->n_tracks = builder->n_tracks;
    }
    if (level->is_open && level->cell == cell)
        return TRUE;
    if (level->n_entries >= PART_ENTRIES &&
        !write_part(builder, number, number + 1 < TKS_TILE_LEVELS, error))
        return FALSE;
    level->is_open = TRUE;
    level->cell = cell;
    level->cell_start = level->n_entries;
    return TRUE;
}

static gboolean write_part(TksTileBuilder *builder, guint number, gboolean has_parent,
                           GError **error)
{
    Level *level = &builder->levels[number];
    guint64 first_cell = level->cell >> TKS_TILE_CELL_BITS << TKS_TILE_CELL_BITS;

    if (!write_rows(builder, level, error))
        return FALSE;
    for (guint i = 0; has_parent && i < level->n_entries; i++) {
        const TksTileEntry *entry = &level->entries[i];

        if ((i == 0 || entry->index != entry[-1].index) &&
            !enter_cell(builder, number + 1, (first_cell + entry->index) / 4, error))
            return FALSE;
        tks_cell_merge(cell_of(level + 1, entry->track), &entry->cell);
    }
    level->n_entries = 0;
    return TRUE;
}

static gboolean close_tile(TksTileBuilder *builder, guint number, gboolean has_parent,
                           GError **error)
{
    Level *level = &builder->levels[number];
    g_autoptr(GBytes) directory = NULL;

    if (!write_part(builder, number, has_parent, error))
        return FALSE;
    directory = tks_tile_encode_directory(level->rows, &builder->encoder);
    g_array_set_size(level->rows, 0);
    level->is_open = FALSE;
    return builder->sink.put_directory(builder->sink.data,
                                       tks_tile_id(number, level->cell >> TKS_TILE_CELL_BITS),
                                       directory, error);
}

static gboolean close_tiles_before(TksTileBuilder *builder, TksTime time, GError **error)
{
    for (guint number = 0; number < TKS_TILE_LEVELS; number++) {
        const Level *level = &builder->levels[number];

        if (level->is_open &&
            level->cell >> TKS_TILE_CELL_BITS != tks_tile_index(tks_tile_position(time), number) &&
            !close_tile(builder, number, TRUE, error))
            return FALSE;
    }
    return TRUE;
}

/* The records [from, to) all lie in one tile of the level. */
static gboolean add_records(TksTileBuilder *builder, guint number, TksFold *fold, gsize from,
                            gsize to, GError **error)
{
    for (gsize end; from < to; from = end) {
        end = tks_fold_cell_end(fold, from, to, 2 * number);
        if (!enter_cell(builder, number, tks_tile_position(fold->batch->times[from]) >> 2 * number,
                        error))
            return FALSE;
        tks_fold_cell(fold, from, end, cell_of, &builder->levels[number]);
    }
    return TRUE;
}

static gboolean finish(TksTileBuilder *builder, TksTime last, GError **error)
{
    guint top = tks_tile_common_level(builder->first, last);

    for (guint number = 0; number <= top; number++)
        if (builder->levels[number].is_open && !close_tile(builder, number, number < top, error))
            return FALSE;
    return TRUE;
}

/* A record goes into the smallest stored tile around it. Larger tiles get it from below: a tile
 * that is closed merges its cells, four into one, into the level above. */
static gboolean add_batch(TksTileBuilder *builder, const TksBatch *batch, GError **error)
{
    g_auto(TksFold) fold = tks_fold_for(batch);

    for (guint from = 0, to; from < batch->count; from = to) {
        TksTime time = batch->times[from];
        TksWide end;
        guint number = tks_batch_queue_level(builder->queue, time, &end);

        to = from + (guint)tks_times_lower_bound(batch->times + from, batch->count - from, end);
        if (!close_tiles_before(builder, time, error) ||
            !add_records(builder, number, &fold, from, to, error))
            return FALSE;
    }
    return TRUE;
}

gboolean tks_tile_builder_add(TksTileBuilder *builder, const TksBatch *batch,
                              const TksTime *next_last, guint n_tracks, GError **error)
{
    if (!builder->has_previous && !next_last)
        return TRUE; /* a single batch needs no tiles */
    if (!builder->has_previous)
        builder->first = batch->times[0];
    builder->has_previous = TRUE;
    builder->n_tracks = n_tracks;
    tks_batch_queue_push(builder->queue, batch, next_last, n_tracks);
    for (const TksBatch *ready; (ready = tks_batch_queue_take(builder->queue));)
        if (!add_batch(builder, ready, error))
            return FALSE;
    return next_last || finish(builder, batch->times[batch->count - 1], error);
}
