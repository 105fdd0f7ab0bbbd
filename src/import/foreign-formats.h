/* The formats that Tickscope knows by their first bytes but does not read. */
#pragma once

#include "base/text.h"

/* Fails with the format's name and how to convert it, if a file that starts with `head` is one. */
gboolean tks_check_not_foreign(TksText head, GError **error);
