/* One JSON object on standard output. */
#pragma once

#include "base/json.h"

/* Opens and closes the outer object. */
TksJson *tks_json_begin(void);
void tks_json_end(TksJson *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksJson, tks_json_end)
