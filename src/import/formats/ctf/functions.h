/* Spans from the entries and exits of instrumented functions, and of ROS 2's callbacks. */
#pragma once

#include "import/formats/ctf/events.h"
#include "import/trackers/sink.h"

typedef struct TksCtfFunctions TksCtfFunctions;

TksCtfFunctions *tks_ctf_functions_new(TksSink *sink);
void tks_ctf_functions_free(TksCtfFunctions *functions);

/* For every event outside the kernel, once it has its lane. */
gboolean tks_ctf_functions_follow(TksCtfFunctions *functions, const TksCtfEvent *event,
                                  GError **error);

void tks_ctf_functions_finish(const TksCtfFunctions *functions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCtfFunctions, tks_ctf_functions_free)
