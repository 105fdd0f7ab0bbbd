/* The compact stream: whole, damaged anywhere, begun late, cut short, and with text in it. */
#include "checks.h"
#include "fake-port.h"
#include "tickscope-frames.h"

enum {
    N_RECORDS = 1500,
    HZ = 25000000,
};

static const TickscopeClock cycles = {HZ, G_MAXUINT32, FALSE};

static TksRecording *try_bytes(const char *bytes, gsize size, GError **error)
{
    return tks_test_try_open(tks_test_write("uart", bytes, (gssize)size), NULL, error);
}

static TksRecording *open_bytes(const GString *bytes)
{
    return tks_test_open(tks_test_write("uart", bytes->str, (gssize)bytes->len), NULL);
}

static void write_frame(const void *bytes, size_t size, void *stream)
{
    g_assert_cmpuint(size, <=, TICKSCOPE_FRAME_BYTES);
    for (const char *fragile = "\r\n\x11\x13\xff"; *fragile; fragile++)
        g_assert_null(memchr(bytes, *fragile, size));
    g_assert_null(memchr(bytes, 0, size));
    fake_write(bytes, size, stream);
}

static guint32 random_bits(GRand *rand)
{
    return g_rand_int(rand) >> g_rand_int_range(rand, 0, 32);
}

/* Records of every kind, with parts of every size, read as they do from the plain stream. */
static void test_same_as_plain_stream(void)
{
    g_autoptr(GRand) seeds = tks_test_rand();
    guint32 seed = g_rand_int(seeds);
    g_autoptr(GPtrArray) dumps = g_ptr_array_new_with_free_func(g_free);

    for (gboolean in_frames = FALSE; in_frames <= TRUE; in_frames++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        g_autoptr(GString) stream = g_string_new(NULL);
        g_autoptr(TksRecording) recording = NULL;

        fake_start(2 * N_RECORDS, cycles, TICKSCOPE_STOP_WHEN_FULL);
        TICKSCOPE_NAME(0, 0, "\xc3\xa9 a long name\r\n");
        for (guint i = 0; i < N_RECORDS; i++) {
            guint32 kind = (guint32)g_rand_int_range(rand, 1, TICKSCOPE_KIND_TOPIC_SWITCH);
            guint32 mask = i % 300 < 150 ? 1 : G_MAXUINT32;
            guint32 topic = random_bits(rand) & (tickscope_has_topic(kind) ? mask : 1);
            guint32 id = random_bits(rand) & mask & 0xffff;

            fake_time += random_bits(rand) / 2;
            tickscope_record(TICKSCOPE_TAG(kind, topic, id),
                             kind >= TICKSCOPE_KIND_VALUE ? random_bits(rand) & mask : 0);
        }
        if (in_frames)
            tickscope_flush_frames(write_frame, stream);
        else
            tickscope_drain(fake_write, stream, SIZE_MAX);
        recording = open_bytes(stream);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, 0);
        g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], >, N_RECORDS / 2);
        g_ptr_array_add(dumps, tks_test_dump(recording, NULL));
    }
    g_assert_cmpstr(dumps->pdata[0], ==, dumps->pdata[1]);
}

/* Checkpoints whose value is their index, at a time that follows from it. */
static TksTime time_of(gint64 index)
{
    return index * index * 7 + 100 * index;
}

static GString *counted_stream(void)
{
    GString *stream = g_string_new(NULL);

    fake_start(64, cycles, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_NAME(0, 1, "counted");
    for (guint i = 0; i < N_RECORDS; i++) {
        fake_time = (guint64)time_of(i);
        TICKSCOPE_CHECKPOINT_VALUE(0, 1, i);
        tickscope_drain_frames(write_frame, stream, SIZE_MAX);
    }
    tickscope_flush_frames(write_frame, stream);
    return stream;
}

/* No record is wrong or made up, and those that are missing between two others lie in a gap.
 * Returns how many there are. */
static guint assert_all_true(TksRecording *recording)
{
    g_autoptr(GArray) samples = samples_of(recording, NULL, NULL);
    const GArray *gaps = recording->catalog->gaps;

    for (guint i = 0; i < samples->len; i++) {
        gint64 missing = SAMPLE(samples, i).value - (i ? SAMPLE(samples, i - 1).value + 1 : 0);
        gboolean has_gap = FALSE;

        g_assert_cmpint(SAMPLE(samples, i).time, ==, time_of(SAMPLE(samples, i).value));
        g_assert_cmpint(missing, >=, 0);
        for (guint g = 0; g < gaps->len; g++)
            has_gap |= g_array_index(gaps, TksGap, g).to == SAMPLE(samples, i).time &&
                       g_array_index(gaps, TksGap, g).lost >= (guint64)missing;
        g_assert_true(missing == 0 || has_gap);
    }
    return samples->len;
}

static char random_byte(GRand *rand)
{
    static const char telling[] = "\xfc\xfd\xfe\n\r\x11";

    return g_rand_boolean(rand) ? telling[g_rand_int_range(rand, 0, sizeof telling)]
                                : (char)g_rand_int(rand);
}

/* A third of the time at the edge of a frame. */
static gssize random_place(GRand *rand, const GString *stream)
{
    gssize at = g_rand_int_range(rand, 0, (gint32)stream->len);

    if (g_rand_int_range(rand, 0, 3) == 0) {
        while ((guint8)stream->str[at] != TICKSCOPE_FRAME_START)
            at--;
        at -= at > 0 && g_rand_boolean(rand);
    }
    return at;
}

static void test_damage_anywhere(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) whole = counted_stream();

    for (guint round = 0; round < (g_test_thorough() ? 3000 : 200); round++) {
        g_autoptr(GString) stream = g_string_new_len(whole->str, (gssize)whole->len);
        g_autoptr(TksRecording) recording = NULL;
        gssize at = random_place(rand, stream);
        gssize burst = round % 5 == 4 ? g_rand_int_range(rand, 2, 900) : 1;
        guint kept;

        burst = MIN(burst, (gssize)stream->len - at);
        if (round % 5 == 0)
            stream->str[at] = (char)(stream->str[at] ^ 1 << g_rand_int_range(rand, 0, 8));
        else if (round % 5 == 1)
            stream->str[at] = random_byte(rand);
        else if (round % 5 == 2)
            g_string_insert_c(stream, at, random_byte(rand));
        else
            g_string_erase(stream, at, burst);
        recording = open_bytes(stream);
        kept = assert_all_true(recording);
        /* A record here takes at least three bytes. */
        g_assert_cmpuint(N_RECORDS - kept, <=,
                         (burst > 1 ? burst + 2 * TICKSCOPE_FRAME_BYTES : TICKSCOPE_FRAME_BYTES) /
                             3);
        g_assert_cmpuint(recording->catalog->gaps->len, <=, 1);
    }
}

/* It is recognised from its first whole frame, and its cut end is no loss. */
static void test_any_part(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) whole = counted_stream();

    for (guint round = 0; round < 60; round++) {
        gsize from = round % 2 ? (gsize)g_rand_int_range(rand, 0, (gint32)whole->len / 2) : 0;
        gsize size =
            (gsize)g_rand_int_range(rand, 2 * TICKSCOPE_FRAME_BYTES, (gint32)(whole->len - from));
        g_autoptr(GError) error = NULL;
        g_autoptr(TksRecording) recording = try_bytes(whole->str + from, size, &error);

        g_assert_no_error(error);
        g_assert_cmpuint(assert_all_true(recording), >, 0);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, from > 0);
        g_assert_cmpuint(tks_test_note_count(recording, "damaged-records"), ==, 0);
        if (from + size > whole->len * 9 / 10 || from == 0)
            g_assert_cmpuint(recording->clock.ticks, ==, HZ);
    }
}

/* A frame leaves while it is young, and a late reader of a quiet stream soon has the names. */
static void test_quiet_stream(void)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GArray) samples = NULL;

    fake_start(64, cycles, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_NAME(0, 1, "rare");
    for (guint second = 0; second < 8; second++) {
        gsize sent = g_string_truncate(stream, second == 3 ? 0 : stream->len)->len;

        fake_time = (guint64)second * HZ;
        TICKSCOPE_CHECKPOINT(0, 1);
        tickscope_drain_frames(write_frame, stream, SIZE_MAX);
        g_assert_cmpuint(stream->len, ==, sent);
        fake_time += HZ / 16;
        tickscope_drain_frames(write_frame, stream, SIZE_MAX);
        g_assert_cmpuint(stream->len, >, sent);
    }
    recording = open_bytes(stream);
    samples = samples_of(recording, "rare", NULL);
    g_assert_cmpuint(samples->len, ==, 5);
    g_assert_cmpuint(recording->clock.ticks, ==, HZ);
}

static void test_reset(void)
{
    g_autoptr(GString) first = counted_stream();
    g_autoptr(GString) second = counted_stream();
    g_autoptr(TksRecording) recording = NULL;

    g_string_truncate(first, first->len - 9);
    recording = open_bytes(g_string_append_len(first, second->str, (gssize)second->len));
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], >, 2 * N_RECORDS - 100);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "restart"), ==, 1);
}

static void test_lines_of_text(void)
{
    static const char *const texts[] = {"\033[1mread 5 bytes\033[0m\r\n\r\n", "caf\xc3\xa9",
                                        " done\n"};
    g_autoptr(GString) stream = g_string_new("boot\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autofree char *records = NULL;

    fake_start(64, cycles, TICKSCOPE_STOP_WHEN_FULL);
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        fake_time += 10;
        TICKSCOPE_CHECKPOINT(0, i);
        tickscope_flush_frames(write_frame, stream);
        g_string_append(stream, texts[i]);
    }
    recording = open_bytes(stream);
    records = tks_test_dump(recording, NULL);
    g_assert_cmpstr(records, ==,
                    "10 printf:boot printf text=boot\n"
                    "10 0:0 main\n"
                    "10 printf:read # bytes printf text=read 5 bytes n1=5\n"
                    "20 0:1 main\n"
                    "30 0:2 main\n"
                    "30 printf:caf\xc3\xa9 done printf text=caf\xc3\xa9 done\n");
}

/* The frame that was sent last is still in the firmware's RAM. */
static void test_ram_image_is_no_stream(void)
{
    g_autoptr(GString) ram = g_string_new(NULL);
    g_autoptr(GString) buffer = NULL;
    g_autoptr(TksRecording) recording = NULL;

    fake_start(4000, cycles, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_CHECKPOINT(0, 1);
    tickscope_flush_frames(write_frame, ram);
    TICKSCOPE_CHECKPOINT(0, 2);
    buffer = fake_dump();
    recording = open_bytes(g_string_append_len(ram, buffer->str, (gssize)buffer->len));
    g_assert_cmpstr(recording->catalog->format, ==, "recorder");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/frames/same-as-plain-stream", test_same_as_plain_stream);
    g_test_add_func("/frames/damage-anywhere", test_damage_anywhere);
    g_test_add_func("/frames/any-part", test_any_part);
    g_test_add_func("/frames/quiet-stream", test_quiet_stream);
    g_test_add_func("/frames/reset", test_reset);
    g_test_add_func("/frames/lines-of-text", test_lines_of_text);
    g_test_add_func("/frames/ram-image-is-no-stream", test_ram_image_is_no_stream);
    return g_test_run();
}
