/* Turns the lines of a text trace, in time order, into records. */
#pragma once

#include "import/formats/linux/deriver.h"
#include "import/formats/linux/text/line.h"

typedef struct TksTextRecords TksTextRecords;

TksTextRecords *tks_text_records_new(TksDeriver *deriver);
void tks_text_records_free(TksTextRecords *records);

/* For a TKS_LINE_EVENT or TKS_LINE_GRAPH. */
gboolean tks_text_records_add(TksTextRecords *records, TksTraceLine *line, TksPlace place,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTextRecords, tks_text_records_free)
