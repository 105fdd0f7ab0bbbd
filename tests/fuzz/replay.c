/* Runs each target on its seeds and on the inputs that once broke it. */
#include "fuzz/seeds.h"
#include "import/formats.h"
#include "support/support.h"

static void test_replay(gconstpointer data)
{
    const TksFuzzTarget *target = data;
    g_autoptr(GPtrArray) seeds = tks_fuzz_seeds(target, g_test_thorough());

    if (!seeds->len)
        g_test_fail_printf("No seeds: add a fixture, or a file in tests/fuzz/seeds/%s",
                           target->name);
    g_test_message("%u seeds", seeds->len);
    target->run(&(TksFuzzCase){target, tks_text(""), TKS_FUZZ_PLOT});
    for (guint i = 0; i < seeds->len; i++) {
        TksText bytes;

        bytes.data = g_bytes_get_data(seeds->pdata[i], &bytes.length);
        target->run(&(TksFuzzCase){target, bytes, TKS_FUZZ_PLOT});
    }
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
