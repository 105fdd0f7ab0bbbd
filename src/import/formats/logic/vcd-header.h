/* The words of a VCD file, and its declarations. */
#pragma once

#include "import/formats/logic/waveform.h"

typedef struct {
    TksInput *input;
    TksText rest; /* of the line */
} TksVcdWords;

/* Empty at the end of the file. Valid until the next call. */
TksText tks_vcd_next_word(TksVcdWords *words);

/* The words up to the next $end, joined by blanks. `text` is nullable. */
void tks_vcd_read_block(TksVcdWords *words, GString *text);

/* The single bits of a vector, whose edges are the derived checkpoints STEM[N]:rise and :fall. */
typedef struct {
    char *stem;     /* owned */
    guint width;    /* 0 if its bits have no edges */
    gint64 lowest;  /* the N of the least significant */
    int step;       /* to the next one's: 1, or -1 for a range such as [0:7] */
    guint64 known;  /* those that have had a level */
    guint64 levels; /* their last known ones */
    guint32 *edges; /* owned, or NULL before the first edge: by bit and level, the event or 0 */
} TksVcdBits;

typedef struct {
    enum {
        TKS_VARIABLE_BIT,
        TKS_VARIABLE_NUMBER, /* a vector or a real: the counter NAME:value */
        TKS_VARIABLE_EVENT,  /* the checkpoint NAME:trigger */
    } kind;
    TksWaveform waveform; /* of a bit */
    guint32 event;        /* of the others */
    guint64 sign_bit;     /* of a signed integer, else 0 */
    TksVcdBits bits;      /* of a vector */
    guint32 next_alias;   /* another variable with the same code, or TKS_NONE */
} TksVcdVariable;

typedef struct {
    GArray *variables; /* TksVcdVariable */
    TksInterner *codes;
    GArray *first_of; /* by code: a variable's index */
} TksVcdHeader;

/* Reads up to $enddefinitions, and sets the catalog's clock and events. */
gboolean tks_vcd_header_read(TksVcdHeader *header, TksVcdWords *words, TksImport *import,
                             GError **error);
void tks_vcd_header_clear(TksVcdHeader *header);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksVcdHeader, tks_vcd_header_clear)
