/* Watching in the window: over a pseudo-terminal, a socket to QEMU, and the simulated board. */
#include "gui/driver.h"
#include "import/capture/leftovers.h"
#include "import/io/capture-frames.h"
#include "live/board.h"
#include "model/setup/setup-file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define NONE G_MAXUINT

static void watch(const char *source, const char *setup_text)
{
    g_autoptr(TksSetup) setup = tks_setup_parse(setup_text, NULL);

    tks_window_watch(gui_window(), source, NULL, NULL, setup);
}

static guint64 count_records(void)
{
    return gui_document() ? gui_document()->recording->catalog->counts[TKS_LOG_SOURCE] : 0;
}

static gboolean shows_the_end(void)
{
    const TksView *view = &gui_document()->view;

    return tks_viewport_range(view->viewport).to == view->bounds.to;
}

/* A terminal holds only a few kilobytes, so the window must go on meanwhile. */
static void send_rows(int board, guint from, guint to, guint slow)
{
    for (; from < to; from += 100, gui_spin())
        tks_test_send_rows(board, from, MIN(from + 100, to), slow);
}

static void test_serial_port(void)
{
    const char *port = tks_test_path("ttyACM0");
    int board = tks_test_plug_in(port);
    TksViewport paused;

    watch(port, "[pair step]\nstart = start\nend = end\ndeadline = 100us");
    gui_expect(NULL, "Watching “ttyACM0”");
    send_rows(board, 0, 12000, 11000);
    gui_expect("pair_table", "step +12,000");
    gui_expect("watch_bar", "Live.*24,001 records.*1 miss");
    gui_expect("why", "dma");
    g_assert_cmpuint(gui_document()->markers->len, ==, 1);
    tks_assert_matches(g_array_index(gui_document()->markers, TksMarker, 0).name,
                       "^300.0 µs in step at \\d\\d:");
    g_assert_true(shows_the_end());

    gui_keys("a");
    gui_expect("watch_mode", "Capturing");
    paused = gui_document()->view.viewport;
    send_rows(board, 12000, 13000, NONE);
    GUI_WAIT(count_records() == 26001);
    g_assert_true(tks_viewport_equal(gui_document()->view.viewport, paused));

    /* A picked interval keeps its snapshot, and the capture goes on. */
    gui_keys("ctrl+0");
    gui_expect("pair_table", "step +13,000");
    gui_keys("n");
    GUI_WAIT(gui_document()->pick.kind == TKS_PICK_INTERVAL);
    send_rows(board, 13000, 14000, 13500);
    gui_expect("watch_bar", "28,002 records.*2 misses");
    g_assert_cmpuint(count_records(), ==, 26001);
    gui_keys("l");
    gui_expect("pair_table", "step +14,000");
    g_assert_true(shows_the_end());
    g_assert_cmpuint(gui_document()->markers->len, ==, 2);

    close(board);
    gui_expect("watch_status", "lost");
    board = tks_test_plug_in(port);
    send_rows(board, 15000, 15100, NONE);
    gui_expect("pair_table", "step +14,100");
    gui_click("stop_watching_button");
    GUI_WAIT(!gui_is_shown("watch_bar") && gui_is_shown("pair_table"));
    gui_settle();
    close(board);
    g_assert_cmpuint(count_records(), ==, 28202);
    g_assert_cmpuint(gui_document()->recording->catalog->gaps->len, ==, 1);
    g_assert_cmpuint(gui_document()->markers->len, ==, 2);
    gui_document()->is_modified = FALSE;
}

static void test_firmware_in_qemu(void)
{
    g_autofree char *source = NULL;
    g_autoptr(GSocket) socket = tks_test_listen(&source);
    g_autoptr(GSubprocess) qemu = tks_test_start_qemu(socket);

    if (!qemu)
        return;
    watch(source, "[pair loop]\nspan = motor:loop\ndeadline = 200us");
    gui_expect("pair_table", "loop +1,000");
    gui_expect("why", "CAN receive");
    g_assert_cmpuint(gui_document()->markers->len, >, 0);
    g_assert_true(g_subprocess_wait(qemu, NULL, NULL));
}

static void test_simulated_board(void)
{
    gui_click("start_watching_button");
    gui_find_label("Simulated board");
    gui_screenshot("watch-dialog");
    gui_click_label("Simulated board");
    gui_expect("watch_misses", "miss");
    gui_expect("why", "CAN receive");
    gui_click("wall_clock_button");
    GUI_WAIT(gui_document()->wall_clock.microseconds != 0);
    g_assert_cmpint(ABS(gui_document()->wall_clock.microseconds - g_get_real_time()), <,
                    G_TIME_SPAN_HOUR);
    for (guint tab = 2; tab <= 4; tab++) {
        g_autofree char *keys = g_strdup_printf("alt+%u", tab);
        guint64 count = count_records();

        gui_keys(keys);
        GUI_WAIT(count_records() > count + 2000);
    }
}

static void test_pipe_that_ends(void)
{
    const char *fifo = tks_test_path("fifo");
    int writer;

    g_assert_no_errno(mkfifo(fifo, 0600));
    watch(fifo, "[pair step]\nstart = start\nend = end\nbudget = max <= 100us");
    gui_expect(NULL, "waiting for data");
    writer = open(fifo, O_WRONLY | O_CLOEXEC);
    tks_test_send_rows(writer, 0, 100, 99);
    close(writer);
    GUI_WAIT(gui_document() && gui_document()->is_modified && !gui_is_shown("watch_bar"));
    gui_expect("pair_table", "step +100");
    g_assert_cmpuint(gui_document()->markers->len, ==, 1);
    gui_document()->is_modified = FALSE;
}

static void test_leftover(void)
{
    static const char rows[] = "time_us,event\n1,a\n2,b\n3,a";
    g_autoptr(GString) capture = g_string_new(TKS_CAPTURE_MAGIC);
    g_autofree char *path = tks_leftovers_new_path();
    guint8 head[TKS_FRAME_HEAD_SIZE];

    tks_capture_put_head(head, TKS_CAPTURE_SETUP, 0);
    g_string_append_len(capture, (char *)head, sizeof head);
    tks_capture_put_head(head, TKS_CAPTURE_DATA, strlen(rows));
    g_string_append(g_string_append_len(capture, (char *)head, sizeof head), rows);
    g_assert_true(g_file_set_contents(path, capture->str, (gssize)capture->len, NULL));
    tks_window_offer_leftover(gui_window());
    gui_click_label("Open Capture");
    GUI_WAIT(count_records() == 2);
}

static void test_opening_a_port(void)
{
    int board = tks_test_plug_in(tks_test_path("ttyUSB0"));

    tks_window_open(gui_window(), tks_test_path("ttyUSB0"), NULL, NULL);
    gui_expect(NULL, "Watching “ttyUSB0”");
    gui_click("cancel_button");
    gui_find_label("Open a Recording");
    close(board);
}

static void test_missing_source(void)
{
    watch(tks_test_path("ttyACM7"), "");
    gui_expect(NULL, "Cannot Watch the Source.*No such file");
    gui_keys("Escape");
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/watch/serial-port", test_serial_port);
    gui_add("/gui/watch/firmware-in-qemu", test_firmware_in_qemu);
    gui_add("/gui/watch/simulated-board", test_simulated_board);
    gui_add("/gui/watch/pipe-that-ends", test_pipe_that_ends);
    gui_add("/gui/watch/leftover", test_leftover);
    gui_add("/gui/watch/opening-a-port", test_opening_a_port);
    gui_add("/gui/watch/missing-source", test_missing_source);
    return gui_run();
}
