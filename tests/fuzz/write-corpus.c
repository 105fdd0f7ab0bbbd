/* fuzz-seed CORPUS: makes a folder in CORPUS for each target, and writes its seeds there. */
#include "fuzz/seeds.h"

static void write_seed(const char *folder, GBytes *seed)
{
    g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, seed);
    g_autofree char *path = g_build_filename(folder, name, NULL);

    g_assert_true(g_file_set_contents_full(path, g_bytes_get_data(seed, NULL),
                                           (gssize)g_bytes_get_size(seed), G_FILE_SET_CONTENTS_NONE,
                                           0644, NULL));
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 2);
    for (const TksFuzzTarget *target = tks_fuzz_targets; target->name; target++) {
        g_autofree char *folder = g_build_filename(argv[1], target->name, NULL);
        g_autoptr(GPtrArray) seeds = tks_fuzz_seeds(target, TRUE);

        g_assert_cmpint(g_mkdir_with_parents(folder, 0755), ==, 0);
        for (guint i = 0; i < seeds->len; i++)
            write_seed(folder, seeds->pdata[i]);
    }
    return 0;
}
