/* A recording's tracks in groups, as the user arranged them, laid out in rows. It reads only the
 * catalog. It belongs to one thread; give a worker a copy. */
#pragma once

#include "model/sched/priority.h"
#include "model/timeline/track.h"

/* Read-only. */
typedef struct {
    char *id;          /* stable, and distinct from the tracks' ids */
    char *name;        /* printable */
    GPtrArray *tracks; /* TksTrack, hidden ones included */
    gboolean starts_folded;
} TksTrackGroup;

/* In logical pixels from the top of the list. */
typedef struct {
    const TksTrackGroup *group;
    TksTrack *track; /* NULL for the group's heading */
    guint depth;     /* of a row of spans, else 0 */
    int y;
    int height;
} TksTrackRow;

typedef enum {
    TKS_FLAG_FOLDED, /* a group shows only its heading, a thread its states, spans their top row */
    TKS_FLAG_PINNED, /* a track moves to a group at the top of the list */
    TKS_FLAG_HIDDEN, /* a track or a group */
    TKS_N_FLAGS,
} TksTrackFlag;

typedef struct TksTrackList TksTrackList;

TksTrackList *tks_track_list_new(TksRecording *recording);
void tks_track_list_free(TksTrackList *list);

/* Goes on to a later snapshot, arranged as before, with the same pairs and fields. */
void tks_track_list_grow(TksTrackList *list, TksRecording *recording);

/* With `ids`, the copy has just those tracks, all shown; without, it is arranged as `list` is. */
TksTrackList *tks_track_list_copy(const TksTrackList *list, const char *const *ids);

TksRecording *tks_track_list_recording(const TksTrackList *list);

/* Replaces the pairs' tracks, whose ids are "pair/NAME". A pair that had a track keeps its colour;
 * any other takes the first free one from its place in `pairs` on. */
void tks_track_list_set_pairs(TksTrackList *list, TksIntervals *const *pairs, guint n_pairs);

/* From then on, of more than a few pairs only this one and the pinned ones have rows. */
void tks_track_list_choose_pair(TksTrackList *list, const char *name);

/* Adds a reference to a track from tks_track_new_field(), in place of any with its id. */
void tks_track_list_add_field(TksTrackList *list, TksTrack *track);

/* Every TksTrackGroup in order, whatever the flags. */
const GPtrArray *tks_track_list_groups(const TksTrackList *list);

/* Each is borrowed, and NULL if there is none. A lane's is that of its states, else of its
 * spans, else the first that draws it. */
TksTrack *tks_track_list_find(const TksTrackList *list, const char *id);
TksTrack *tks_track_list_find_lane(const TksTrackList *list, guint32 lane);
/* The first with that drawing whose `cpu` (for a CPU), `event` (for a handler) or else `lane` is
 * `number`. */
TksTrack *tks_track_list_find_drawing(const TksTrackList *list, TksDrawing drawing, guint32 number);

/* Moves a track, with those that stand under it, to the end of a group above all others, which the
 * first one names. Unlike pins, this is not saved. */
void tks_track_list_gather(TksTrackList *list, const char *title, TksTrack *track);
/* Puts them all back. */
void tks_track_list_scatter(TksTrackList *list);
/* Nullable. */
const TksTrackGroup *tks_track_list_gathered(const TksTrackList *list);

/* Takes the result of tks_priorities_read(). */
void tks_track_list_set_priorities(TksTrackList *list, TksPriority *priorities);
/* NULL unless it is a thread's track, and that is known. */
char *tks_track_list_format_priority(const TksTrackList *list, const TksTrack *track);

/* Flags go by id, and are kept for ids that do not exist yet. */
gboolean tks_track_list_get_flag(const TksTrackList *list, const char *id, TksTrackFlag flag);
void tks_track_list_set_flag(TksTrackList *list, const char *id, TksTrackFlag flag, gboolean on);

/* Clears every TKS_FLAG_HIDDEN. */
void tks_track_list_show_all(TksTrackList *list);

/* Shows only pinned tracks and those whose name or group contains `text`, in any letter case and
 * whether folded or not. NULL or "" ends the search. */
void tks_track_list_set_search(TksTrackList *list, const char *text);

/* Unfolds and unhides what keeps a track from view, and returns its first row, or NULL. */
const TksTrackRow *tks_track_list_reveal(TksTrackList *list, const char *id);

/* The flags as one line of ASCII, for the setup's view or for a new list. */
char *tks_track_list_save_flags(const TksTrackList *list);
void tks_track_list_restore_flags(TksTrackList *list, const char *text);

/* The rows last until the list is next changed. */
const TksTrackRow *tks_track_list_rows(const TksTrackList *list, guint *n_rows);
int tks_track_list_height(const TksTrackList *list);
/* Of the gathered and the pinned tracks. */
int tks_track_list_pinned_height(const TksTrackList *list);

/* The number of the first row that reaches below `y`, or the number of rows. */
guint tks_track_list_row_at(const TksTrackList *list, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTrackList, tks_track_list_free)
