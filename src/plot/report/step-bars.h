/* An explained interval as a bar of its steps, with its causes marked, above a usual one. */
#pragma once

#include "model/explain/explain.h"
#include "plot/draw/painter.h"

#define TKS_STEP_BARS_HEIGHT 58

/* At the origin. It draws no background. */
void tks_step_bars_paint(const TksExplanation *explanation, TksPainter *painter, cairo_t *cr,
                         double width);

/* A click leads to `stretch` in `lane`. */
typedef struct {
    TksStretch stretch;
    guint32 lane;
    char *title; /* these two make a tooltip: plain text, not markup */
    char *detail;
} TksStepHit;

/* FALSE if nothing is there. Clear `hit` afterwards in either case. */
gboolean tks_step_bars_hit(const TksExplanation *explanation, TksPainter *painter, double width,
                           double x, double y, TksStepHit *hit);
void tks_step_hit_clear(TksStepHit *hit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksStepHit, tks_step_hit_clear)
