/* A dump's numbered events in the catalog, and their names, which may come at any time. */
#pragma once

#include "recorder/tickscope-recorder.h"
#include "store/catalog.h"

typedef struct TksLabels TksLabels;

TksLabels *tks_labels_new(TksCatalog *catalog);
void tks_labels_free(TksLabels *labels);

/* Each finds the catalog's entry or adds it. */
guint32 tks_labels_event(TksLabels *labels, guint32 tag);
guint32 tks_labels_interrupt(TksLabels *labels, guint32 number);

/* So far; empty if it has none. `kind` is that of the records that name it. */
TksText tks_labels_name(const TksLabels *labels, guint32 kind, guint32 number);

/* Takes a record of any kind of name. Returns the name if this is its last part and no
 * part was lost, and otherwise an empty text. */
TksText tks_labels_add_part(TksLabels *labels, const TickscopeRecord *part);

/* Writes the names into the catalog. */
void tks_labels_apply(const TksLabels *labels);
