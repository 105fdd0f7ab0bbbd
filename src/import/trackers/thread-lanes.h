/* The lanes of a source that has threads in processes, whose names may come at any point. An id
 * is a number or any other text. */
#pragma once

#include "store/catalog.h"

typedef struct TksThreadLanes TksThreadLanes;

TksThreadLanes *tks_thread_lanes_new(TksCatalog *catalog);
void tks_thread_lanes_free(TksThreadLanes *threads);

/* An empty `thread` is the process's main thread. */
guint32 tks_thread_lanes_add(TksThreadLanes *threads, TksText process, TksText thread);

/* The last name holds. Naming adds no lane. */
void tks_thread_lanes_name_thread(TksThreadLanes *threads, TksText process, TksText thread,
                                  TksText name);
void tks_thread_lanes_name_process(TksThreadLanes *threads, TksText process, TksText name);

/* Gives every lane its ids, its process and a name of the form NAME-TID. */
void tks_thread_lanes_finish(TksThreadLanes *threads);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksThreadLanes, tks_thread_lanes_free)
