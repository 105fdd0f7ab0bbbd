/* Input far past each limit gets a clear answer, within the child's caps on memory and time. */
#include "robustness/child.h"

#include <zstd.h>

enum {
    MEBIBYTE = 1 << 20,
    OVER_A_MILLION = 1100000,
};

static void append_packed(GString *file, const char *text)
{
    gsize start = file->len;
    gsize room = ZSTD_compressBound(strlen(text));

    g_string_set_size(file, start + room);
    g_string_set_size(file, start + ZSTD_compress(file->str + start, room, text, strlen(text), 1));
}

/* A small zstd file: `head`, then `count` times `size` of `filler` and the `tail`, in which # is
 * the round's number. */
static const char *write_huge(const char *head, char filler, gsize size, const char *tail,
                              guint count)
{
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(GString) packed = g_string_new(NULL);
    g_autofree char *filling = g_strnfill(size, filler);

    append_packed(file, head);
    append_packed(packed, filling);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GString) ending = g_string_new(tail);
        g_autofree char *number = g_strdup_printf("%u", i);

        g_string_replace(ending, "#", number, 0);
        append_packed(g_string_append_len(file, packed->str, (gssize)packed->len), ending->str);
    }
    return tks_test_write("huge", file->str, (gssize)file->len);
}

/* `head`, then `count` times `before`, a number and `after`, then `tail`. */
static char *number_items(const char *head, const char *before, const char *after, guint count,
                          const char *tail)
{
    GString *text = g_string_new(head);

    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "%s%u%s", before, i, after);
    return g_string_free(g_string_append(text, tail), FALSE);
}

static const char *write_items(const char *head, const char *before, const char *after, guint count,
                               const char *tail)
{
    g_autofree char *text = number_items(head, before, after, count, tail);

    return tks_test_write("items", text, -1);
}

static void assert_says(int status, const char *pattern, const char *const *arguments)
{
    g_autoptr(TksTestRun) run = tks_test_run_under((TksTestConditions){0}, arguments);
    g_autofree char *said = g_strconcat(run->err, run->out, NULL);

    tks_assert_matches(said, pattern);
    g_assert_cmpint(run->status, ==, status);
}

#define assert_refused(pattern, ...) assert_says(2, pattern, TKS_TEST_ARGUMENTS(__VA_ARGS__))
#define assert_answered(pattern, ...) assert_says(0, pattern, TKS_TEST_ARGUMENTS(__VA_ARGS__))

static void test_line(void)
{
    assert_refused("Line 3 is longer than the limit of 16 MiB", "info",
                   write_huge("time,event\n1,a\n", 'x', MEBIBYTE, "", 2000));
}

static void test_record_fields(void)
{
    assert_answered("more than 4 MiB of fields was skipped.*Records +1\\b", "info",
                    write_huge("time,event,text\n1,a,b\n2,a,", 'x', 5 * MEBIBYTE, "\n", 1));
}

static void test_expansion(void)
{
    assert_refused("unpacks to more than 1000 times its size", "info",
                   write_huge("time,event\n1,a\n", ' ', MEBIBYTE, "\n", 600));
}

static void test_events(void)
{
    assert_refused("more than a million different events", "info",
                   write_items("time,event\n", "1,e", "\n", OVER_A_MILLION, ""));
}

static void test_lanes(void)
{
    assert_refused("more than a million different events, lanes", "info",
                   write_items("time,event,lane\n", "1,e,l", "\n", OVER_A_MILLION, ""));
}

static void test_field_names(void)
{
    assert_refused("more than a million different events, lanes or field names", "info",
                   write_items("[", "{\"ph\":\"i\",\"ts\":1,\"name\":\"e\",\"args\":{\"f",
                               "\":1}},", OVER_A_MILLION, "{}]"));
}

static void test_name_bytes(void)
{
    assert_refused("names .* take more than 128 MiB", "info",
                   write_huge("time,event\n1,a\n1,", 'x', MEBIBYTE, "#\n1,", 2000));
}

static void test_json_text(void)
{
    assert_answered(
        "longer than the limit of 16 MiB was shortened", "info",
        write_huge("[{\"ph\":\"i\",\"ts\":1,\"name\":\"e\"},{\"note\":\"", 'x', MEBIBYTE, "", 250));
}

static void test_json_nesting(void)
{
    assert_answered("nested more than 10,000 deep.*Records +1\\b", "info",
                    write_huge("[{\"ph\":\"i\",\"ts\":1,\"name\":\"e\"},", '[', MEBIBYTE, "", 200));
}

static void test_text_dump(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GString) packed = g_string_new(NULL);
    g_autoptr(GString) file = g_string_new(NULL);

    /* Intel HEX, with a byte that keeps it from packing too well. */
    for (guint i = 0; i < 4096; i++) {
        guint byte = g_rand_int(rand) & 0xff;

        g_string_append_printf(lines, ":FF000000%02X%0508d%02X\n", byte, 0, (1 - byte) & 0xff);
    }
    append_packed(packed, lines->str);
    for (guint i = 0; i < 2000; i++)
        g_string_append_len(file, packed->str, (gssize)packed->len);
    assert_refused("may hold up to 256 MiB", "info",
                   tks_test_write("dump.hex", file->str, (gssize)file->len));
}

static void test_columns(void)
{
    assert_refused("more than 4,096 columns", "info",
                   write_items("time,event", ",c", "", 5000, "\n1,a\n"));
}

static void test_header_nesting(void)
{
    g_autofree char *brackets = g_strnfill(MEBIBYTE, '(');
    g_autofree char *header = g_strconcat("#define TOPIC_A ", brackets, "0\n", NULL);

    assert_answered("does not give the value of TOPIC_A", "info", tks_test_fixture("tfm/psa.bin"),
                    "--names", tks_test_write("names.h", header, -1));
}

static void test_deep_spans_count_in_full(void)
{
    assert_answered("\"count\": ?50000\\b", "latency", "--span=call", "--json",
                    write_items("time,event,duration\n", "0,call,", "\n", 50000, ""));
}

static void test_options(void)
{
    const char *calls = tks_test_write_calls("calls.csv", 3);
    g_autofree char *conditions = number_items("--where=", "load != ", ";", 33, "");
    g_autofree char *percentiles = number_items("--percentile=", "50.", "1;", 17, "");

    assert_refused("bins must be from 1 to 1,000,000", "bins", calls, "--count=1000001");
    assert_refused("8,?000", "plot", calls, "--kind=timeline", "--size=8001x8000", "-o",
                   tks_test_path("plot.png"));
    assert_refused("At most 32 conditions", "records", calls, conditions);
    assert_refused("At most 16 percentiles", "latency", calls, percentiles);
}

static void test_groups(void)
{
    assert_refused("more than 200,000 groups", "latency", "--period=e", "--by=id",
                   write_items("time,event,id\n", "1,e,", "\n", 210000, ""));
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/limits/line", test_line);
    g_test_add_func("/limits/record-fields", test_record_fields);
    g_test_add_func("/limits/expansion", test_expansion);
    g_test_add_func("/limits/events", test_events);
    g_test_add_func("/limits/lanes", test_lanes);
    g_test_add_func("/limits/field-names", test_field_names);
    g_test_add_func("/limits/name-bytes", test_name_bytes);
    g_test_add_func("/limits/json-text", test_json_text);
    g_test_add_func("/limits/json-nesting", test_json_nesting);
    g_test_add_func("/limits/text-dump", test_text_dump);
    g_test_add_func("/limits/columns", test_columns);
    g_test_add_func("/limits/header-nesting", test_header_nesting);
    g_test_add_func("/limits/deep-spans-count-in-full", test_deep_spans_count_in_full);
    g_test_add_func("/limits/options", test_options);
    g_test_add_func("/limits/groups", test_groups);
    return g_test_run();
}
