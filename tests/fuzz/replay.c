/* Runs each target on its seeds and on the inputs that once broke it. */
#include "fuzz/targets.h"
#include "import/formats.h"
#include "support/support.h"

static void replay_folder(const TksFuzzTarget *target, const char *parent)
{
    g_autofree char *folder = g_build_filename(tks_test_fixture(parent), target->name, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        gsize size;

        g_test_message("%s", name);
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        target->run(&(TksFuzzCase){target, {bytes, size}, TKS_FUZZ_PLOT});
    }
}

static void test_replay(gconstpointer data)
{
    const TksFuzzTarget *target = data;

    target->run(&(TksFuzzCase){target, tks_text(""), TKS_FUZZ_PLOT});
    replay_folder(target, "../fuzz/seeds");
    replay_folder(target, "crashes");
}

static void test_every_format_has_a_target(void)
{
    for (const TksFormat *const *format = tks_formats; *format; format++)
        if (!tks_fuzz_target_of_format(*format))
            g_test_fail_printf("Add %s to a target in tests/fuzz/targets.c", (*format)->name);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/replay/every-format-has-a-target", test_every_format_has_a_target);
    for (const TksFuzzTarget *target = tks_fuzz_targets; target->name; target++) {
        g_autofree char *name = g_strconcat("/replay/", target->name, NULL);

        g_test_add_data_func(name, target, test_replay);
    }
    return g_test_run();
}
