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
/* The part of a row's area that its spans take. */
TksArea tks_spans_area_of(const TksTrack *track, guint depth, TksArea area);
TksArea tks_spans_area(const TksRowView *row);
/* The part of a CPU's row below its threads. */
TksArea tks_handlers_area(TksArea area);

/* How much of a bin the layer's spans cover, from 0 to 1. */
double tks_spans_share(const TksBand *band, const TksLayer *layer, guint bin);

char *tks_span_name(const TksRowView *row, const TksLayer *layer, guint32 label);

/* Without width if it is not on view. */
TksArea tks_span_box(const TksRowView *row, const TksLayer *layer, const TksBlock *block);

void tks_scheduled_paint(const TksRowView *row);
/* FALSE if no handler or system call is at the point. */
gboolean tks_scheduled_hit(const TksRowView *row, double x, double y, TksHit *hit);

void tks_spans_hit(const TksRowView *row, double x, double y, TksHit *hit);
