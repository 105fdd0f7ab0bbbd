#include "model/explain/path.h"

TksPath *tks_path_new(void)
{
    TksPath *path = g_new(TksPath, 1);

    path->stretches = g_array_new(FALSE, FALSE, sizeof(TksPathStretch));
    path->hops = g_array_new(FALSE, FALSE, sizeof(TksHop));
    path->absences = g_array_new(FALSE, FALSE, sizeof(TksAbsence));
    return path;
}

void tks_path_free(TksPath *path)
{
    g_array_unref(path->stretches);
    g_array_unref(path->hops);
    g_array_unref(path->absences);
    g_free(path);
}

gboolean tks_path_is_whole(const TksPath *path)
{
    return path->stretches->len == 0 ||
           tks_path_stretch(path, path->stretches->len - 1)->detail != TKS_DETAIL_TOO_FULL;
}

const TksPathStretch *tks_path_stretch_at(const TksPath *path, TksTime time)
{
    guint low = 0;

    for (guint high = path->stretches->len - 1; low < high;) {
        guint middle = low + (high - low) / 2;

        if (tks_path_stretch(path, middle)->stretch.to <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return tks_path_stretch(path, low);
}

GStrv tks_path_via(const TksPath *path, guint32 hop, const TksRecording *recording)
{
    GPtrArray *names = g_ptr_array_new();

    for (; hop != 0; hop = tks_path_hop(path, hop)->parent)
        g_ptr_array_insert(names, 0,
                           tks_text_dup(tks_lane_bare_name(tks_catalog_lane(
                               recording->catalog, tks_path_hop(path, hop)->lane))));
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

const char *tks_path_kind_key(TksPathKind kind)
{
    static const char *const keys[] = {"running",   "event",   "interrupt", "preempted",
                                       "throttled", "timer",   "device",    "unknown",
                                       "lost_end",  "restart", "overrun"};

    return keys[kind];
}
