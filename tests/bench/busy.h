/* Recordings of a busy system. Each is the same in every one of its formats. */
#pragma once

#include <glib.h>

/* Threads that wake each other at random and queue for four CPUs, as "txt", "dat" or "pftrace". */
void print_busy(guint64 count, const char *format, guint n_threads);

/* Frames of three steps each in eight threads, as "json" or "pftrace". */
void print_slices(guint64 count, const char *format);
