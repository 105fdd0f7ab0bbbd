#include "model/calls/calls-private.h"

#include <glib/gi18n.h>

void tks_call_tree_remark(TksCallTree *tree, char *sentence)
{
    g_ptr_array_add(tree->remarks, tks_text_printable(sentence));
    g_free(sentence);
}

static gboolean meets_gap(const TksCatalog *catalog, const TksCallScope *scope)
{
    for (guint i = 0; i < catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);

        if (gap->from < scope->range.to && gap->to >= scope->range.from &&
            (gap->lane == TKS_NONE || !scope->lanes || scope->lanes[gap->lane]))
            return TRUE;
    }
    return FALSE;
}

TksCallTree *tks_call_tree_new(const TksCallRequest *request, const TksJob *job, GError **error)
{
    g_autoptr(TksCallTree) tree = g_atomic_rc_box_new0(TksCallTree);
    g_auto(TksCallScope) scope = {0};
    g_auto(TksCallBuilder) builder = {0};

    tree->recording = tks_recording_ref(request->recording);
    tree->source = request->source;
    tree->range = request->latency ? request->latency->range : request->range;
    tree->pair = request->latency ? g_strdup(request->latency->plan->rule->name) : NULL;
    tree->names = tks_interner_new();
    tree->remarks = g_ptr_array_new_with_free_func(g_free);
    tks_call_builder_init(&builder, tree);
    if (!tks_call_scope_init(&scope, request, tree, job, error) ||
        !(tree->source == TKS_CALLS_OF_SPANS ? tks_read_span_calls : tks_read_sample_calls)(
            &builder, &scope, job, error) ||
        !tks_call_builder_finish(&builder, error) ||
        (request->is_bottom_up && !tks_call_tree_invert(tree, job, error)))
        return NULL;
    if (tree->n_slow > 0 && tree->n_usual == 0)
        tks_call_tree_remark(tree, g_strdup(_("No interval is usual, so nothing is compared.")));
    if (meets_gap(tree->recording->catalog, &scope))
        tks_call_tree_remark(tree, g_strdup(_("Data was lost here, so calls may be missing.")));
    return g_steal_pointer(&tree);
}

TksCallTree *tks_call_tree_ref(TksCallTree *tree)
{
    return g_atomic_rc_box_acquire(tree);
}

static void clear_tree(gpointer data)
{
    TksCallTree *tree = data;

    tks_recording_unref(tree->recording);
    tks_interner_free(tree->names);
    g_ptr_array_unref(tree->remarks);
    g_free(tree->nodes);
    g_free(tree->pair);
}

void tks_call_tree_unref(TksCallTree *tree)
{
    g_atomic_rc_box_release_full(tree, clear_tree);
}

/* The names from the first level to the node. They are borrowed. */
static const char **list_names(const TksCallTree *tree, guint32 node)
{
    const char **names = g_new0(const char *, tree->nodes[node].depth + 1);

    for (; node > 0; node = tree->nodes[node].parent)
        names[tree->nodes[node].depth - 1] = tks_call_name(tree, node);
    return names;
}

char *tks_call_path(const TksCallTree *tree, guint32 node)
{
    g_autofree const char **names = list_names(tree, node);
    GString *path = g_string_new(NULL);

    for (guint i = 0; names[i]; i++) {
        gsize start = (i > 0 ? g_string_append_c(path, ';') : path)->len;

        g_strdelimit(g_string_append(path, names[i])->str + start, ";", ':');
    }
    return g_string_free(path, FALSE);
}

guint32 tks_call_find_like(const TksCallTree *tree, const TksCallTree *other, guint32 node)
{
    g_autofree const char **names = list_names(other, node);
    guint32 found = 0;

    for (guint32 child = 1; child < tree->nodes[found].end && names[tree->nodes[found].depth];) {
        if (g_str_equal(tks_call_name(tree, child), names[tree->nodes[found].depth]))
            found = child++;
        else
            child = tree->nodes[child].end;
    }
    return found;
}

static TksUnsignedWide for_as_many(const TksCallTree *tree, TksUnsignedWide sum)
{
    return sum / tree->n_usual * tree->n_slow +
           (sum % tree->n_usual * tree->n_slow + tree->n_usual / 2) / tree->n_usual;
}

TksCallFigures tks_call_usual(const TksCallTree *tree, guint32 node)
{
    const TksCallFigures *sums = &tree->nodes[node].usual;

    if (!tks_call_tree_compares(tree))
        return (TksCallFigures){0};
    return (TksCallFigures){for_as_many(tree, sums->total), for_as_many(tree, sums->self),
                            (guint64)for_as_many(tree, sums->count)};
}

TksWide tks_call_excess(const TksCallTree *tree, guint32 node)
{
    return (TksWide)(tks_call_weight(tree, tree->nodes[node].figures) -
                     tks_call_weight(tree, tks_call_usual(tree, node)));
}

char *tks_call_format_weight(const TksCallTree *tree, const TksClock *clock, TksWide weight)
{
    return tree->is_time && weight != 0 ? tks_format_length(clock, (long double)weight)
                                        : tks_format_count(weight);
}

char *tks_call_format_excess(const TksCallTree *tree, const TksClock *clock, TksWide excess)
{
    g_autofree char *size = tks_call_format_weight(tree, clock, ABS(excess));

    return g_strconcat(excess > 0 ? "+" : excess < 0 ? "−" : "", size, NULL);
}

static gulong plural_of(guint64 count)
{
    return (gulong)MIN(count, 1000000);
}

char *tks_call_tree_describe(const TksCallTree *tree)
{
    guint64 n_calls = tree->nodes[0].figures.count;
    g_autofree char *calls = tks_format_count(n_calls);
    g_autofree char *slow = tks_format_count(tree->n_slow);
    g_autofree char *what =
        tree->source == TKS_CALLS_OF_SPANS
            ? g_strdup_printf(ngettext("%s span", "%s spans", plural_of(n_calls)), calls)
            : g_strdup_printf(ngettext("%s sample of %s", "%s samples of %s", plural_of(n_calls)),
                              calls, tks_call_source_name(tree->recording, tree->source));
    g_autofree char *text = NULL;

    if (!tree->pair)
        return tks_text_printable(what);
    text = g_strdup_printf(
        tree->are_misses
            ? ngettext("%s in %s miss of %s", "%s in %s misses of %s", plural_of(tree->n_slow))
            : ngettext("%s in %s outlier of %s", "%s in %s outliers of %s",
                       plural_of(tree->n_slow)),
        what, slow, tree->pair);
    return tks_text_printable(text);
}

char *tks_call_tree_verdict(const TksCallTree *tree, const TksClock *clock)
{
    g_autofree TksWide *excesses = g_new0(TksWide, tks_interner_count(tree->names));
    g_autofree char *amount = NULL;
    g_autofree char *text = NULL;
    guint32 worst = tree->nodes[0].name;

    /* Self time, by function, which is the same whichever way up the tree is. */
    for (guint32 i = 1; i < tree->n_nodes && tks_call_tree_compares(tree); i++)
        if (!tree->is_bottom_up || tree->nodes[i].depth == 1)
            excesses[tree->nodes[i].name] +=
                (TksWide)(tree->nodes[i].figures.self - tks_call_usual(tree, i).self);
    for (guint32 name = 0; name < tks_interner_count(tree->names); name++)
        worst = excesses[name] > excesses[worst] ? name : worst;
    if (excesses[worst] <= 0)
        return NULL;
    amount = tks_call_format_weight(tree, clock, excesses[worst]);
    text = g_strdup_printf(_("Most is lost in %s itself: %s more than in as many usual intervals."),
                           tks_interner_get(tree->names, worst).data, amount);
    return tks_text_printable(text);
}

char *tks_call_tree_why_empty(const TksCallTree *tree)
{
    g_autofree char *pair = NULL;

    if (!tree->pair)
        return g_strdup(_("There are no calls in this range and these lanes."));
    pair = tks_text_printable(tree->pair);
    if (tree->n_slow > 0)
        return g_strdup_printf(_("There are no calls in the intervals of %s."), pair);
    return g_strdup_printf(tree->are_misses
                               ? _("No interval of %s misses its deadline.")
                               : _("%s has no outliers. Give it a deadline to say what is slow."),
                           pair);
}
