#include "base/output-file.h"
#include "base/radix-sort.h"
#include "support/generated.h"

static void test_int_map(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_auto(TksIntMap) map = {0};
    guint32 expected[500];

    memset(expected, 0xff, sizeof expected);
    for (guint32 step = 0; step < 100000; step++) {
        guint key = (guint)g_rand_int_range(rand, 0, G_N_ELEMENTS(expected));

        g_assert_cmpuint(tks_int_map_get(&map, (guint64)key << 55), ==, expected[key]);
        expected[key] = g_rand_boolean(rand) ? step : TKS_NONE;
        if (expected[key] == TKS_NONE)
            tks_int_map_remove(&map, (guint64)key << 55);
        else
            tks_int_map_set(&map, (guint64)key << 55, step);
    }
}

static void test_interner(void)
{
    g_autoptr(TksInterner) interner = tks_interner_new();
    char text[40];

    for (guint round = 0; round < 2; round++) {
        for (guint length = 0, index = 0; length < sizeof text; length++) {
            for (guint changed = 0; changed <= length; changed++) {
                memset(text, 'a', sizeof text);
                text[changed] = '\0';
                g_assert_cmpuint(tks_interner_add(interner, (TksText){text, length}), ==, index++);
            }
        }
    }
    g_assert_cmpuint(tks_interner_find(interner, tks_text("b")), ==, TKS_NONE);
}

static void test_radix_sort(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint bits = 0; bits <= 64; bits++) {
        gsize n = (gsize)g_rand_int_range(rand, 1, bits % 2 ? 40 : 3000);
        g_autofree TksKeyed *items = g_new0(TksKeyed, 2 * n);
        g_autofree guint64 *original = g_new0(guint64, n);
        g_autofree guint64 *keys = g_new0(guint64, 2 * n);

        for (gsize i = 0; i < n; i++) {
            guint skew = bits % 4 == 0 ? (guint)g_rand_int_range(rand, 0, 64) : 0;

            keys[i] = original[i] = G_MAXUINT64 - (tks_test_random_bits(rand, bits) >> skew);
            items[i] = (TksKeyed){keys[i], i};
        }
        tks_radix_sort(keys, keys + n, n);
        tks_radix_sort_keyed(items, items + n, n);
        for (gsize i = 0; i < n; i++) {
            g_assert_cmpuint(keys[i], ==, items[i].key);
            g_assert_cmpuint(original[items[i].payload], ==, items[i].key);
            g_assert_true(i == 0 || keys[i - 1] < keys[i] ||
                          (keys[i - 1] == keys[i] && items[i - 1].payload < items[i].payload));
        }
    }
}

static void test_scratch_outgrows_memory(void)
{
    g_autoptr(TksScratch) scratch = tks_scratch_new();
    guint64 block[1024] = {0};

    for (block[5] = 0; block[5] < 600; block[5]++)
        g_assert_true(tks_scratch_append(scratch, block, sizeof block, NULL));
    for (guint64 i = 0; i < 600; i++) {
        g_assert_true(tks_scratch_read(scratch, i * sizeof block, block, sizeof block, NULL));
        g_assert_cmpuint(block[5], ==, i);
    }
}

static void test_output_is_whole_or_absent(void)
{
    const char *path = tks_test_write("result", "old", -1);

    g_assert_null(tks_output_file_new(path, FALSE, NULL));
    for (guint commits = 0; commits < 2; commits++) {
        TksOutputFile *output = tks_output_file_new(path, TRUE, NULL);
        g_autofree char *draft = g_strdup(tks_output_file_draft(output));
        g_autofree char *text = NULL;

        g_assert_true(
            g_file_set_contents_full(draft, "new", -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
        if (commits)
            g_assert_true(tks_output_file_commit(output, NULL));
        tks_output_file_free(output);
        g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
        g_assert_cmpstr(text, ==, commits ? "new" : "old");
        g_assert_false(g_file_test(draft, G_FILE_TEST_EXISTS));
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/containers/int-map", test_int_map);
    g_test_add_func("/containers/interner", test_interner);
    g_test_add_func("/containers/radix-sort", test_radix_sort);
    g_test_add_func("/containers/scratch-outgrows-memory", test_scratch_outgrows_memory);
    g_test_add_func("/containers/output-is-whole-or-absent", test_output_is_whole_or_absent);
    return g_test_run();
}
