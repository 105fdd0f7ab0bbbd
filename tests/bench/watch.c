/* The costs of watching a table's rows, in milliseconds.
 *
 * usage: bench-watch catch-up FILE.csv ROWS   until all its rows have been measured
 *        bench-watch update FEW MANY          the CPU time of an update after that many rows
 *        bench-watch delay                    from writing a row until it has been measured */
#include "import/capture/follow.h"
#include "import/io/capture-frames.h"
#include "model/live/misses.h"
#include "model/live/session.h"
#include "model/measurement/measurement.h"
#include "model/setup/setup-file.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    UPDATE_ROWS = 10000,
    BULK_ROWS = 250000,
    N_TIMED = 51,
    N_DELAYS = 21,
    FRAME_BINS = 1400,
};

static TksSetup *setup;

/* What a window does with a snapshot: figures, misses, and the cells of the whole recording. */
static void take_snapshot(TksProfile *profile, GPtrArray **pairs)
{
    g_autoptr(TksRecording) recording = tks_recording_new(profile, FALSE, setup, NULL);
    g_auto(TksMeasurement) measurement = {
        tks_pair_set_advance(recording, setup->pairs, *pairs, NULL, NULL), TKS_RANGE_ALL,
        .expanded = g_new0(char *, 1)};
    TksIntervals *earlier = *pairs ? ((TksPair *)(*pairs)->pdata[0])->intervals : NULL;
    TksIntervals *intervals = ((TksPair *)measurement.pairs->pdata[0])->intervals;
    TksGrid grid = tks_grid_cover(tks_recording_range(recording), FRAME_BINS);

    if (!tks_measurement_run(&measurement, NULL, NULL))
        abort();
    g_ptr_array_unref(tks_profile_summarise(profile, &grid, &(guint32){0}, 1, NULL, NULL));
    if (intervals) {
        g_array_unref(tks_find_new_misses(earlier, intervals, 100, &(guint64){0}, NULL, NULL));
        g_free(tks_intervals_summarise(intervals, &grid, NULL, NULL));
    }
    g_clear_pointer(pairs, g_ptr_array_unref);
    *pairs = g_ptr_array_ref(measurement.pairs);
}

static double milliseconds(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, gsize n)
{
    qsort(values, n, sizeof *values, compare_doubles);
    return values[n / 2];
}

static void wait_for_rows(TksSession *session, TksSessionState *state, guint64 rows)
{
    static GPtrArray *pairs;

    while (!state->profile || tks_profile_catalog(state->profile)->counts[TKS_LOG_SOURCE] < rows) {
        tks_session_update(session, state, G_MAXINT64);
        if (state->failure)
            g_error("%s", state->failure->message);
        if (state->profile)
            take_snapshot(state->profile, &pairs);
    }
}

static void append_rows(GString *text, guint64 from, guint64 to)
{
    for (guint64 i = from; i < to; i++)
        g_string_append_printf(text, "%" G_GUINT64_FORMAT ",%s\n", 1000 * i + i * i / 7 % 977,
                               i % 2 ? "step_end" : "step_start");
}

/* `rows` is 0 to measure the delay of single rows instead. */
static void watch_file(const char *path, guint64 rows)
{
    double start = milliseconds(CLOCK_MONOTONIC), delays[N_DELAYS];
    g_autoptr(TksSession) session =
        tks_session_start(&(TksOpenRequest){path, .flags = setup}, NULL, NULL, NULL);
    g_auto(TksSessionState) state = {0};

    wait_for_rows(session, &state, rows ? rows : BULK_ROWS);
    for (guint i = 0; rows == 0 && i < N_DELAYS; i++) {
        g_autoptr(GString) row = g_string_new(NULL);
        FILE *file = fopen(path, "ae");

        append_rows(row, BULK_ROWS + i, BULK_ROWS + i + 1);
        start = milliseconds(CLOCK_MONOTONIC);
        fputs(row->str, file);
        fclose(file);
        wait_for_rows(session, &state, BULK_ROWS + i + 1);
        delays[i] = milliseconds(CLOCK_MONOTONIC) - start;
    }
    printf("%.1f\n", rows ? milliseconds(CLOCK_MONOTONIC) - start : median(delays, N_DELAYS));
    g_unlink(tks_session_capture_path(session));
}

/* Two recordings take turns, so that both meet the same load on the machine. */
typedef struct Feeding {
    const char *path;
    guint64 wanted; /* rows before the timed updates */
    GAsyncQueue *turns;
    struct Feeding *other;
    FILE *capture;
    GPtrArray *pairs;
    guint64 rows;
    guint n_timed;
    double start; /* 0 for an update that is not timed */
    double times[N_TIMED];
} Feeding;

static gboolean feed(gpointer data, guint64 *size, gint64 until)
{
    Feeding *feeding = data;
    gboolean is_timed = feeding->rows >= feeding->wanted;
    guint64 count = is_timed ? UPDATE_ROWS : MIN(BULK_ROWS, feeding->wanted - feeding->rows);
    g_autoptr(GString) text = NULL;
    guint8 head[TKS_FRAME_HEAD_SIZE];

    if (until < G_MAXINT64)
        return TRUE;
    if (is_timed)
        g_async_queue_push(feeding->other->turns, feeding);
    if (feeding->n_timed == N_TIMED)
        return FALSE;
    if (is_timed || (feeding->rows == 0 && feeding->wanted > feeding->other->wanted))
        g_async_queue_pop(feeding->turns);
    text = g_string_new(feeding->rows == 0 ? "time_ns,event\n" : "");
    append_rows(text, feeding->rows, feeding->rows + count);
    tks_capture_put_head(head, TKS_CAPTURE_DATA, text->len);
    fwrite(head, 1, sizeof head, feeding->capture);
    fwrite(text->str, 1, text->len, feeding->capture);
    fflush(feeding->capture);
    *size = (guint64)ftell(feeding->capture);
    feeding->start = is_timed ? milliseconds(CLOCK_PROCESS_CPUTIME_ID) : 0;
    feeding->rows += count;
    return TRUE;
}

static void time_update(gpointer data, const TksFollowUpdate *update)
{
    Feeding *feeding = data;

    if (update->size < (guint64)ftell(feeding->capture))
        return;
    take_snapshot(update->profile, &feeding->pairs);
    if (feeding->start > 0)
        feeding->times[feeding->n_timed++] =
            milliseconds(CLOCK_PROCESS_CPUTIME_ID) - feeding->start;
}

static gpointer follow(gpointer data)
{
    Feeding *feeding = data;
    TksFollowRequest request = {feeding->path, &setup->import, 0, 0, feed, time_update, feeding};
    g_autoptr(GError) error = NULL;

    feeding->capture = fopen(feeding->path, "wbe");
    fputs(TKS_CAPTURE_MAGIC, feeding->capture);
    if (!tks_follow(&request, NULL, &error))
        g_error("%s", error->message);
    fclose(feeding->capture);
    g_unlink(feeding->path);
    return NULL;
}

static void time_updates(guint64 few, guint64 many)
{
    Feeding small = {"small.capture", few, .turns = g_async_queue_new()};
    Feeding large = {"large.capture", many, g_async_queue_new(), .other = &small};
    GThread *thread;

    small.other = &large;
    thread = g_thread_new("small", follow, &small);
    follow(&large);
    g_thread_join(thread);
    printf("%.2f\n%.2f\n", median(small.times, N_TIMED), median(large.times, N_TIMED));
}

int main(int argc, char **argv)
{
    g_autoptr(GString) rows = g_string_new("time_ns,event\n");

    setup = tks_setup_parse("[pair step]\nstart = step_start\nend = step_end\ndeadline = 1000000",
                            NULL);
    if (argc == 4 && g_str_equal(argv[1], "catch-up")) {
        watch_file(argv[2], g_ascii_strtoull(argv[3], NULL, 10));
    } else if (argc == 4 && g_str_equal(argv[1], "update")) {
        time_updates(g_ascii_strtoull(argv[2], NULL, 10), g_ascii_strtoull(argv[3], NULL, 10));
    } else if (argc == 2 && g_str_equal(argv[1], "delay")) {
        append_rows(rows, 0, BULK_ROWS);
        g_file_set_contents("delay.csv", rows->str, (gssize)rows->len, NULL);
        watch_file("delay.csv", 0);
    } else {
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
