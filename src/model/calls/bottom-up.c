/* Each node of the top-down tree adds its figures along its chain of callers, read upwards. */
#include "model/calls/calls-private.h"

#include <glib/gi18n.h>

/* The most levels with which the chains together stay within the limit on nodes. */
static guint count_levels(const TksCallTree *tree)
{
    g_autofree guint32 *at_depth = g_new0(guint32, tree->depth + 1);
    guint64 deeper = tree->n_nodes - 1, used = 0;
    guint levels = 0;

    for (guint32 i = 0; i < tree->n_nodes; i++)
        at_depth[tree->nodes[i].depth]++;
    while (levels < tree->depth && (used += deeper) <= TKS_MAX_CALL_NODES)
        deeper -= at_depth[++levels];
    return levels;
}

/* A recursive call's total, and its samples, are within those of the call around it. */
static void add_figures(TksCallFigures *sum, const TksCallFigures *figures, gboolean is_recursive,
                        gboolean are_samples)
{
    sum->self += figures->self;
    sum->total += is_recursive ? 0 : figures->total;
    sum->count += is_recursive && are_samples ? 0 : figures->count;
}

static void add_chain(TksCallBuilder *builder, guint32 first, guint levels)
{
    const TksCallTree *tree = builder->tree;
    const TksCall *call = &tree->nodes[first];
    gboolean are_samples = tree->source != TKS_CALLS_OF_SPANS;
    guint32 number = 0;

    for (const TksCall *link = call; link->depth > 0 && levels-- > 0;
         link = &tree->nodes[link->parent]) {
        TksCall *node;
        gboolean is_recursive;

        number = tks_call_builder_child(builder, number, link->name, link->colour);
        node = tks_call_builder_node(builder, number);
        /* Until it is laid out, `end` is that of the last top-down node whose total it took. */
        is_recursive = first < node->end;
        node->end = MAX(node->end, call->end);
        add_figures(&node->figures, &call->figures, is_recursive, are_samples);
        add_figures(&node->usual, &call->usual, is_recursive, are_samples);
    }
}

gboolean tks_call_tree_invert(TksCallTree *tree, const TksJob *job, GError **error)
{
    g_auto(TksCallBuilder) builder = {0};
    guint levels = count_levels(tree);
    TksCall *root;

    tks_call_builder_init(&builder, tree);
    root = tks_call_builder_node(&builder, 0);
    root->figures = tree->nodes[0].figures;
    root->usual = tree->nodes[0].usual;
    for (guint32 i = 1; i < tree->n_nodes; i++) {
        root->figures.self += tree->nodes[i].figures.self;
        root->usual.self += tree->nodes[i].usual.self;
    }
    for (guint32 i = 1; i < tree->n_nodes; i++) {
        if (i % 4096 == 0 && !tks_job_check(job, error))
            return FALSE;
        add_chain(&builder, i, levels);
    }
    if (levels < tree->depth)
        tks_call_tree_remark(
            tree, g_strdup_printf(_("There are so many chains that callers are followed only to "
                                    "level %u. Choose a lane or a shorter range for more."),
                                  levels));
    tree->is_bottom_up = TRUE;
    return tks_call_builder_finish(&builder, error);
}
