/* Zooms and pans the real window, and prints the p99 of its frames in milliseconds. A frame runs
 * from the frame clock's before-paint to its after-paint, so it includes layout and rendering. */
#include "app/document/view.h"
#include "gui/driver.h"

enum {
    ZOOM_FRAMES = 300, /* to about 1 / 100,000 of the recording, and later back */
    PAN_FRAMES = 150,
    N_FRAMES = 2 * (ZOOM_FRAMES + PAN_FRAMES),
};

static const char *path;

typedef struct {
    gint64 start;
    GArray *lengths; /* gint64 */
} Frames;

static void begin_frame(GdkFrameClock *clock, Frames *frames)
{
    frames->start = g_get_monotonic_time();
}

static void end_frame(GdkFrameClock *clock, Frames *frames)
{
    gint64 length = g_get_monotonic_time() - frames->start;

    g_array_append_val(frames->lengths, length);
}

static int compare_lengths(gconstpointer a, gconstpointer b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static void move(guint frame)
{
    gboolean is_returning = frame >= N_FRAMES / 2;

    if (frame >= ZOOM_FRAMES && frame < N_FRAMES - ZOOM_FRAMES)
        tks_document_pan(gui_document(), is_returning ? -0.05 : 0.05);
    else
        tks_document_zoom(gui_document(), is_returning ? 1 / 1.04 : 1.04, 0.4);
}

static void time_frames(void)
{
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(gint64));
    Frames frames = {0, lengths};
    GdkFrameClock *clock;
    gint64 p99;

    gui_open(path);
    gui_settle();
    clock = gtk_widget_get_frame_clock(GTK_WIDGET(gui_window()));
    g_signal_connect(clock, "before-paint", G_CALLBACK(begin_frame), &frames);
    g_signal_connect_after(clock, "after-paint", G_CALLBACK(end_frame), &frames);
    for (guint frame = 0; frame < N_FRAMES; frame++) {
        guint seen = lengths->len;

        move(frame);
        gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_PAINT);
        while (lengths->len == seen)
            g_main_context_iteration(NULL, TRUE);
    }
    g_signal_handlers_disconnect_by_data(clock, &frames);
    g_array_sort(lengths, compare_lengths);
    p99 = g_array_index(lengths, gint64, lengths->len * 99 / 100);
    g_test_message("p99 %.3f", (double)p99 / 1000);
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    if (argc != 2)
        g_error("Usage: bench-frames FILE");
    path = g_canonicalize_filename(argv[1], NULL);
    gui_add("/frames", time_frames);
    return gui_run();
}
