/* The names and places of a row's spans, which its painter and its hit test share. */
#pragma once

#include "plot/timeline/row.h"

/* Of a thread's records, below its states. */
#define TKS_RECORDS_HEIGHT 5

static inline TksDrawing tks_row_drawing(const TksRowView *row)
{
    return row->strip->track->drawing;
}

/* Those with spans. A further one holds a thread's records. */
guint tks_spans_n_layers(const TksRowView *row);
TksArea tks_spans_area(const TksRowView *row);

/* How much of a bin the layer's spans cover, from 0 to 1. */
double tks_spans_share(const TksBand *band, const TksLayer *layer, guint bin);

char *tks_span_name(const TksRowView *row, const TksLayer *layer, guint32 label);

/* Without width if it is not on view. */
TksArea tks_span_box(const TksRowView *row, const TksLayer *layer, const TksBlock *block);

void tks_spans_hit(const TksRowView *row, double x, double y, TksHit *hit);
