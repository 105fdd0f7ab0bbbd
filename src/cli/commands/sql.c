#include "cli/command.h"
#include "cli/json.h"
#include "cli/table.h"
#include "model/sql/query.h"

#include <stdio.h>

typedef struct {
    const TksClock *clock;
    gboolean as_json;
    TksJson *json;
    GPtrArray *names;
    TksTextTable *table; /* begun at the first row, which shows the columns that hold numbers */
} Listing;

static void begin_table(Listing *listing, const TksValue *values)
{
    g_autofree char *alignments = g_strnfill(listing->names->len, 'l');

    for (guint i = 0; values && i < listing->names->len; i++)
        alignments[i] = values[i].type == TKS_VALUE_TEXT ? 'l' : 'r';
    listing->table = tks_text_table_new(alignments);
    for (guint i = 0; i < listing->names->len; i++)
        tks_text_table_add(listing->table, listing->names->pdata[i]);
}

static void list_columns(const char *const *names, guint n_columns, gpointer data)
{
    Listing *listing = data;

    for (guint i = 0; i < n_columns; i++)
        g_ptr_array_add(listing->names, tks_text_dup(tks_text(names[i])));
    if (!listing->as_json)
        return;
    listing->json = tks_json_begin();
    tks_json_clock(listing->json, listing->clock);
    tks_json_open_array(listing->json, "columns");
    for (guint i = 0; i < n_columns; i++)
        tks_json_string(listing->json, NULL, listing->names->pdata[i]);
    tks_json_close_array(listing->json);
    tks_json_open_array(listing->json, "rows");
}

static gboolean list_row(const TksValue *values, guint n_columns, gpointer data)
{
    Listing *listing = data;

    if (listing->json) {
        tks_json_open_array(listing->json, NULL);
        for (guint i = 0; i < n_columns; i++)
            tks_json_value(listing->json, NULL, &values[i]);
        tks_json_close_array(listing->json);
    } else {
        if (!listing->table)
            begin_table(listing, values);
        for (guint i = 0; i < n_columns; i++)
            tks_text_table_take(listing->table, tks_value_to_string(&values[i]));
    }
    return !ferror(stdout);
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    g_autoptr(TksRecording) recording =
        tks_invocation_open(invocation, invocation->arguments[0], error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    TksPairRequest pairs = tks_invocation_request(invocation);
    Listing listing = {.as_json = invocation->json, .names = names};
    TksQuery query = {recording,    &pairs,   TKS_RANGE_ALL, invocation->arguments[1],
                      list_columns, list_row, &listing};
    gboolean done;

    if (!recording || !tks_invocation_range(invocation, recording, &query.range, error))
        return FALSE;
    listing.clock = &recording->clock;
    done = tks_query_run(&query, invocation->job, error);
    /* After a failure the JSON stays unfinished, so that it cannot pass for the whole. */
    if (done && listing.json)
        tks_json_close_array(listing.json);
    else if (done && !listing.table)
        begin_table(&listing, NULL);
    g_clear_pointer(&listing.json, tks_json_end);
    g_clear_pointer(&listing.table, tks_text_table_finish);
    return done;
}

const TksCommand tks_command_sql = {
    .name = "sql",
    .arguments = "FILE QUERY",
    .summary = N_("Run read-only SQL over the tables records, derived and intervals"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .run = run,
};
