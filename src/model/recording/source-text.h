/* Words for the sources of a merged recording. All are printable. */
#pragma once

#include "store/sources.h"

/* "±200.1 µs", "one way" or "unknown"; empty within one source. */
char *tks_crossing_format(const TksCrossing *crossing);

/* A sentence for a pair that crosses sources. */
char *tks_crossing_describe(const TksCatalog *catalog, const TksCrossing *crossing);

/* A table of the sources: its titles, and a source's row. */
GStrv tks_source_titles(void);
GStrv tks_source_cells(const TksCatalog *catalog, guint index);

/* The same in a line. */
char *tks_source_describe(const TksCatalog *catalog, guint source);

/* "CPU 1", or in a merged recording "gateway/CPU 1". */
char *tks_cpu_name(const TksCatalog *catalog, guint16 cpu);
