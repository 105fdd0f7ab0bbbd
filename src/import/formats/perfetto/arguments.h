/* A track event's debug annotations as fields: nested names joined by dots, an array as one text.
 */
#pragma once

#include "import/formats/perfetto/sequences.h"
#include "store/catalog.h"

#define TKS_PERFETTO_MAX_NESTING 32 /* anything deeper counts as damage */

typedef struct {
    TksCatalog *catalog;
    TksInterner *strings;
    TksIntMap field_names; /* by the number of their string */
    GString *fields;       /* the result, which the caller empties */
    GString *path;
    GString *array;
} TksPerfettoArguments;

void tks_perfetto_arguments_init(TksPerfettoArguments *arguments, TksCatalog *catalog,
                                 TksInterner *strings);
void tks_perfetto_arguments_clear(TksPerfettoArguments *arguments);

void tks_perfetto_arguments_add(TksPerfettoArguments *arguments, const TksSequence *sequence,
                                TksWire annotation);
