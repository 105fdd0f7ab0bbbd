#include "store/write/writer.h"

#include "base/error.h"
#include "store/catalog-codec.h"
#include "store/write/indexer.h"
#include "store/write/sorter.h"
#include "store/write/write-thread.h"

struct TksWriter {
    TksCatalog *catalog;
    const TksJob *job;
    TksDatabase *database;
    TksIndexer *indexer;
    TksWriteThread *write_thread;
    TksSorter *sorters[TKS_N_LOGS]; /* NULL for a log that comes in order */
    TksPendingChunk *pending;       /* NULL between chunks */
};

TksWriter *tks_writer_new(const char *path, TksCatalog *catalog, gboolean sort, const TksJob *job,
                          GError **error)
{
    TksDatabase *database = tks_database_create(path, error);
    TksWriter *writer;

    if (!database)
        return NULL;
    writer = g_new0(TksWriter, 1);
    writer->catalog = catalog;
    writer->job = job;
    writer->database = database;
    writer->indexer = tks_indexer_new(catalog);
    writer->write_thread = tks_write_thread_new(database);
    writer->sorters[TKS_LOG_SOURCE] = sort ? tks_sorter_new(0) : NULL;
    writer->sorters[TKS_LOG_DERIVED] = tks_sorter_new(0);
    return writer;
}

void tks_writer_free(TksWriter *writer)
{
    tks_write_thread_free(writer->write_thread);
    tks_indexer_free(writer->indexer);
    for (guint log = 0; log < TKS_N_LOGS; log++)
        g_clear_pointer(&writer->sorters[log], tks_sorter_free);
    tks_database_free(writer->database);
    g_free(writer);
}

static gboolean end_chunk(TksWriter *writer, GError **error)
{
    TksPendingChunk *pending = g_steal_pointer(&writer->pending);

    return !pending || (tks_indexer_add(writer->indexer, pending, error) &&
                        tks_write_thread_submit(writer->write_thread, pending, error));
}

static inline gboolean append(TksWriter *writer, TksLog log, const TksRecord *record,
                              GError **error)
{
    if (!writer->pending) {
        writer->pending = tks_write_thread_get_pending(writer->write_thread);
        writer->pending->log = log;
    }
    tks_pending_chunk_append(writer->pending, record);
    return !tks_pending_chunk_is_full(writer->pending) || end_chunk(writer, error);
}

gboolean tks_writer_add(TksWriter *writer, TksLog log, const TksRecord *record, guint64 order,
                        GError **error)
{
    if (writer->sorters[log])
        return tks_sorter_add(writer->sorters[log], record, order, error);
    return append(writer, log, record, error);
}

static gboolean finish_log(TksWriter *writer, TksLog log, GError **error)
{
    g_autoptr(TksSorter) sorter = g_steal_pointer(&writer->sorters[log]);
    guint64 count = sorter ? tks_sorter_count(sorter) : 0;

    for (guint64 i = 0; i < count; i++) {
        TksRecord record;
        guint64 order;

        if (i % TKS_CHUNK_RECORDS == 0 &&
            !tks_job_step(writer->job, _("Sorting"), (double)i / (double)count, error))
            return FALSE;
        if (!tks_sorter_take(sorter, &record, &order, error) ||
            !append(writer, log, &record, error))
            return FALSE;
    }
    return end_chunk(writer, error);
}

gboolean tks_writer_attach(TksWriter *writer, guint source, GBytes *attachment, GError **error)
{
    return tks_database_put(writer->database, TKS_TABLE_HEAD, TKS_HEAD_LATER_ATTACHMENTS + source,
                            attachment, error);
}

gboolean tks_writer_finish(TksWriter *writer, const char *setup, GBytes *attachment, GError **error)
{
    g_autoptr(GBytes) setup_bytes = g_bytes_new(setup, setup ? strlen(setup) : 0);
    g_autoptr(GBytes) attached = attachment ? g_bytes_ref(attachment) : g_bytes_new(NULL, 0);

    if (!finish_log(writer, TKS_LOG_SOURCE, error) || !finish_log(writer, TKS_LOG_DERIVED, error) ||
        !tks_write_thread_finish(writer->write_thread, writer->catalog, error))
        return FALSE;
    tks_indexer_finish(writer->indexer);
    return tks_catalog_write(writer->catalog, writer->database, error) &&
           tks_database_put(writer->database, TKS_TABLE_HEAD, TKS_HEAD_SETUP, setup_bytes, error) &&
           tks_database_put(writer->database, TKS_TABLE_HEAD, TKS_HEAD_ATTACHMENT, attached,
                            error) &&
           tks_database_commit(writer->database, error);
}
