/* A wait in words. Each result is printable. */
#pragma once

#include "model/sched/schedule.h"

/* "the mutex spi_bus", or NULL if it waited on no object. */
char *tks_wait_name_object(const TksWait *wait, const TksInterner *labels);

/* "in futex", "for the mutex spi_bus" or "in pread64 (submit_bio_wait)"; NULL if it is unknown. */
char *tks_wait_name_place(const TksWait *wait, const TksInterner *labels);

/* "Waited in futex. Woken by logger-101."; empty if nothing is known. */
char *tks_wait_describe(const TksWait *wait, const TksRecording *recording,
                        const TksInterner *labels);

/* A label of a schedule; empty for TKS_NONE. */
char *tks_label_printable(const TksInterner *labels, guint32 label);
