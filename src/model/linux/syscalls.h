/* The names of system calls, which raw_syscalls only numbers. */
#pragma once

#include "store/read/profile.h"

/* It never changes, so any thread may use it. */
typedef struct TksSyscalls TksSyscalls;

/* Finds the kernel's architecture, which may read a few blocks of the profile. */
TksSyscalls *tks_syscalls_new(TksProfile *profile, guint source);
void tks_syscalls_free(TksSyscalls *syscalls);

/* For the field `id` of sys_enter and sys_exit. NULL if the architecture or the number is
 * unknown. */
const char *tks_syscalls_name(const TksSyscalls *syscalls, gint64 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSyscalls, tks_syscalls_free)
