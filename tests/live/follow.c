/* Each format's stream, cut anywhere: every snapshot is what importing that much would give. */
#include "import/capture/follow.h"
#include "import/formats/systemview/packets.h"
#include "import/io/capture-frames.h"
#include "live/same.h"
#include "model/setup/setup-file.h"
#include "store/growing/snapshot.h"
#include "tickscope-recorder.h"

#include <stdio.h>

enum {
    STREAM_BYTES = 330000, /* well beyond the head that decides the format */
    HEAD_BYTES = 256 << 10,
};

typedef struct {
    const char *name;
    void (*make)(GString *stream, GRand *rand);
    const char *setup;
    /* How much of the first `size` bytes a reader that waits for more has taken. */
    gsize (*taken)(const char *bytes, gsize size);
} Format;

static int pick(GRand *rand, int n)
{
    return g_rand_int_range(rand, 0, n);
}

/* Spans are written at their end, so after those inside them. */
static void make_table(GString *stream, GRand *rand)
{
    g_string_append(stream, "time_us,event,lane,duration_us,size\r\n");
    for (int time = 100000; stream->len < STREAM_BYTES; time += pick(rand, 40)) {
        int length = pick(rand, pick(rand, 100) ? 60 : 90000);

        if (pick(rand, 3) == 0)
            g_string_append_printf(stream, "%d,call,t%d,%d,\r\n", time - length, pick(rand, 2),
                                   length);
        else
            g_string_append_printf(stream, "%d,e%d,t%d,,%d\r\n", time,
                                   pick(rand, 1 + (int)stream->len / 30000), pick(rand, 3),
                                   pick(rand, 1000));
    }
}

/* It wraps near the end, which makes the reader start again. */
static void make_wrapping_table(GString *stream, GRand *rand)
{
    g_string_append(stream, "cycles,event\n");
    for (guint32 time = 0U - 100 * 21500; stream->len < STREAM_BYTES; time += 100)
        g_string_append_printf(stream, "%u,%c\n", time, 'a' + pick(rand, 3));
}

static void make_zephyr_log(GString *stream, GRand *rand)
{
    static const char *const messages[] = {"read begin", "read end", "queue is full"};

    for (int time = 0; stream->len < STREAM_BYTES; time += pick(rand, 900)) {
        if (pick(rand, 900) == 0) {
            g_string_append(stream, "*** Booting Zephyr OS ***\r\n");
            time = 0;
        } else if (pick(rand, 300) == 0) {
            g_string_append(stream, "--- 3 messages dropped ---\r\n");
        }
        g_string_append_printf(stream, "[00:00:%02d.%03d,%03d] <inf> adc: %s ch=%d\r\n",
                               time / 1000000, time / 1000 % 1000, time % 1000,
                               messages[pick(rand, 3)], pick(rand, 4));
    }
}

static void make_pattern_log(GString *stream, GRand *rand)
{
    for (int time = 0; stream->len < STREAM_BYTES; time += pick(rand, 900))
        g_string_append_printf(stream,
                               pick(rand, 50) ? "the filter at @%d fir_%c\n" : "noise %d%c\n", time,
                               'a' + pick(rand, 2));
}

static void make_ftrace(GString *stream, GRand *rand)
{
    int running[2] = {10, 11};

    g_string_append(stream, "# tracer: nop\n");
    for (int time = 0; stream->len < STREAM_BYTES; time += 1 + pick(rand, 300)) {
        int cpu = pick(rand, 2), now = running[cpu];
        int other = 10 + cpu + 2 * pick(rand, pick(rand, 200) ? 3 : 9);

        g_string_append_printf(stream, " t%d-%d [%03d] d..2. %d.%06d: ", now, now, cpu,
                               5 + time / 1000000, time % 1000000);
        if (other == now || pick(rand, 3) == 0) {
            g_string_append_printf(stream,
                                   "sched_waking: comm=t%d pid=%d prio=120 target_cpu=%03d\n",
                                   other, other, cpu);
            continue;
        }
        g_string_append_printf(stream,
                               "sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 "
                               "prev_state=%c ==> next_comm=t%d next_pid=%d next_prio=120\n",
                               now, now, "RSD"[pick(rand, 3)], other, other);
        running[cpu] = other;
    }
}

/* Again and again, as if the board were reset. */
static void repeat_file(GString *stream, const char *path, gsize size)
{
    g_autofree char *bytes = NULL;
    gsize length;

    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    while (stream->len < size)
        g_string_append_len(stream, bytes, (gssize)length);
}

static void repeat_example(GString *stream, const char *name, gsize size)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s/%s.bin", g_getenv("TKS_TEST_EXAMPLES"), name, name);

    repeat_file(stream, path, size);
}

static void make_recorder_stream(GString *stream, GRand *rand)
{
    repeat_example(stream, "motor-loop", STREAM_BYTES);
}

static void make_recorder_frames(GString *stream, GRand *rand)
{
    repeat_example(stream, "freertos-inversion", HEAD_BYTES + 30000);
}

static void make_systemview(GString *stream, GRand *rand)
{
    repeat_file(stream, tks_test_fixture("systemview/inversion.bin"), HEAD_BYTES + 30000);
}

/* Some lines are lost on the way. */
static void make_recorder_lines(GString *stream, GRand *rand)
{
    g_autoptr(GString) records = g_string_new(NULL);

    repeat_example(records, "motor-loop", 1);
    for (guint32 number = 0; number < records->len / sizeof(TickscopeRecord); number++) {
        guint32 words[5] = {number};

        memcpy(words + 1, records->str + number * sizeof(TickscopeRecord), sizeof(TickscopeRecord));
        if (number < 100 || pick(rand, 700) > 0)
            g_string_append_printf(stream, TICKSCOPE_LINE_PREFIX " %x %x %x %x %x %x\n", words[0],
                                   words[1], words[2], words[3], words[4],
                                   tickscope_line_check(words));
    }
}

static gsize whole_lines(const char *bytes, gsize size)
{
    while (size > 0 && bytes[size - 1] != '\n')
        size--;
    return size;
}

/* A record without a checksum is trusted only once the next has come. */
static gsize all_but_a_record(const char *bytes, gsize size)
{
    return (size / sizeof(TickscopeRecord) - 1) * sizeof(TickscopeRecord);
}

static gsize whole_packets(const char *bytes, gsize size)
{
    TksSysviewPacket packet;
    gsize at = 0;

    while (tks_sysview_parse((TksText){bytes + at, size - at}, &packet) == TKS_SYSVIEW_WHOLE)
        at += packet.size;
    return at;
}

static gsize everything(const char *bytes, gsize size)
{
    return size;
}

static const Format formats[] = {
    {"table", make_table, "", whole_lines},
    {"wrapping-table", make_wrapping_table, "", whole_lines},
    {"zephyr", make_zephyr_log, "", whole_lines},
    {"pattern", make_pattern_log, "pattern = @(?<time>\\d+) (?<event>\\w+)", whole_lines},
    {"ftrace", make_ftrace, "", whole_lines},
    {"recorder-lines", make_recorder_lines, "", whole_lines},
    {"recorder-stream", make_recorder_stream, "", all_but_a_record},
    {"recorder-frames", make_recorder_frames, "", everything},
    {"systemview", make_systemview, "", whole_packets},
};

typedef struct {
    const Format *format;
    GRand *rand;
    GString *stream;
    FILE *capture;
    gsize sent;
    gsize last_checked;
    guint n_checked;
    guint n_snapshots;
} Feeding;

static void append_frame(Feeding *feeding, TksCaptureKind kind, gsize size)
{
    guint8 head[TKS_FRAME_HEAD_SIZE];

    tks_capture_put_head(head, kind, size);
    fwrite(head, 1, sizeof head, feeding->capture);
    fwrite(feeding->stream->str + feeding->sent, 1, size, feeding->capture);
    g_assert_no_errno(fflush(feeding->capture));
    feeding->sent += size;
}

/* More comes only once all before it has been taken. */
static gboolean feed(gpointer data, guint64 *size, gint64 until)
{
    Feeding *feeding = data;
    gsize left = feeding->stream->len - feeding->sent;
    int most = feeding->sent < HEAD_BYTES ? 40 + 8 * (int)feeding->sent
               : pick(feeding->rand, 3)   ? 25000
                                          : 30;
    gsize piece = 1 + (gsize)pick(feeding->rand, most);

    if (until < G_MAXINT64)
        return TRUE;
    if (feeding->sent < HEAD_BYTES)
        piece = MIN(piece, HEAD_BYTES + 100 - feeding->sent);
    append_frame(feeding, left > 0 ? TKS_CAPTURE_DATA : TKS_CAPTURE_END, MIN(piece, left));
    *size = (guint64)ftell(feeding->capture);
    return left > 0;
}

static void check_update(gpointer data, const TksFollowUpdate *update)
{
    Feeding *feeding = data;
    gboolean is_snapshot = update->profile && tks_profile_is_snapshot(update->profile);
    gsize size = is_snapshot || feeding->format->taken == whole_lines
                     ? feeding->format->taken(feeding->stream->str, feeding->sent)
                     : feeding->sent;
    g_autoptr(GError) error = NULL;
    g_autoptr(TksRecording) prefix = NULL;

    if (update->size < (guint64)ftell(feeding->capture))
        return;
    prefix = tks_test_try_open(tks_test_write("prefix", feeding->stream->str, (gssize)size),
                               feeding->format->setup, &error);
    g_assert_cmpint(prefix != NULL, ==, update->profile != NULL);
    if (prefix)
        tks_test_assert_same_records(update->profile, prefix->profile);
    feeding->last_checked = feeding->sent;
    feeding->n_checked++;
    feeding->n_snapshots += is_snapshot ? 1 : 0;
}

static void test_cut_anywhere(gconstpointer data)
{
    const Format *format = data;
    const char *path = tks_test_path("capture");
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autofree char *setup_text = g_strconcat("[import]\n", format->setup, NULL);
    g_autoptr(TksSetup) setup = tks_setup_parse(setup_text, NULL);
    Feeding feeding = {format, rand, stream, .capture = fopen(path, "wb")};
    TksFollowRequest request = {path, &setup->import, 0, 500, feed, check_update, &feeding};
    g_autoptr(TksRecording) captured = NULL;
    g_autoptr(TksRecording) whole = NULL;
    g_autoptr(GError) error = NULL;

    format->make(stream, rand);
    fputs(TKS_CAPTURE_MAGIC, feeding.capture);
    append_frame(&feeding, TKS_CAPTURE_SETUP, 0);
    tks_follow(&request, NULL, &error);
    g_assert_no_error(error);
    fclose(feeding.capture);
    g_assert_cmpuint(feeding.last_checked, ==, stream->len);
    g_assert_cmpuint(feeding.n_snapshots, >=, 2);
    g_assert_cmpuint(feeding.n_checked, >, feeding.n_snapshots);

    captured = tks_test_open(path, format->setup);
    whole = tks_test_open(tks_test_write("whole", stream->str, (gssize)stream->len), format->setup);
    tks_test_assert_same_records(captured->profile, whole->profile);
}

/* The parts are separated by breaks. */
static GString *make_capture(const char *const *parts)
{
    GString *capture = g_string_new(TKS_CAPTURE_MAGIC);
    guint8 head[TKS_FRAME_HEAD_SIZE];

    for (const char *const *part = parts; *part; part++) {
        tks_capture_put_head(head, part == parts ? TKS_CAPTURE_SETUP : TKS_CAPTURE_BREAK, 0);
        g_string_append_len(capture, (char *)head, sizeof head);
        tks_capture_put_head(head, TKS_CAPTURE_DATA, strlen(*part));
        g_string_append(g_string_append_len(capture, (char *)head, sizeof head), *part);
    }
    return capture;
}

static void test_breaks(void)
{
    g_autoptr(GString) capture =
        make_capture((const char *[]){"time_us,event\n10,a\n20,b\n30,a\n", "90,b\n100,a\n11",
                                      "7,b\n200,a\n210,b\n", "5,a\n15,b\n25,", NULL});
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_write("capture", capture->str, (gssize)capture->len), NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = a\nend = b");

    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 9);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 3);
    g_assert_cmpuint(tks_test_note_count(recording, "source-lost"), ==, 3);
    g_assert_cmpuint(latency->statistics.count, ==, 3);
    g_assert_cmpuint(latency->statistics.max, ==, 10000);
    g_assert_cmpuint(latency->statistics.tally.outcomes[TKS_OUTCOME_ACROSS_GAP], ==, 2);
}

/* A kill, a full disk or a power cut may end it anywhere. */
static void test_capture_cut_anywhere(void)
{
    g_autoptr(GString) capture =
        make_capture((const char *[]){"time_us,event\n10,a\n20,b\n", "30,a\n40,b\n", NULL});
    guint64 count = 0;

    for (gsize size = 0; size <= capture->len; size++) {
        g_autoptr(TksRecording) recording =
            tks_test_try_open(tks_test_write("capture", capture->str, (gssize)size), NULL, NULL);
        guint64 found = recording ? recording->catalog->counts[TKS_LOG_SOURCE] : 0;

        g_assert_cmpuint(
            found, ==,
            count + (size > TKS_CAPTURE_MAGIC_SIZE + 38 && capture->str[size - 1] == '\n' &&
                     g_ascii_islower(capture->str[size - 2]) && capture->str[size - 3] == ','));
        count = found;
    }
    g_assert_cmpuint(count, ==, 4);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *name = g_strconcat("/live/follow/cut-anywhere/", formats[i].name, NULL);

        g_test_add_data_func(name, &formats[i], test_cut_anywhere);
    }
    g_test_add_func("/live/follow/breaks", test_breaks);
    g_test_add_func("/live/follow/capture-cut-anywhere", test_capture_cut_anywhere);
    return g_test_run();
}
