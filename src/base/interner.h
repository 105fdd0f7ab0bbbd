/* Numbers distinct texts from 0, without copying or terminating the text that is looked up. */
#pragma once

#include "base/int-map.h"
#include "base/text.h"

typedef struct TksInterner TksInterner;

TksInterner *tks_interner_new(void);
void tks_interner_free(TksInterner *interner);

guint32 tks_interner_add(TksInterner *interner, TksText text);

/* TKS_NONE if the text was never added. */
guint32 tks_interner_find(const TksInterner *interner, TksText text);

/* Terminated, and valid as long as the interner. */
TksText tks_interner_get(const TksInterner *interner, guint32 index);

guint32 tks_interner_count(const TksInterner *interner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksInterner, tks_interner_free)
