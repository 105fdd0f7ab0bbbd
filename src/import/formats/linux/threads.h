/* A kernel trace's lanes: one for each thread, and one for idle on each CPU. */
#pragma once

#include "store/catalog.h"

#define TKS_UNKNOWN_THREAD (-1)

typedef struct TksThreads TksThreads;

TksThreads *tks_threads_new(TksCatalog *catalog);
void tks_threads_free(TksThreads *threads);

/* Finds the lane or adds it. The CPU only matters for thread 0 and TKS_UNKNOWN_THREAD. */
guint32 tks_threads_lane(TksThreads *threads, gint32 id, guint16 cpu);

/* The same for a thread that the scheduler names. Its last name counts. */
guint32 tks_threads_named_lane(TksThreads *threads, gint32 id, guint16 cpu, TksText name);

/* A name from the kernel's cache, which may be stale, so the scheduler's comes first. */
void tks_threads_offer_name(TksThreads *threads, gint32 id, TksText name);

/* Gives the lanes their names, and their processes' names. */
void tks_threads_finish(TksThreads *threads);
