/* The parts that both versions of trace.dat have, and the readers of the versions. */
#pragma once

#include "import/formats/linux/dat/file.h"

/* Version 7 numbers its sections and options alike. Version 6 has the parts from
 * TKS_DAT_HEADERS to TKS_DAT_THREAD_NAMES in this order. */
typedef enum {
    TKS_DAT_OPTIONS = 0,
    TKS_DAT_DATE = 1,
    TKS_DAT_CPU_STATISTICS = 2,
    TKS_DAT_BUFFER = 3,
    TKS_DAT_CLOCK = 4,
    TKS_DAT_UNAME = 5,
    TKS_DAT_OFFSET = 7,
    TKS_DAT_CPU_COUNT = 8,
    TKS_DAT_TICKS_TO_NS = 14,
    TKS_DAT_HEADERS = 16,
    TKS_DAT_FTRACE_FORMATS = 17,
    TKS_DAT_EVENT_FORMATS = 18,
    TKS_DAT_SYMBOLS = 19,
    TKS_DAT_PRINTK_FORMATS = 20,
    TKS_DAT_THREAD_NAMES = 21,
    TKS_DAT_BUFFER_TEXT = 22,
} TksDatId;

/* One of the parts from TKS_DAT_HEADERS to TKS_DAT_THREAD_NAMES. */
void tks_dat_read_part(TksDatFile *file, TksDatId id, TksDatCursor *cursor);

/* An option that means the same in both versions. Any other is passed over. */
void tks_dat_read_option(TksDatFile *file, guint id, GBytes *data);

/* From the text of tracefs's trace_clock, where the one in use has brackets. */
void tks_dat_read_clock(TksDatFile *file, GBytes *text);

gboolean tks_dat_page_size_is_valid(guint64 size);

/* Leaves out an empty buffer. FALSE if it cannot be one. */
gboolean tks_dat_add_buffer(TksDatFile *file, guint64 cpu, TksDatBuffer buffer);

void tks_dat_note_damage(TksDatFile *file, guint64 offset);
gboolean tks_dat_fail_in_header(const TksDatCursor *cursor, GError **error);

/* Both start after the page size. */
gboolean tks_dat_read_v6(TksDatFile *file, TksDatCursor *cursor, GError **error);
gboolean tks_dat_read_v7(TksDatFile *file, TksDatCursor *cursor, GError **error);

/* Finds the CPUs' pages from `offset` on, in a version 7 file that has lost its list of them. */
void tks_dat_recover_buffers(TksDatFile *file, guint64 offset, guint64 end, gboolean is_packed);
