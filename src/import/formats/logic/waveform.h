/* One digital channel. Its edges are the checkpoints CHANNEL:rise and CHANNEL:fall, and its levels
 * the derived counter CHANNEL:level, whose unit is "level". All channels share one lane. */
#pragma once

#include "import/reader/reader.h"

typedef enum {
    TKS_LEVEL_LOW,
    TKS_LEVEL_HIGH,
    TKS_LEVEL_UNKNOWN, /* x or z */
    TKS_LEVEL_NONE,    /* before the first value, or not a level at all */
} TksLevel;

typedef struct {
    guint32 edges[2]; /* by the level after them */
    guint32 levels;
    TksLevel level;
    TksLevel last_known;
} TksWaveform;

TksLevel tks_level_from_letter(char letter);

/* Adds the lane, as number 0. */
void tks_waveforms_start(TksImport *import);

/* For a capture of samples: its times are nanoseconds if `rate` is known, and otherwise, with a
 * note, the samples' numbers. */
void tks_waveforms_set_rate(TksImport *import, const TksClock *rate);

/* Rounded half up. FALSE if it does not fit. */
gboolean tks_waveforms_time_of_sample(const TksClock *rate, TksWide sample, TksTime *time);

/* A name that was used before gets a number. */
TksWaveform tks_waveform_new(TksCatalog *catalog, TksText name);

/* Times must not go back. The first known level is no edge. */
gboolean tks_waveform_set(TksWaveform *waveform, TksImport *import, TksTime time, TksLevel level,
                          GError **error);

/* Says so if there was no edge. */
void tks_waveforms_finish(TksImport *import);
