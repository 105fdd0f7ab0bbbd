/* A call tree as rows that unfold. It emits "chosen" (guint, a node) when the user picks a row, and
 * "activated" (guint) on Enter or a double click. */
#pragma once

#include <adwaita.h>

#include "model/calls/call-tree.h"

#define TKS_TYPE_CALL_LIST (tks_call_list_get_type())
G_DECLARE_FINAL_TYPE(TksCallList, tks_call_list, TKS, CALL_LIST, AdwBin)

/* `tree` is nullable. Top-down, it starts with the heaviest path unfolded. */
void tks_call_list_show(TksCallList *self, TksCallTree *tree, TksClock clock);

/* Unfolds down to the node and chooses it, or with the root nothing. It emits nothing. */
void tks_call_list_choose(TksCallList *self, guint32 node);
