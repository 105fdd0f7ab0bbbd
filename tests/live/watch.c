/* tickscope-cli watch, as a user runs it. Each step waits for the line that shows it has happened.
 */
#include "import/capture/leftovers.h"
#include "live/board.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define PAIR "--start", "start", "--end", "end"
#define NONE G_MAXUINT
#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

typedef struct {
    GSubprocess *process;
    GDataInputStream *lines;
    TksTestRun run; /* `out` is the last line, and `err` is there at the end */
    GString *all;
} Watch;

static void clear_watch(Watch *watch)
{
    g_object_unref(watch->lines);
    g_object_unref(watch->process);
    g_free(watch->run.out);
    g_free(watch->run.err);
    g_string_free(watch->all, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, clear_watch)

static void limit_file_size(gpointer size)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){GPOINTER_TO_SIZE(size), GPOINTER_TO_SIZE(size)});
}

static Watch start_within(const char *source, const char **options, gsize file_size)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDIN_PIPE);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) words = NULL;
    Watch watch = {.all = g_string_new(NULL)};

    g_strv_builder_add_many(builder, g_getenv("TKS_TEST_CLI"), "watch", source, NULL);
    g_strv_builder_addv(builder, options);
    words = g_strv_builder_end(builder);
    g_subprocess_launcher_set_stderr_file_path(launcher, tks_test_path("errors"));
    if (file_size > 0)
        g_subprocess_launcher_set_child_setup(launcher, limit_file_size,
                                              GSIZE_TO_POINTER(file_size), NULL);
    watch.process = g_subprocess_launcher_spawnv(launcher, (const char *const *)words, NULL);
    watch.lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(watch.process));
    return watch;
}

static Watch start(const char *source, const char **options)
{
    return start_within(source, options, 0);
}

static gboolean read_line(Watch *watch)
{
    char *line = g_data_input_stream_read_line(watch->lines, NULL, NULL, NULL);

    if (line) {
        g_free(watch->run.out);
        watch->run.out = line;
        g_string_append_printf(watch->all, "%s\n", line);
    }
    return line != NULL;
}

static void wait_for(Watch *watch, const char *path, const char *value)
{
    do
        g_assert_true(read_line(watch));
    while (!g_str_equal(tks_test_json(&watch->run, path), value));
}

/* `number` is a signal to send first, or 0. */
static int end(Watch *watch, int number)
{
    if (number)
        g_subprocess_send_signal(watch->process, number);
    while (read_line(watch))
        continue;
    g_assert_true(g_subprocess_wait(watch->process, NULL, NULL));
    g_assert_true(g_file_get_contents(tks_test_path("errors"), &watch->run.err, NULL, NULL));
    return g_subprocess_get_if_exited(watch->process) ? g_subprocess_get_exit_status(watch->process)
                                                      : -1;
}

static void test_serial_port(void)
{
    const char *port = tks_test_path("port"), *output = tks_test_path("out.tks");
    int board = tks_test_plug_in(port);
    g_auto(Watch) watch = start(port, WORDS(PAIR, "--json", "--baud", "921600", "-o", output));
    g_autoptr(TksRecording) profile = NULL;
    struct termios settings;

    tks_test_send(board, "time_us,event\n0,start\n");
    wait_for(&watch, "records", "1");
    tks_assert_matches(tks_test_json(&watch.run, "pairs.0.waiting"), "end");
    g_assert_no_errno(tcgetattr(board, &settings));
    g_assert_cmpuint(cfgetospeed(&settings), ==, B921600);
    tks_test_send(board, "50,end\n1000,start\n");
    wait_for(&watch, "records", "3");
    g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.count"), ==, "1");

    close(board);
    board = tks_test_plug_in(port);
    tks_test_send(board, "9000,end\n");
    tks_test_send_rows(board, 10, 20, NONE);
    wait_for(&watch, "pairs.0.count", "11");
    tks_test_send(board, "20000,sta");
    g_assert_cmpint(end(&watch, SIGINT), ==, 0);
    close(board);
    g_assert_cmpstr(tks_test_json(&watch.run, "final"), ==, "true");
    g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.max"), ==, "50000");
    g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.across_gaps"), ==, "1");
    profile = tks_test_open(output, NULL);
    g_assert_cmpuint(profile->catalog->counts[TKS_LOG_SOURCE], ==, 24);
    g_assert_cmpuint(profile->catalog->gaps->len, ==, 1);
    g_assert_false(g_file_test(tks_test_path("out.tks.capture"), G_FILE_TEST_EXISTS));
}

static void test_socket_and_stop_on_miss(void)
{
    g_autofree char *source = NULL;
    g_autoptr(GSocket) server = tks_test_listen(&source);
    g_auto(Watch) watch = start(
        source, WORDS(PAIR, "--json", "--deadline", "100us", "--stop-on-miss", "--after", "3600s"));
    g_autoptr(GSocket) board = g_socket_accept(server, NULL, NULL);

    tks_test_send_rows(g_socket_get_fd(board), 0, 20000, NONE);
    wait_for(&watch, "pairs.0.count", "20000");

    /* It is reset, and its time starts again. */
    g_object_unref(board);
    board = g_socket_accept(server, NULL, NULL);
    tks_test_send_rows(g_socket_get_fd(board), 0, 100, 70);
    wait_for(&watch, "new_misses.#", "1");
    tks_assert_matches(tks_test_json(&watch.run, "new_misses.0.cause"), "^dma ");
    tks_test_send(g_socket_get_fd(board), "3000000000,start\n3000000050,end\n");
    wait_for(&watch, "pairs.0.count", "20101");
    g_assert_cmpstr(tks_test_json(&watch.run, "final"), ==, "false");
    tks_test_send(g_socket_get_fd(board), "3700000000,start\n3700000050,end\n");
    g_assert_cmpint(end(&watch, 0), ==, 1);
    g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.count"), ==, "20102");
    g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.misses"), ==, "1");
    tks_assert_matches(watch.run.err, "miss: [^\n]*300.0 µs[^\n]*dma.*kept in [^\n]*capture");
}

static void test_board_that_hangs(void)
{
    g_autofree char *source = NULL;
    g_autoptr(GSocket) server = tks_test_listen(&source);
    g_auto(Watch) watch = start(source, WORDS(PAIR, "--budget", "max <= 100us", "--stop-on-miss"));
    g_autoptr(GSocket) board = g_socket_accept(server, NULL, NULL);

    tks_test_send_rows(g_socket_get_fd(board), 0, 10, NONE);
    tks_test_send(g_socket_get_fd(board), "10000,start\n10500,watchdog\n");
    g_assert_cmpint(end(&watch, 0), ==, 1);
    tks_assert_matches(watch.all->str, "^miss: [^\n]*has had no end for 500.0 µs.\nPair");
}

static void test_systemview_is_started(void)
{
    g_autofree char *source = NULL;
    g_autoptr(GSocket) server = tks_test_listen(&source);
    g_auto(Watch) watch = start(source, WORDS("--format", "systemview"));
    g_autoptr(GSocket) board = g_socket_accept(server, NULL, NULL);
    char command = 0;

    g_assert_cmpint(g_socket_receive(board, &command, 1, NULL, NULL), ==, 1);
    g_assert_cmpint(command, ==, 1);
    end(&watch, SIGTERM);
    g_assert_cmpint(g_socket_receive(board, &command, 1, NULL, NULL), ==, 1);
    g_assert_cmpint(command, ==, 2);
}

static void test_killed(void)
{
    const char *path = tks_test_write("log", "", 0), *capture = tks_test_path("out.tks.capture");
    const char **options = WORDS("--json", "--pattern", "(?<event>\\w+) at (?<time>\\d+)", "-o",
                                 tks_test_path("out.tks"));
    g_auto(Watch) watch = start(path, options);
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    g_autoptr(TksTestRun) run = NULL;
    g_autoptr(TksTestRun) again = NULL;
    g_autofree char *offered = NULL;

    tks_test_send(file, "a at 10\nb at 20\na at 30\n");
    close(file);
    wait_for(&watch, "records", "3");
    tks_test_write("log", "b at 90\n", -1); /* another file takes its name */
    wait_for(&watch, "records", "4");
    g_assert_null(tks_leftovers_take_newest());
    g_assert_cmpint(end(&watch, SIGKILL), ==, -1);

    run = tks_test_cli("latency", capture, "--start", "a", "--end", "b", "--json", NULL);
    g_assert_cmpstr(tks_test_json(run, "pairs.0.max"), ==, "10");
    g_assert_cmpstr(tks_test_json(run, "pairs.0.across_gaps"), ==, "1");
    again = tks_test_cli("watch", path, "-o", tks_test_path("out.tks"), NULL);
    g_assert_cmpint(again->status, ==, 2);
    tks_assert_matches(again->err, "holds an earlier capture");
    g_assert_true(g_file_test(capture, G_FILE_TEST_EXISTS));
    offered = tks_leftovers_take_newest();
    g_assert_cmpstr(offered, ==, capture);
    g_assert_null(tks_leftovers_take_newest());
}

static void test_pipes(void)
{
    const char *fifo = tks_test_path("fifo");
    g_auto(Watch) from_input = start("-", WORDS(PAIR, "--deadline", "100us"));
    GOutputStream *input = g_subprocess_get_stdin_pipe(from_input.process);
    const char rows[] = "time_us,event\n0,start\n50,end\n1000,start\n1200,end";
    g_autoptr(TksTestRun) silent = NULL;

    g_assert_true(g_output_stream_write_all(input, rows, strlen(rows), NULL, NULL, NULL));
    g_output_stream_close(input, NULL, NULL);
    g_assert_cmpint(end(&from_input, 0), ==, 0);
    tks_assert_matches(from_input.all->str,
                       "^miss: [0-9:.]+ start -> end: 200.0 µs at [^\n]*\nPair");

    g_assert_no_errno(mkfifo(fifo, 0600));
    silent = tks_test_cli("watch", fifo, "--for", "50ms", "--json", NULL);
    g_assert_cmpint(silent->status, ==, 0);
    g_assert_cmpstr(tks_test_json(silent, "records"), ==, "0");
    {
        g_auto(Watch) watch = start(fifo, WORDS(PAIR, "--budget", "p50 <= 40us", "--json"));
        int writer = open(fifo, O_WRONLY | O_CLOEXEC);

        tks_test_send_rows(writer, 0, 100, NONE);
        close(writer);
        g_assert_cmpint(end(&watch, 0), ==, 1);
        g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.count"), ==, "100");
        tks_assert_matches(watch.run.err, "budget failed: [^\n]*p50");
    }
}

static void test_full_disk(void)
{
    const char *path = tks_test_write("rows", "", 0), *output = tks_test_path("out.tks");
    g_auto(Watch) watch = start_within(path, WORDS(PAIR, "--json", "-o", output), 400000);
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    g_autoptr(TksRecording) profile = NULL;

    tks_test_send_rows(file, 0, 30000, NONE);
    close(file);
    g_assert_cmpint(end(&watch, 0), ==, 0);
    tks_assert_matches(watch.run.err, "warning: Cannot write the capture");
    profile = tks_test_open(output, NULL);
    g_assert_cmpuint(profile->catalog->counts[TKS_LOG_SOURCE], >, 25000);
    g_assert_cmpuint(profile->catalog->counts[TKS_LOG_SOURCE], <, 60000);
}

static void test_refusals(void)
{
    const char *rows = tks_test_write("rows", "time,event\n1,a\n2,b\n", -1);
    const char *cases[][5] = {
        {"chrome-json cannot be watched", tks_test_fixture("chrome/every-phase.json")},
        {"vcd cannot be watched", rows, "--format", "vcd"},
        {"needs a host and a port", "tcp:19021x"},
        {"No such file", tks_test_path("ttyACM0")},
        {"--baud must be", rows, "--baud", "1234"},
        {"--for takes a time", rows, "--for", "soon"},
        {"needs a pair with a deadline", rows, "--stop-on-miss"},
        {"is an input", rows, "-o", rows},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TksTestRun) run =
            tks_test_cli("watch", cases[i][1], cases[i][2], cases[i][3], NULL);

        tks_assert_matches(run->err, cases[i][0]);
        g_assert_cmpint(run->status, ==, 2);
    }
}

static void test_simulated_board(void)
{
    g_autoptr(TksTestRun) run = tks_test_cli("watch", "simulated:", "--stop-on-miss", NULL);

    g_assert_cmpint(run->status, ==, 1);
    tks_assert_matches(run->out, "^miss: [^\n]*control loop[^\n]*CAN receive");
}

static void test_firmware_in_qemu(void)
{
    g_autofree char *source = NULL;
    g_autoptr(GSocket) socket = tks_test_listen(&source);
    g_autoptr(GSubprocess) qemu = tks_test_start_qemu(socket);

    if (qemu) {
        g_auto(Watch) watch =
            start(source, WORDS("--span", "motor:loop", "--deadline", "200us", "--json"));

        wait_for(&watch, "pairs.0.count", "1000");
        g_assert_true(g_subprocess_wait(qemu, NULL, NULL));
        g_assert_cmpint(end(&watch, SIGTERM), ==, 0);
        g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.count"), ==, "1000");
        g_assert_cmpstr(tks_test_json(&watch.run, "pairs.0.misses"), !=, "0");
        tks_assert_matches(watch.run.err, "miss: [^\n]*CAN receive");
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/live/watch/serial-port", test_serial_port);
    g_test_add_func("/live/watch/socket-and-stop-on-miss", test_socket_and_stop_on_miss);
    g_test_add_func("/live/watch/board-that-hangs", test_board_that_hangs);
    g_test_add_func("/live/watch/systemview-is-started", test_systemview_is_started);
    g_test_add_func("/live/watch/killed", test_killed);
    g_test_add_func("/live/watch/pipes", test_pipes);
    g_test_add_func("/live/watch/full-disk", test_full_disk);
    g_test_add_func("/live/watch/refusals", test_refusals);
    g_test_add_func("/live/watch/simulated-board", test_simulated_board);
    g_test_add_func("/live/watch/firmware-in-qemu", test_firmware_in_qemu);
    return g_test_run();
}
