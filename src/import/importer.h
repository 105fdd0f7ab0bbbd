/* From any supported file to an open profile. Nothing is ever written beside the input. */
#pragma once

#include "import/reader/options.h"
#include "store/read/profile.h"

typedef struct {
    const char *path; /* "-" is standard input */
    const TksImportOptions *options;
    /* Nullable: an empty file to import into, and the setup to store there. Without it the
     * profile goes to the user's cache folder. */
    const char *destination;
    const char *setup;
} TksImportRequest;

/* A file that is a profile already is only opened, and `*was_profile` says so. Errors about the
 * input start with its name. */
TksProfile *tks_import(const TksImportRequest *request, const TksJob *job, gboolean *was_profile,
                       GError **error);
