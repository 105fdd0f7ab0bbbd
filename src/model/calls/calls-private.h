/* How a call tree is made: a scope says what counts, a reader of spans or samples adds it to a
 * builder, and the builder lays the nodes out in order. */
#pragma once

#include "model/calls/call-tree.h"

typedef struct {
    TksRange range;  /* around all of it */
    guint8 *lanes;   /* NULL takes all */
    GPtrArray *slow; /* these two are NULL for a plain range */
    GPtrArray *usual;
} TksCallScope;

/* Also tells the tree of the slow and the usual intervals. */
gboolean tks_call_scope_init(TksCallScope *scope, const TksCallRequest *request, TksCallTree *tree,
                             const TksJob *job, GError **error);
void tks_call_scope_clear(TksCallScope *scope);

/* How much of a stretch of a lane counts. It counts once in each interval that it meets. */
typedef struct {
    TksUnsignedWide ticks;
    guint64 count;
} TksCallShare;

/* An empty stretch is a moment. */
void tks_call_scope_weigh(const TksCallScope *scope, guint32 lane, TksRange stretch,
                          TksCallShare *share, TksCallShare *usual);

typedef struct {
    TksCallTree *tree;
    GArray *nodes; /* TksCall, each after its parent */
    TksIntMap children;
    gboolean is_full;
    gboolean is_too_deep;
} TksCallBuilder;

void tks_call_builder_init(TksCallBuilder *builder, TksCallTree *tree);
void tks_call_builder_clear(TksCallBuilder *builder);

/* The number of a name from the recording. */
guint32 tks_call_builder_name(TksCallBuilder *builder, TksText name);

/* Finds or adds it. TKS_NONE beyond either limit. */
guint32 tks_call_builder_child(TksCallBuilder *builder, guint32 parent, guint32 name, guint colour);

/* The pointer lasts until the next addition. */
static inline TksCall *tks_call_builder_node(const TksCallBuilder *builder, guint32 node)
{
    return &g_array_index(builder->nodes, TksCall, node);
}

/* Replaces the tree's nodes. */
gboolean tks_call_builder_finish(TksCallBuilder *builder, GError **error);

/* Takes the sentence. */
void tks_call_tree_remark(TksCallTree *tree, char *sentence);

gboolean tks_read_span_calls(TksCallBuilder *builder, const TksCallScope *scope, const TksJob *job,
                             GError **error);
gboolean tks_read_sample_calls(TksCallBuilder *builder, const TksCallScope *scope,
                               const TksJob *job, GError **error);

/* Marks the events whose spans are calls. NULL if the recording has none. */
guint8 *tks_call_events(const TksCatalog *catalog);

/* Turns a top-down tree over. */
gboolean tks_call_tree_invert(TksCallTree *tree, const TksJob *job, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksCallScope, tks_call_scope_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksCallBuilder, tks_call_builder_clear)
