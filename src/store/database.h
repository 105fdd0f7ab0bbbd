/* The SQLite file under a profile, and all of its SQL. Each table maps an id to a BLOB whose
 * CRC-32, seeded with the table and the id, is checked on every read. One thread at a time. */
#pragma once

#include "base/job.h"

#include <sqlite3.h>

#define TKS_APPLICATION_ID 0x546b5363 /* "TkSc" */
#define TKS_FORMAT_VERSION 2

typedef enum {
    TKS_TABLE_HEAD,       /* by TksHeadId */
    TKS_TABLE_SIGNATURES, /* these three by tks_log_key() of the chunk's number */
    TKS_TABLE_CORE,
    TKS_TABLE_FIELDS,
    TKS_TABLE_TILES, /* directories, by tks_log_key() of the tile's id */
    TKS_TABLE_CELLS, /* the tiles' rows */
    TKS_N_TABLES,
} TksDatabaseTable;

typedef enum {
    TKS_HEAD_CATALOG,
    TKS_HEAD_SETUP,      /* the text of a setup file */
    TKS_HEAD_ATTACHMENT, /* whatever the format needs to print its records; may be empty */
    TKS_HEAD_SOURCES,    /* only in a merged profile */
    TKS_HEAD_EXCERPT,    /* only where there is one */
    TKS_HEAD_LATER_ATTACHMENTS = 256, /* plus the number of a source after the first */
} TksHeadId;

static inline guint64 tks_log_key(guint log, guint64 id)
{
    return (guint64)log << 61 | id;
}

typedef struct TksDatabase TksDatabase;

/* For a file that nobody else sees yet, so there is no journal. `path` is empty or absent, or for
 * tks_database_copy(), is filled from `source`, whose `lock` is held a moment at a time. Nothing is
 * durable before the commit. */
TksDatabase *tks_database_create(const char *path, GError **error);
TksDatabase *tks_database_copy(TksDatabase *source, GMutex *lock, const char *path,
                               const TksJob *job, GError **error);
gboolean tks_database_commit(TksDatabase *database, GError **error);

/* Read-only and without locks: a profile is only ever replaced, never changed in place. */
TksDatabase *tks_database_open(const char *path, GError **error);

/* For a file that can be made again: it is removed as soon as it is found damaged. */
void tks_database_set_disposable(TksDatabase *database);

/* Reads and checks every row. */
gboolean tks_database_verify(TksDatabase *database, GError **error);

void tks_database_free(TksDatabase *database);

gboolean tks_database_put(TksDatabase *database, TksDatabaseTable table, guint64 id, GBytes *bytes,
                          GError **error);

/* Leaves `*bytes` NULL if there is no such row. */
gboolean tks_database_find(TksDatabase *database, TksDatabaseTable table, guint64 id,
                           GBytes **bytes, GError **error);

/* A missing row is damage. */
GBytes *tks_database_get(TksDatabase *database, TksDatabaseTable table, guint64 id, GError **error);

/* Sets TKS_ERROR_DAMAGED, naming the file, and returns FALSE. */
gboolean tks_database_fail_damaged(const TksDatabase *database, GError **error);

/* Why a connection's last call failed, in the system's words where it was the system's fault. */
const char *tks_sqlite_cause(sqlite3 *connection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksDatabase, tks_database_free)
