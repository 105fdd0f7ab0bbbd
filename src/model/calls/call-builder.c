#include "base/error.h"
#include "model/calls/calls-private.h"

#include <stdlib.h>

/* From the C++ runtime, whose header is not C. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

void tks_call_builder_init(TksCallBuilder *builder, TksCallTree *tree)
{
    *builder = (TksCallBuilder){tree, .nodes = g_array_new(FALSE, FALSE, sizeof(TksCall))};
    g_array_append_vals(
        builder->nodes,
        &(TksCall){.name = tks_interner_add(tree->names, tks_text("")), .parent = TKS_NONE}, 1);
}

void tks_call_builder_clear(TksCallBuilder *builder)
{
    g_clear_pointer(&builder->nodes, g_array_unref);
    tks_int_map_clear(&builder->children);
}

guint32 tks_call_builder_name(TksCallBuilder *builder, TksText name)
{
    g_autofree char *valid = tks_text_dup(name);

    if (g_str_has_prefix(valid, "_Z")) {
        const char *suffix = strchrnul(valid, '@'); /* as in "@plt" */
        g_autofree char *symbol = g_strndup(valid, (gsize)(suffix - valid));
        char *plain = __cxa_demangle(symbol, NULL, NULL, NULL);

        if (plain) {
            g_autofree char *whole = g_strconcat(plain, suffix, NULL);

            free(plain);
            g_free(valid);
            valid = tks_text_dup(tks_text(whole));
        }
    }
    return tks_interner_add(builder->tree->names, tks_text(valid));
}

guint32 tks_call_builder_child(TksCallBuilder *builder, guint32 parent, guint32 name, guint colour)
{
    guint64 key = (guint64)parent << 32 | name;
    guint32 node = tks_int_map_get(&builder->children, key);
    guint depth;

    if (node != TKS_NONE)
        return node;
    depth = tks_call_builder_node(builder, parent)->depth + 1;
    builder->is_too_deep |= depth > TKS_MAX_CALL_DEPTH;
    builder->is_full |= builder->nodes->len > TKS_MAX_CALL_NODES;
    if (depth > TKS_MAX_CALL_DEPTH || builder->is_full)
        return TKS_NONE;
    tks_int_map_set(&builder->children, key, builder->nodes->len);
    g_array_append_vals(
        builder->nodes,
        &(TksCall){.name = name, .parent = parent, .depth = depth, .colour = colour}, 1);
    return builder->nodes->len - 1;
}

/* Brothers and sisters come together, after their parent's. */
static int compare_nodes(gconstpointer a, gconstpointer b, gpointer data)
{
    const TksCallTree *tree = data;
    guint32 one = *(const guint32 *)a, other = *(const guint32 *)b;
    const TksCall *nodes = tree->nodes;
    TksWide lead;

    if (nodes[one].parent != nodes[other].parent)
        return nodes[one].parent < nodes[other].parent ? -1 : 1;
    lead = tks_call_excess(tree, one) - tks_call_excess(tree, other);
    if (lead == 0)
        lead = (TksWide)(nodes[one].figures.total - nodes[other].figures.total);
    return lead == 0 ? strcmp(tks_call_name(tree, one), tks_call_name(tree, other))
                     : (lead < 0) - (lead > 0);
}

/* Moves each node before its children, and those into their order. */
static void lay_out(TksCallTree *tree)
{
    guint32 n = tree->n_nodes;
    g_autofree guint32 *order = g_new(guint32, n);
    g_autofree guint32 *sizes = g_new0(guint32, n);
    g_autofree guint32 *places = g_new0(guint32, n);
    g_autofree TksCall *old = tree->nodes;

    for (guint32 i = n; i-- > 0;) {
        order[i] = i;
        sizes[i]++;
        if (i > 0)
            sizes[old[i].parent] += sizes[i];
    }
    g_qsort_with_data(order + 1, (int)n - 1, sizeof *order, compare_nodes, tree);
    for (guint32 i = 1; i < n; i++) {
        guint32 parent = old[order[i]].parent, previous = order[i - 1];

        places[order[i]] = old[previous].parent == parent ? places[previous] + sizes[previous]
                                                          : places[parent] + 1;
    }
    tree->nodes = g_new(TksCall, n);
    tree->depth = 0;
    for (guint32 i = 0; i < n; i++) {
        TksCall *node = &tree->nodes[places[i]];

        *node = old[i];
        node->parent = i > 0 ? places[node->parent] : TKS_NONE;
        node->end = places[i] + sizes[i];
        tree->depth = MAX(tree->depth, node->depth);
    }
}

gboolean tks_call_builder_finish(TksCallBuilder *builder, GError **error)
{
    TksCallTree *tree = builder->tree;
    g_autofree char *limit =
        tks_format_count(builder->is_full ? TKS_MAX_CALL_NODES : TKS_MAX_CALL_DEPTH);

    if (builder->is_full)
        return tks_fail(
            error, TKS_ERROR_LIMIT,
            _("There are more than %s chains of calls. Choose a lane or a shorter range."), limit);
    if (builder->is_too_deep)
        tks_call_tree_remark(
            tree,
            g_strdup_printf(
                _("Calls more than %s deep count as the self time of their caller there."), limit));
    g_free(tree->nodes);
    tree->n_nodes = builder->nodes->len;
    tree->nodes = (TksCall *)g_array_free(g_steal_pointer(&builder->nodes), FALSE);
    lay_out(tree);
    return TRUE;
}
