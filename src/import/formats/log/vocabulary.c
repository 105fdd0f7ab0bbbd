#include "import/formats/log/vocabulary.h"

#include "base/int-map.h"

enum {
    MAX_NODES = 500000,
    START_DEPTH = 3, /* topic, shape and first word, which differ widely in any large log */
    START_BRANCHES = 5000,
    LATER_BRANCHES = 500,
    FREQUENT = 10, /* times the count that each of that many branches would have */
};

typedef struct {
    guint64 visits;
    guint32 n_branches;
    guint32 variable; /* the branch of the words that vary, or 0 */
} Node;

struct TksVocabulary {
    GArray *nodes;
    TksIntMap branches; /* by node and hash */
    gboolean has_variables;
    gboolean is_settled;
};

static Node *node_at(const TksVocabulary *vocabulary, guint32 index)
{
    return &g_array_index(vocabulary->nodes, Node, index);
}

static guint32 add_node(TksVocabulary *vocabulary, guint64 visits)
{
    g_array_append_vals(vocabulary->nodes, &(Node){.visits = visits}, 1);
    return vocabulary->nodes->len - 1;
}

TksVocabulary *tks_vocabulary_new(void)
{
    TksVocabulary *vocabulary = g_new0(TksVocabulary, 1);

    vocabulary->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    add_node(vocabulary, 0);
    return vocabulary;
}

void tks_vocabulary_free(TksVocabulary *vocabulary)
{
    g_array_unref(vocabulary->nodes);
    tks_int_map_clear(&vocabulary->branches);
    g_free(vocabulary);
}

gboolean tks_vocabulary_has_variables(const TksVocabulary *vocabulary)
{
    return vocabulary->has_variables;
}

void tks_vocabulary_settle(TksVocabulary *vocabulary)
{
    vocabulary->is_settled = TRUE;
}

static guint64 scatter(guint64 number)
{
    number *= G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (number ^ number >> 32) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
}

/* Returns where the walk goes on. It ends at a new branch, so a word that never returns costs one
 * node. A full node still takes ever fewer new words, picked at random, so that a frequent word
 * that first comes late is counted too. */
static guint32 learn(TksVocabulary *vocabulary, guint32 index, guint64 key, guint limit)
{
    guint32 branch = tks_int_map_get(&vocabulary->branches, key);
    Node node = *node_at(vocabulary, index);

    if (branch != TKS_NONE || vocabulary->nodes->len >= MAX_NODES)
        return branch != TKS_NONE || !node.variable ? branch : node.variable;
    if (node.n_branches < limit || (scatter(node.visits) >> 16) % node.visits < limit / 2) {
        tks_int_map_set(&vocabulary->branches, key, add_node(vocabulary, 1));
        node.n_branches++;
    } else {
        node.variable = branch = node.variable ? node.variable : add_node(vocabulary, 0);
        vocabulary->has_variables = TRUE;
    }
    *node_at(vocabulary, index) = node;
    return branch;
}

gboolean tks_vocabulary_step(TksVocabularyWalk *walk, guint64 hash)
{
    TksVocabulary *vocabulary = walk->vocabulary;
    guint limit = walk->depth++ < START_DEPTH ? START_BRANCHES : LATER_BRANCHES;
    guint64 key = scatter(walk->node) ^ hash;
    const Node *node;

    if (walk->node == TKS_NONE)
        return FALSE;
    if (!vocabulary->is_settled) {
        node_at(vocabulary, 0)->visits += walk->node == 0;
        walk->node = learn(vocabulary, walk->node, key, limit);
        if (walk->node != TKS_NONE)
            node_at(vocabulary, walk->node)->visits++;
        return FALSE;
    }
    node = node_at(vocabulary, walk->node);
    walk->node = tks_int_map_get(&vocabulary->branches, key);
    if (!node->variable || (walk->node != TKS_NONE && node_at(vocabulary, walk->node)->visits >=
                                                          node->visits / limit * FREQUENT))
        return FALSE;
    walk->node = node->variable;
    return TRUE;
}
