/* What it takes to print a trace.dat's records, as a profile's attachment carries it. */
#pragma once

#include <glib.h>

typedef struct TksPrintFormats TksPrintFormats;

/* `formats` has the GBytes of each event that records use, by "system:name" in valid UTF-8.
 * `symbols` and `printk_formats` are nullable. */
GBytes *tks_print_formats_pack(guint long_size, GHashTable *formats, GBytes *symbols,
                               GBytes *printk_formats);

/* Damaged bytes give formats that lack things. */
TksPrintFormats *tks_print_formats_open(GBytes *attachment);
void tks_print_formats_free(TksPrintFormats *print_formats);

guint tks_print_formats_long_size(const TksPrintFormats *print_formats);

/* These unpack their text on each call, and return NULL if there is none. */
GBytes *tks_print_formats_format(const TksPrintFormats *print_formats, const char *system,
                                 const char *name);
GBytes *tks_print_formats_symbols(const TksPrintFormats *print_formats);
GBytes *tks_print_formats_printk_formats(const TksPrintFormats *print_formats);
