/* Read-only SQL over a recording; docs/data-out.md lists the tables. */
#pragma once

#include "model/pairing/pairs.h"

typedef struct {
    TksRecording *recording;
    const TksPairRequest *pairs; /* nullable: as for tks_pairs_resolve(); matched only if needed */
    TksRange range;              /* of the rows' starts */
    const char *sql;             /* one statement */

    /* Called once, when the statement has given its first row or none, and then for each row. The
     * arguments last for the call. A row returns FALSE to stop. */
    void (*on_columns)(const char *const *names, guint n_columns, gpointer data);
    gboolean (*on_row)(const TksValue *values, guint n_columns, gpointer data);
    gpointer data;
} TksQuery;

gboolean tks_query_run(const TksQuery *query, const TksJob *job, GError **error);
