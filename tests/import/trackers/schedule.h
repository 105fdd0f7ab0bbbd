/* What happened on one CPU, and the writers that put it into each format that has threads. */
#pragma once

#include "store/thread-state.h"
#include "support/support.h"

#define N_THREADS 5 /* thread 0 is idle; the others are called t1, t2 and so on */
#define SPAN_NAME "loop"

typedef enum {
    STEP_SWITCH, /* to `other`, which leaves `thread` in `state` */
    STEP_WAKE,   /* of `other` */
    STEP_BEGIN,  /* of the span */
    STEP_END,
} StepKind;

typedef struct {
    TksTime time; /* nanoseconds, in whole microseconds; no two steps share one */
    StepKind kind;
    int thread; /* that is running */
    int other;
    TksThreadState state;
} Step;

typedef struct {
    const char *name; /* the format, and after a slash perhaps the producer */
    /* Returns the file's path. Its ticks must be nanoseconds. */
    const char *(*write)(const Step *steps, guint count);
    const char *span;     /* what it calls the span */
    gboolean only_sleeps; /* it cannot tell blocking from sleeping */
} Writer;

const char *write_systemview(const Step *steps, guint count);
const char *write_zephyr(const Step *steps, guint count);
const char *write_lttng(const Step *steps, guint count);
const char *write_perfetto(const Step *steps, guint count);

/* A format joins the test with a row here. The last row is empty. */
extern const Writer writers[];
