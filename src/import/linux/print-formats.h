/* What it takes to print a trace.dat's records, as a profile's attachment carries it. */
#pragma once

#include "base/text.h"

typedef struct TksPrintFormats TksPrintFormats;

/* Any of it may be left empty. */
typedef struct {
    guint long_size;
    GHashTable *formats; /* the GBytes of each event in use, by "system:name" in valid UTF-8 */
    GBytes *symbols;
    GBytes *printk_formats;
    TksText machine; /* as `uname -m` prints it; worth packing for any of Linux's containers */
} TksKernelFacts;

GBytes *tks_print_formats_pack(const TksKernelFacts *facts);

/* Damaged bytes give formats that lack things. */
TksPrintFormats *tks_print_formats_open(GBytes *attachment);
void tks_print_formats_free(TksPrintFormats *print_formats);

guint tks_print_formats_long_size(const TksPrintFormats *print_formats);

/* These unpack their text on each call, and return NULL if there is none. */
GBytes *tks_print_formats_format(const TksPrintFormats *print_formats, const char *system,
                                 const char *name);
GBytes *tks_print_formats_symbols(const TksPrintFormats *print_formats);
GBytes *tks_print_formats_printk_formats(const TksPrintFormats *print_formats);
GBytes *tks_print_formats_machine(const TksPrintFormats *print_formats);
