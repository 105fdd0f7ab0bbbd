/* The lanes of a source that has threads in processes, whose names may come at any point. An id
 * is a number or any other text. */
#pragma once

#include "store/catalog.h"

typedef struct TksThreads TksThreads;

TksThreads *tks_threads_new(TksCatalog *catalog);
void tks_threads_free(TksThreads *threads);

/* An empty `thread` is the process's main thread. */
guint32 tks_threads_add_lane(TksThreads *threads, TksText process, TksText thread);

/* The last name holds. Naming adds no lane. */
void tks_threads_name_thread(TksThreads *threads, TksText process, TksText thread, TksText name);
void tks_threads_name_process(TksThreads *threads, TksText process, TksText name);

/* Gives every lane its ids, its process and a name of the form NAME-TID. */
void tks_threads_finish(TksThreads *threads);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksThreads, tks_threads_free)
