/* Everything that shows one document: the notes, the timeline, the tabs and the side pane. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_WORKSPACE (tks_workspace_get_type())
G_DECLARE_FINAL_TYPE(TksWorkspace, tks_workspace, TKS, WORKSPACE, AdwBin)

/* The size is about what it will get. */
TksWorkspace *tks_workspace_new(TksDocument *document, int width, int height);
/* Borrowed. The window offers them under the prefix "doc". */
GActionGroup *tks_workspace_actions(TksWorkspace *self);
