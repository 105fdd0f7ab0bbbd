/* The SQL tables over a recording, and what they share. */
#pragma once

#include "model/sql/query.h"

#include <sqlite3.h>

#define TKS_RECORD_COLUMNS                                                                         \
    "time INTEGER, topic TEXT, name TEXT, lane TEXT, duration INTEGER, value, fields TEXT"
#define TKS_INTERVAL_COLUMNS                                                                       \
    "pair TEXT, start INTEGER, \"end\" INTEGER, duration INTEGER, lane TEXT"

/* What the tables of one connection read. */
typedef struct {
    const TksQuery *query;
    const TksJob *job;
    GPtrArray *pairs; /* TksIntervals; NULL until a query needs them */
    GError *failure;  /* says more than SQLite's own message can */
} TksTableSource;

typedef struct {
    sqlite3_vtab base;
    TksTableSource *source;
    TksLog log;
} TksVirtualTable;

/* Each takes a TksTableSource. The first serves as both `records` and `derived`. */
extern const sqlite3_module tks_record_module;
extern const sqlite3_module tks_interval_module;

int tks_virtual_table_connect(sqlite3 *database, TksTableSource *source, const char *schema,
                              TksLog log, sqlite3_vtab **table);
int tks_virtual_table_disconnect(sqlite3_vtab *table);

/* Asks for the conditions on the column of times, and for an equality on the column of names.
 * SQLite still tests them all. */
int tks_virtual_table_plan(sqlite3_index_info *plan, int time_column, int name_column);

/* Narrows the range by that plan's arguments. `name` is left alone if they give none. */
void tks_virtual_table_narrow(const char *plan, sqlite3_value **arguments, TksRange *range,
                              const char **name);
