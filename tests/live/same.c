#include "live/same.h"

#include "model/recording/field.h"
#include "store/read/cursor.h"

#define NUMBER(value) ((long long)(value))

static void describe_records(GString *text, TksRecording *recording)
{
    TksScan scan = {TKS_RANGE_ALL, .with_derived = TRUE, .with_fields = TRUE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(recording->profile, &scan, NULL);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);

    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        g_autofree char *fields = tks_field_reader_describe(reader, record);

        g_string_append_printf(text, "%lld %s %s log %u kind %u +%lld depth %u cpu %u %s\n",
                               NUMBER(record->time), recording->event_names[record->event].full,
                               tks_recording_lane_name(recording, record->lane),
                               tks_cursor_log(cursor), record->kind, NUMBER(record->extent),
                               tks_cursor_depth(cursor), record->cpu, fields);
    }
    g_assert_true(tks_cursor_check(cursor, NULL));
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void describe_catalog(GString *text, const TksRecording *recording)
{
    const TksCatalog *catalog = recording->catalog;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

    g_string_append_printf(text, "%s: %lld+%lld records, %lld to %lld and %lld, clock %lld\n",
                           catalog->format, NUMBER(catalog->counts[0]), NUMBER(catalog->counts[1]),
                           NUMBER(catalog->first), NUMBER(catalog->last), NUMBER(catalog->end),
                           NUMBER(catalog->clock.ticks));
    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);
        const TksLane *lane = tks_catalog_lane(catalog, stream->lane);

        g_ptr_array_add(
            lines, g_strdup_printf("stream %s %s (%lld, idle %d, overhead %lld) %u %u: %lld, %lld",
                                   recording->event_names[stream->event].full, lane->name,
                                   NUMBER(lane->thread_id), lane->is_idle, NUMBER(lane->overhead),
                                   stream->log, stream->kind, NUMBER(stream->count),
                                   NUMBER(stream->total)));
    }
    for (guint i = 0; i < catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);

        g_ptr_array_add(lines, g_strdup_printf("gap %lld to %lld: %lld", NUMBER(gap->from),
                                               NUMBER(gap->to), NUMBER(gap->lost)));
    }
    for (guint i = 0; i < catalog->notes->len; i++)
        g_ptr_array_add(lines, g_strdup(g_array_index(catalog->notes, TksNote, i).message));
    g_ptr_array_sort(lines, compare_lines);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(text, "%s\n", (char *)lines->pdata[i]);
}

static GString *describe(TksProfile *profile)
{
    g_autoptr(TksSetup) setup = tks_setup_new();
    g_autoptr(TksRecording) recording = tks_recording_new(profile, FALSE, setup, NULL);
    GString *text = g_string_new(NULL);

    describe_records(text, recording);
    describe_catalog(text, recording);
    return text;
}

void tks_test_assert_same_records(TksProfile *profile, TksProfile *expected)
{
    g_autoptr(GString) found = describe(profile);
    g_autoptr(GString) wanted = describe(expected);
    gsize line = 0;

    if (g_string_equal(found, wanted))
        return;
    for (gsize i = 0; found->str[i] == wanted->str[i]; i++)
        line = found->str[i] == '\n' ? i + 1 : line;
    g_assert_cmpstr(g_string_truncate(found, line + 400)->str + line, ==,
                    g_string_truncate(wanted, line + 400)->str + line);
}

static void assert_same_series(const TksSeries *found, const TksSeries *wanted, const TksGrid *grid)
{
    g_assert_cmpmem(&found->before, sizeof(TksCell), &wanted->before, sizeof(TksCell));
    g_assert_cmpuint(found->after, ==, wanted->after);
    g_assert_cmpmem(found->cells, grid->n_bins * sizeof(TksCell), wanted->cells,
                    grid->n_bins * sizeof(TksCell));
}

void tks_test_assert_same_cells(GRand *rand, TksProfile *profile, TksProfile *expected)
{
    const TksCatalog *catalog = tks_profile_catalog(expected);
    const GArray *own_tracks = tks_profile_catalog(profile)->tracks;
    guint n = catalog->tracks->len, n_in_use = 0;
    g_autofree guint32 *tracks = g_new(guint32, n);
    g_autofree guint32 *numbers = g_new(guint32, n);
    double length = (double)catalog->last - (double)catalog->first + 1;

    for (guint i = 0; i < own_tracks->len; i++)
        n_in_use += g_array_index(own_tracks, TksStoredTrack, i).count > 0;
    g_assert_cmpuint(n_in_use, ==, n);
    for (guint32 i = 0; i < n; i++) {
        numbers[i] = i;
        tracks[i] = tks_catalog_find_track(tks_profile_catalog(profile),
                                           g_array_index(catalog->tracks, TksStoredTrack, i));
        g_assert_cmpuint(tracks[i], !=, TKS_NONE);
    }
    for (guint zoom = 0; zoom < 12; zoom += 3) {
        TksWide from = catalog->first + (TksWide)(zoom ? g_rand_double(rand) * length : 0);
        TksGrid grid = tks_grid_cover((TksRange){from, from + ((TksWide)length >> zoom)},
                                      (guint)g_rand_int_range(rand, 1, 300));
        g_autoptr(GPtrArray) found = tks_profile_summarise(profile, &grid, tracks, n, NULL, NULL);
        g_autoptr(GPtrArray) wanted =
            tks_profile_summarise(expected, &grid, numbers, n, NULL, NULL);

        for (guint i = 0; i < n; i++)
            assert_same_series(found->pdata[i], wanted->pdata[i], &grid);
    }
}
