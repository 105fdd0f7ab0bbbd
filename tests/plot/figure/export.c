#include "plot/pixels.h"
#include "support/support.h"

#include <gio/gio.h>

static const char *const kinds[] = {"timeline", "histogram", "over-time", "tail"};

static gboolean contains(GBytes *bytes, const char *text)
{
    return memmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), text, strlen(text)) !=
           NULL;
}

static void check_png(const char *path)
{
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    g_autoptr(cairo_t) cr = cairo_create(image);
    const TksArea all = {0, 0, 801, 603};

    g_assert_cmpint(cairo_image_surface_get_width(image), ==, 801);
    g_assert_cmpint(cairo_image_surface_get_height(image), ==, 603);
    g_assert_cmpuint(count_pixels(cr, all, 0xffffff), >, 801 * 603 / 3);
    g_assert_cmpuint(count_pixels(cr, all, tks_theme_get(FALSE, FALSE)->series[0]), >, 4);
    cairo_surface_destroy(image);
}

static void check_vector(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GBytes) bytes = g_file_load_bytes(file, NULL, NULL, NULL);
    g_autoptr(GMarkupParseContext) xml =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);

    if (g_str_has_suffix(path, ".pdf")) {
        g_assert_true(contains(bytes, "%PDF-") && contains(bytes, "%%EOF"));
        g_assert_false(contains(bytes, "/Image"));
        return;
    }
    g_assert_true(g_markup_parse_context_parse(xml, g_bytes_get_data(bytes, NULL),
                                               (gssize)g_bytes_get_size(bytes), NULL));
    g_assert_true(g_markup_parse_context_end_parse(xml, NULL));
    g_assert_true(contains(bytes, "viewBox=\"0 0 801 603\"") && contains(bytes, "<path"));
    g_assert_false(contains(bytes, "<image") || contains(bytes, "<script"));
}

/* `option` and its `value` are nullable. */
static void export_all(const char *input, const char *title, const char *option, const char *value)
{
    static const char *const names[] = {"plot.svg", "plot.pdf", "plot.PNG"};

    for (guint i = 0; i < G_N_ELEMENTS(kinds) * G_N_ELEMENTS(names); i++) {
        const char *path = tks_test_path(names[i % 3]);
        g_autoptr(TksTestRun) run =
            tks_test_cli("plot", input, "--kind", kinds[i / 3], "-o", path, "--size", "801x603",
                         "--title", title, option, value, NULL);

        if (run->status != 0)
            g_error("%s", run->err);
        (i % 3 == 2 ? check_png : check_vector)(path);
    }
}

static void test_every_kind_and_format(void)
{
    export_all(tks_test_fixture("tfm/retry.bin"), "Retries", NULL, NULL);
}

static void test_dense_data_and_gaps_stay_vectors(void)
{
    g_autoptr(GString) table = g_string_new("cycles,event\n");

    for (int i = 0; i < 8000; i++)
        g_string_append_printf(table, "%d,%s\n", i % 4000 * 100 + i * i % 37,
                               i % 2 ? "step_end" : "step_start");
    export_all(tks_test_write("runs.csv", table->str, -1), "", "--restarts", NULL);
}

static void test_hostile_names(void)
{
    g_autofree char *endless = g_strnfill(3000, 'W');
    g_autofree char *table = g_strdup_printf(
        "cycles,event,lane,duration\n0,\"</svg><script>&amp; %%s%%n "
        "\x1b[2J\",\"a\nb\xe2\x80\xae\",50\n"
        "70,%s,\xd7\xa9\xd7\x9c\xd7\x95\xd7\x9d \xf0\x9f\x98\x80 \xef\xbf\xbf,900\n",
        endless);

    export_all(tks_test_write("<&>\xff.csv", table, -1), "<b>&)\\\n%s\xef\xbf\xbe", NULL, NULL);
}

static void test_timeline_needs_no_pair(void)
{
    const char *input = tks_test_write("one.csv", "time,event\n9223372036854775807,only\n", -1);
    const char *output = tks_test_path("one.png");
    g_autoptr(TksTestRun) timeline =
        tks_test_cli("plot", input, "--kind", "timeline", "-o", output, "--json", NULL);
    g_autoptr(TksTestRun) histogram =
        tks_test_cli("plot", input, "--kind", "histogram", "-o", output, NULL);

    g_assert_cmpstr(tks_test_json(timeline, "width"), ==, "1280");
    g_assert_cmpint(histogram->status, ==, 2);
    tks_assert_matches(histogram->err, "No pair is defined");
}

static void test_refusals_leave_the_old_file(void)
{
    static const char *const cases[][3] = {
        {"--kind", "pie", "no kind of plot"},
        {"--size", "0x0", "from 320x200 to 8000x8000"},
        {"--size", "9000x500", "from 320x200 to 8000x8000"},
        {"--size", "wide", "--size takes"},
        {"--track", "nowhere", "No track or group"},
        {"--count-scale", "cubic", "linear or log"},
        {"--from", "1ms", "--clock"},
    };
    const char *input = tks_test_fixture("tfm/psa.bin");
    const char *output = tks_test_write("old.svg", "old", -1);
    g_autoptr(TksTestRun) jpeg =
        tks_test_cli("plot", input, "--kind", "tail", "-o", tks_test_path("a.jpg"), NULL);
    g_autofree char *contents = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TksTestRun) run =
            tks_test_cli("plot", input, "-o", output, cases[i][0], cases[i][1],
                         i == 0 ? NULL : "--kind", "timeline", NULL);

        g_assert_cmpint(run->status, ==, 2);
        tks_assert_matches(run->err, cases[i][2]);
    }
    g_assert_true(g_file_get_contents(output, &contents, NULL, NULL));
    g_assert_cmpstr(contents, ==, "old");
    tks_assert_matches(jpeg->err, "must end in .svg, .pdf or .png");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/export/every-kind-and-format", test_every_kind_and_format);
    g_test_add_func("/export/dense-data-and-gaps-stay-vectors",
                    test_dense_data_and_gaps_stay_vectors);
    g_test_add_func("/export/hostile-names", test_hostile_names);
    g_test_add_func("/export/timeline-needs-no-pair", test_timeline_needs_no_pair);
    g_test_add_func("/export/refusals-leave-the-old-file", test_refusals_leave_the_old_file);
    return g_test_run();
}
