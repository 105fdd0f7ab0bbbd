#include "model/timeline/track-layout.h"

#include "base/error.h"
#include "model/timeline/track-groups.h"

enum {
    HEADING_HEIGHT = 22,
    DEPTH_HEIGHT = 18,
    SHORT_PAIR_HEIGHT = 44,
};

static const int row_heights[] = {
    [TKS_DRAW_PAIR] = 60,     [TKS_DRAW_EVENT] = 24,   [TKS_DRAW_LANE] = 26,
    [TKS_DRAW_SPANS] = 22,    [TKS_DRAW_COUNTER] = 48, [TKS_DRAW_FIELD] = 48,
    [TKS_DRAW_WAVEFORM] = 34, [TKS_DRAW_CPU] = 30,     [TKS_DRAW_THREAD] = 28,
};

static void add_row(TksTrackLayout *layout, const TksTrackGroup *group, TksTrack *track,
                    guint depth, int height)
{
    TksTrackRow row = {group, track, depth, layout->height, height};

    g_array_append_val(layout->rows, row);
    layout->height += height;
}

static void add_track(TksTrackLayout *layout, const TksTrackList *list, const TksTrackGroup *group,
                      TksTrack *track)
{
    guint n_rows = tks_track_n_rows(track);

    if (n_rows > 1 && tks_track_list_get_flag(list, track->id, TKS_FLAG_FOLDED))
        n_rows = 1;
    add_row(layout, group, track, 0,
            track->drawing == TKS_DRAW_PAIR && group->tracks->len > TKS_FEW_PAIRS
                ? SHORT_PAIR_HEIGHT
                : row_heights[track->drawing]);
    for (guint depth = 1; depth < n_rows; depth++)
        add_row(layout, group, track, depth, DEPTH_HEIGHT);
}

static gboolean contains(const char *name, const char *search)
{
    g_autofree char *folded = name ? g_utf8_casefold(name, -1) : NULL;

    return folded && strstr(folded, search);
}

static void add_group(TksTrackLayout *layout, const TksTrackList *list, const TksTrackGroup *group,
                      const char *search)
{
    gboolean takes_all = !search || contains(group->name, search);
    gboolean is_folded = !search && tks_track_list_get_flag(list, group->id, TKS_FLAG_FOLDED);
    gboolean has_heading = FALSE;

    if (tks_track_list_get_flag(list, group->id, TKS_FLAG_HIDDEN))
        return;
    for (guint i = 0; i < group->tracks->len && !(has_heading && is_folded); i++) {
        TksTrack *track = group->tracks->pdata[i];

        if (tks_track_list_get_flag(list, track->id, TKS_FLAG_HIDDEN) ||
            (group != layout->pinned &&
             tks_track_list_get_flag(list, track->id, TKS_FLAG_PINNED)) ||
            !(takes_all || contains(track->name, search) || contains(track->detail, search)))
            continue;
        if (!has_heading)
            add_row(layout, group, NULL, 0, HEADING_HEIGHT);
        has_heading = TRUE;
        if (!is_folded)
            add_track(layout, list, group, track);
    }
}

void tks_track_layout_init(TksTrackLayout *layout, const TksTrackList *list, const char *search)
{
    const GPtrArray *groups = tks_track_list_groups(list);

    *layout = (TksTrackLayout){g_array_new(FALSE, FALSE, sizeof(TksTrackRow)),
                               tks_track_group_new("pinned", _("Pinned")), 0, 0};
    for (guint g = 0; g < groups->len; g++) {
        const TksTrackGroup *group = groups->pdata[g];

        for (guint i = 0; i < group->tracks->len; i++) {
            TksTrack *track = group->tracks->pdata[i];

            if (tks_track_list_get_flag(list, track->id, TKS_FLAG_PINNED))
                g_ptr_array_add(layout->pinned->tracks, tks_track_ref(track));
        }
    }
    add_group(layout, list, layout->pinned, NULL);
    layout->pinned_height = layout->height;
    for (guint g = 0; g < groups->len; g++)
        add_group(layout, list, groups->pdata[g], search);
}

void tks_track_layout_clear(TksTrackLayout *layout)
{
    g_clear_pointer(&layout->rows, g_array_unref);
    g_clear_pointer(&layout->pinned, tks_track_group_unref);
}
