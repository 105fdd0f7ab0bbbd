#include "live/growing.h"

#include "store/write/writer.h"

#include <glib/gstdio.h>

enum {
    N_EVENTS = 6,
    CALL = 4,
    STATE = 5,
    N_LANES = 4,
};

typedef struct {
    TksRecord record;
    guint64 order;
    gint64 key;
} Item;

struct TksTestStream {
    GRand *rand;
    TksCatalog *catalog;
    TksGrowingStore *store;
    GArray *done; /* Item */
    GArray *open;
    GArray *gaps;
    GString *fields;
    TksTime now;
    guint64 count;
    guint n_lanes;
    guint n_advances;
};

/* Lanes appear one by one, and the first is found to be idle only later. */
static void name_things(const TksTestStream *stream, TksCatalog *catalog)
{
    for (guint i = 0; i < N_EVENTS; i++)
        tks_catalog_add_event(catalog, tks_text(""), tks_text((char[]){'e', (char)('0' + i), 0}));
    for (guint i = 0; i < stream->n_lanes; i++)
        tks_catalog_add_lane(catalog, tks_text((char[]){'l', (char)('0' + i), 0}));
    tks_catalog_add_field(catalog, tks_text("key"));
    tks_catalog_lane(catalog, 0)->is_idle = stream->n_advances > 6;
    g_array_append_vals(g_array_set_size(catalog->gaps, 0), stream->gaps->data, stream->gaps->len);
    tks_catalog_set_text(&catalog->format, tks_text("test"));
    tks_catalog_set_text(&catalog->source, tks_text("test"));
}

TksTestStream *tks_test_stream_new(GRand *rand, guint chunk_records)
{
    TksTestStream *stream = g_new0(TksTestStream, 1);

    stream->rand = rand;
    stream->catalog = tks_catalog_new();
    stream->store = tks_growing_store_new(stream->catalog, chunk_records, NULL);
    stream->done = g_array_new(FALSE, FALSE, sizeof(Item));
    stream->open = g_array_new(FALSE, FALSE, sizeof(Item));
    stream->gaps = g_array_new(FALSE, FALSE, sizeof(TksGap));
    stream->fields = g_string_new(NULL);
    stream->now = g_rand_int_range(rand, -100000, 100000);
    stream->n_lanes = 2;
    return stream;
}

void tks_test_stream_free(TksTestStream *stream)
{
    tks_growing_store_free(stream->store);
    tks_catalog_free(stream->catalog);
    g_array_unref(stream->done);
    g_array_unref(stream->open);
    g_array_unref(stream->gaps);
    g_string_free(stream->fields, TRUE);
    g_free(stream);
}

static TksRecord record_of(TksTestStream *stream, const Item *item)
{
    TksRecord record = item->record;
    TksValue key = tks_value_int(item->key);

    tks_fields_append(g_string_truncate(stream->fields, 0), 0, &key);
    record.fields = (const guint8 *)stream->fields->str;
    record.fields_size = (guint32)stream->fields->len;
    return record;
}

static TksLog log_of(const Item *item)
{
    return item->record.event == STATE ? TKS_LOG_DERIVED : TKS_LOG_SOURCE;
}

static void add(TksTestStream *stream, const Item *item)
{
    TksRecord record = record_of(stream, item);

    tks_growing_store_add(stream->store, log_of(item), &record, item->order);
}

static gboolean one_in(TksTestStream *stream, int n)
{
    return g_rand_int_range(stream->rand, 0, n) == 0;
}

/* Mostly the newest. A state may also turn out never to have been. */
static void end_span(TksTestStream *stream)
{
    guint last = stream->open->len - 1;
    guint index =
        one_in(stream, 200) ? (guint)g_rand_int_range(stream->rand, 0, (int)last + 1) : last;
    Item item = g_array_index(stream->open, Item, index);

    g_array_remove_index(stream->open, index);
    item.record.kind = TKS_KIND_SPAN;
    item.record.extent = stream->now - item.record.time;
    if (item.record.event == STATE && one_in(stream, 20))
        return;
    g_array_append_val(stream->done, item);
    add(stream, &item);
}

static void take_step(TksTestStream *stream)
{
    GRand *rand = stream->rand;
    Item item = {{.event = (guint32)g_rand_int_range(rand, 0, N_EVENTS),
                  .lane = (guint32)g_rand_int_range(rand, 0, (int)stream->n_lanes),
                  .cpu = TKS_NO_CPU},
                 stream->count++,
                 g_rand_int_range(rand, 0, 5)};

    stream->now +=
        one_in(stream, 3) ? 0 : g_rand_int_range(rand, 1, one_in(stream, 500) ? 100000 : 30);
    if (one_in(stream, 700))
        g_array_append_vals(stream->gaps,
                            &(TksGap){stream->now - 40, stream->now, TKS_NO_CPU,
                                      one_in(stream, 2) ? TKS_NONE : item.record.lane, 0},
                            1);
    item.record.time = stream->now;
    if (stream->open->len > 3 && one_in(stream, 2))
        end_span(stream);
    if (one_in(stream, 1500)) {
        item.record.time -= g_rand_int_range(rand, 0, 30000);
        item.record.kind = item.record.event == CALL ? TKS_KIND_SPAN : TKS_KIND_CHECKPOINT;
        item.record.extent = item.record.event == CALL ? stream->now - item.record.time : 0;
    } else if (item.record.event >= CALL) {
        item.record.kind = TKS_KIND_OPEN_SPAN;
        item.record.layer = item.record.event == CALL ? TKS_SPAN_LAYER_CALLS : TKS_SPAN_LAYER_STATE;
        item.record.cpu = item.record.event == CALL ? TKS_NO_CPU : 0;
        g_array_append_val(stream->open, item);
        return;
    }
    g_array_append_val(stream->done, item);
    add(stream, &item);
}

TksProfile *tks_test_stream_advance(TksTestStream *stream, guint count)
{
    g_autoptr(GError) error = NULL;
    TksProfile *snapshot;

    if (++stream->n_advances % 5 == 0)
        stream->n_lanes = MIN(stream->n_lanes + 1, N_LANES);
    for (guint i = 0; i < count; i++)
        take_step(stream);
    name_things(stream, stream->catalog);
    tks_growing_store_begin_provisional(stream->store);
    for (guint i = 0; i < stream->open->len; i++)
        add(stream, &g_array_index(stream->open, Item, i));
    snapshot = tks_growing_store_snapshot(stream->store, NULL, &error);
    g_assert_no_error(error);
    return snapshot;
}

TksProfile *tks_test_stream_write(TksTestStream *stream)
{
    const char *path = tks_test_path("written.tks");
    g_autoptr(TksCatalog) catalog = tks_catalog_new();
    g_autoptr(TksWriter) writer = NULL;

    g_unlink(path);
    name_things(stream, catalog);
    writer = tks_writer_new(path, catalog, TRUE, NULL, NULL);
    for (guint i = 0; i < stream->done->len + stream->open->len; i++) {
        const Item *item = i < stream->done->len
                               ? &g_array_index(stream->done, Item, i)
                               : &g_array_index(stream->open, Item, i - stream->done->len);
        TksRecord record = record_of(stream, item);

        g_assert_true(tks_writer_add(writer, log_of(item), &record, item->order, NULL));
    }
    g_assert_true(tks_writer_finish(writer, NULL, NULL, NULL));
    return tks_profile_open(path, NULL);
}
