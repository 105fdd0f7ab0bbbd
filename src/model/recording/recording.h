/* A profile seen through a setup: with its clock, names and overheads. It never changes, so any
 * thread may use it. To change the setup, make another. */
#pragma once

#include "model/setup/setup.h"
#include "store/read/profile.h"
#include "store/sources.h"

/* In a merged recording, "SOURCE/" goes before the topic, or without one before the name. */
typedef struct {
    const char *topic; /* as the user named them; the topic may be empty */
    const char *name;
    const char *full; /* "topic:name", or the bare name without a topic */
} TksEventName;

/* Read-only. Names are valid UTF-8, but pass them through tks_text_printable() to show them. */
typedef struct {
    TksProfile *profile;
    const TksCatalog *catalog;
    TksSetup *setup;
    gboolean is_profile;    /* it was opened from a profile, not imported */
    const char *setup_path; /* nullable: the setup file that applied when it was opened */
    TksClock clock;
    TksEventName *event_names; /* by event */
    guint8 *event_colours;     /* by event */
    TksLength *overheads;      /* by lane */
    GArray *notes;             /* TksNote: the import's, then those about the setup */
    GStringChunk *strings;

    /* What it has. Ask for these, not for its format. */
    gboolean has_thread_states;
    gboolean threads_migrate; /* between CPUs, so that a loss on one CPU concerns them all */
    gboolean is_linux;        /* it has a Linux kernel's events, under ftrace's names */
    gboolean is_ftrace;       /* every record is such an event, with flags and the field `text` */
} TksRecording;

TksRecording *tks_recording_new(TksProfile *profile, gboolean is_profile, const TksSetup *setup,
                                GError **error);

/* Only before the recording is shared. */
void tks_recording_add_note(TksRecording *recording, const char *kind, guint64 count,
                            const char *message);

/* The same records under another setup. It is quick, and options that shape the records have no
 * effect: open the source again for those. */
TksRecording *tks_recording_with_setup(const TksRecording *recording, const TksSetup *setup,
                                       GError **error);

TksRecording *tks_recording_ref(TksRecording *recording);
void tks_recording_unref(TksRecording *recording);

/* [first, last + 1), of the records' starts. */
TksRange tks_recording_range(const TksRecording *recording);

/* Reads --from and --to; either may be NULL, which leaves that edge of `range` alone. */
gboolean tks_recording_parse_range(const TksRecording *recording, const char *from, const char *to,
                                   TksRange *range, GError **error);

static inline const char *tks_recording_lane_name(const TksRecording *recording, guint32 lane)
{
    return tks_catalog_lane(recording->catalog, lane)->name;
}

/* What follows "SOURCE/" in a name; NULL if it does not start so. */
const char *tks_name_in_source(const char *name, const char *source);

/* A name of one of that source's events or lanes, as it is in the source alone. */
const char *tks_recording_own_name(const TksRecording *recording, guint source, const char *name);

/* The name without the id that tells it from others: "logger" for "logger-101". */
TksText tks_lane_bare_name(const TksLane *lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksRecording, tks_recording_unref)
