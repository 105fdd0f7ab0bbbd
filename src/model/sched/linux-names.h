/* Labels for what a Linux kernel's records are about. Each record has its fields. */
#pragma once

#include "model/sched/schedule-private.h"

typedef struct TksLinuxNames TksLinuxNames;

TksLinuxNames *tks_linux_names_new(TksSchedule *schedule);
void tks_linux_names_free(TksLinuxNames *names);

/* Sets the name, the detail and the flags of a handler that has its kind, from its entry. */
void tks_linux_name_handler(TksLinuxNames *names, const TksRecord *entry, TksFact *handler);

/* Sets the name and the flags of a system call, from either end. */
void tks_linux_name_syscall(TksLinuxNames *names, const TksRecord *record, TksFact *call);

/* The frame of a kernel stack that tells what its thread waits for, or TKS_NONE. */
guint32 tks_linux_name_stack(TksLinuxNames *names, const TksRecord *record);

/* "futex" or "end of futex". */
guint32 tks_linux_name_syscall_end(TksLinuxNames *names, const TksRecord *record, gboolean is_exit);

/* The same for a marker or a function graph's record; TKS_NONE if it has no name. */
guint32 tks_linux_name_span_end(TksLinuxNames *names, const TksRecord *record);
