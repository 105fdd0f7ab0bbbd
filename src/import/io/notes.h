/* What an import skipped, altered or inferred. Kinds are short static keys such as "short-row". */
#pragma once

#include "store/catalog.h"

typedef struct {
    enum {
        TKS_AT_LINE,
        TKS_AT_OFFSET,
        TKS_AT_NO_PLACE,
    } unit;
    guint64 number;
} TksPlace;

#define TKS_LINE(number) ((TksPlace){TKS_AT_LINE, (number)})
#define TKS_OFFSET(number) ((TksPlace){TKS_AT_OFFSET, (number)})
#define TKS_NOWHERE ((TksPlace){TKS_AT_NO_PLACE, 0})

/* "line 12". */
char *tks_place_describe(TksPlace place);

/* Sets a TKS_ERROR_INPUT that starts with the place, and returns FALSE. */
gboolean tks_fail_at(GError **error, TksPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);

typedef struct TksNotes TksNotes;

TksNotes *tks_notes_new(void);
TksNotes *tks_notes_copy(const TksNotes *notes);
void tks_notes_free(TksNotes *notes);

/* Counts one occurrence. The first one's message is kept: a sentence about one occurrence, to
 * which the count and the first place are added. */
void tks_notes_count(TksNotes *notes, const char *kind, TksPlace place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A note whose message is complete as it stands. */
void tks_notes_add(TksNotes *notes, const char *kind, guint64 count, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Whether a note of this kind counts records that were skipped and left no gap, and so may hide a
 * slow interval. A new reader uses "damaged-record" for those. */
gboolean tks_note_is_loss(const char *format, const char *kind);

/* This note counts those of them that lay before the first record or after the last. */
#define TKS_NOTE_OUTER_DAMAGE "outer-damage"

/* `position` outlives the notes. It is 0 until the first record, and grows with each. */
void tks_notes_follow(TksNotes *notes, const guint64 *position);

/* For a reader that adds no record until it has read them all, as to sort them. It calls the first
 * for each record that it keeps aside, and the second before it adds them. */
void tks_notes_pass_kept_record(TksNotes *notes);
void tks_notes_end_keeping(TksNotes *notes);

/* Adds the note TKS_NOTE_OUTER_DAMAGE if there is any, once the last record has been read. */
void tks_notes_add_outer_damage(TksNotes *notes, const char *format);

/* Appends a TksNote for each, in order of first occurrence. */
void tks_notes_export(const TksNotes *notes, GArray *into);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksNotes, tks_notes_free)
