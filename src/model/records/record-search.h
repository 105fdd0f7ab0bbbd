/* The rows that mention a text, in any letter case: in their event, their lane or a field's text.
 * A number also finds fields of that value, and a text with "=" finds "name=value". */
#pragma once

#include "model/records/rows.h"

typedef struct {
    guint64 count;
    guint64 n_rows;

    /* Private. */
    guint64 *bits;   /* by row; mapped from scratch space if they are many */
    guint64 *before; /* the count before each block of rows */
} TksMatches;

TksMatches *tks_matches_find(const TksRecording *recording, const TksRows *rows, const char *text,
                             const TksJob *job, GError **error);
void tks_matches_free(TksMatches *matches);

gboolean tks_matches_contain(const TksMatches *matches, guint64 row);
/* How many matches lie before `row`. */
guint64 tks_matches_before(const TksMatches *matches, guint64 row);
/* The row of match number `number`, from 0 to one less than the count. */
guint64 tks_matches_row(const TksMatches *matches, guint64 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksMatches, tks_matches_free)
