#include "store/catalog.h"

#include "store/sources.h"

static void clear_event(gpointer data)
{
    TksEvent *event = data;

    g_free(event->topic);
    g_free(event->name);
    g_free(event->topic_label);
    g_free(event->label);
    g_free(event->unit);
    g_clear_pointer(&event->layout, tks_layout_free);
}

static void clear_lane(gpointer data)
{
    TksLane *lane = data;

    g_free(lane->name);
    g_free(lane->process);
}

static void clear_note(gpointer data)
{
    TksNote *note = data;

    g_free(note->kind);
    g_free(note->message);
}

static void clear_source(gpointer data)
{
    TksMergedSource *source = data;

    g_free(source->name);
    g_free(source->file);
    g_free(source->format);
}

static GArray *new_array(guint element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, TRUE, element_size);

    g_array_set_clear_func(array, clear);
    return array;
}

TksCatalog *tks_catalog_new(void)
{
    TksCatalog *catalog = g_new0(TksCatalog, 1);

    catalog->resolution = 1;
    catalog->events = new_array(sizeof(TksEvent), clear_event);
    catalog->lanes = new_array(sizeof(TksLane), clear_lane);
    catalog->gaps = new_array(sizeof(TksGap), NULL);
    catalog->notes = new_array(sizeof(TksNote), clear_note);
    catalog->sources = new_array(sizeof(TksMergedSource), clear_source);
    catalog->gap_sources = g_byte_array_new();
    catalog->streams = new_array(sizeof(TksStream), NULL);
    catalog->tracks = new_array(sizeof(TksStoredTrack), NULL);
    for (guint log = 0; log < G_N_ELEMENTS(catalog->chunks); log++)
        catalog->chunks[log] = new_array(sizeof(TksChunkBounds), NULL);
    catalog->field_names = tks_interner_new();
    catalog->event_keys = tks_interner_new();
    catalog->lane_keys = tks_interner_new();
    catalog->key = g_string_new(NULL);
    return catalog;
}

void tks_catalog_free(TksCatalog *catalog)
{
    g_free(catalog->format);
    g_free(catalog->source);
    g_array_unref(catalog->events);
    g_array_unref(catalog->lanes);
    g_array_unref(catalog->gaps);
    g_array_unref(catalog->notes);
    g_array_unref(catalog->sources);
    g_byte_array_unref(catalog->gap_sources);
    g_array_unref(catalog->streams);
    g_array_unref(catalog->tracks);
    for (guint log = 0; log < G_N_ELEMENTS(catalog->chunks); log++)
        g_array_unref(catalog->chunks[log]);
    tks_interner_free(catalog->field_names);
    tks_interner_free(catalog->event_keys);
    tks_interner_free(catalog->lane_keys);
    g_string_free(catalog->key, TRUE);
    tks_int_map_clear(&catalog->track_ids);
    g_free(catalog);
}

/* The bare name, or the name, a NUL and the topic. */
static TksText event_key(GString *key, TksText topic, TksText name)
{
    if (topic.length == 0)
        return name;
    g_string_set_size(key, name.length + 1 + topic.length);
    if (name.length > 0)
        memcpy(key->str, name.data, name.length);
    key->str[name.length] = '\0';
    memcpy(key->str + name.length + 1, topic.data, topic.length);
    return (TksText){key->str, key->len};
}

guint32 tks_catalog_add_event(TksCatalog *catalog, TksText topic, TksText name)
{
    guint32 index = tks_interner_add(catalog->event_keys, event_key(catalog->key, topic, name));

    if (index == catalog->events->len) {
        TksEvent event = {.topic = tks_text_dup(topic), .name = tks_text_dup(name)};

        g_array_append_val(catalog->events, event);
        catalog->name_bytes += topic.length + name.length;
    }
    return index;
}

guint32 tks_catalog_add_lane(TksCatalog *catalog, TksText key)
{
    guint32 index = tks_interner_add(catalog->lane_keys, key);

    if (index == catalog->lanes->len) {
        TksLane lane = {.name = tks_text_dup(key), .thread_id = TKS_NO_ID, .process_id = TKS_NO_ID};

        g_array_append_val(catalog->lanes, lane);
        catalog->name_bytes += key.length;
    }
    return index;
}

guint32 tks_catalog_add_field(TksCatalog *catalog, TksText name)
{
    guint32 index = tks_interner_find(catalog->field_names, name);
    guint count = tks_interner_count(catalog->field_names);
    g_autofree char *valid = NULL;

    if (index != TKS_NONE)
        return index;
    valid = tks_text_dup(name);
    index = tks_interner_add(catalog->field_names, tks_text(valid));
    catalog->name_bytes += index == count ? name.length : 0;
    return index;
}

/* Owners and parts are below 2^28: TKS_MAX_NAMES is far less. */
static guint64 track_key(TksStoredTrack track)
{
    return (guint64)track.kind << 57 | (guint64)track.log << 56 | (guint64)track.owner << 28 |
           track.part;
}

guint32 tks_catalog_find_track(const TksCatalog *catalog, TksStoredTrack track)
{
    return tks_int_map_get(&catalog->track_ids, track_key(track));
}

guint32 tks_catalog_add_track(TksCatalog *catalog, TksStoredTrack track)
{
    guint32 index = tks_catalog_find_track(catalog, track);

    if (index == TKS_NONE) {
        index = catalog->tracks->len;
        g_array_append_val(catalog->tracks, track);
        tks_int_map_set(&catalog->track_ids, track_key(track), index);
    }
    return index;
}

void tks_catalog_set_text(char **string, TksText text)
{
    char *copy = tks_text_dup(text);

    g_free(*string);
    *string = copy;
}

char *tks_event_name_join(const char *topic, const char *name)
{
    return g_strconcat(topic, *topic ? ":" : "", name, NULL);
}

char *tks_event_source_name(const TksCatalog *catalog, guint32 event)
{
    const TksEvent *stored = tks_catalog_event(catalog, event);
    g_autofree char *name = tks_event_name_join(stored->topic, stored->name);

    /* As a selector it must name one event, and another source may have the same. */
    if (catalog->sources->len > 0)
        return g_strconcat(tks_catalog_source(catalog, tks_source_of_event(catalog, event))->name,
                           "/", name, NULL);
    return g_steal_pointer(&name);
}
