/* The Common Trace Format 1.8, as Zephyr and LTTng write it. */
#include "import/formats/ctf/files.h"
#include "import/formats/ctf/functions.h"
#include "import/formats/ctf/lttng.h"
#include "import/formats/ctf/zephyr.h"
#include "import/formats/linux/deriver.h"
#include "import/io/folder.h"

enum {
    CONVINCING_SWITCHES = 2
};

typedef struct {
    TksImport *import;
    TksTrackers *trackers;
    TksDeriver *deriver;
    TksCtfFunctions *functions;
    TksZephyr *zephyr;
    TksLttng lttng;
} Reader;

/* A lone stream is recognised only to say what it lacks. */
static TksFit probe(const TksProbe *probe)
{
    if (tks_folder_metadata_version(probe->head) || tks_ctf_starts_with_packet(probe->head))
        return TKS_FIT_MAGIC;
    return tks_ctf_count_zephyr_switches(probe->head) >= CONVINCING_SWITCHES ? TKS_FIT_SPECIFIC
                                                                             : TKS_FIT_NONE;
}

static guint32 find_lane(const Reader *reader, const TksCtfEvent *event)
{
    guint32 lane = TKS_NONE;

    if (event->producer == TKS_CTF_ZEPHYR)
        lane = tks_zephyr_follow(reader->zephyr, event);
    else if (event->producer != TKS_CTF_OTHER)
        lane = tks_lttng_find_lane(&reader->lttng, event);
    if (lane != TKS_NONE)
        return lane;
    return event->record.cpu != TKS_NO_CPU
               ? tks_threads_cpu_lane(reader->trackers->threads, event->record.cpu)
               : tks_catalog_add_lane(reader->import->catalog, tks_text(event->stream));
}

static gboolean add_event(const Reader *reader, TksCtfEvent *event, GError **error)
{
    guint64 order = tks_import_take_order(reader->import);

    event->record.lane = find_lane(reader, event);
    if (!tks_import_add_ordered(reader->import, &event->record, order, TKS_NOWHERE, error))
        return FALSE;
    if (event->producer == TKS_CTF_LTTNG_KERNEL) {
        tks_deriver_add(reader->deriver, &event->record);
    } else if (event->producer != TKS_CTF_OTHER &&
               !tks_ctf_functions_follow(reader->functions, event, error)) {
        return FALSE;
    }
    return tks_sink_check(&reader->trackers->sink, error);
}

static gboolean add_events(TksImport *import, TksCtfEvents *events, GError **error)
{
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);
    g_autoptr(TksDeriver) deriver = tks_deriver_new(trackers);
    g_autoptr(TksCtfFunctions) functions = tks_ctf_functions_new(&trackers->sink);
    g_autoptr(TksZephyr) zephyr = tks_zephyr_new(trackers);
    Reader reader = {import, trackers, deriver, functions, zephyr, {0}};
    const GArray *gaps = tks_ctf_events_gaps(events);
    GError *failure = NULL;
    TksCtfEvent event;

    tks_lttng_init(&reader.lttng, trackers);
    trackers->sink.place = TKS_NOWHERE;
    for (guint i = 0; i < gaps->len; i++)
        tks_sink_add_gap(&trackers->sink, &g_array_index(gaps, TksGap, i));
    while (tks_ctf_events_take(events, &event, &failure) && add_event(&reader, &event, &failure))
        continue;
    if (failure) {
        g_propagate_error(error, failure);
        return FALSE;
    }
    tks_ctf_functions_finish(functions);
    tks_deriver_finish(deriver);
    return tks_trackers_finish(trackers, error);
}

static gboolean read_folder(TksImport *import, GError **error)
{
    const char *folder = tks_source_folder(import->source);
    g_autoptr(TksCtfEvents) events = NULL;

    if (!folder)
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("This is only a part of a CTF trace. Open the folder that holds both the "
                          "streams and a file named “metadata”. For Zephyr, copy that from "
                          "subsys/tracing/ctf/tsdl in the firmware’s source tree."));
    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    events = tks_ctf_events_load(import, folder, error);
    return events && add_events(import, events, error);
}

const TksFormat tks_format_ctf = {"ctf", FALSE, probe, read_folder};
