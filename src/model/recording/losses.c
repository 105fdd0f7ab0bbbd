#include "model/recording/losses.h"

#include "import/io/notes.h"
#include "store/read/cursor.h"
#include "store/sources.h"

struct TksLosses {
    GArray *gaps;     /* TksGap: those with records on both sides, or on neither */
    guint64 restarts; /* so many of them lost nothing */
    guint64 damaged;
    TksRange covered;
};

enum {
    IS_LEADING = 1 << 0,
    IS_TRAILING = 1 << 1,
};

/* Whether the gap's lane or CPU has a source record in the range. */
static gboolean find_record(const TksRecording *recording, const TksGap *gap, TksRange range,
                            gboolean *is_found, GError **error)
{
    g_autofree guint8 *lanes = NULL;
    g_autoptr(TksCursor) cursor = NULL;
    const TksRecord *record;

    if (gap->lane != TKS_NONE) {
        lanes = g_new0(guint8, recording->catalog->lanes->len);
        lanes[gap->lane] = TRUE;
    }
    cursor = tks_cursor_new(recording->profile, &(TksScan){range, .lanes = lanes}, NULL);
    do
        record = tks_cursor_next(cursor);
    while (record && !lanes && gap->cpu != TKS_NO_CPU && record->cpu != gap->cpu);
    *is_found = record != NULL;
    return tks_cursor_check(cursor, error);
}

/* Goes inwards from one end of the recording, and marks each gap that comes before any record of
 * its lane or CPU. Such a gap on a CPU reaches that end of the recording. */
static gboolean mark_outer(const TksRecording *recording, guint8 side, guint8 *marks,
                           GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_auto(TksIntMap) met = {0};

    for (guint n = 0; n < catalog->gaps->len; n++) {
        guint i = side == IS_LEADING ? n : catalog->gaps->len - 1 - n;
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);
        guint64 scope = (guint64)gap->cpu << 32 | gap->lane;
        gboolean is_inside =
            side == IS_LEADING ? gap->from > catalog->first : gap->to < catalog->last;
        TksRange beyond = side == IS_LEADING ? (TksRange){G_MININT64, (TksWide)gap->from + 1}
                                             : (TksRange){gap->to, TKS_RANGE_ALL.to};
        gboolean is_found = FALSE;

        if ((is_inside && gap->lane == TKS_NONE) || tks_int_map_get(&met, scope) != TKS_NONE)
            continue;
        if (!find_record(recording, gap, beyond, &is_found, error))
            return FALSE;
        if (is_found)
            tks_int_map_set(&met, scope, 0);
        else
            marks[i] |= side;
    }
    return TRUE;
}

static void read_notes(TksLosses *losses, const TksCatalog *catalog)
{
    guint64 outer = 0;

    for (guint i = 0; i < catalog->notes->len; i++) {
        const TksNote *note = &g_array_index(catalog->notes, TksNote, i);

        if (tks_note_is_loss(catalog->format, note->kind))
            losses->damaged += MIN(note->count, G_MAXUINT64 - losses->damaged);
        outer += g_str_equal(note->kind, TKS_NOTE_OUTER_DAMAGE) ? note->count : 0;
        losses->restarts += g_str_equal(note->kind, "restart") ? note->count : 0;
    }
    losses->damaged -= MIN(outer, losses->damaged);
}

TksLosses *tks_losses_new(const TksRecording *recording, const guint8 *lanes, GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autofree guint8 *marks = g_new0(guint8, catalog->gaps->len + 1);
    guint64 sources = catalog->sources->len == 0;
    TksLosses *losses;

    for (guint32 lane = 0; catalog->sources->len > 0 && lane < catalog->lanes->len; lane++)
        sources |= (guint64)(lanes[lane] != 0) << tks_source_of_lane(catalog, lane);
    if (!mark_outer(recording, IS_LEADING, marks, error) ||
        !mark_outer(recording, IS_TRAILING, marks, error))
        return NULL;
    losses = g_new0(TksLosses, 1);
    losses->gaps = g_array_new(FALSE, FALSE, sizeof(TksGap));
    losses->covered = (TksRange){catalog->first, catalog->end};
    for (guint i = 0; i < catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);

        if (gap->lane != TKS_NONE ? !lanes[gap->lane]
                                  : !(sources >> tks_source_of_gap(catalog, i) & 1))
            continue;
        if (marks[i] == IS_LEADING)
            losses->covered.from = MAX(losses->covered.from, gap->to);
        else if (marks[i] == IS_TRAILING)
            losses->covered.to = MIN(losses->covered.to, gap->from);
        else
            g_array_append_val(losses->gaps, *gap);
    }
    read_notes(losses, catalog);
    return losses;
}

void tks_losses_free(TksLosses *losses)
{
    g_array_unref(losses->gaps);
    g_free(losses);
}

guint64 tks_losses_count(const TksLosses *losses, TksRange range)
{
    TksUnsignedWide count = losses->damaged;
    guint64 unsized = 0;
    guint64 unsized_in_range = 0;

    for (guint i = 0; i < losses->gaps->len; i++) {
        const TksGap *gap = &g_array_index(losses->gaps, TksGap, i);
        gboolean is_in_range =
            gap->from < range.to && (gap->to > range.from || gap->from >= range.from);

        count += is_in_range ? gap->lost : 0;
        unsized += gap->lost == 0;
        unsized_in_range += gap->lost == 0 && is_in_range;
    }
    /* A profile does not say which of its gaps are the restarts. */
    count += MIN(unsized_in_range, unsized - MIN(losses->restarts, unsized));
    return (guint64)MIN(count, G_MAXUINT64);
}

TksRange tks_losses_covered(const TksLosses *losses, TksRange range)
{
    TksWide from = MAX(range.from, losses->covered.from);

    return (TksRange){from, MAX(from, MIN(range.to, losses->covered.to))};
}
