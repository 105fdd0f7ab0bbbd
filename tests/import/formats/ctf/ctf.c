#include "builder.h"
#include "import/formats/ctf/decoding.h"
#include "import/memory/elf-symbols.h"
#include "support/support.h"

#include <glib/gstdio.h>

enum {
    PACKET_SIZE = 4096, /* of the fixture lttng-lost, whose figures are babeltrace2's */
    LOST_RECORDS = 2322,
};

static guint64 count_records(const TksRecording *recording)
{
    return recording->catalog->counts[TKS_LOG_SOURCE];
}

static void append_switches(GString *stream, guint count)
{
    for (guint i = 0; i < count; i++) {
        ctf_append(stream, 1000 * i, ZEPHYR_OUT, "4n", 1 + i % 2, i % 2 ? "b" : "a");
        ctf_append(stream, 1000 * i + 10, ZEPHYR_IN, "4n", 2 - i % 2, i % 2 ? "a" : "b");
    }
}

static void test_zephyr_threads(void)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    ctf_append(stream, 10, ZEPHYR_IN, "4n", 0x100, "unknown");
    ctf_append(stream, 11, ZEPHYR_MUTEX_LOCKED, "44", 0x40, 0);
    ctf_append(stream, 20, ZEPHYR_OUT, "4n", 0x100, "logger");
    ctf_append(stream, 21, ZEPHYR_IN, "4n", 0x200, "control");
    ctf_append(stream, 25, ZEPHYR_MUTEX_BLOCKING, "4", 0x40);
    ctf_append(stream, 26, ZEPHYR_PENDING, "4n", 0x200, "control");
    ctf_append(stream, 30, ZEPHYR_OUT, "4n", 0x200, "control");
    ctf_append(stream, 31, ZEPHYR_IN, "4n", 0x100, "logger");
    ctf_append(stream, 40, ZEPHYR_ISR_ENTER, "");
    ctf_append(stream, 44, ZEPHYR_ISR_EXIT, "");
    ctf_append(stream, 50, ZEPHYR_READY, "4n", 0x200, "control");
    ctf_append(stream, 51, ZEPHYR_ABORT, "4n", 0x100, "logger");
    ctf_append(stream, 55, ZEPHYR_OUT, "4n", 0x100, "logger");
    ctf_append(stream, 57, ZEPHYR_IN, "4n", 0x200, "control");
    ctf_append(stream, 60, ZEPHYR_CREATE, "4n", 0x100, "unknown");
    ctf_append(stream, 70, ZEPHYR_IN, "4n", 0x100, "unknown");
    recording = tks_test_open(ctf_save_zephyr("trace", stream), NULL);
    tks_test_assert_dump(recording, "sched:running",
                         "10 sched:running logger +10\n21 sched:running control +9\n"
                         "31 sched:running logger +24\n57 sched:running control +13\n"
                         "70 sched:running task 0x00000100 +open\n");
    tks_test_assert_dump(
        recording, "sched:sleeping",
        "30 sched:sleeping control +20 object_kind=mutex object=0x00000040 holder=256\n");
    tks_test_assert_dump(recording, "sched:ready",
                         "50 sched:ready control +7 waker=256 waker_cpu=0\n");
    tks_test_assert_dump(recording, "irq:*", "40 irq:handler interrupts +4\n");
}

static void test_zephyr_wraps_and_steps_back(void)
{
    static const guint64 times[] = {1000, 990, 2000000000, 4000000000, 4300000000};
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(times); i++)
        ctf_append(stream, times[i], ZEPHYR_ISR_EXIT, "");
    recording = tks_test_open(ctf_save_zephyr("trace", stream), NULL);
    g_assert_cmpint(recording->catalog->first, ==, 990);
    g_assert_cmpint(recording->catalog->last, ==, 4300000000);
    g_assert_cmpuint(tks_test_note_count(recording, "step-back"), ==, 1);
}

static void test_zephyr_ends_badly(void)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(TksRecording) cut = NULL;
    g_autoptr(TksRecording) dump = NULL;

    append_switches(stream, 50);
    ctf_append(stream, 3000000000, ZEPHYR_ISR_ENTER, "");
    g_string_append(stream, "more rubbish, which is no event");
    dump = tks_test_open(ctf_save_zephyr("dump", stream), NULL);
    g_assert_cmpuint(count_records(dump), ==, 100);
    g_assert_cmpuint(tks_test_note_count(dump, "unknown-event"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(dump, "rubbish"), ==, 1);
    cut = tks_test_open(ctf_save_zephyr("cut", g_string_truncate(stream, 29 * 10 + 7)), NULL);
    g_assert_cmpuint(count_records(cut), ==, 10);
    g_assert_cmpuint(tks_test_note_count(cut, "cut-off"), ==, 1);
}

static void test_refusals(void)
{
    g_autoptr(GString) stream = g_string_new(NULL);

    ctf_append(stream, 0, ZEPHYR_ISR_ENTER, "");
    ctf_append(stream, 0, 0x21, ""); /* isr_exit in an older Zephyr */
    append_switches(stream, 20);
    tks_test_assert_refused(ctf_save_zephyr("other", stream), NULL,
                            "metadata does not fit.*tsdl/metadata");
    g_assert_cmpint(g_unlink(tks_test_path("other/metadata")), ==, 0);
    tks_test_assert_refused(tks_test_path("other/channel0_0"), NULL, "Open the folder");
    tks_test_assert_refused(tks_test_path("other"), NULL,
                            "no file named “metadata”.*tsdl/metadata");
    tks_test_assert_refused(ctf_save("two", "\x1e{\"type\": \"preamble\", \"version\": 2}", stream),
                            NULL, "CTF 2.*lttng create --trace-format=ctf-1.8");
    tks_test_assert_refused(ctf_save("garbled", "/* CTF 1.8 */ trace {", stream), NULL,
                            "metadata cannot be read");
}

static gboolean note_refusal(gpointer was_refused, const TksCtfMessage *message, TksText body,
                             GError **error)
{
    *(gboolean *)was_refused |= message->type == TKS_CTF_REFUSED;
    return TRUE;
}

/* Were it not refused first, it would be ended for its CPU time. */
static void test_cut_metadata(void)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autofree char *metadata = NULL;
    gboolean was_refused = FALSE;

    g_assert_true(
        g_file_get_contents(tks_test_fixture("ctf/lttng-lost/metadata"), &metadata, NULL, NULL));
    g_assert_cmpint(g_mkdir(tks_test_path("cut"), 0700), ==, 0);
    g_ptr_array_add(files, (gpointer)tks_test_write("cut/metadata", metadata, 4200));
    tks_test_assert_refused(tks_test_path("cut"), NULL, "metadata is cut off");
    g_assert_true(tks_ctf_decode(files, NULL, note_refusal, &was_refused, NULL));
    g_assert_true(was_refused);
}

static void test_folder_or_metadata(void)
{
    static const char *const paths[] = {"runs/trace", "runs/trace/", "runs/trace/metadata",
                                        "runs/trace/channel0_0"};
    g_autoptr(GString) stream = g_string_new(NULL);

    append_switches(stream, 3);
    ctf_save_zephyr("runs/trace", stream);
    tks_test_write("runs/trace/README", "Recorded on Monday.\n", -1);
    tks_test_write("runs/tickscope.ini", "[pair turn]\nspan = sched:running\n", -1);
    for (guint i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(TksTestRun) run =
            tks_test_cli("latency", tks_test_path(paths[i]), "--pair", "turn", "--json", NULL);

        g_assert_cmpstr(tks_test_json(run, "pairs.0.count"), ==, "2");
        g_assert_cmpstr(tks_test_json(run, "pairs.0.max"), ==, "990");
    }
}

static void test_lttng_session(void)
{
    g_autoptr(GString) kernel = g_string_new(NULL);
    g_autoptr(GString) user = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    ctf_append(kernel, 10, LTTNG_SWITCH, "s444s44", "swapper/0", 0, 20, 0, "talker", 8, -51);
    ctf_append(kernel, 25, LTTNG_WAKING, "s4", "other", 9);
    ctf_append(kernel, 90, LTTNG_SWITCH, "s444s44", "talker", 8, -51, 256, "other", 9, 20);
    ctf_append(user, 15, LTTNG_REGISTER, "44s4s", 7, 8, "talker", 64, "on_timer()");
    ctf_append(user, 20, LTTNG_START, "44s4", 7, 8, "talker", 64);
    ctf_append(user, 30, LTTNG_FUNC_ENTRY, "44s4", 7, 8, "talker", 0x1000);
    ctf_append(user, 45, LTTNG_FUNC_EXIT, "44s4", 7, 8, "talker", 0x1000);
    ctf_append(user, 50, LTTNG_END, "44s4", 7, 8, "talker", 64);
    ctf_save_lttng("session/kernel", TRUE, kernel);
    ctf_save_lttng("session/ust/uid/0/64-bit", FALSE, user);
    recording = tks_test_open(tks_test_path("session"), NULL);
    g_assert_cmpuint(count_records(recording), ==, 8);
    tks_test_assert_dump(recording, "sched_waking",
                         "25 sched:sched_waking talker-8 comm=other pid=9\n");
    tks_test_assert_dump(
        recording, "sched_switch",
        "10 sched:sched_switch swapper/0-0 prev_comm=swapper/0 prev_pid=0 prev_prio=120 "
        "prev_state=0 next_comm=talker next_pid=8 next_prio=49\n"
        "90 sched:sched_switch talker-8 prev_comm=talker prev_pid=8 prev_prio=49 "
        "prev_state=256 next_comm=other next_pid=9 next_prio=120\n");
    tks_test_assert_dump(recording, "sched:preempted", "90 sched:preempted talker-8 +open\n");
    tks_test_assert_dump(recording, "callback:*",
                         "20 callback:on_timer() talker-8 +30 callback=64\n");
    tks_test_assert_dump(recording, "function:*", "30 function:0x1000 talker-8 +15\n");
}

/* This very program stands in for the one that was traced. */
static void test_function_names(void)
{
    g_autoptr(GHashTable) names =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *setup = g_strdup_printf("elf = %s\nbase = 0x1000", program);
    g_autoptr(GString) user = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;
    guint64 address = 0;
    GHashTableIter iterator;

    g_assert_true(tks_elf_add_functions(program, names, NULL));
    g_hash_table_iter_init(&iterator, names);
    for (gpointer key, name; g_hash_table_iter_next(&iterator, &key, &name);)
        address = g_str_equal(name, "main") ? *(guint64 *)key : address;
    for (int id = LTTNG_FUNC_ENTRY; id <= LTTNG_FUNC_EXIT; id++)
        ctf_append(user, (guint64)id, id, "44s4", 7, 8, "app", (int)address + 0x1000);
    recording = tks_test_open(ctf_save_lttng("ust", FALSE, user), setup);
    tks_test_assert_dump(recording, "function:*", "5 function:main app-8 +1\n");
}

static void test_lttng_losses(void)
{
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture("ctf/lttng-lost"), NULL);
    const GArray *gaps = recording->catalog->gaps;
    guint64 lost = 0;

    for (guint i = 0; i < gaps->len; i++)
        lost += g_array_index(gaps, TksGap, i).lost;
    g_assert_cmpuint(count_records(recording), ==, LOST_RECORDS);
    g_assert_cmpuint(gaps->len, ==, 14);
    g_assert_cmpuint(lost, ==, 4760);
}

/* The fixture, with the stream of CPU 0 cut at `size` and, unless it is 0, one byte changed. */
static TksRecording *open_damaged(gsize size, gsize changed, GError **error)
{
    static const char *const names[] = {"metadata", "k_0", "k_1"};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_build_filename("ctf/lttng-lost", names[i], NULL);
        g_autofree char *bytes = NULL;
        gsize length;

        g_assert_true(g_file_get_contents(tks_test_fixture(name), &bytes, &length, NULL));
        if (i == 1 && changed)
            bytes[changed] ^= 0x55;
        tks_test_write(names[i], bytes, (gssize)(i == 1 ? MIN(size, length) : length));
    }
    return tks_test_try_open(tks_test_path("metadata"), NULL, error);
}

static void test_lttng_cut_inside_a_packet(void)
{
    g_autoptr(TksRecording) whole = open_damaged(5 * (gsize)PACKET_SIZE, 0, NULL);
    g_autoptr(TksRecording) cut = open_damaged(5 * (gsize)PACKET_SIZE + 1000, 0, NULL);

    g_assert_cmpuint(count_records(cut), ==, count_records(whole));
    g_assert_cmpuint(count_records(cut), <, LOST_RECORDS);
    g_assert_cmpuint(tks_test_note_count(cut, "cut-off"), ==, 1);
    g_assert_cmpuint(cut->catalog->gaps->len, ==, whole->catalog->gaps->len + 1);
}

/* Some of these make the library abort. */
static void test_lttng_damaged_header(void)
{
    g_autoptr(TksRecording) sound = open_damaged(3 * (gsize)PACKET_SIZE, 0, NULL);

    for (gsize at = 7; at < 80; at += 4) {
        g_autoptr(GError) error = NULL;
        g_autoptr(TksRecording) recording =
            open_damaged(G_MAXSIZE, 3 * (gsize)PACKET_SIZE + at, &error);

        g_assert_no_error(error);
        g_assert_cmpuint(count_records(recording), >=, count_records(sound));
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/ctf/zephyr-threads", test_zephyr_threads);
    g_test_add_func("/ctf/zephyr-wraps-and-steps-back", test_zephyr_wraps_and_steps_back);
    g_test_add_func("/ctf/zephyr-ends-badly", test_zephyr_ends_badly);
    g_test_add_func("/ctf/refusals", test_refusals);
    g_test_add_func("/ctf/folder-or-metadata", test_folder_or_metadata);
    g_test_add_func("/ctf/lttng-session", test_lttng_session);
    g_test_add_func("/ctf/function-names", test_function_names);
    g_test_add_func("/ctf/lttng-losses", test_lttng_losses);
    g_test_add_func("/ctf/lttng-cut-inside-a-packet", test_lttng_cut_inside_a_packet);
    g_test_add_func("/ctf/lttng-damaged-header", test_lttng_damaged_header);
    g_test_add_func("/ctf/cut-metadata", test_cut_metadata);
    return g_test_run();
}
