/* Puts the kernel events of a trace in time order. They come in bundles, each of one CPU and up to
 * seconds late, so the bundles are set aside as they are and merged at the end. */
#pragma once

#include "import/formats/perfetto/clocks.h"
#include "import/trackers/sink.h"

typedef enum {
    TKS_BUNDLED_MESSAGE,
    TKS_BUNDLED_SWITCH, /* these two are compact */
    TKS_BUNDLED_WAKING,
} TksBundledForm;

typedef struct {
    TksTime time;
    TksText text; /* an FtraceEvent, or the name of the thread that comes in or is woken */
    gint64 state; /* prev_state, or target_cpu */
    gint32 thread;
    gint32 priority;
    gint16 flags; /* common_flags, or -1 */
    guint8 form;
    guint8 follows_loss; /* on its CPU */
} TksBundledEvent;

typedef struct {
    guint16 cpu;
    guint32 symbols; /* as it was added */
    TksPlace place;
} TksBundleOrigin;

typedef struct TksBundles TksBundles;

TksBundles *tks_bundles_new(TksSink *sink);
void tks_bundles_free(TksBundles *bundles);

/* `wire` walks an FtraceEventBundle. */
gboolean tks_bundles_add(TksBundles *bundles, TksWire wire, guint32 symbols, guint64 offset,
                         GError **error);

/* Bundles of any CPU may be missing here. */
void tks_bundles_lose(TksBundles *bundles);

typedef gboolean (*TksBundledFunc)(gpointer data, const TksBundledEvent *event,
                                   const TksBundleOrigin *origin, GError **error);

/* After the last bundle. Gaps go to the sink before the first event. */
gboolean tks_bundles_merge(TksBundles *bundles, TksPerfettoClocks *clocks, TksBundledFunc func,
                           gpointer data, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksBundles, tks_bundles_free)
