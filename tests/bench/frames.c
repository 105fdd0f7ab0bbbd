/* Works the real window, and prints the p99 of its frames in milliseconds and its peak memory. A
 * frame runs from the frame clock's before-paint to its after-paint, so it includes layout and
 * rendering. */
#include "app/document/edits.h"
#include "app/document/view.h"
#include "gui/driver.h"

#include <sys/resource.h>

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

static void zoom_and_pan(guint frame)
{
    gboolean is_returning = frame >= N_FRAMES / 2;

    if (frame >= ZOOM_FRAMES && frame < N_FRAMES - ZOOM_FRAMES)
        tks_document_pan(gui_document(), is_returning ? -0.05 : 0.05);
    else
        tks_document_zoom(gui_document(), is_returning ? 1 / 1.04 : 1.04, 0.4);
}

/* Steps as of a wheel, and every thirtieth frame a leap as of the scroll bar. */
static void scroll(const char *scrollbar, guint frame)
{
    GtkAdjustment *place = gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(gui_find(scrollbar)));

    gtk_adjustment_set_value(place, frame % 30 == 0
                                        ? gtk_adjustment_get_upper(place) * frame / N_FRAMES
                                        : gtk_adjustment_get_value(place) +
                                              gtk_adjustment_get_page_size(place) / 6);
}

static void scroll_tracks(guint frame)
{
    scroll("track_scrollbar", frame);
}

static void scroll_rows(guint frame)
{
    scroll("record_scrollbar", frame);
}

static void drag_selection(guint frame)
{
    TksRange all = gui_document()->view.bounds;

    tks_document_select(gui_document(), &(TksRange){tks_range_edge(all, 1, 997),
                                                    tks_range_edge(all, 3 + frame, 997)});
}

static void report_memory(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    g_test_message("peak %ld", usage.ru_maxrss / 1024);
}

static void time_frames(void (*move)(guint frame))
{
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(gint64));
    Frames frames = {0, lengths};
    GdkFrameClock *clock;
    gint64 p99;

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

static void work_zoom(void)
{
    gui_open(path);
    time_frames(zoom_and_pan);
}

static void work_tracks(void)
{
    gui_open(path);
    time_frames(scroll_tracks);
}

static void work_rows(void)
{
    gui_open(path);
    gui_keys("alt+3");
    time_frames(scroll_rows);
}

/* Everything that holds memory, with a pair over half of the records. */
static void work_tour(void)
{
    TksPairRule half = {(char *)"half", .period = (char *)"*", .lane = (char *)"big*"};

    gui_open(path);
    tks_document_put_pair(gui_document(), NULL, tks_pair_rule_copy(&half));
    gui_settle();
    time_frames(drag_selection);
    gui_keys("Escape");
    time_frames(zoom_and_pan);
    gui_keys("n n ctrl+0 alt+1 Right Down alt+2 ctrl+f");
    gui_type("step_end");
    gui_expect("match_count", " of ");
    report_memory();
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    if (argc != 2)
        g_error("Usage: bench-frames -p /WORK FILE");
    path = g_canonicalize_filename(argv[1], NULL);
    gui_add("/empty", report_memory);
    gui_add("/zoom", work_zoom);
    gui_add("/tracks", work_tracks);
    gui_add("/rows", work_rows);
    gui_add("/tour", work_tour);
    return gui_run();
}
