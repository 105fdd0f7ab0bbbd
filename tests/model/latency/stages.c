#include "model/latency/stages.h"
#include "support/support.h"

#include <math.h>

static void test_shares(void)
{
    static const char *const rules[] = {
        "period = rx",
        "start = rx\nend = tx\nkey = id",
        "start = rx\nend = decode\nkey = id",
        "start = decode\nend = tx\nkey = id",
        "start = rx\nend = tx",
    };
    g_autoptr(TksRecording) recording =
        tks_test_open_text("cycles,event,id\n0,rx,1\n5,rx,2\n30,decode,1\n40,tx,1\n", NULL);
    g_autoptr(GPtrArray) latencies =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_latency_unref);
    g_autoptr(GArray) stages = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
        g_ptr_array_add(latencies, tks_test_measure(recording, rules[i]));
    stages = tks_find_stages(latencies);
    g_assert_cmpuint(stages->len, ==, G_N_ELEMENTS(rules));
    for (guint i = 0; i < stages->len; i++)
        g_assert_cmpint(isnan(g_array_index(stages, TksStage, i).share) != 0, ==, i != 2 && i != 3);
    tks_assert_matches(g_array_index(stages, TksStage, 2).sentence, "^75.0% of .* · 1 dropped$");
    g_assert_cmpfloat(g_array_index(stages, TksStage, 3).share, ==, 0.25);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/stages/shares", test_shares);
    return g_test_run();
}
