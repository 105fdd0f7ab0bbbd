/* Holds a snapshot against an ordinary profile. */
#pragma once

#include "support/generated.h"

/* The same records, depths, names, counts, gaps and notes, however they are numbered. */
void tks_test_assert_same_records(TksProfile *profile, TksProfile *expected);

/* The same cells, for all tracks over some random views. */
void tks_test_assert_same_cells(GRand *rand, TksProfile *profile, TksProfile *expected);
