#include "model/timeline/frame-contents.h"
#include "support/support.h"

/* Enough for tiles. */
#define N_MANY 70000

typedef struct {
    TksTime start;
    gint64 length;
} Span;

static TksRange random_range(GRand *rand, TksRange bounds)
{
    TksWide length = MAX((bounds.to - bounds.from) >> g_rand_int_range(rand, 0, 20), 1);
    TksWide from =
        bounds.from + (TksWide)(g_rand_double(rand) * (double)(bounds.to - bounds.from - length));

    return (TksRange){from, from + length};
}

static TksFrame *frame_of(TksTrackList *list, const char *id, TksRange range,
                          const TksLengthRange *marked)
{
    const TksTrackRow *row = tks_track_list_reveal(list, id);
    g_autoptr(TksFrameRequest) request =
        tks_frame_request_new(list, tks_viewport_of(range), 300, 0, row->y, row->y + 1);
    g_autoptr(GError) error = NULL;
    TksFrame *frame;

    if (marked)
        tks_frame_request_mark(request, id, (TksSubset){*marked, TKS_NONE});
    frame = tks_frame_compute(request, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(frame->strips->len, ==, 1);
    return frame;
}

static const TksStrip *only_strip(const TksFrame *frame)
{
    return frame->strips->pdata[0];
}

static void check_spans(const TksFrame *frame, const GArray *spans)
{
    const TksGrid *grid = &frame->grid;
    const TksLayer *layer = &only_strip(frame)->layers[0];
    g_autofree TksLength *busy = g_new0(TksLength, grid->n_bins);
    TksWide end = tks_grid_edge(grid, grid->n_bins);
    guint64 touching = 0, wide = 0;

    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        TksWide from = MAX(span->start, grid->from);
        TksWide to = MIN((TksWide)span->start + span->length, end);

        if (span->start >= end || (span->start < grid->from && to <= from))
            continue;
        touching++;
        wide += (double)span->length >= 3 * (tks_viewport_length(frame->view) / 300);
        for (guint bin = (guint)((from - grid->from) >> grid->shift); tks_grid_edge(grid, bin) < to;
             bin++)
            busy[bin] += (TksLength)(MIN(to, tks_grid_edge(grid, bin + 1)) -
                                     MAX(from, tks_grid_edge(grid, bin)));
    }
    g_assert_cmpmem(layer->busy, grid->n_bins * sizeof *busy, busy, grid->n_bins * sizeof *busy);
    for (guint i = 0; i < layer->blocks->len; i++) {
        touching -= g_array_index(layer->blocks, TksBlock, i).count;
        wide -= !g_array_index(layer->blocks, TksBlock, i).is_short;
    }
    g_assert_cmpuint(touching, ==, 0);
    g_assert_cmpuint(wide, ==, 0);
}

static gint64 random_length(GRand *rand)
{
    return g_rand_int_range(rand, 1, g_rand_int_range(rand, 0, 500) ? 40 : 90000);
}

static void test_cpu_shares(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) trace = g_string_new("# tracer: nop\n");
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksTrackList) list = NULL;
    gint64 microseconds = 5000000;

    for (int i = 0, previous = 0; i < N_MANY || previous != 0; i++) {
        int next = (previous + g_rand_int_range(rand, 1, 4)) % 4;
        gint64 length = random_length(rand);

        g_string_append_printf(
            trace,
            " t-%d [000] d..3 %d.%06d: sched_switch: prev_comm=t prev_pid=%d prev_prio=120 "
            "prev_state=S ==> next_comm=t next_pid=%d next_prio=120\n",
            previous, (int)(microseconds / 1000000), (int)(microseconds % 1000000), previous, next);
        if (next != 0)
            g_array_append_vals(spans, &(Span){microseconds * 1000, length * 1000}, 1);
        microseconds += length;
        previous = next;
    }
    recording = tks_test_open_text(trace->str, NULL);
    list = tks_track_list_new(recording);
    for (int i = 0; i < 60; i++) {
        g_autoptr(TksFrame) frame = frame_of(
            list, "cpu/0", random_range(rand, tks_timeline_bounds(recording->catalog)), NULL);

        check_spans(frame, spans);
    }
}

/* Spans named "s" that never overlap, whose field "size" is their length. */
static TksRecording *record_spans(GRand *rand, TksTime start, guint n, GArray *spans)
{
    g_autoptr(GString) table = g_string_new("cycles,event,lane,duration,size\n");

    for (guint i = 0; i < n; i++) {
        Span span = {start, random_length(rand)};

        g_string_append_printf(table, "%" G_GINT64_FORMAT ",s,main,%d,%d\n", start,
                               (int)span.length, (int)span.length);
        g_array_append_val(spans, span);
        start += span.length + (g_rand_boolean(rand) ? 0 : random_length(rand));
    }
    return tks_test_open_text(table->str, NULL);
}

static void check_pair(const TksFrame *frame, const GArray *spans, TksLengthRange marked)
{
    const TksStrip *strip = only_strip(frame);
    const TksSeries *series = strip->layers[0].series;
    TksRange range = tks_viewport_range(frame->view);
    g_autofree TksSeries *expected = tks_series_new(&frame->grid);

    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        TksCell *cell = &expected->before;

        if (span->start >= range.to) {
            expected->after++;
            continue;
        }
        if (span->start >= range.from)
            cell = &expected->cells[(guint)((span->start - frame->grid.from) >> frame->grid.shift)];
        cell->count++;
        cell->max = MAX(cell->max, span->length);
        cell->sum += (TksLength)span->length >= marked.min && (TksLength)span->length <= marked.max;
    }
    g_assert_cmpuint(series->before.count, ==, expected->before.count);
    g_assert_cmpuint(series->after, ==, expected->after);
    for (guint bin = 0; bin < frame->grid.n_bins; bin++) {
        g_assert_cmpuint(series->cells[bin].count, ==, expected->cells[bin].count);
        g_assert_cmpint(series->cells[bin].max, ==, expected->cells[bin].max);
        g_assert_cmpint(strip->marked->cells[bin].count > 0, ==, expected->cells[bin].sum > 0);
    }
}

/* The field holds the spans' lengths, so both must have the same cells. */
static void check_field(const TksFrame *field, const TksFrame *spans)
{
    const TksSeries *values = only_strip(field)->layers[0].series;
    const TksSeries *lengths = only_strip(spans)->layers[0].series;

    g_assert_cmpuint(values->before.count, ==, lengths->before.count);
    g_assert_cmpuint(values->after, ==, lengths->after);
    for (guint bin = 0; bin < field->grid.n_bins; bin++) {
        g_assert_cmpuint(values->cells[bin].count, ==, lengths->cells[bin].count);
        g_assert_cmpfloat(tks_cell_real(values->cells[bin].min), ==, lengths->cells[bin].min);
        g_assert_cmpfloat(tks_cell_real(values->cells[bin].max), ==, lengths->cells[bin].max);
    }
}

static void check_seek(const TksTrack *track, const GArray *spans, TksWide time)
{
    guint next = 0;
    gboolean found;
    TksTime start;

    while (next < spans->len && g_array_index(spans, Span, next).start < time)
        next++;
    g_assert_true(tks_track_seek(track, 0, time, FALSE, &found, &start, NULL, NULL));
    g_assert_cmpint(found, ==, next < spans->len);
    g_assert_true(!found || start == g_array_index(spans, Span, next).start);
    g_assert_true(tks_track_seek(track, 0, time, TRUE, &found, &start, NULL, NULL));
    g_assert_cmpint(found, ==, next > 0);
    g_assert_true(!found || start == g_array_index(spans, Span, next - 1).start);
}

static void check_rows(GRand *rand, TksTime start, guint n)
{
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(TksRecording) recording = record_spans(rand, start, n, spans);
    g_autoptr(TksTrackList) list = tks_track_list_new(recording);
    g_autoptr(TksIntervals) pair = tks_test_pair(recording, "span = s");
    g_autoptr(TksTrack) field = tks_track_new_field(recording, 0, "size", NULL, NULL);
    g_autofree char *pair_id = g_strconcat("pair/", tks_intervals_plan(pair)->rule->name, NULL);
    const char *ids[] = {"spans/main", field->id, pair_id, "event/:s"};

    tks_track_list_add_field(list, field);
    tks_track_list_set_pairs(list, &pair, 1);
    for (guint i = 0; i < 40; i++) {
        TksRange range = random_range(rand, tks_timeline_bounds(recording->catalog));
        TksLengthRange marked = {i, i % 3 ? i + i % 5 : G_MAXUINT64};
        g_autoptr(TksFrame) of_spans = frame_of(list, ids[0], range, NULL);
        g_autoptr(TksFrame) of_field = frame_of(list, ids[1], range, NULL);
        g_autoptr(TksFrame) of_pair = frame_of(list, ids[2], range, &marked);

        check_spans(of_spans, spans);
        check_field(of_field, of_spans);
        check_pair(of_pair, spans, marked);
        check_seek(tks_track_list_find(list, ids[i % 4]), spans, i % 8 < 4 ? range.from : range.to);
    }
    check_seek(field, spans, TKS_RANGE_ALL.from);
    check_seek(tks_track_list_find(list, ids[0]), spans, TKS_RANGE_ALL.to);
}

static void test_rows_match_their_records(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    check_rows(rand, 1700000000000000000, N_MANY);
    check_rows(rand, G_MININT64, 500);
    check_rows(rand, G_MAXINT64 - 100000000, 500);
}

static void test_snaps(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open_text("time,event,duration\n0,a,\n5003,b,1000\n90000,a,\n", NULL);
    g_autoptr(TksTrackList) list = tks_track_list_new(recording);
    g_autoptr(TksFrame) frame = frame_of(list, "event/:a", (TksRange){0, 90001}, NULL);
    TksWide time = 5400;

    g_assert_false(tks_frame_snap(frame, &time, 300));
    g_assert_true(tks_frame_snap(frame, &time, 900) && time == 5003);
    time = 5600;
    g_assert_true(tks_frame_snap(frame, &time, 900) && time == 6003);
}

static void test_field_needs_numbers(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text("time,event,word\n0,a,hello\n", NULL);
    g_autoptr(GError) error = NULL;

    g_assert_null(tks_track_new_field(recording, 0, "word", NULL, &error));
    tks_assert_matches(error->message, "has a number in the field “word”");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/frame/cpu-shares", test_cpu_shares);
    g_test_add_func("/frame/rows-match-their-records", test_rows_match_their_records);
    g_test_add_func("/frame/snaps", test_snaps);
    g_test_add_func("/frame/field-needs-numbers", test_field_needs_numbers);
    return g_test_run();
}
