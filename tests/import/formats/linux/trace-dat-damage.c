#include "dat-builder.h"

#include "base/error.h"

enum {
    RECORDS = 900
};

/* libtraceevent leaks a token or two when it gives up on a format. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libtraceevent.so";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static GByteArray *build(DatShape shape)
{
    g_autoptr(Dat) dat = dat_new(shape);

    for (guint i = 0; i < RECORDS; i++) {
        DatPlace at = {0, i % DAT_CPUS, 1000 + 10 * (guint64)i, 8, 0};

        if (i % 7 == 0)
            dat_add_switch(dat, at, i % 3, 8);
        else if (i % 7 == 1)
            dat_add_marker(dat, at, i % 2 ? "B|8|work" : "E");
        else if (i % 7 == 2)
            dat_add_call(dat, at, i % 2 ? DAT_ENTRY : DAT_EXIT, 0xc0001000, 0, 5);
        else
            dat_add_sample(dat, at, (gint32)i, "a label that fills the pages sooner");
    }
    return dat_finish(dat);
}

/* NULL if it was refused, which it may be only as bad input. */
static TksRecording *open_bytes(const guint8 *bytes, gsize size)
{
    g_autoptr(GError) error = NULL;
    TksRecording *recording = tks_test_try_open(tks_test_write("trace.dat", bytes, (gssize)size),
                                                "format = trace.dat", &error);

    if (!recording)
        g_assert_error(error, TKS_ERROR, TKS_ERROR_INPUT);
    return recording;
}

static void assert_lines_are_among(const char *dump, const char *whole)
{
    g_auto(GStrv) lines = g_strsplit(dump, "\n", -1);

    for (char **line = lines; *line; line++)
        g_assert_nonnull(whole = strstr(whole, *line));
}

static void check_truncations(DatShape shape, GRand *rand)
{
    g_autoptr(GByteArray) bytes = build(shape);
    g_autoptr(TksRecording) intact = open_bytes(bytes->data, bytes->len);
    g_autofree char *whole = tks_test_dump(intact, NULL);
    guint steps = g_test_thorough() ? 150 : 25;
    guint64 kept = 0;

    for (guint step = 0; step < steps; step++) {
        gsize size = (step * (gsize)bytes->len + g_rand_int(rand) % bytes->len) / steps;
        g_autoptr(TksRecording) recording = open_bytes(bytes->data, size);
        g_autofree char *dump = recording ? tks_test_dump(recording, NULL) : NULL;
        guint64 count = recording ? recording->catalog->counts[TKS_LOG_SOURCE] : 0;

        g_assert_cmpuint(count, >=, kept);
        kept = count;
        if (!recording)
            continue;
        assert_lines_are_among(dump, whole);
        if (count < RECORDS) {
            g_assert_cmpuint(tks_test_note_count(recording, "cut-buffer"), >, 0);
            g_assert_cmpuint(recording->catalog->gaps->len, >, 0);
        }
    }
    g_assert_cmpuint(kept, >=, RECORDS * 2 / 3);
}

static void test_truncation_keeps_what_came_before(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    DatShape shape;

    for (guint i = 0; dat_shape(i, &shape); i += 5)
        check_truncations(shape, rand);
}

static void test_file_without_its_list_of_cpus(void)
{
    DatShape shape;

    for (guint i = 4; dat_shape(i, &shape); i += 4) {
        g_autoptr(GByteArray) bytes = build(shape);
        g_autoptr(TksRecording) recording = open_bytes(bytes->data, bytes->len - 20);

        g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, RECORDS);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, 0);
    }
}

static void test_damaged_page_leaves_a_gap(void)
{
    g_autoptr(GByteArray) bytes = build((DatShape){6, FALSE, 8, .packing = "none"});
    g_autoptr(TksRecording) recording = NULL;
    const TksGap *gap;

    /* The headers take two pages, so this is the second of CPU 0. */
    memset(bytes->data + (gsize)3 * DAT_PAGE_SIZE, 0x7f, 16);
    recording = open_bytes(bytes->data, bytes->len);
    gap = &g_array_index(recording->catalog->gaps, TksGap, 0);
    g_assert_cmpuint(tks_test_note_count(recording, "damaged-page"), ==, 1);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
    g_assert_cmpuint(gap->cpu, ==, 0);
    g_assert_cmpint((gap->to - gap->from) / ((gint64)10 * DAT_CPUS) - 1, ==,
                    RECORDS - (gint64)recording->catalog->counts[TKS_LOG_SOURCE]);
}

static void test_random_damage(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    guint opened = 0, tries = 0;
    DatShape shape;

    for (guint i = 0; dat_shape(i, &shape); i += 5) {
        g_autoptr(GByteArray) bytes = build(shape);

        for (guint round = 0; round < (g_test_thorough() ? 300U : 25U); round++, tries++) {
            g_autofree guint8 *copy = g_memdup2(bytes->data, bytes->len);
            g_autoptr(TksRecording) recording = NULL;

            for (guint n = 0; n <= round % 8; n++) {
                guint at = g_rand_int(rand) % (round % 3 ? 3000 : bytes->len);

                copy[round % 3 == 1 ? bytes->len - 1 - at % 120 : at] = (guint8)g_rand_int(rand);
            }
            if (!(recording = open_bytes(copy, bytes->len)))
                continue;
            g_free(tks_test_dump(recording, "*"));
            opened++;
        }
    }
    g_assert_cmpuint(opened, >, tries / 2);
}

static void test_refusals(void)
{
    g_autoptr(Dat) empty = dat_new((DatShape){7, FALSE, 8, .packing = "none"});
    g_autoptr(GByteArray) bytes = dat_finish(empty);

    tks_test_assert_refused(tks_test_write("a.dat", bytes->data, bytes->len), NULL, "no records");
    tks_test_assert_refused(tks_test_write("b.dat", bytes->data, 200), NULL,
                            "offset 200.*cut short");
    bytes->data[18] = 'g';
    tks_test_assert_refused(tks_test_write("c.dat", bytes->data, bytes->len), NULL,
                            "compressed with “gone”");
    bytes->data[10] = '8';
    tks_test_assert_refused(tks_test_write("d.dat", bytes->data, bytes->len), NULL, "version “8”");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/trace-dat/truncation", test_truncation_keeps_what_came_before);
    g_test_add_func("/trace-dat/no-list-of-cpus", test_file_without_its_list_of_cpus);
    g_test_add_func("/trace-dat/damaged-page", test_damaged_page_leaves_a_gap);
    g_test_add_func("/trace-dat/random-damage", test_random_damage);
    g_test_add_func("/trace-dat/refusals", test_refusals);
    return g_test_run();
}
