/* What a kernel record says about interrupts and scheduling. */
#pragma once

#include "model/recording/recording.h"

typedef enum {
    TKS_ACT_NONE,
    TKS_ACT_ENTRY,
    TKS_ACT_EXIT,
    TKS_ACT_WAKING,
    TKS_ACT_WAKEUP,
    TKS_ACT_SWITCH,
} TksAct;

typedef enum {
    TKS_HANDLER_IRQ,
    TKS_HANDLER_TIMER,
    TKS_HANDLER_SOFTIRQ,
    TKS_HANDLER_OTHER,
    TKS_N_HANDLER_KINDS,
} TksHandlerKind;

typedef struct {
    TksAct act;
    TksHandlerKind handler; /* of an entry or an exit */
    guint32 label;          /* of an entry: "irq eth0", "softirq RCU" */
    gint64 timer_round;     /* of a timer's entry, else 0; the timers of one interrupt share it */
    guint32 running; /* the lane that has the CPU after the record; TKS_NONE if it is unknown */
    gboolean in_hardirq;
    gboolean in_softirq;
} TksKernelEvent;

typedef struct TksKernelEvents TksKernelEvents;

/* Both arguments must outlive the result. */
TksKernelEvents *tks_kernel_events_new(const TksRecording *recording, TksInterner *labels);
void tks_kernel_events_free(TksKernelEvents *events);

/* The record has its fields. */
TksKernelEvent tks_kernel_events_read(TksKernelEvents *events, const TksRecord *record);

/* "vfs_read" or "end of vfs_read" for a function graph's record that has the name, else TKS_NONE.
 */
guint32 tks_kernel_events_label_call(TksKernelEvents *events, const TksRecord *record);
