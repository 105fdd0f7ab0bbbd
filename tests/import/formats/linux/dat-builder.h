/* Writes trace.dat files of any shape. */
#pragma once

#include "support/support.h"

#define DAT_CPUS 3
#define DAT_INSTANCES 2
#define DAT_PAGE_SIZE 4096

typedef enum {
    DAT_ENTRY = 11,
    DAT_EXIT = 10,
    DAT_PRINT = 5,
    DAT_STACK = 4,
    DAT_ENTRY_WITH_RETURN = 12,
    DAT_SWITCH = 300,
    DAT_WAKING = 302,
    DAT_BLOCKED_REASON = 303,
    DAT_SYSCALL = 304,
    DAT_SAMPLE = 301, /* test:sample, with a signed `level` and a `label` of any length */
} DatEvent;

typedef struct {
    int version;
    gboolean big_endian;
    guint long_size;
    const char *packing;      /* "none", "zstd" or "zlib" */
    const char *clock;        /* nullable */
    const char *sample_print; /* nullable: replaces test:sample's print format */
    const char *latency_text; /* nullable: replaces the pages */
} DatShape;

typedef struct {
    guint instance;
    guint cpu;
    guint64 time;
    gint32 thread;
    guint8 flags;
} DatPlace;

typedef struct Dat Dat;

Dat *dat_new(DatShape shape);
void dat_free(Dat *dat);

void dat_add_option(Dat *dat, guint id, gconstpointer data, gsize size);

/* Each CPU's records come in the order in which they are added. */
void dat_add_sample(Dat *dat, DatPlace at, gint32 level, const char *label);
void dat_add_switch(Dat *dat, DatPlace at, guint state, gint32 next);
void dat_add_waking(Dat *dat, DatPlace at, gint32 woken);

/* For DAT_BLOCKED_REASON: pid, caller and io_wait. For DAT_STACK: the size, then the callers. For
 * DAT_SYSCALL: the id. */
void dat_add_numbers(Dat *dat, DatPlace at, DatEvent event, const guint64 *numbers, guint count);
void dat_add_marker(Dat *dat, DatPlace at, const char *text);
void dat_add_call(Dat *dat, DatPlace at, DatEvent event, guint64 function, gint32 depth,
                  guint64 duration);

/* A record that the kernel discarded, and a time that it wrote in full. */
void dat_add_padding(Dat *dat, DatPlace at);
void dat_add_time_stamp(Dat *dat, DatPlace at);

/* Starts a page that says so; a count of 0 is left out. */
void dat_lose(Dat *dat, DatPlace at, guint count);

GByteArray *dat_finish(Dat *dat);
TksRecording *dat_open(Dat *dat);

/* Every version, byte order, word size and compression, for `index` from 0 until it is FALSE. */
gboolean dat_shape(guint index, DatShape *shape);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dat, dat_free)
