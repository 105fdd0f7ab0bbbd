/* A call tree as a flame graph, with the root at the top. A frame is as wide as its weight. Where
 * slow intervals are compared with usual ones, the part beyond the usual has the warning colour. */
#pragma once

#include "model/calls/call-tree.h"
#include "plot/draw/painter.h"

#define TKS_FLAME_ROW_HEIGHT 20

typedef struct {
    TksCallTree *tree;
    guint32 focus;  /* the node that fills the width, under its ancestors */
    guint32 chosen; /* outlined, unless it is the root */
    double width;
    double height;
    double row_height;
    double scroll; /* how much is hidden above */
} TksFlame;

/* The rows with anything in them at that width. */
guint tks_flame_count_rows(const TksFlame *flame);

void tks_flame_paint(const TksFlame *flame, TksPainter *painter, cairo_t *cr);

/* The key to the colours of a comparison, in one line that ends at `right`. Returns its width. */
double tks_flame_paint_legend(const TksCallTree *tree, TksPainter *painter, cairo_t *cr,
                              double right, double middle);

typedef struct {
    guint32 node;
    char *title; /* these two make a tooltip: plain text, not markup */
    char *detail;
} TksFlameHit;

/* FALSE if nothing is there. Clear `hit` afterwards in either case. */
gboolean tks_flame_hit(const TksFlame *flame, TksPainter *painter, double x, double y,
                       TksFlameHit *hit);
void tks_flame_hit_clear(TksFlameHit *hit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksFlameHit, tks_flame_hit_clear)
