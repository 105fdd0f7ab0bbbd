/* What tickscope-ctf writes to its standard output: messages, each followed by `size` bytes.
 *
 * libbabeltrace2 aborts on some damaged streams, so it runs in a program of its own. */
#pragma once

#include <glib.h>

#define TKS_CTF_MAX_BODY (8 << 20)
#define TKS_CTF_NO_TIME G_MININT64
#define TKS_CTF_NO_CPU G_MAXUINT32
#define TKS_CTF_PACKET_MAGIC 0xc1fc1fc1U

typedef enum {
    TKS_CTF_REFUSED,       /* body: why the trace cannot be opened */
    TKS_CTF_TRIMMED,       /* body: a file of which only the first `count` bytes are read */
    TKS_CTF_STREAM,        /* the next stream is tried */
    TKS_CTF_FILE,          /* body: the path of its first file */
    TKS_CTF_DOMAIN,        /* body: LTTng's, "kernel" or "ust" */
    TKS_CTF_CLASS,         /* body: the name of the next class of events, counted from 0 */
    TKS_CTF_FIELD,         /* body: the name of the next field, counted from 0 */
    TKS_CTF_CONTEXT_FIELD, /* the same, for one that is not of the payload */
    TKS_CTF_EVENT,         /* of class `count`, at `time`; body: its fields as a tagged list */
    TKS_CTF_LOSS,          /* of `count` events, or 0 if unknown, from `time` to `end` */
    TKS_CTF_BROKEN,        /* the stream cannot be read further; body: why */
    TKS_CTF_DONE,          /* classes and fields are counted afresh after it */
} TksCtfMessageType;

/* Times are in nanoseconds from the clock's origin. */
typedef struct {
    guint32 type;
    guint32 size;
    guint64 cpu;
    guint64 count;
    gint64 time;
    gint64 end;
} TksCtfMessage;
