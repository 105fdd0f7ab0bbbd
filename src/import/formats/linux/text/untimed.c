#include "import/formats/linux/text/untimed.h"

#include "import/text/lex.h"

/* Where the current call started, at this indent and any greater one up to the next level's. */
typedef struct {
    gsize indent;
    TksTime start;
} Level;

struct TksUntimedGraph {
    GHashTable *threads; /* an array of Level by id, or by -1 - CPU; the last has the time now */
};

TksUntimedGraph *tks_untimed_graph_new(void)
{
    TksUntimedGraph *graph = g_new(TksUntimedGraph, 1);

    graph->threads = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return graph;
}

void tks_untimed_graph_free(TksUntimedGraph *graph)
{
    g_hash_table_unref(graph->threads);
    g_free(graph);
}

static GArray *levels_of(TksUntimedGraph *graph, gint32 key)
{
    GArray *levels = g_hash_table_lookup(graph->threads, GINT_TO_POINTER(key));

    if (!levels) {
        levels = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Level)), 1);
        g_hash_table_insert(graph->threads, GINT_TO_POINTER(key), levels);
    }
    return levels;
}

static const Level *last_of(const GArray *levels)
{
    return &g_array_index(levels, Level, levels->len - 1);
}

TksTime tks_untimed_graph_place(TksUntimedGraph *graph, const TksTraceLine *line)
{
    GArray *levels = levels_of(graph, line->thread >= 0 ? line->thread : -1 - line->cpu);
    TksText call = line->body;
    Level next = {tks_lex_blanks(&call), last_of(levels)->start};
    gboolean is_exit = tks_text_has_prefix(call, "}");
    TksTime now = next.start;
    TksTime end;

    if (tks_text_has_prefix(call, "/*"))
        return now;
    while (last_of(levels)->indent > next.indent)
        g_array_set_size(levels, levels->len - 1);
    if (!__builtin_add_overflow(is_exit ? last_of(levels)->start : now, line->duration, &end))
        next.start = MAX(now, end);
    if (last_of(levels)->indent == next.indent)
        g_array_set_size(levels, levels->len - 1);
    g_array_append_val(levels, next);
    return is_exit ? next.start : now;
}

void tks_untimed_graph_identify(TksUntimedGraph *graph, guint16 cpu, gint32 thread)
{
    GArray *known = levels_of(graph, thread);
    GArray *first = levels_of(graph, -1 - cpu);

    if (last_of(first)->start >= last_of(known)->start)
        g_hash_table_insert(graph->threads, GINT_TO_POINTER(thread), g_array_ref(first));
}
