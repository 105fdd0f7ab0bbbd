/* All that a trace.dat holds besides its pages of records. */
#pragma once

#include "import/formats/linux/dat/bytes.h"
#include "import/io/notes.h"

/* One CPU's pages in one instance. The file may end before they do. */
typedef struct {
    guint64 offset;
    guint64 size;
    guint32 page_size;
    guint16 cpu;
    guint instance;
    gboolean is_packed;
} TksDatBuffer;

typedef struct {
    char *system;
    GBytes *text;
} TksDatFormat;

typedef struct {
    TksDatBytes bytes;
    TksNotes *notes;
    guint long_size; /* the kernel's */
    guint32 page_size;
    guint32 n_cpus;
    guint64 dropped;      /* events that found a buffer full, and left no mark in it */
    GArray *formats;      /* TksDatFormat */
    GArray *buffers;      /* TksDatBuffer */
    GPtrArray *instances; /* their names; the main one's is empty */

    /* Each of these is nullable. */
    GBytes *symbols;
    GBytes *printk_formats;
    GBytes *thread_names;
    GBytes *latency_text; /* what a latency tracer printed, instead of pages */
    char *clock;
    char *machine;

    guint32 multiplier; /* if not 0, nanoseconds are ticks * multiplier >> shift */
    guint32 shift;
    guint64 time_offset; /* added after that, modulo 2^64 */
} TksDatFile;

/* Fails only if no record could be read. Lesser damage goes into the notes. */
TksDatFile *tks_dat_file_open(TksSource *source, TksNotes *notes, GError **error);
void tks_dat_file_free(TksDatFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksDatFile, tks_dat_file_free)
