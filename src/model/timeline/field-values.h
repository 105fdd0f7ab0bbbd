/* The numbers in one field of one event's records, kept in memory to be summarised at any zoom. */
#pragma once

#include "model/timeline/track.h"

TksFieldValues *tks_field_values_read(TksRecording *recording, guint32 event, const char *field,
                                      const TksJob *job, GError **error);
void tks_field_values_free(TksFieldValues *values);

/* As a counter track. Records with no number there are left out. */
TksSeries *tks_field_values_summarise(const TksFieldValues *values, const TksGrid *grid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksFieldValues, tks_field_values_free)
