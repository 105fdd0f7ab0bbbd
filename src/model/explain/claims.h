/* What happened inside an interval, as claims on stretches of its time. */
#pragma once

#include "model/explain/explain.h"

/* What a claim is about. Equal ones in different intervals are the same thing. */
typedef struct {
    guint32 id;           /* an event; for what the kernel did, a number from the reader's labels */
    guint8 kind;          /* TksCauseKind */
    guint8 is_label;      /* which of the two `id` is */
    guint16 is_elsewhere; /* it is in another lane than the interval */
} TksFactor;

static inline guint64 tks_factor_key(TksFactor factor)
{
    return (guint64)factor.id << 32 | (guint64)factor.kind << 2 | (guint64)factor.is_label << 1 |
           factor.is_elsewhere;
}

typedef struct {
    TksStretch stretch;
    TksFactor factor;
    guint32 event;
    guint32 lane;
    guint64 occurrence; /* numbers them in order; the pieces of one share a number */
} TksClaim;

GArray *tks_claims_new(void);

/* Sorts the claims, and gives each moment to the one that began last, as nested spans need. */
void tks_claims_flatten(GArray *claims);

/* Cuts what `taken` claims out of `claims`. Both are flat. */
void tks_claims_subtract(GArray *claims, GArray *taken);
