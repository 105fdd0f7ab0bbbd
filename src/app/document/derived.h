/* What a document works out from its whole recording, on workers: pairs and field tracks. */
#pragma once

#include "app/document/document.h"

void tks_document_match_pairs(TksDocument *self);
/* For pairs that were matched elsewhere. It tells no widget. */
void tks_document_set_pairs(TksDocument *self, GPtrArray *pairs);
/* Adds a track for a numeric field. */
void tks_document_plot_field(TksDocument *self, guint32 event, const char *field);
/* Adds the field tracks that the setup lists. */
void tks_document_restore_fields(TksDocument *self);
