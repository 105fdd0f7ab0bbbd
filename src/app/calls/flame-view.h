/* A flame graph that scrolls. A click zooms to a frame, and emits "chosen" (guint, its node). */
#pragma once

#include <adwaita.h>

#include "plot/flame/flame.h"

#define TKS_TYPE_FLAME_VIEW (tks_flame_view_get_type())
G_DECLARE_FINAL_TYPE(TksFlameView, tks_flame_view, TKS, FLAME_VIEW, AdwBin)

/* `tree` is nullable. The frame that was zoomed to stays so, if the new tree has it. */
void tks_flame_view_show(TksFlameView *self, TksCallTree *tree, gboolean show_ticks);

/* Outlines a frame and brings it into view. These emit nothing. */
void tks_flame_view_choose(TksFlameView *self, guint32 node);
void tks_flame_view_zoom(TksFlameView *self, guint32 node);

/* What is on screen. Its tree is nullable, and borrowed. */
TksFlame tks_flame_view_describe(TksFlameView *self);
