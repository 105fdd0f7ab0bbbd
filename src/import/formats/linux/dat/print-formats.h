/* What it takes to print a trace.dat's records, as a profile's attachment carries it. */
#pragma once

#include "import/formats/linux/dat/file.h"

typedef struct TksPrintingKit TksPrintingKit;

/* `formats` are the TksDatFormat that records use. */
GBytes *tks_printing_kit_pack(const TksDatFile *file, const GPtrArray *formats);

/* Damaged bytes give a kit that lacks things. */
TksPrintingKit *tks_printing_kit_open(GBytes *attachment);
void tks_printing_kit_free(TksPrintingKit *kit);

guint tks_printing_kit_long_size(const TksPrintingKit *kit);

/* These unpack their text on each call, and return NULL if there is none. */
GBytes *tks_printing_kit_format(const TksPrintingKit *kit, const char *system, const char *name);
GBytes *tks_printing_kit_symbols(const TksPrintingKit *kit);
GBytes *tks_printing_kit_printk_formats(const TksPrintingKit *kit);
