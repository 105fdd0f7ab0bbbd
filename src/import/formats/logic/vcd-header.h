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

typedef struct {
    enum {
        TKS_VARIABLE_BIT,
        TKS_VARIABLE_NUMBER, /* a vector or a real: the counter NAME:value */
        TKS_VARIABLE_EVENT,  /* the checkpoint NAME:trigger */
    } kind;
    TksWaveform waveform; /* of a bit */
    guint32 event;        /* of the others */
    guint64 sign_bit;     /* of a signed integer, else 0 */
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
