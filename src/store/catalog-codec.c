#include "store/catalog-codec.h"

#include "store/chunk.h"
#include "store/codec.h"
#include "store/sources.h"

/* One description of the format serves both directions, so that they cannot drift apart. */
typedef struct {
    TksEncoder *encoder; /* one of the two is NULL */
    TksDecoder *decoder;
    TksCatalog *catalog;
} Walk;

static guint64 walk_value(Walk *walk, guint64 value, guint64 limit)
{
    if (walk->encoder) {
        tks_encode_number(walk->encoder, value);
        return value;
    }
    return limit ? tks_decode_below(walk->decoder, limit) : tks_decode_number(walk->decoder);
}

#define WALK_BELOW(walk, member, limit)                                                            \
    ((member) = (__typeof__(member))walk_value((walk), (guint64)(member), (limit)))
#define WALK(walk, member) WALK_BELOW(walk, member, 0)

static void require(Walk *walk, gboolean condition)
{
    if (walk->decoder)
        tks_decoder_require(walk->decoder, condition);
}

static void walk_optional_string(Walk *walk, char **string)
{
    if (walk->encoder)
        tks_encode_string(walk->encoder, *string);
    else
        *string = tks_decode_string(walk->decoder);
}

static void walk_string(Walk *walk, char **string)
{
    walk_optional_string(walk, string);
    require(walk, *string != NULL);
}

static guint walk_count(Walk *walk, guint count)
{
    return walk->encoder ? (guint)walk_value(walk, count, 0) : tks_decode_count(walk->decoder);
}

static void walk_array(Walk *walk, GArray *array, void (*walk_item)(Walk *, gpointer))
{
    guint count = walk_count(walk, array->len);
    guint size = g_array_get_element_size(array);

    for (guint i = 0; i < count && !(walk->decoder && walk->decoder->failed); i++) {
        if (walk->decoder)
            memset(g_array_set_size(array, i + 1)->data + (gsize)i * size, 0, size);
        walk_item(walk, array->data + (gsize)i * size);
    }
}

static void walk_field_names(Walk *walk, TksInterner *names)
{
    guint count = walk_count(walk, tks_interner_count(names));

    for (guint i = 0; i < count; i++) {
        g_autofree char *name = walk->encoder ? g_strdup(tks_interner_get(names, i).data) : NULL;

        walk_string(walk, &name);
        require(walk, name && tks_interner_add(names, tks_text(name)) == i);
    }
}

static void walk_slot(Walk *walk, gpointer item)
{
    TksSlot *slot = item;
    guint n_labels;

    WALK(walk, slot->name);
    require(walk, slot->name < tks_interner_count(walk->catalog->field_names));
    WALK_BELOW(walk, slot->type, TKS_N_SLOT_TYPES);
    WALK_BELOW(walk, slot->place, TKS_N_PLACES);
    WALK(walk, slot->offset);
    WALK(walk, slot->size);
    WALK(walk, slot->element_size);
    WALK(walk, slot->mask);
    n_labels = walk_count(walk, slot->labels ? g_strv_length(slot->labels) : 0);
    if (n_labels > 0 && !slot->labels)
        slot->labels = g_new0(char *, n_labels + 1);
    for (guint i = 0; i < n_labels && (i == 0 || slot->labels[i - 1]); i++)
        walk_string(walk, &slot->labels[i]);
}

static void walk_event(Walk *walk, gpointer item)
{
    TksEvent *event = item;

    walk_string(walk, &event->topic);
    walk_string(walk, &event->name);
    walk_optional_string(walk, &event->topic_label);
    walk_optional_string(walk, &event->label);
    walk_optional_string(walk, &event->unit);
    WALK(walk, event->counts[TKS_LOG_SOURCE]);
    WALK(walk, event->counts[TKS_LOG_DERIVED]);
    if (!walk_value(walk, event->layout != NULL, 2))
        return;
    if (!event->layout)
        event->layout = tks_layout_new(FALSE);
    WALK_BELOW(walk, event->layout->big_endian, 2);
    walk_array(walk, event->layout->slots, walk_slot);
}

static void walk_lane(Walk *walk, gpointer item)
{
    TksLane *lane = item;

    walk_string(walk, &lane->name);
    walk_optional_string(walk, &lane->process);
    WALK(walk, lane->thread_id);
    WALK(walk, lane->process_id);
    WALK(walk, lane->is_idle);
    WALK(walk, lane->overhead);
    WALK(walk, lane->counts[TKS_LOG_SOURCE]);
    WALK(walk, lane->counts[TKS_LOG_DERIVED]);
}

static void walk_gap(Walk *walk, gpointer item)
{
    TksGap *gap = item;

    WALK(walk, gap->from);
    WALK(walk, gap->to);
    WALK(walk, gap->cpu);
    WALK(walk, gap->lane);
    WALK(walk, gap->lost);
    require(walk, gap->from <= gap->to &&
                      (gap->lane == TKS_NONE || gap->lane < walk->catalog->lanes->len));
}

static void walk_note(Walk *walk, gpointer item)
{
    TksNote *note = item;

    walk_string(walk, &note->kind);
    walk_string(walk, &note->message);
    WALK(walk, note->count);
}

static void walk_stream(Walk *walk, gpointer item)
{
    TksStream *stream = item;

    WALK(walk, stream->event);
    WALK(walk, stream->lane);
    WALK_BELOW(walk, stream->log, TKS_N_LOGS);
    WALK_BELOW(walk, stream->kind, TKS_N_KINDS);
    WALK(walk, stream->count);
    WALK(walk, stream->total);
    require(walk,
            stream->event < walk->catalog->events->len && stream->lane < walk->catalog->lanes->len);
}

static gboolean track_is_sound(const TksCatalog *catalog, const TksStoredTrack *track)
{
    switch (track->kind) {
    case TKS_TRACK_ALL:
    case TKS_TRACK_CPU:
        return track->owner < TKS_NO_CPU && track->part == 0;
    case TKS_TRACK_EVENT:
        return track->owner < catalog->events->len && track->part == 0;
    case TKS_TRACK_STATE:
    case TKS_TRACK_COUNTER:
        return track->owner < catalog->lanes->len && track->part < catalog->events->len;
    default:
        return track->owner < catalog->lanes->len && track->part <= TKS_MAX_DEPTH;
    }
}

static void walk_tracks(Walk *walk, TksCatalog *catalog)
{
    guint count = walk_count(walk, catalog->tracks->len);

    for (guint i = 0; i < count && !(walk->decoder && walk->decoder->failed); i++) {
        TksStoredTrack track = {0};

        if (walk->encoder)
            track = g_array_index(catalog->tracks, TksStoredTrack, i);
        WALK_BELOW(walk, track.kind, TKS_N_TRACK_KINDS);
        WALK_BELOW(walk, track.log, TKS_N_LOGS);
        WALK(walk, track.owner);
        WALK(walk, track.part);
        WALK(walk, track.count);
        require(walk,
                track_is_sound(catalog, &track) && tks_catalog_add_track(catalog, track) == i);
    }
}

static void walk_chunk(Walk *walk, gpointer item)
{
    TksChunkBounds *chunk = item;

    WALK(walk, chunk->first);
    WALK(walk, chunk->last);
    WALK_BELOW(walk, chunk->count, TKS_CHUNK_RECORDS + 1);
}

/* Returns the number of records. */
static guint64 walk_chunks(Walk *walk, TksLog log)
{
    GArray *chunks = walk->catalog->chunks[log];
    TksTime previous = walk->catalog->first;
    guint64 count = 0;

    walk_array(walk, chunks, walk_chunk);
    for (guint i = 0; i < chunks->len; i++) {
        const TksChunkBounds *chunk = &g_array_index(chunks, TksChunkBounds, i);

        require(walk, chunk->count > 0 && chunk->first >= previous && chunk->last >= chunk->first);
        previous = chunk->last;
        count += chunk->count;
    }
    require(walk, previous <= walk->catalog->last);
    return count;
}

static void walk_catalog(Walk *walk, TksCatalog *catalog)
{
    walk_string(walk, &catalog->format);
    walk_string(walk, &catalog->source);
    WALK_BELOW(walk, catalog->clock.kind, TKS_TICK_TIME + 1);
    WALK(walk, catalog->clock.ticks);
    WALK(walk, catalog->clock.seconds);
    WALK(walk, catalog->is_kernel_trace);
    WALK(walk, catalog->is_end_to_end);
    WALK(walk, catalog->task_state_mask);
    WALK(walk, catalog->first);
    WALK(walk, catalog->last);
    WALK(walk, catalog->end);
    WALK(walk, catalog->resolution);
    WALK(walk, catalog->has_cpus);
    require(walk, (catalog->clock.ticks == 0 || catalog->clock.seconds > 0) &&
                      catalog->resolution > 0 && catalog->last <= catalog->end);
    walk_field_names(walk, catalog->field_names);
    walk_array(walk, catalog->events, walk_event);
    walk_array(walk, catalog->lanes, walk_lane);
    walk_array(walk, catalog->gaps, walk_gap);
    walk_array(walk, catalog->notes, walk_note);
    walk_array(walk, catalog->streams, walk_stream);
    walk_tracks(walk, catalog);
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        WALK(walk, catalog->counts[log]);
        require(walk, walk_chunks(walk, log) == catalog->counts[log]);
    }
}

static void walk_excerpt(Walk *walk, TksCatalog *catalog)
{
    walk_chunks(walk, TKS_LOG_EXCERPT);
    for (guint32 event = 0; event < catalog->events->len; event++)
        WALK_BELOW(walk, tks_catalog_event(catalog, event)->is_in_excerpt, 2);
}

static void walk_source(Walk *walk, gpointer item)
{
    TksMergedSource *source = item;

    walk_string(walk, &source->name);
    walk_string(walk, &source->file);
    walk_string(walk, &source->format);
    WALK(walk, source->is_kernel_trace);
    WALK(walk, source->task_state_mask);
    WALK(walk, source->first_event);
    WALK(walk, source->first_lane);
    WALK_BELOW(walk, source->first_cpu, TKS_NO_CPU);
    WALK_BELOW(walk, source->tie, TKS_N_TIES);
    WALK(walk, source->tied_to);
    WALK(walk, source->uncertainty);
    WALK(walk, source->offset);
    WALK(walk, source->has_drift);
    WALK(walk, source->drift);
    WALK(walk, source->matched);
    WALK(walk, source->n_pieces);
}

static void walk_sources(Walk *walk, TksCatalog *catalog)
{
    guint count;

    walk_array(walk, catalog->sources, walk_source);
    count = catalog->sources->len;
    require(walk, count <= TKS_MAX_SOURCES);
    for (guint i = 0; i < count; i++) {
        const TksMergedSource *source = tks_catalog_source(catalog, i);

        require(walk, i > 0 ? source->tied_to < count : source->first_cpu == 0);
    }
    g_byte_array_set_size(catalog->gap_sources, catalog->gaps->len);
    for (guint i = 0; i < catalog->gaps->len; i++)
        WALK_BELOW(walk, catalog->gap_sources->data[i], MAX(count, 1));
}

static void walk_part(Walk *walk, TksHeadId part)
{
    if (part == TKS_HEAD_SOURCES)
        walk_sources(walk, walk->catalog);
    else if (part == TKS_HEAD_EXCERPT)
        walk_excerpt(walk, walk->catalog);
    else
        walk_catalog(walk, walk->catalog);
}

static GBytes *encode(TksCatalog *catalog, TksHeadId part)
{
    g_auto(TksEncoder) encoder;

    tks_encoder_init(&encoder, TKS_CODING_PLAIN);
    walk_part(&(Walk){.encoder = &encoder, .catalog = catalog}, part);
    return tks_encoder_take(&encoder);
}

static gboolean decode(TksCatalog *catalog, TksHeadId part, GBytes *bytes)
{
    TksDecoder decoder = tks_decoder_for(bytes);

    walk_part(&(Walk){.decoder = &decoder, .catalog = catalog}, part);
    return !decoder.failed;
}

static gboolean put_part(TksCatalog *catalog, TksHeadId part, TksDatabase *database, GError **error)
{
    g_autoptr(GBytes) bytes = encode(catalog, part);

    return tks_database_put(database, TKS_TABLE_HEAD, part, bytes, error);
}

gboolean tks_catalog_write(TksCatalog *catalog, TksDatabase *database, GError **error)
{
    return put_part(catalog, TKS_HEAD_CATALOG, database, error) &&
           (catalog->sources->len == 0 || put_part(catalog, TKS_HEAD_SOURCES, database, error)) &&
           (catalog->chunks[TKS_LOG_EXCERPT]->len == 0 ||
            put_part(catalog, TKS_HEAD_EXCERPT, database, error));
}

static gboolean read_part(TksCatalog *catalog, TksHeadId part, TksDatabase *database,
                          GError **error)
{
    g_autoptr(GBytes) bytes = NULL;

    return tks_database_find(database, TKS_TABLE_HEAD, part, &bytes, error) &&
           ((bytes ? decode(catalog, part, bytes) : part != TKS_HEAD_CATALOG) ||
            tks_database_fail_damaged(database, error));
}

TksCatalog *tks_catalog_read(TksDatabase *database, GError **error)
{
    g_autoptr(TksCatalog) catalog = tks_catalog_new();

    if (!read_part(catalog, TKS_HEAD_CATALOG, database, error) ||
        !read_part(catalog, TKS_HEAD_SOURCES, database, error) ||
        !read_part(catalog, TKS_HEAD_EXCERPT, database, error))
        return NULL;
    return g_steal_pointer(&catalog);
}

TksCatalog *tks_catalog_copy(TksCatalog *catalog)
{
    g_autoptr(GBytes) bytes = encode(catalog, TKS_HEAD_CATALOG);
    g_autoptr(TksCatalog) copy = tks_catalog_new();

    return decode(copy, TKS_HEAD_CATALOG, bytes) ? g_steal_pointer(&copy) : NULL;
}
