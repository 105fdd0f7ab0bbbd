/* What it takes to print a trace.dat's records, as a profile's attachment carries it. */
#pragma once

#include "import/formats/linux/dat/file.h"

typedef struct TksPrintFormats TksPrintFormats;

/* `formats` are the TksDatFormat that records use. */
GBytes *tks_print_formats_pack(const TksDatFile *file, const GPtrArray *formats);

/* Damaged bytes give formats that lack things. */
TksPrintFormats *tks_print_formats_open(GBytes *attachment);
void tks_print_formats_free(TksPrintFormats *print_formats);

guint tks_print_formats_long_size(const TksPrintFormats *print_formats);

/* These unpack their text on each call, and return NULL if there is none. */
GBytes *tks_print_formats_format(const TksPrintFormats *print_formats, const char *system,
                                 const char *name);
GBytes *tks_print_formats_symbols(const TksPrintFormats *print_formats);
GBytes *tks_print_formats_printk_formats(const TksPrintFormats *print_formats);
