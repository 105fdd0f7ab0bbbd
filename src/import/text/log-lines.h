/* A line as a serial terminal saved it. */
#pragma once

#include "base/text.h"

/* Valid UTF-8 without terminal escapes and control codes, with plain spaces for no-break ones, and
 * without blanks at the end. It points into `line` or `buffer`. */
TksText tks_log_clean(TksText line, GString *buffer);
