/* Opens and saves recordings, and decides which setup applies. */
#pragma once

#include "model/recording/recording.h"

typedef struct {
    const char *path;       /* a recording, a profile, a setup file with sources, or "-" */
    const char *setup_path; /* nullable: used instead of a tickscope.ini beside `path` */
    const TksSetup *flags;  /* nullable: overrides the others */
    gboolean flags_are_all; /* no setup file or stored setup is looked at, as for a reload */
    const char *output;     /* nullable: also write the profile here */
    gboolean replace;       /* `output` may exist */

    /* Nullable: the recording that this one is compared with. Its setup is taken where this one has
     * none of its own, or shares its setup file. Without `other_setup`, that file is read. */
    const char *other_path;
    const TksSetup *other_setup;
} TksOpenRequest;

/* A profile's own setup is used rather than a tickscope.ini beside it, unless it is empty. */
TksRecording *tks_recording_open(const TksOpenRequest *request, const TksJob *job, GError **error);

/* The setup that a recording would be imported with. A capture brings its own. */
TksSetup *tks_open_request_setup(const TksOpenRequest *request, GError **error);

/* Fails if `output` is a file that the request reads: the recording or a file in its folder, the
 * setup file, a source, or a file that an import option names. */
gboolean tks_open_request_check_output(const TksOpenRequest *request, const char *output,
                                       GError **error);

/* Writes a profile with `setup` in it, whole or not at all. */
gboolean tks_recording_save(const TksRecording *recording, const TksSetup *setup, const char *path,
                            gboolean replace, const TksJob *job, GError **error);
