/* The fields that every reader of ftrace's records gives them, besides the event's own. */
#pragma once

/* What the kernel would print for a record. */
#define TKS_FIELD_TEXT "text"

/* The state of the CPU. */
#define TKS_FIELD_IRQS_OFF "irqs_off"
#define TKS_FIELD_NEED_RESCHED "need_resched"
#define TKS_FIELD_IRQ_CONTEXT "irq_context"
#define TKS_FIELD_PREEMPT_DEPTH "preempt_depth"
