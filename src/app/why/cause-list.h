/* All slow intervals of a measurement, by cause. It sets the document's causes. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_CAUSE_LIST (tks_cause_list_get_type())
G_DECLARE_FINAL_TYPE(TksCauseList, tks_cause_list, TKS, CAUSE_LIST, AdwBin)

void tks_cause_list_bind(TksCauseList *self, TksDocument *document);
/* `latency` is nullable. A chosen cause stays chosen if the same pair has it again. */
void tks_cause_list_show(TksCauseList *self, TksLatency *latency);
