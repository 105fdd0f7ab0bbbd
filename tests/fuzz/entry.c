/* libFuzzer's entry points. $TKS_FUZZ_TARGET names the target. */
#include "fuzz/targets.h"

#include <stdint.h>
#include <zlib.h>

enum {
    ANSWERED = 16, /* one input in this many */
    PLOTTED = 128,
};

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const TksFuzzTarget *target;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    target = tks_fuzz_find_target(g_getenv("TKS_FUZZ_TARGET"));
    if (!target) {
        g_printerr("Set TKS_FUZZ_TARGET to the name of a target.\n");
        exit(2);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uLong hash = crc32_z(0, data, size);
    TksFuzzDepth depth = (hash % ANSWERED == 0) + (hash % PLOTTED == 0);

    target->run(&(TksFuzzCase){target, {(const char *)data, size}, depth});
    return 0;
}
