/* What the packets of one writer share: interned strings and defaults. */
#pragma once

#include "base/interner.h"
#include "base/ticks.h"
#include "import/formats/perfetto/wire.h"

typedef enum {
    TKS_INTERNED_CATEGORY,
    TKS_INTERNED_NAME,
    TKS_INTERNED_ARGUMENT_NAME,
    TKS_INTERNED_ARGUMENT_TEXT,
    TKS_N_INTERNED,
} TksInterned;

typedef struct {
    guint32 id;
    gboolean is_new;  /* until its first packet has been read */
    gboolean is_lost; /* its state, until that is cleared */
    gboolean has_bundles;
    guint32 symbols; /* tells its kernel symbols from those before its last clearing */

    guint32 clock; /* 0 for none */
    guint64 track;
    GArray *counter_tracks[2]; /* of guint64: for whole and for real extra values */

    /* For producers from before tracks. */
    gboolean has_thread;
    gint32 process;
    gint32 thread;
    guint64 microseconds;

    TksTime last;     /* of its last track event, or G_MININT64 */
    TksIntMap lanes;  /* the set that it has written to */
    gboolean has_gap; /* events were lost since `last` */

    /* Private. */
    TksIntMap interned[TKS_N_INTERNED];
} TksSequence;

typedef struct TksSequences TksSequences;

TksSequences *tks_sequences_new(void);
void tks_sequences_free(TksSequences *sequences);

/* Finds it or adds it. It lasts as long as `sequences`. */
TksSequence *tks_sequences_get(TksSequences *sequences, guint32 id);
const GPtrArray *tks_sequences_all(const TksSequences *sequences);

void tks_sequences_clear_state(TksSequences *sequences, TksSequence *sequence);

/* These take an InternedData and a TracePacketDefaults. */
void tks_sequences_intern(TksSequences *sequences, TksSequence *sequence, TksWire wire);
void tks_sequence_set_defaults(TksSequence *sequence, TksWire wire);

/* Numbers each distinct string, whether it came interned or not. */
TksInterner *tks_sequences_strings(const TksSequences *sequences);

/* The string's number, or TKS_NONE. */
static inline guint32 tks_sequence_look_up(const TksSequence *sequence, TksInterned kind,
                                           guint64 id)
{
    return tks_int_map_get(&sequence->interned[kind], id);
}

/* Empty if it is unknown. */
TksText tks_sequences_kernel_symbol(const TksSequences *sequences, guint32 symbols, guint64 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSequences, tks_sequences_free)
