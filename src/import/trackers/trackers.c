#include "import/trackers/trackers.h"

TksTrackers *tks_trackers_new(TksImport *import)
{
    TksTrackers *trackers = g_new(TksTrackers, 1);

    tks_sink_init(&trackers->sink, import);
    trackers->threads = tks_threads_new(import->catalog);
    trackers->sched = tks_sched_new(&trackers->sink);
    trackers->links = tks_links_new(&trackers->sink);
    return trackers;
}

void tks_trackers_free(TksTrackers *trackers)
{
    tks_links_free(trackers->links);
    tks_sched_free(trackers->sched);
    tks_threads_free(trackers->threads);
    tks_sink_clear(&trackers->sink);
    g_free(trackers);
}

gboolean tks_trackers_finish(TksTrackers *trackers, GError **error)
{
    tks_sched_finish(trackers->sched);
    tks_threads_finish(trackers->threads);
    return tks_sink_check(&trackers->sink, error);
}
