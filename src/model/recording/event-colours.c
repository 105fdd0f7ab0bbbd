#include "model/recording/event-colours.h"

static guint hash_of(const TksCatalog *catalog, guint32 event)
{
    const TksEvent *source = tks_catalog_event(catalog, event);

    return 3 * g_str_hash(source->topic) + g_str_hash(source->name);
}

/* The order in which the events first occur may differ from run to run; this one does not. */
static int compare_hashes(gconstpointer a, gconstpointer b, gpointer catalog)
{
    guint one = hash_of(catalog, *(const guint32 *)a);
    guint other = hash_of(catalog, *(const guint32 *)b);

    return (one > other) - (one < other);
}

static void tell_apart(const TksCatalog *catalog, GArray *events, guint8 *colours)
{
    gboolean is_taken[TKS_N_SERIES_COLOURS] = {0};
    guint8 *displaced[TKS_N_SERIES_COLOURS];
    guint n_displaced = 0;

    if (events->len > TKS_N_SERIES_COLOURS)
        return;
    g_array_sort_with_data(events, compare_hashes, (gpointer)catalog);
    for (guint i = 0; i < events->len; i++) {
        guint8 *colour = &colours[g_array_index(events, guint32, i)];

        if (is_taken[*colour])
            displaced[n_displaced++] = colour;
        is_taken[*colour] = TRUE;
    }
    for (guint i = 0; i < n_displaced; i++) {
        while (is_taken[*displaced[i]])
            *displaced[i] = (*displaced[i] + 1) % TKS_N_SERIES_COLOURS;
        is_taken[*displaced[i]] = TRUE;
    }
}

guint8 *tks_event_colours_new(const TksCatalog *catalog)
{
    guint8 *colours = g_new0(guint8, catalog->events->len + 1);
    g_autofree guint8 *is_span = g_new0(guint8, catalog->events->len + 1);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        is_span[stream->event] |= stream->kind == TKS_KIND_SPAN;
    }
    for (guint32 event = 0; event < catalog->events->len; event++) {
        colours[event] = hash_of(catalog, event) % TKS_N_SERIES_COLOURS;
        g_array_append_val(is_span[event] ? spans : others, event);
    }
    tell_apart(catalog, spans, colours);
    tell_apart(catalog, others, colours);
    return colours;
}
