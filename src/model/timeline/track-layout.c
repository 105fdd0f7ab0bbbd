#include "model/timeline/track-layout.h"

#include "base/error.h"
#include "model/timeline/track-groups.h"

enum {
    HEADING_HEIGHT = 22,
    DEPTH_HEIGHT = 18,
    SHORT_PAIR_HEIGHT = 44,
    SHORT_CPU_HEIGHT = 22,
    FEW_CPUS = 4,
    GATHERED_DEPTHS = 4, /* of each gathered lane but the first, lest its calls hide the others */
};

static const int row_heights[] = {
    [TKS_DRAW_PAIR] = 60,
    [TKS_DRAW_EVENT] = 24,
    [TKS_DRAW_LANE] = 26,
    [TKS_DRAW_SPANS] = 22,
    [TKS_DRAW_COUNTER] = 48,
    [TKS_DRAW_FIELD] = 48,
    [TKS_DRAW_WAVEFORM] = 34,
    [TKS_DRAW_CPU] = 34,
    [TKS_DRAW_THREAD] = 32,
    [TKS_DRAW_SYSCALLS] = DEPTH_HEIGHT,
    [TKS_DRAW_HANDLER] = DEPTH_HEIGHT,
};

typedef struct {
    TksTrackLayout *layout;
    const TksTrackList *list;
    const TksTrackGroup *gathered; /* these three are nullable */
    const char *search;
    const char *chosen_pair;
} Builder;

static void add_row(TksTrackLayout *layout, const TksTrackGroup *group, TksTrack *track,
                    guint depth, int height)
{
    TksTrackRow row = {group, track, depth, layout->height, height};

    g_array_append_val(layout->rows, row);
    layout->height += height;
}

static int height_of(const Builder *builder, const TksTrackGroup *group, const TksTrack *track)
{
    guint n = group->tracks->len;

    if (track->drawing == TKS_DRAW_PAIR && n > 2 && (n <= TKS_FEW_PAIRS || !builder->chosen_pair))
        return SHORT_PAIR_HEIGHT;
    if (track->drawing == TKS_DRAW_CPU && n > FEW_CPUS && group != builder->gathered)
        return SHORT_CPU_HEIGHT;
    return track->owner ? DEPTH_HEIGHT : row_heights[track->drawing];
}

static void add_track(const Builder *builder, const TksTrackGroup *group, TksTrack *track)
{
    guint n_rows = tks_track_n_rows(track);

    if (n_rows > 1 && tks_track_list_get_flag(builder->list, track->id, TKS_FLAG_FOLDED))
        n_rows = 1;
    if (group == builder->gathered &&
        track->lane != ((const TksTrack *)group->tracks->pdata[0])->lane)
        n_rows = MIN(n_rows, GATHERED_DEPTHS);
    add_row(builder->layout, group, track, 0, height_of(builder, group, track));
    for (guint depth = 1; depth < n_rows; depth++)
        add_row(builder->layout, group, track, depth, DEPTH_HEIGHT);
}

static gboolean contains(const char *name, const char *search)
{
    g_autofree char *folded = name ? g_utf8_casefold(name, -1) : NULL;

    return folded && strstr(folded, search);
}

/* A track that stands under a thread's shares its flags. */
static gboolean has_flag(const Builder *builder, const TksTrack *track, TksTrackFlag flag)
{
    return tks_track_list_get_flag(builder->list, track->id, flag) ||
           (track->owner && tks_track_list_get_flag(builder->list, track->owner, flag));
}

static gboolean is_shown_in(const Builder *builder, const TksTrackGroup *group,
                            const TksTrack *track)
{
    if (has_flag(builder, track, TKS_FLAG_HIDDEN) ||
        (track->owner && tks_track_list_get_flag(builder->list, track->owner, TKS_FLAG_FOLDED)))
        return FALSE;
    if (group == builder->gathered)
        return TRUE;
    if (builder->gathered && g_ptr_array_find(builder->gathered->tracks, track, NULL))
        return FALSE;
    if (has_flag(builder, track, TKS_FLAG_PINNED))
        return group == builder->layout->pinned;
    if (builder->search)
        return contains(group->name, builder->search) || contains(track->name, builder->search) ||
               contains(track->detail, builder->search);
    return track->drawing != TKS_DRAW_PAIR || !builder->chosen_pair ||
           group->tracks->len <= TKS_FEW_PAIRS || g_str_equal(track->id, builder->chosen_pair);
}

static void add_group(const Builder *builder, const TksTrackGroup *group, gboolean may_fold)
{
    gboolean is_folded =
        may_fold && tks_track_list_get_flag(builder->list, group->id, TKS_FLAG_FOLDED);
    gboolean has_heading = FALSE;

    if (tks_track_list_get_flag(builder->list, group->id, TKS_FLAG_HIDDEN))
        return;
    for (guint i = 0; i < group->tracks->len && !(has_heading && is_folded); i++) {
        TksTrack *track = group->tracks->pdata[i];

        if (!is_shown_in(builder, group, track))
            continue;
        if (!has_heading)
            add_row(builder->layout, group, NULL, 0, HEADING_HEIGHT);
        has_heading = TRUE;
        if (!is_folded)
            add_track(builder, group, track);
    }
}

void tks_track_layout_init(TksTrackLayout *layout, const TksTrackList *list, const char *search,
                           const char *chosen_pair)
{
    const GPtrArray *groups = tks_track_list_groups(list);
    Builder builder = {layout, list, tks_track_list_gathered(list), search, chosen_pair};

    *layout = (TksTrackLayout){g_array_new(FALSE, FALSE, sizeof(TksTrackRow)),
                               tks_track_group_new("pinned", _("Pinned")), 0, 0};
    for (guint g = 0; g < groups->len; g++) {
        const TksTrackGroup *group = groups->pdata[g];

        for (guint i = 0; i < group->tracks->len; i++)
            if (has_flag(&builder, group->tracks->pdata[i], TKS_FLAG_PINNED))
                g_ptr_array_add(layout->pinned->tracks, tks_track_ref(group->tracks->pdata[i]));
    }
    if (builder.gathered)
        add_group(&builder, builder.gathered, TRUE);
    add_group(&builder, layout->pinned, TRUE);
    layout->pinned_height = layout->height;
    for (guint g = 0; g < groups->len; g++)
        add_group(&builder, groups->pdata[g], !search);
}

void tks_track_layout_clear(TksTrackLayout *layout)
{
    g_clear_pointer(&layout->rows, g_array_unref);
    g_clear_pointer(&layout->pinned, tks_track_group_unref);
}
