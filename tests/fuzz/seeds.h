/* What fuzzing starts from. */
#pragma once

#include "fuzz/targets.h"

/* GBytes: the files in tests/fuzz/seeds/TARGET and tests/fixtures/crashes/TARGET, and the fixtures
 * and examples that the target reads. A long text gives its first lines, and `with_short_ones` also
 * fewer of them. Every small recording gives a profile. */
GPtrArray *tks_fuzz_seeds(const TksFuzzTarget *target, gboolean with_short_ones);
