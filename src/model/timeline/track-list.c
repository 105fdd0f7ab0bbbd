#include "model/timeline/track-list.h"

#include "base/error.h"
#include "model/timeline/track-groups.h"
#include "model/timeline/track-layout.h"
#include "model/timeline/track-private.h"

#define PINNED_ID "group/pinned"

struct TksTrackList {
    TksRecording *recording;
    GPtrArray *groups;
    GHashTable *flags;       /* id: a bit for each flag */
    char *search;            /* nullable; case-folded */
    char *chosen_pair;       /* nullable: a track's id */
    TksTrackGroup *gathered; /* nullable */
    TksPriority *priorities; /* nullable; by lane */
    TksTrackLayout *layout;  /* its rows are NULL until they are asked for */
};

static TksTrackList *list_new(TksRecording *recording, GPtrArray *groups)
{
    TksTrackList *list = g_new0(TksTrackList, 1);

    list->recording = tks_recording_ref(recording);
    list->groups = groups;
    list->flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    list->layout = g_new0(TksTrackLayout, 1);
    return list;
}

TksTrackList *tks_track_list_new(TksRecording *recording)
{
    TksTrackList *list = list_new(recording, tks_track_groups_of(recording));

    for (guint i = 0; i < list->groups->len; i++) {
        const TksTrackGroup *group = list->groups->pdata[i];

        if (group->starts_folded)
            tks_track_list_set_flag(list, group->id, TKS_FLAG_FOLDED, TRUE);
    }
    return list;
}

void tks_track_list_free(TksTrackList *list)
{
    tks_track_layout_clear(list->layout);
    g_free(list->layout);
    g_free(list->search);
    g_free(list->chosen_pair);
    g_free(list->priorities);
    g_clear_pointer(&list->gathered, tks_track_group_unref);
    g_hash_table_unref(list->flags);
    g_ptr_array_unref(list->groups);
    tks_recording_unref(list->recording);
    g_free(list);
}

/* NULL if none of its tracks is among the ids. With no ids, all are. */
static TksTrackGroup *copy_group(const TksTrackGroup *group, GHashTable *ids)
{
    TksTrackGroup *part = NULL;

    for (guint i = 0; group && i < group->tracks->len; i++) {
        TksTrack *track = group->tracks->pdata[i];

        if (ids && !g_hash_table_contains(ids, track->id))
            continue;
        if (!part)
            part = tks_track_group_new(strchr(group->id, '/') + 1, group->name);
        g_ptr_array_add(part->tracks, tks_track_ref(track));
    }
    return part;
}

static void copy_chosen(TksTrackList *copy, const TksTrackList *list, const char *const *ids)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);

    for (; *ids; ids++)
        g_hash_table_add(chosen, (gpointer)*ids);
    copy->gathered = copy_group(list->gathered, chosen);
    for (guint i = 0; i < list->groups->len; i++) {
        TksTrackGroup *part = copy_group(list->groups->pdata[i], chosen);

        if (part)
            g_ptr_array_add(copy->groups, part);
    }
}

TksTrackList *tks_track_list_copy(const TksTrackList *list, const char *const *ids)
{
    TksTrackList *copy = list_new(list->recording, tks_track_groups_new());
    GHashTableIter iter;
    gpointer id, bits;

    if (list->priorities)
        copy->priorities = g_memdup2(list->priorities, list->recording->catalog->lanes->len *
                                                           sizeof *list->priorities);
    if (ids) {
        copy_chosen(copy, list, ids);
        return copy;
    }
    for (guint i = 0; i < list->groups->len; i++)
        g_ptr_array_add(copy->groups, tks_track_group_ref(list->groups->pdata[i]));
    for (g_hash_table_iter_init(&iter, list->flags); g_hash_table_iter_next(&iter, &id, &bits);)
        g_hash_table_insert(copy->flags, g_strdup(id), bits);
    copy->search = g_strdup(list->search);
    copy->chosen_pair = g_strdup(list->chosen_pair);
    copy->gathered = copy_group(list->gathered, NULL);
    return copy;
}

TksRecording *tks_track_list_recording(const TksTrackList *list)
{
    return list->recording;
}

const GPtrArray *tks_track_list_groups(const TksTrackList *list)
{
    return list->groups;
}

/* NULL if there is none; the caller gets the list's reference. */
static TksTrackGroup *take_group(TksTrackList *list, const char *id)
{
    tks_track_layout_clear(list->layout);
    for (guint i = 0; i < list->groups->len; i++)
        if (g_str_equal(((const TksTrackGroup *)list->groups->pdata[i])->id, id))
            return g_ptr_array_steal_index(list->groups, i);
    return NULL;
}

/* Whether a group is what people open such a recording to see: its CPUs, waveforms or calls. */
static gboolean is_main_picture(const TksTrackGroup *group)
{
    for (guint i = 0; i < group->tracks->len; i++) {
        const TksTrack *track = group->tracks->pdata[i];

        if (track->drawing == TKS_DRAW_CPU || track->drawing == TKS_DRAW_WAVEFORM ||
            tks_track_n_rows(track) > 1)
            return TRUE;
    }
    return FALSE;
}

#define NO_COLOUR G_MAXUINT

static gboolean has_colour(gconstpointer track, gconstpointer colour)
{
    return ((const TksTrack *)track)->colour == GPOINTER_TO_UINT(colour);
}

static void colour_pairs(GPtrArray *tracks, const TksTrackList *before)
{
    for (guint i = 0; i < tracks->len; i++) {
        TksTrack *track = tracks->pdata[i];
        const TksTrack *earlier = tks_track_list_find(before, track->id);

        track->colour = earlier ? earlier->colour : NO_COLOUR;
    }
    for (guint i = 0; i < tracks->len; i++) {
        TksTrack *track = tracks->pdata[i];

        for (guint colour = i; track->colour == NO_COLOUR; colour++)
            if (!g_ptr_array_find_with_equal_func(tracks, GUINT_TO_POINTER(colour), has_colour,
                                                  NULL))
                track->colour = colour;
    }
}

/* Pairs come first, unless there are enough to push the main picture out of view. */
void tks_track_list_set_pairs(TksTrackList *list, TksIntervals *const *pairs, guint n_pairs)
{
    g_autoptr(TksTrackGroup) group = tks_track_group_new("pairs", _("Pairs"));
    TksTrackGroup *old;
    guint index;

    for (guint i = 0; i < n_pairs; i++)
        g_ptr_array_add(group->tracks, tks_track_new_pair(pairs[i]));
    colour_pairs(group->tracks, list);
    if ((old = take_group(list, group->id)))
        tks_track_group_unref(old);
    index = !list->chosen_pair && n_pairs > TKS_FEW_PAIRS && list->groups->len > 0 &&
            is_main_picture(list->groups->pdata[0]);
    if (group->tracks->len > 0)
        g_ptr_array_insert(list->groups, (int)index, g_steal_pointer(&group));
}

void tks_track_list_choose_pair(TksTrackList *list, const char *name)
{
    g_free(list->chosen_pair);
    list->chosen_pair = g_strconcat("pair/", name, NULL);
    tks_track_layout_clear(list->layout);
}

void tks_track_list_grow(TksTrackList *list, TksRecording *recording)
{
    static const char *const kept_ids[] = {"pairs", "fields"};
    guint n_lanes = list->recording->catalog->lanes->len;
    TksTrackList *later = tks_track_list_new(recording);
    TksTrackList earlier;
    GHashTableIter iter;
    gpointer id, bits;

    tks_track_list_scatter(list);
    for (guint i = 0; i < G_N_ELEMENTS(kept_ids); i++) {
        g_autoptr(TksTrackGroup) named = tks_track_group_new(kept_ids[i], "");
        TksTrackGroup *kept = take_group(list, named->id);

        if (kept)
            g_ptr_array_insert(later->groups, (int)MIN(i, later->groups->len), kept);
    }
    /* Only a group that is new starts folded. */
    for (guint i = 0; i < list->groups->len; i++)
        g_hash_table_remove(later->flags, ((const TksTrackGroup *)list->groups->pdata[i])->id);
    for (g_hash_table_iter_init(&iter, list->flags); g_hash_table_iter_next(&iter, &id, &bits);)
        g_hash_table_insert(later->flags, g_strdup(id), bits);
    later->search = g_steal_pointer(&list->search);
    later->chosen_pair = g_steal_pointer(&list->chosen_pair);
    if (recording->catalog->lanes->len == n_lanes)
        later->priorities = g_steal_pointer(&list->priorities);
    earlier = *list;
    *list = *later;
    *later = earlier;
    tks_track_list_free(later);
}

void tks_track_list_add_field(TksTrackList *list, TksTrack *track)
{
    TksTrackGroup *group = tks_track_group_new("fields", _("Fields"));
    g_autoptr(TksTrackGroup) old = take_group(list, group->id);

    for (guint i = 0; old && i < old->tracks->len; i++)
        if (!g_str_equal(((const TksTrack *)old->tracks->pdata[i])->id, track->id))
            g_ptr_array_add(group->tracks, tks_track_ref(old->tracks->pdata[i]));
    g_ptr_array_add(group->tracks, tks_track_ref(track));
    g_ptr_array_insert(list->groups, (int)MIN(list->groups->len, 1), group);
}

typedef gboolean (*Matcher)(const TksTrack *track, gconstpointer key);

static TksTrack *find(const TksTrackList *list, Matcher matches, gconstpointer key,
                      const TksTrackGroup **owner)
{
    for (guint g = 0; g < list->groups->len; g++) {
        const TksTrackGroup *group = list->groups->pdata[g];

        for (guint i = 0; i < group->tracks->len; i++) {
            if (!matches(group->tracks->pdata[i], key))
                continue;
            if (owner)
                *owner = group;
            return group->tracks->pdata[i];
        }
    }
    return NULL;
}

static gboolean has_id(const TksTrack *track, gconstpointer id)
{
    return g_str_equal(track->id, id);
}

static gboolean draws_lane(const TksTrack *track, gconstpointer lane)
{
    return track->lane == *(const guint32 *)lane && track->event == TKS_NONE;
}

static gboolean draws_lane_work(const TksTrack *track, gconstpointer lane)
{
    return draws_lane(track, lane) &&
           (track->drawing == TKS_DRAW_THREAD || track->drawing == TKS_DRAW_SPANS);
}

TksTrack *tks_track_list_find(const TksTrackList *list, const char *id)
{
    return find(list, has_id, id, NULL);
}

TksTrack *tks_track_list_find_lane(const TksTrackList *list, guint32 lane)
{
    TksTrack *work;

    if (lane == TKS_NONE)
        return NULL;
    work = find(list, draws_lane_work, &lane, NULL);
    return work ? work : find(list, draws_lane, &lane, NULL);
}

static gboolean is_like(const TksTrack *track, gconstpointer data)
{
    const TksTrack *model = data;
    guint32 number = track->drawing == TKS_DRAW_CPU       ? track->cpu
                     : track->drawing == TKS_DRAW_HANDLER ? track->event
                                                          : track->lane;

    return track->drawing == model->drawing && number == model->lane;
}

TksTrack *tks_track_list_find_drawing(const TksTrackList *list, TksDrawing drawing, guint32 number)
{
    return find(list, is_like, &(TksTrack){.drawing = drawing, .lane = number}, NULL);
}

void tks_track_list_gather(TksTrackList *list, const char *title, TksTrack *track)
{
    const char *id = track->owner ? track->owner : track->id;
    const TksTrackGroup *home = NULL;

    if (!find(list, has_id, id, &home))
        return;
    if (!list->gathered)
        list->gathered = tks_track_group_new("gathered", title);
    for (guint i = 0; i < home->tracks->len; i++) {
        TksTrack *member = home->tracks->pdata[i];

        if ((has_id(member, id) || g_strcmp0(member->owner, id) == 0) &&
            !g_ptr_array_find(list->gathered->tracks, member, NULL))
            g_ptr_array_add(list->gathered->tracks, tks_track_ref(member));
    }
    tks_track_list_set_flag(list, id, TKS_FLAG_HIDDEN, FALSE);
}

void tks_track_list_scatter(TksTrackList *list)
{
    tks_track_layout_clear(list->layout);
    if (list->gathered)
        g_hash_table_remove(list->flags, list->gathered->id);
    g_clear_pointer(&list->gathered, tks_track_group_unref);
}

const TksTrackGroup *tks_track_list_gathered(const TksTrackList *list)
{
    return list->gathered;
}

void tks_track_list_set_priorities(TksTrackList *list, TksPriority *priorities)
{
    g_free(list->priorities);
    list->priorities = priorities;
}

char *tks_track_list_format_priority(const TksTrackList *list, const TksTrack *track)
{
    return list->priorities && track->drawing == TKS_DRAW_THREAD
               ? tks_priority_format(list->recording, track->lane, list->priorities[track->lane])
               : NULL;
}

static guint bits_of(const TksTrackList *list, const char *id)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(list->flags, id));
}

gboolean tks_track_list_get_flag(const TksTrackList *list, const char *id, TksTrackFlag flag)
{
    return (bits_of(list, id) >> flag & 1) != 0;
}

void tks_track_list_set_flag(TksTrackList *list, const char *id, TksTrackFlag flag, gboolean on)
{
    guint bits = (bits_of(list, id) & ~(1u << flag)) | (guint)(on != FALSE) << flag;

    /* A group may start folded, so its having no flag is worth saving. */
    if (bits == 0 && !g_str_has_prefix(id, "group/"))
        g_hash_table_remove(list->flags, id);
    else
        g_hash_table_insert(list->flags, g_strdup(id), GUINT_TO_POINTER(bits));
    tks_track_layout_clear(list->layout);
}

void tks_track_list_show_all(TksTrackList *list)
{
    GHashTableIter iter;
    gpointer bits;

    for (g_hash_table_iter_init(&iter, list->flags); g_hash_table_iter_next(&iter, NULL, &bits);)
        g_hash_table_iter_replace(
            &iter, GUINT_TO_POINTER(GPOINTER_TO_UINT(bits) & ~(1u << TKS_FLAG_HIDDEN)));
    tks_track_layout_clear(list->layout);
}

void tks_track_list_set_search(TksTrackList *list, const char *text)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(text ? text : "", -1));

    g_free(list->search);
    list->search = *valid ? g_utf8_casefold(valid, -1) : NULL;
    tks_track_layout_clear(list->layout);
}

static const TksTrackRow *first_row_of(const TksTrackList *list, const TksTrack *track)
{
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(list, &n_rows);

    for (guint i = 0; i < n_rows; i++)
        if (rows[i].track == track)
            return &rows[i];
    return NULL;
}

const TksTrackRow *tks_track_list_reveal(TksTrackList *list, const char *id)
{
    const TksTrackGroup *group = NULL;
    const TksTrack *track = find(list, has_id, id, &group);
    const char *group_id;

    if (!track)
        return NULL;
    group_id = tks_track_list_get_flag(list, track->id, TKS_FLAG_PINNED) ? PINNED_ID : group->id;
    tks_track_list_set_flag(list, track->id, TKS_FLAG_HIDDEN, FALSE);
    tks_track_list_set_flag(list, group_id, TKS_FLAG_HIDDEN, FALSE);
    tks_track_list_set_flag(list, group_id, TKS_FLAG_FOLDED, FALSE);
    if (!first_row_of(list, track))
        tks_track_list_set_search(list, NULL);
    return first_row_of(list, track);
}

/* Each word is a digit, which holds the flags, and an escaped id. */
char *tks_track_list_save_flags(const TksTrackList *list)
{
    g_autoptr(GList) ids = g_list_sort(g_hash_table_get_keys(list->flags), (GCompareFunc)strcmp);
    GString *text = g_string_new(NULL);

    for (const GList *id = ids; id; id = id->next) {
        g_string_append_printf(text, "%s%u", id == ids ? "" : " ", bits_of(list, id->data));
        g_string_append_uri_escaped(text, id->data, "/:", FALSE);
    }
    return g_string_free(text, FALSE);
}

void tks_track_list_restore_flags(TksTrackList *list, const char *text)
{
    g_auto(GStrv) words = tks_option_split(text, " ");

    for (char **word = words; *word; word++) {
        int bits = g_ascii_digit_value(**word);
        char *id = bits >= 0 ? g_uri_unescape_string(*word + 1, NULL) : NULL;

        if (id)
            g_hash_table_insert(list->flags, id, GINT_TO_POINTER(bits % (1 << TKS_N_FLAGS)));
    }
    tks_track_layout_clear(list->layout);
}

static const TksTrackLayout *layout_of(const TksTrackList *list)
{
    if (!list->layout->rows)
        tks_track_layout_init(list->layout, list, list->search, list->chosen_pair);
    return list->layout;
}

const TksTrackRow *tks_track_list_rows(const TksTrackList *list, guint *n_rows)
{
    *n_rows = layout_of(list)->rows->len;
    return (const TksTrackRow *)list->layout->rows->data;
}

int tks_track_list_height(const TksTrackList *list)
{
    return layout_of(list)->height;
}

int tks_track_list_pinned_height(const TksTrackList *list)
{
    return layout_of(list)->pinned_height;
}

guint tks_track_list_row_at(const TksTrackList *list, double y)
{
    guint low = 0;
    guint high;
    const TksTrackRow *rows = tks_track_list_rows(list, &high);

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if (rows[middle].y + rows[middle].height <= y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
