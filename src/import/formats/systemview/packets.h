/* The bytes of a SystemView stream. Nothing in them is checksummed, so damage shows only where it
 * breaks a packet's form. */
#pragma once

#include "base/text.h"

#define TKS_SYSVIEW_MAX_NUMBERS 10
#define TKS_SYSVIEW_MAX_PACKET (8 << 10)

/* The ids that mean more than a record. */
enum {
    TKS_SYSVIEW_OVERFLOW = 1,
    TKS_SYSVIEW_ISR_ENTER = 2,
    TKS_SYSVIEW_ISR_EXIT = 3,
    TKS_SYSVIEW_TASK_START_EXEC = 4,
    TKS_SYSVIEW_TASK_STOP_EXEC = 5,
    TKS_SYSVIEW_TASK_START_READY = 6,
    TKS_SYSVIEW_TASK_STOP_READY = 7,
    TKS_SYSVIEW_TASK_CREATE = 8,
    TKS_SYSVIEW_TASK_INFO = 9,
    TKS_SYSVIEW_TRACE_START = 10,
    TKS_SYSVIEW_SYSTIME_CYCLES = 12,
    TKS_SYSVIEW_SYSTIME_US = 13,
    TKS_SYSVIEW_SYSDESC = 14,
    TKS_SYSVIEW_MARK_START = 15,
    TKS_SYSVIEW_MARK_STOP = 16,
    TKS_SYSVIEW_IDLE = 17,
    TKS_SYSVIEW_ISR_TO_SCHEDULER = 18,
    TKS_SYSVIEW_DATA_SAMPLE = 23,
    TKS_SYSVIEW_INIT = 24,
    TKS_SYSVIEW_NAME_RESOURCE = 25,
    TKS_SYSVIEW_PRINT = 26,
    TKS_SYSVIEW_END_CALL = 28,
    TKS_SYSVIEW_TASK_TERMINATE = 29,
    TKS_SYSVIEW_EXTENDED = 31,
    TKS_SYSVIEW_FIRST_CALL = 32,
};

/* The first number of an extended packet. */
enum {
    TKS_SYSVIEW_MARK = 0,
    TKS_SYSVIEW_MARKER_NAME = 1,
};

typedef struct {
    const char *name;
    const char *form;       /* 'u' for each number that must be there, and 's' for the text */
    const char *numbers[5]; /* their fields' names */
    const char *text;
} TksSysviewKind;

/* By id. One id is unused, and has no name. */
extern const TksSysviewKind tks_sysview_kinds[TKS_SYSVIEW_FIRST_CALL];

typedef struct {
    guint32 id;
    guint32 delta; /* ticks since the packet before */
    guint n_numbers;
    guint32 numbers[TKS_SYSVIEW_MAX_NUMBERS]; /* 0 beyond `n_numbers` */
    TksText text;                             /* empty if there is none */
    gsize size;
} TksSysviewPacket;

typedef enum {
    TKS_SYSVIEW_WHOLE,
    TKS_SYSVIEW_CUT,
    TKS_SYSVIEW_DAMAGED,
} TksSysviewOutcome;

/* Reads the packet that `bytes` starts with. A zero byte is a packet of id 0. */
TksSysviewOutcome tks_sysview_parse(TksText bytes, TksSysviewPacket *packet);

/* The offset of the first ten zeros that start a recording, or -1. */
gssize tks_sysview_find_start(TksText bytes);

/* For bytes that begin anywhere: the offset from which all ways to read them agree, or -1. */
gssize tks_sysview_find_packet(TksText bytes);
