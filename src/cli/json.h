/* One JSON object on standard output. */
#pragma once

#include "base/json.h"

/* Opens and closes the outer object. */
TksJson *tks_json_begin(void);
TksJson *tks_json_begin_line(void); /* on one line, which the caller ends */
void tks_json_end(TksJson *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksJson, tks_json_end)
