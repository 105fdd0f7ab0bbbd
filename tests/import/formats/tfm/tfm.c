#include "import/reading.h"

static void test_wrap_gives_true_maximum(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("tfm/psa-wrap.bin"), "overhead = secure=17,non-secure=37");
    g_autoptr(TksLatency) latency =
        tks_test_measure(recording, "start = 0:2\nend = 0:3\nlane = secure");

    g_assert_cmpuint(tks_test_note_count(recording, "wrapped"), ==, 1);
    g_assert_cmpuint(latency->statistics.max, ==, 1009);
    g_assert_cmpfloat((double)latency->statistics.all.mean, ==, 945.5);
}

static void assert_same_records(const char *one, const char *other)
{
    g_autoptr(TksRecording) first = tks_test_open(tks_test_fixture(one), NULL);
    g_autoptr(TksRecording) second = tks_test_open(tks_test_fixture(other), NULL);
    g_autofree char *first_dump = tks_test_dump(first, NULL);
    g_autofree char *second_dump = tks_test_dump(second, NULL);

    g_assert_cmpstr(first_dump, ==, second_dump);
}

static void test_containers_agree(void)
{
    assert_same_records("tfm/psa.bin", "tfm/psa.uart.log");
    assert_same_records("tfm/retry-systick.bin", "csv/systick-tags.csv");
}

static void test_systick_is_inferred(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("tfm/retry-systick.bin"), NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = 1:16\nend = 1:17");

    g_assert_cmpuint(tks_test_note_count(recording, "counter"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "buffer-full"), ==, 1);
    g_assert_cmpuint((guint64)latency->statistics.all.total, ==, 1058750);
}

static void test_unused_and_cut_items(void)
{
    const guint32 words[] = {GUINT32_TO_LE(0x00020141), GUINT32_TO_LE(10), 0,
                             GUINT32_TO_LE(99),         GUINT32_TO_LE(1),  GUINT32_TO_LE(5),
                             GUINT32_TO_LE(1)};
    const guint32 foreign[] = {GUINT32_TO_LE(1), GUINT32_TO_LE(10), GUINT32_TO_LE(0x31), 0};
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_write("dump", words, sizeof words), NULL);
    g_autofree char *dump = tks_test_dump(recording, NULL);

    g_assert_cmpstr(dump, ==, "10 1:2 cali-1\n");
    g_assert_cmpuint(tks_test_note_count(recording, "stale-item"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "cut-item"), ==, 1);
    tks_test_assert_refused(tks_test_write("other", foreign, sizeof foreign), NULL, "--format");
    tks_test_assert_refused(tks_test_write("zeros", (char[64]){0}, 64), NULL, "no records");
}

static void test_serial_noise(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "boot\r\n\033[32m[INF] TAG = 0x00010001, Count: 1000\033[0m\r\ntag=0x0002tag=0x00030001 "
        "count=1500\r\n"
        "tag=000400c1 count=0x800\r\ntag=0x00050001 cou\r\ntag=0x00060001 count=30",
        NULL);
    g_autofree char *dump = tks_test_dump(recording, NULL);

    g_assert_cmpstr(dump, ==, "1000 0:1 secure\n2048 0:4 non-secure\n");
    g_assert_cmpuint(tks_test_note_count(recording, "damaged-line"), ==, 3);
}

static void test_bare_hex(void)
{
    g_autoptr(GString) decimal = g_string_new(NULL);

    assert_text("tag=00010001 count=00003236\ntag=10000001 count=00003300\n", NULL,
                "12854 0:1 secure\n13056 0:4096 secure\n", "hex-counts");
    assert_text("tag=0x00010001 count=00003236\ntag=0x00020001 count=0000323a\n", NULL,
                "12854 0:1 secure\n12858 0:2 secure\n", "hex-counts");
    assert_text("tag=0x1 count=10\ntag=0x1 count=1a\ntag=0x1 count=ff\n", NULL,
                "16 0:0 secure\n26 0:0 secure\n255 0:0 secure\n", "hex-counts");
    assert_text("tag=00010001 count=10\ntag=00010001 count=1a\ntag=00010001 count=12345678\n", NULL,
                "10 0:1 secure\n12345678 0:1 secure\n", "damaged-line");
    for (guint i = 0; i < 40; i++)
        g_string_append_printf(decimal, "tag=00010001 count=%08u\n", 977 * i);
    assert_text_refused(decimal->str, NULL, "line 1: .*hex or decimal");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/tfm/wrap-gives-true-maximum", test_wrap_gives_true_maximum);
    g_test_add_func("/tfm/containers-agree", test_containers_agree);
    g_test_add_func("/tfm/systick-is-inferred", test_systick_is_inferred);
    g_test_add_func("/tfm/unused-and-cut-items", test_unused_and_cut_items);
    g_test_add_func("/tfm/serial-noise", test_serial_noise);
    g_test_add_func("/tfm/bare-hex", test_bare_hex);
    return g_test_run();
}
