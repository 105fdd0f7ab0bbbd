/* What is left of each sync after the fit, against time: a message's delay, or an instant's error.
 */
#pragma once

#include "model/recording/alignment.h"
#include "plot/draw/painter.h"

typedef struct TksResiduals TksResiduals;

TksResiduals *tks_residuals_new(const TksAlignment *alignment);
void tks_residuals_free(TksResiduals *residuals);

/* Each sync has the series colour of its place in the setup. */
void tks_residuals_paint(const TksResiduals *residuals, TksPainter *painter, cairo_t *cr,
                         double width, double height);
