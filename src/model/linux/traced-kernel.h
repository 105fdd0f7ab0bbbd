/* What a profile knows of the kernel that a source was recorded on. Unpacking and sorting its
 * symbols takes longer than most explanations, so that is done once for the profile. */
#pragma once

#include "import/linux/print-formats.h"
#include "import/linux/symbols.h"
#include "store/read/profile.h"

/* Both last as long as the profile, and lack things if it does. */
const TksPrintFormats *tks_traced_kernel_formats(TksProfile *profile, guint source);
const TksKernelSymbols *tks_traced_kernel_symbols(TksProfile *profile, guint source);
