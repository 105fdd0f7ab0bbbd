/* Lengths dealt out to piles in scratch space, so that one scan serves any number of passes. */
#pragma once

#include "base/ticks.h"

typedef struct TksPiles TksPiles;

TksPiles *tks_piles_new(guint n_piles);
void tks_piles_free(TksPiles *piles);

gboolean tks_piles_add(TksPiles *piles, guint pile, guint32 label, TksLength length,
                       GError **error);

/* Return FALSE to stop. */
typedef gboolean (*TksPileFunc)(guint32 label, TksLength length, gpointer data);

/* Visits a pile in the order of adding. */
gboolean tks_piles_foreach(const TksPiles *piles, guint pile, TksPileFunc func, gpointer data,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPiles, tks_piles_free)
