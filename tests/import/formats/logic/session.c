/* sigrok's .sr files. */
#include "import/reading.h"

#include <zip.h>

#define METADATA(lines)                                                                            \
    "[global]\nsigrok version = 0.5.2\n\n[device 1]\ncapturefile=logic-1\n" lines
#define ONE_PROBE METADATA("samplerate=1 MHz\nunitsize=1\nprobe1=a\n")

typedef struct {
    const char *name; /* NULL ends a list */
    TksText bytes;
} Member;

static void add_member(zip_t *zip, const char *name, TksText bytes)
{
    g_assert_cmpint(zip_file_add(zip, name, zip_source_buffer(zip, bytes.data, bytes.length, 0), 0),
                    >=, 0);
}

static const char *write_session(const char *metadata, const Member *members)
{
    const char *path = tks_test_path("session.sr");
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);

    add_member(zip, "version", tks_text("2"));
    for (; members->name; members++)
        add_member(zip, members->name, members->bytes);
    if (metadata)
        add_member(zip, "metadata", tks_text(metadata));
    g_assert_cmpint(zip_close(zip), ==, 0);
    return path;
}

static void test_fixture(void)
{
    g_autoptr(TksRecording) recording = open_fixture("logic/pulseview.sr", "sigrok");

    /* At 24 MHz, samples 10, 13, 34 and 40. */
    assert_records(recording, NULL,
                   "417 IRQ:rise signals\n542 ACK:fall signals\n1417 IRQ:fall signals\n1667 "
                   "ACK:rise signals\n");
    g_assert_cmpuint(tks_test_note_count(recording, "analogue"), ==, 1);
}

/* Chunks of any length, in a shuffled archive, against a look at every sample. */
static void check_random_capture(GRand *rand, guint size)
{
    enum {
        N_CHUNKS = 12,
        N_SAMPLES = 120000
    };
    guint bits[] = {(guint)g_rand_int_range(rand, 0, 4), 8 * size - 1};
    g_autofree char *metadata =
        g_strdup_printf(METADATA("  samplerate = 3 MHz\nunitsize = %u\nprobe%u=a\nprobe%u=b\n"),
                        size, bits[0] + 1, bits[1] + 1);
    g_autofree char *bytes = g_malloc0((gsize)N_SAMPLES * size);
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GStringChunk) names = g_string_chunk_new(200);
    g_autoptr(TksRecording) recording = NULL;
    Member members[N_CHUNKS + 1] = {0};
    gsize start = 0;

    for (gsize i = 1; i < N_SAMPLES; i++) {
        guint flipped = (guint)g_rand_int_range(rand, 0, 8 * 60 * (gint32)size);
        char *sample = memcpy(bytes + i * size, bytes + (i - 1) * size, size);

        if (flipped >= 8 * size)
            continue;
        sample[flipped / 8] ^= (char)(1 << flipped % 8);
        if (flipped == bits[0] || flipped == bits[1])
            g_string_append_printf(expected, "%zu %s:%s signals\n", (2000 * i + 3) / 6,
                                   flipped == bits[0] ? "a" : "b",
                                   sample[flipped / 8] >> flipped % 8 & 1 ? "rise" : "fall");
    }
    for (guint i = 0; i < N_CHUNKS; i++) {
        gsize length =
            i + 1 < N_CHUNKS ? (gsize)g_rand_int_range(rand, 1, 5000) : N_SAMPLES * size - start;
        g_autofree char *name = g_strdup_printf("logic-1-%u", i + 1);

        members[i * 5 % N_CHUNKS] =
            (Member){g_string_chunk_insert(names, name), {bytes + start, length}};
        start += length;
    }
    recording = tks_test_open(write_session(metadata, members), NULL);
    assert_records(recording, NULL, expected->str);
    g_assert_cmpuint(recording->notes->len, ==, 0);
}

static void test_random_captures(void)
{
    static const guint sizes[] = {1, 2, 4, 5, 9};
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++)
        check_random_capture(rand, sizes[i]);
}

static void assert_session(const char *metadata, const Member *members, const char *expected,
                           const char *note)
{
    g_autoptr(TksRecording) recording = tks_test_open(write_session(metadata, members), NULL);

    assert_records(recording, NULL, expected);
    g_assert_cmpuint(tks_test_note_count(recording, note), >, 0);
}

static void test_flaws(void)
{
    const Member whole[] = {{"logic-1", {"\2\3\3", 3}}, {0}};

    assert_session(METADATA("unitsize=1\nprobe1=a\n"), whole, "1 a:rise signals\n",
                   "no-sample-rate");
    assert_session(ONE_PROBE "probe9=b\n", whole, "1000 a:rise signals\n", "bad-probe");
    assert_session(METADATA("samplerate=1 kHz\nunitsize=2\nprobe1=a\n"),
                   (Member[]){{"logic-1", {"\0\0\1\0\0", 5}}, {0}}, "1000000 a:rise signals\n",
                   "cut-sample");
    assert_session(ONE_PROBE, (Member[]){{"logic-1-1", {"\0\1", 2}}, {"logic-1-3", {"\0", 1}}, {0}},
                   "1000 a:rise signals\n", "missing-chunk");
    tks_test_assert_refused(write_session(NULL, whole), NULL, "“metadata” cannot be read");
    tks_test_assert_refused(write_session("<xml/>", whole), NULL, "not that of a sigrok session");
    tks_test_assert_refused(write_session(METADATA("analog1=V\n"), whole), NULL,
                            "no digital channels");
    tks_test_assert_refused(write_session(METADATA("unitsize=4000000\n"), whole), NULL,
                            "from 1 to 64");
}

/* No damage to a byte, and no cut, gives other edges without a word. */
static void test_damage(void)
{
    g_autoptr(TksRecording) sound = open_fixture("logic/pulseview.sr", "sigrok");
    g_autofree char *expected = tks_test_dump(sound, NULL);
    g_autofree char *bytes = NULL;
    gsize size;

    g_assert_true(g_file_get_contents(tks_test_fixture("logic/pulseview.sr"), &bytes, &size, NULL));
    tks_test_assert_refused(tks_test_write("cut", bytes, (gssize)size - 30), NULL,
                            "cut short.*zip -FF");
    for (gsize at = 0; at < size; at += 5) {
        g_autoptr(TksRecording) recording = NULL;

        bytes[at] ^= 0x10;
        recording = tks_test_try_open(tks_test_write("damaged", bytes, (gssize)size),
                                      "format = sigrok", NULL);
        bytes[at] ^= 0x10;
        if (recording && recording->notes->len == sound->notes->len)
            assert_records(recording, NULL, expected);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/session/fixture", test_fixture);
    g_test_add_func("/session/random-captures", test_random_captures);
    g_test_add_func("/session/flaws", test_flaws);
    g_test_add_func("/session/damage", test_damage);
    return g_test_run();
}
