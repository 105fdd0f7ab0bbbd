/* Writes a new profile, in memory that does not grow with the number of records. */
#pragma once

#include "base/job.h"
#include "store/catalog.h"

typedef struct TksWriter TksWriter;

/* `path` is an empty file or none; after any failure it is the caller's to remove. The caller goes
 * on filling `catalog`, from the thread that adds the records. Unless `sort` is set, source
 * records must come in time order. Derived ones never need to. */
TksWriter *tks_writer_new(const char *path, TksCatalog *catalog, gboolean sort, const TksJob *job,
                          GError **error);
void tks_writer_free(TksWriter *writer);

/* Copies the record. Sorting puts equal times by `order`. A span's end must fit a TksTime, and
 * the fields TKS_MAX_FIELD_BYTES. */
gboolean tks_writer_add(TksWriter *writer, TksLog log, const TksRecord *record, guint64 order,
                        GError **error);

/* The attachment of a source after the first. Only before any record is added. */
gboolean tks_writer_attach(TksWriter *writer, guint source, GBytes *attachment, GError **error);

/* `setup` and `attachment` are nullable. The catalog needs its format and source by now. */
gboolean tks_writer_finish(TksWriter *writer, const char *setup, GBytes *attachment,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksWriter, tks_writer_free)
