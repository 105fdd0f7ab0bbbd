/* Makes one profile of the sources that a setup names. */
#pragma once

#include "model/setup/setup.h"
#include "store/read/profile.h"

#define TKS_FORMAT_MERGED "merged"

/* `path` is the setup file's. `destination` is nullable: an empty file to write into, with the
 * setup stored there. Without it the profile goes to the user's cache folder. */
TksProfile *tks_merge(const TksSetup *setup, const char *path, const char *destination,
                      const TksJob *job, GError **error);
