/* The answer on screen: the verdict, the path, the causes and a span's links. */
#include "gui/driver.h"

#define INVERSION "priority-inversion/inversion.dat.zst"

typedef struct {
    int width;
    int height;
} Size;

static const Size sizes[] = {{1440, 900}, {1024, 600}};

static const TksTheme *theme(void)
{
    return tks_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()), FALSE);
}

static void resize(Size size)
{
    gtk_window_set_default_size(GTK_WINDOW(gui_window()), size.width, size.height);
    GUI_WAIT(gtk_widget_get_allocated_height(GTK_WIDGET(gui_window())) <= size.height &&
             gtk_widget_get_allocated_height(GTK_WIDGET(gui_window())) > size.height - 40);
    gui_settle();
}

/* Wholly, with no scrolling. */
static void assert_in_view(const char *id)
{
    GtkWidget *scroller = gui_find("why_scroller");
    graphene_rect_t bounds;

    g_assert_true(gtk_widget_compute_bounds(gui_find(id), scroller, &bounds));
    g_assert_cmpfloat(bounds.origin.y, >=, 0);
    g_assert_cmpfloat(bounds.origin.y + bounds.size.height, <=, gtk_widget_get_height(scroller));
    g_assert_cmpfloat(bounds.origin.x + bounds.size.width, <=, gtk_widget_get_width(scroller));
}

/* The first rows are those of these threads, and the path is outlined in each. */
static void assert_path_through(const char *const *threads)
{
    TksTimeline timeline = gui_timeline();
    const TksTrackGroup *gathered = tks_track_list_gathered(timeline.tracks);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    g_assert_nonnull(gathered);
    for (guint i = 0; i < gathered->tracks->len; i++)
        if (((const TksTrack *)gathered->tracks->pdata[i])->drawing == TKS_DRAW_THREAD)
            g_ptr_array_add(names, ((const TksTrack *)gathered->tracks->pdata[i])->name);
    for (guint i = 0; threads[i]; i++) {
        int y = (int)gui_y_of(threads[i]);

        g_assert_cmpstr(names->pdata[i], ==, threads[i]);
        g_assert_cmpfloat(y + 16, <=, timeline.height);
        g_assert_cmpuint(gui_count_pixels_between("canvas", theme()->warning, y - 16, y + 10), >,
                         100);
    }
    g_assert_cmpuint(timeline.trail->arrows->len, >=, 3);
}

static void check_inversion(const char *path, const char *picture, const char *verdict,
                            const char *const *threads)
{
    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *name = g_strdup_printf("%s-%d", picture, sizes[i].width);

        resize(sizes[i]);
        gui_open(path);
        gui_keys("n");
        gui_review(name);
        gui_expect("verdict_card", verdict);
        assert_in_view("verdict_card");
        assert_in_view("chain");
        assert_path_through(threads);
        g_assert_cmpint(gtk_widget_get_allocated_width(GTK_WIDGET(gui_window())), <=,
                        sizes[i].width);
        g_assert_cmpint(gui_is_shown("chart_canvas"), ==, sizes[i].width > 1024);
    }
}

static void test_linux_inversion(void)
{
    check_inversion(gui_example(INVERSION), "linux",
                    "^Priority inversion .*ctrl-loop.*futex.*logger.*compressor",
                    (const char *[]){"ctrl-loop-97", "logger-101", "compressor-102", NULL});
}

static void test_rtos_inversion(void)
{
    check_inversion(tks_test_fixture("causes/inversion.recorder.bin.zst"), "rtos",
                    "control.*logger.*telemetry",
                    (const char *[]){"control", "logger", "telemetry", NULL});
}

static guint count_rows(TksDrawing drawing)
{
    TksTimeline timeline = gui_timeline();
    g_autoptr(GPtrArray) shown = tks_timeline_list_shown(&timeline);
    guint count = 0;

    for (guint i = 0; i < shown->len; i++)
        count += ((const TksTrackRow *)shown->pdata[i])->track->drawing == drawing;
    return count;
}

static void test_first_screen(void)
{
    g_autofree char *priority = NULL;

    gui_open(gui_example(INVERSION));
    gui_review("first-linux");
    gui_screenshot("kernel-whole");
    gui_expect("pair_table",
               "^[^\n]*\ncycle 400 [^\n]*\nwake-up of ctrl-loop[^\n]*\nShow [0-9]+ more$");
    g_assert_cmpuint(count_rows(TKS_DRAW_PAIR), ==, 1);
    g_assert_cmpuint(count_rows(TKS_DRAW_CPU), ==, 1);
    g_assert_cmpuint(count_rows(TKS_DRAW_THREAD), >=, 3);
    g_assert_cmpuint(count_rows(TKS_DRAW_SYSCALLS), >=, 3);
    priority = tks_track_list_format_priority(
        gui_document()->tracks, tks_track_list_find(gui_document()->tracks, "thread/logger-101"));
    g_assert_cmpstr(priority, ==, "real-time 10");
    gui_keys("alt+1 Down Down");
    gui_expect("pair_table", "\npreemption 199 ");

    gui_open(tks_test_fixture("causes/inversion.recorder.bin.zst"));
    gui_review("first-rtos");
    gui_expect("pair_title", "^step$");
    g_assert_cmpuint(count_rows(TKS_DRAW_HANDLER), ==, 5);
    g_assert_cmpuint(count_rows(TKS_DRAW_THREAD), >=, 2);
}

static const char *picked_lane(void)
{
    return tks_recording_lane_name(gui_document()->recording, gui_document()->pick.lane);
}

static void test_along_the_path(void)
{
    g_autoptr(GString) lanes = g_string_new(NULL);
    g_autofree char *before = NULL;
    g_autofree char *after = NULL;

    gui_open(gui_example(INVERSION));
    gui_keys("n");
    gui_screenshot("window");
    before = gui_read(gui_find("explanation"));
    for (guint i = 0; i < gui_timeline().trail->legs->len; i++) {
        gui_keys("k");
        g_string_append_printf(lanes, "%s ", picked_lane());
    }
    tks_assert_matches(lanes->str, "^ctrl-loop-97 .*compressor-102 logger-101 .*ctrl-loop-97 $");
    gui_keys("shift+k w w");
    gui_review("along");
    after = gui_read(gui_find("explanation"));
    g_assert_cmpstr(after, ==, before);
    g_assert_cmpstr(tks_track_list_gathered(gui_timeline().tracks)->name, ==, "This interval");

    gui_keys("F9");
    g_assert_false(gui_is_shown("why"));
    gui_keys("Escape F9");
    g_assert_true(gui_is_shown("why"));
    g_assert_null(gui_timeline().trail);
    g_assert_null(tks_track_list_gathered(gui_timeline().tracks));
}

static guint count_outline_in_preview(void)
{
    GdkTexture *picture = GDK_TEXTURE(gtk_picture_get_paintable(GTK_PICTURE(gui_find("preview"))));
    gsize width = gdk_texture_get_width(picture);
    gsize n_pixels = width * gdk_texture_get_height(picture);
    g_autofree guint32 *pixels = g_new(guint32, n_pixels);
    guint count = 0;

    gdk_texture_download(picture, (guchar *)pixels, width * sizeof *pixels);
    for (gsize i = 0; i < n_pixels; i++)
        count += pixels[i] == (0xff000000 | theme()->warning);
    return count;
}

static void test_path_exports(void)
{
    const char *path = gui_example(INVERSION);
    g_autoptr(TksTestRun) run = tks_test_cli("plot", path, "--kind", "why", "--rank", "2", "-o",
                                             tks_test_path("why.svg"), NULL);
    g_autofree char *svg = NULL;

    g_assert_cmpint(run->status, ==, 0);
    g_assert_true(g_file_get_contents(tks_test_path("why.svg"), &svg, NULL, NULL));
    g_assert_null(strstr(svg, "<image"));
    tks_assert_matches(svg, "stroke[:=]\"?rgb\\(78\\.4[0-9]*%, ?33\\.3");

    gui_open(path);
    gui_keys("n ctrl+e");
    g_assert_cmpuint(count_outline_in_preview(), >, 3000);
    gui_choose("kind", "The interval’s path");
    gui_screenshot("export");
    g_assert_cmpuint(count_outline_in_preview(), >, 3000);
    gui_keys("Escape");
}

static void test_wait_and_span(void)
{
    TksRange range;
    double x, y;

    gui_open(gui_example(INVERSION));
    gui_keys("n");
    range = gui_timeline().highlight;
    x = gui_x_of((range.from + range.to) / 2);
    y = gui_y_of("ctrl-loop-97");
    gui_click_at(gui_find("canvas"), x, y + 5, 1);
    gui_expect("span_wait", "futex.*logger-101");
    gui_expect_tooltip("canvas", x, y + 5, "^sleeping · 3\\.6[0-9]+ ms\n.*futex.*logger-101");
    gui_expect_tooltip("canvas", x, y + 16 + 18 + 7, "^futex · 3\\.674 ms\n");
    gui_click_at(gui_find("canvas"), x, y + 16 + 9, 1);
    gui_expect("span", "^cycle in ctrl-loop-97.*\nLength 4.033 ms\nRank 1 of 400, from the "
                       "longest\nSelf time 4.033 ms");
    gui_screenshot("span");
    g_assert_true(gui_timeline().trail->is_path);
}

static void test_causes(void)
{
    const TksClasses *classes;

    resize(sizes[0]);
    gui_open(tks_test_fixture("causes/mixed.dat.zst"));
    gui_review("mixed");
    gui_expect("causes", "(?=.*can-rx)(?=.*sleep)(?=.*page.fault)");
    classes = gui_document()->causes.classes;
    for (guint colour = 0; colour < 3; colour++) {
        g_assert_cmpuint(gui_count_pixels("canvas", theme()->causes[colour]), >, 20);
        g_assert_cmpuint(gui_count_pixels("chart_canvas", theme()->causes[colour]), >, 40);
    }

    gui_click_label(tks_classes_get(classes, 1)->label);
    gui_click_label("Over Time");
    gui_screenshot("causes");
    gui_review("mixed-chosen");
    for (guint colour = 0; colour < 3; colour++) {
        g_assert_cmpint(gui_count_pixels("canvas", theme()->causes[colour]) > 20, ==, colour == 1);
        g_assert_cmpint(gui_count_pixels("chart_canvas", theme()->causes[colour]) > 40, ==,
                        colour == 1);
    }
    for (guint64 i = 0; i < tks_classes_get(classes, 1)->count + 1; i++) {
        TksLength before = i == 0 ? G_MAXUINT64 : gui_document()->pick.interval.length;
        guint32 class = TKS_NONE;

        gui_keys("n");
        for (guint j = 0; j < classes->slow->len; j++)
            if (g_array_index(classes->slow, TksClassed, j).interval.start ==
                gui_timeline().highlight.from)
                class = g_array_index(classes->slow, TksClassed, j).class;
        g_assert_cmpuint(class, ==, 1);
        g_assert_cmpint(gui_document()->pick.interval.length < before, ==,
                        i < tks_classes_get(classes, 1)->count);
    }
    gui_keys("Escape n");
    g_assert_true(gui_timeline().highlight.from == tks_classes_get(classes, 0)->worst.start);
}

static void assert_as_command_line(const char *path, const char *pair, const char *lane)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("explain", path, "--pair", pair, lane ? "--lane" : NULL, lane, NULL);
    static const char *const parts[] = {"question", "verdict"};
    g_auto(GStrv) words = g_regex_split_simple("\\s+", run->out, 0, 0);
    g_autofree char *printed = g_strjoinv(" ", words);

    g_assert_cmpint(run->status, ==, 0);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *shown = gui_read(gui_find(parts[i]));

        g_assert_cmpuint(strlen(shown), >, 20);
        if (!strstr(printed, shown))
            g_assert_cmpstr(printed, ==, shown);
    }
}

static void test_one_threads_wake_ups(void)
{
    const char *path = tks_test_fixture("answers/sched.v7.dat");

    gui_open(path);
    gui_choose_pair("wake-up");
    gui_keys("Right Down Down n");
    gui_expect("pair_title", "^wake-up · cyclictest-123$");
    gui_review("wake-ups");
    assert_as_command_line(path, "wake-up", "cyclictest-123");
}

static void append_span(GString *json, const char *category, const char *name, int pid, int tid,
                        int start, int length)
{
    g_string_append_printf(json,
                           "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,"
                           "\"ts\":%d,\"dur\":%d,\"args\":{\"External id\":%d}},\n",
                           category, name, pid, tid, start, length, start);
}

/* As PyTorch's profiler lays it out: deep calls that launch kernels, joined to them by flows. */
static const char *write_launches(void)
{
    g_autoptr(GString) json = g_string_new("{\"traceEvents\":[\n");

    for (int depth = 0; depth < 30; depth++) {
        g_autofree char *name = g_strdup_printf("train.py(%d): step", depth);

        append_span(json, "python_function", name, 4100, 4100, depth, 8200 - 2 * depth);
    }
    for (int i = 0; i < 8; i++) {
        int start = 100 + 1000 * i, stream = i % 2 ? 13 : 7, kernel = start + 330 + 10 * i;

        append_span(json, "cpu_op", "aten::mm", 4100, 4100, start, 300);
        append_span(json, "cuda_runtime", "cudaLaunchKernel", 4100, 4100, start + 50, 200);
        append_span(json, "kernel", i % 2 ? "relu_kernel" : "sgemm_128x64", 0, stream, kernel, 450);
        g_string_append_printf(json,
                               "{\"ph\":\"s\",\"id\":%d,\"pid\":4100,\"tid\":4100,\"ts\":%d,"
                               "\"cat\":\"ac2g\",\"name\":\"ac2g\"},\n"
                               "{\"ph\":\"f\",\"id\":%d,\"pid\":0,\"tid\":%d,\"ts\":%d,\"cat\":"
                               "\"ac2g\",\"name\":\"ac2g\",\"bp\":\"e\"},\n",
                               i, start + 50, i, stream, kernel);
    }
    g_string_append(
        json,
        "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":4100,\"args\":{\"name\":\"python\"}},\n"
        "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":0,\"args\":{\"name\":\"GPU 0\"}},\n"
        "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":4100,\"tid\":4100,\"args\":{\"name\":"
        "\"thread 4100\"}},\n"
        "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":0,\"tid\":7,\"args\":{\"name\":\"stream "
        "7\"}},\n"
        "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":0,\"tid\":13,\"args\":{\"name\":\"stream "
        "13\"}}]}\n");
    return tks_test_write("torch.json", json->str, -1);
}

/* The middle of the last row on screen that a lane's calls have; 0 if none is. */
static double y_of_calls(const char *prefix)
{
    TksTimeline timeline = gui_timeline();
    g_autoptr(GPtrArray) shown = tks_timeline_list_shown(&timeline);
    double y = 0;

    for (guint i = 0; i < shown->len; i++) {
        const TksTrackRow *row = shown->pdata[i];

        if (g_str_has_prefix(row->track->id, "spans/") &&
            g_str_has_prefix(row->track->name, prefix))
            y = tks_timeline_tracks_top(&timeline) + row->y + row->height / 2.0 -
                (row->y < tks_timeline_held_height(&timeline) ? 0 : timeline.scroll);
    }
    return y;
}

static void test_launch_shows_its_kernel(void)
{
    guint before;
    int y;

    gui_open(write_launches());
    gui_review("torch-first");
    g_assert_cmpfloat(y_of_calls("stream 7"), >, 0);
    g_assert_cmpfloat(y_of_calls("stream 13"), >, 0);

    gui_point_at(gui_find("canvas"), 500, 300);
    gui_rush("click --delay 1 --repeat 20 5");
    gui_settle();
    g_assert_cmpfloat(y_of_calls("stream 13"), ==, 0);
    before = gui_count_pixels("canvas", theme()->text);
    gui_click_at(gui_find("canvas"), gui_x_of(3250000), y_of_calls("thread 4100"), 1);
    gui_review("torch");
    gui_expect("span", "^cudaLaunchKernel .*\nLength 200.0 µs\nRank 1 of 8.*\nParent "
                       "aten::mm\nLeads to relu_kernel in stream 13[^,]*, 310.0 µs later");
    y = (int)y_of_calls("stream 13");
    g_assert_cmpint(y, >, 0);
    g_assert_cmpfloat(y_of_calls("thread 4100"), >, y);
    g_assert_cmpuint(gui_count_pixels("canvas", theme()->text), >, before + 300);
    gui_keys("k");
    g_assert_true(gui_timeline().highlight.from == 3460000);
}

static void test_many_causes_on_request(void)
{
    g_autoptr(GString) csv = g_string_new("time_us,event,duration_us\n");

    for (int i = 0; i < 201000; i++)
        g_string_append_printf(csv, "%d,job,%d\n", 100 * i, 10 + i % 7);
    tks_test_write("tickscope.ini", "[pair job]\nspan = job\ndeadline = 5us\n", -1);
    gui_open(tks_test_write("many.csv", csv->str, -1));
    gui_keys("n");
    gui_expect("causes_title", "^201,000 misses\\s*$");
    g_assert_null(gui_document()->causes.classes);
    gui_review("causes-on-request");
    gui_click("find_causes_button");
    gui_expect("causes_title", "All 201,000 misses, by cause");
    g_assert_false(gui_is_shown("find_causes_button"));
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/why/linux-inversion", test_linux_inversion);
    gui_add("/gui/why/rtos-inversion", test_rtos_inversion);
    gui_add("/gui/why/first-screen", test_first_screen);
    gui_add("/gui/why/along-the-path", test_along_the_path);
    gui_add("/gui/why/exports", test_path_exports);
    gui_add("/gui/why/wait-and-span", test_wait_and_span);
    gui_add("/gui/why/causes", test_causes);
    gui_add("/gui/why/many-causes-on-request", test_many_causes_on_request);
    gui_add("/gui/why/one-threads-wake-ups", test_one_threads_wake_ups);
    gui_add("/gui/why/launch", test_launch_shows_its_kernel);
    return gui_run();
}
