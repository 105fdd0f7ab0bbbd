/* Tickscope's recorder: checkpoints, spans and counters for any firmware. MIT licence.
 *
 * Freestanding C99, with no allocation. Everything may be called from interrupts, and does nothing
 * before the start. Define TICKSCOPE_DISABLE to compile it all away; the macros' arguments are
 * then not evaluated. */
#ifndef TICKSCOPE_RECORDER_H
#define TICKSCOPE_RECORDER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A topic is 0 to 255 and an id 0 to 65535. A value has 32 bits; a counter's is signed. */
#define TICKSCOPE_CHECKPOINT(topic, id) TICKSCOPE_LOG(CHECKPOINT, topic, id, 0)
#define TICKSCOPE_CHECKPOINT_VALUE(topic, id, value) TICKSCOPE_LOG(VALUE, topic, id, value)
#define TICKSCOPE_BEGIN(topic, id) TICKSCOPE_LOG(BEGIN, topic, id, 0)
#define TICKSCOPE_BEGIN_VALUE(topic, id, value) TICKSCOPE_LOG(BEGIN_VALUE, topic, id, value)
#define TICKSCOPE_END(topic, id) TICKSCOPE_LOG(END, topic, id, 0)
#define TICKSCOPE_COUNTER(topic, id, value) TICKSCOPE_LOG(COUNTER, topic, id, value)

/* First and last in an interrupt handler. */
#define TICKSCOPE_IRQ_ENTER(number) TICKSCOPE_LOG(IRQ_ENTER, 0, number, 0)
#define TICKSCOPE_IRQ_EXIT(number) TICKSCOPE_LOG(IRQ_EXIT, 0, number, 0)

/* For an RTOS. A task is a number or a pointer. BLOCK and SLEEP say that the running task is about
 * to wait; one that is switched out without them was preempted. tickscope-rtos.h has more. */
#define TICKSCOPE_TASK_RUN(task) TICKSCOPE_LOG(TASK_RUN, 0, 0, (uintptr_t)(task))
#define TICKSCOPE_TASK_READY(task) TICKSCOPE_LOG(TASK_READY, 0, 0, (uintptr_t)(task))
#define TICKSCOPE_TASK_BLOCK() TICKSCOPE_LOG(TASK_BLOCK, 0, 0, 0)
#define TICKSCOPE_TASK_SLEEP() TICKSCOPE_LOG(TASK_SLEEP, 0, 0, 0)

/* While a topic is off, its checkpoints, spans and counters take no room. The start turns all on.
 */
#define TICKSCOPE_TOPIC_OFF(topic) tickscope_switch_topic(topic, 0)
#define TICKSCOPE_TOPIC_ON(topic) tickscope_switch_topic(topic, 1)

/* The name is copied, up to 64 bytes of UTF-8. */
#define TICKSCOPE_NAME(topic, id, name) TICKSCOPE_LABEL(EVENT, TICKSCOPE_TAG(0, topic, id), name)
#define TICKSCOPE_NAME_TOPIC(topic, name) TICKSCOPE_LABEL(TOPIC, topic, name)
#define TICKSCOPE_NAME_IRQ(number, name) TICKSCOPE_LABEL(IRQ, number, name)
#define TICKSCOPE_NAME_TASK(task, name) TICKSCOPE_LABEL(TASK, (uintptr_t)(task), name)

/* A buffer with room for at least that many records, and for the names. */
#define TICKSCOPE_BUFFER(name, records) uint32_t name[4 * (7 + (records) + TICKSCOPE_NAME_SLOTS)]

/* Each holds eight bytes of a name. They take at most a quarter of the buffer. */
#ifndef TICKSCOPE_NAME_SLOTS
#define TICKSCOPE_NAME_SLOTS 64
#endif

typedef enum {
    TICKSCOPE_STOP_WHEN_FULL, /* keeps the oldest records, until they are drained */
    TICKSCOPE_OVERWRITE       /* keeps the newest */
} TickscopeWhenFull;

typedef struct {
    uint32_t hz;  /* 0 if unknown */
    uint32_t top; /* the counter's largest value */
    int counts_down;
} TickscopeClock;

typedef void (*TickscopeWrite)(const void *bytes, size_t size, void *context);

#ifndef TICKSCOPE_DISABLE
#define TICKSCOPE_API(declaration, when_disabled) declaration;
#define TICKSCOPE_LOG(kind, topic, id, value)                                                      \
    tickscope_record(TICKSCOPE_TAG(TICKSCOPE_KIND_##kind, topic, id), (uint32_t)(value))
#define TICKSCOPE_LABEL(kind, subject, name)                                                       \
    tickscope_name(TICKSCOPE_KIND_##kind##_NAME, (uint32_t)(subject), name)
#else
#define TICKSCOPE_API(declaration, when_disabled)                                                  \
    static inline declaration                                                                      \
    {                                                                                              \
        when_disabled;                                                                             \
    }
#define TICKSCOPE_LOG(kind, topic, id, value)                                                      \
    (0 ? (void)(topic), (void)(id), (void)(value) : (void)0)
#define TICKSCOPE_LABEL(kind, subject, name) (0 ? (void)(subject), (void)(name) : (void)0)
#endif

/* Starts afresh and measures the overhead. The counter must be running. Returns 0 if the buffer is
 * under 160 bytes. */
TICKSCOPE_API(int tickscope_start(uint32_t *buffer, size_t size, const TickscopeClock *clock,
                                  TickscopeWhenFull when_full),
              (void)buffer;
              (void)size; (void)clock; (void)when_full; return 1)

/* Ticks on the recording's own axis. To lose no time in a silence, either call this more often
 * than the counter wraps, or call tickscope_overflow() once for each wrap. */
TICKSCOPE_API(uint64_t tickscope_now(void), return 0)
TICKSCOPE_API(void tickscope_overflow(void), return )

TICKSCOPE_API(void tickscope_switch_topic(uint8_t topic, int is_on), (void)topic; (void)is_on)

/* While it is frozen, the buffer stays as it is and further records are only counted. After such
 * losses, resuming takes effect once the buffer has been drained. */
TICKSCOPE_API(void tickscope_freeze(void), return )
TICKSCOPE_API(void tickscope_resume(void), return )

/* Freezes, and returns 1, if more than `ticks` have passed `since` a tickscope_now(). */
static inline int tickscope_freeze_if_over(uint64_t since, uint64_t ticks)
{
    int is_over = tickscope_now() - since > ticks;

    if (is_over)
        tickscope_freeze();
    return is_over;
}

/* Both hand up to `limit` records to `write`, which runs with interrupts as they were, and return
 * how many: 0 when none is left. One gives bytes, the other lines of text. Drain from one place.
 * tickscope-frames.h has a form that is four times as dense. */
TICKSCOPE_API(size_t tickscope_drain(TickscopeWrite write, void *context, size_t limit),
              (void)write;
              (void)context; (void)limit; return 0)
TICKSCOPE_API(size_t tickscope_drain_text(TickscopeWrite write, void *context, size_t limit),
              (void)write;
              (void)context; (void)limit; return 0)

/* The rest is for the macros above, for ports and for readers: see docs/formats/recorder-dump.md.
 */

void tickscope_record(uint32_t tag, uint32_t value);
void tickscope_name(uint32_t kind, uint32_t subject, const char *name);

#define TICKSCOPE_TAG(kind, topic, id)                                                             \
    ((uint32_t)(id) << 16 | ((uint32_t)(topic)&0xffU) << 8 | (uint32_t)(kind))

#define TICKSCOPE_MAGIC_TAG 0x534b5489U   /* "\x89TKS" */
#define TICKSCOPE_MAGIC_VALUE 0x0a434552U /* "REC\n" */
#define TICKSCOPE_LINE_PREFIX "@tks"

typedef struct {
    uint32_t tag;
    uint32_t value;
    uint32_t low;  /* in a record with a time, the counter */
    uint32_t high; /* and how often it had wrapped */
} TickscopeRecord;

enum {
    TICKSCOPE_VERSION = 2,
    TICKSCOPE_IN_BUFFER = 0x10000, /* added to the version, unless it is a stream */
    TICKSCOPE_NAME_BYTES = 64,
    TICKSCOPE_COUNTS_DOWN = 1, /* the clock's flags */
    TICKSCOPE_NANOSECONDS = 2,
    TICKSCOPE_REFERENCE_CLOCK = 4 /* SysTick's, whose rate only the chip's calibration tells */
};

enum {
    TICKSCOPE_KIND_CHECKPOINT = 1,
    TICKSCOPE_KIND_BEGIN,
    TICKSCOPE_KIND_END,
    TICKSCOPE_KIND_IRQ_ENTER,
    TICKSCOPE_KIND_IRQ_EXIT,
    TICKSCOPE_KIND_TASK_BLOCK,
    TICKSCOPE_KIND_TASK_SLEEP,
    TICKSCOPE_KIND_VALUE, /* from here they have a value */
    TICKSCOPE_KIND_BEGIN_VALUE,
    TICKSCOPE_KIND_COUNTER,
    TICKSCOPE_KIND_TASK_RUN,
    TICKSCOPE_KIND_TASK_READY,
    TICKSCOPE_KIND_TASK_RUN_AT,
    TICKSCOPE_KIND_TASK_READY_BY,
    TICKSCOPE_KIND_TASK_WAIT,
    TICKSCOPE_KIND_TASK_HOLDER,
    TICKSCOPE_KIND_TASK_PRIORITY,
    TICKSCOPE_KIND_TASK_SUSPEND,
    TICKSCOPE_KIND_TASK_DELETE,
    TICKSCOPE_KIND_OBJECT_TAKE,
    TICKSCOPE_KIND_OBJECT_GIVE,
    TICKSCOPE_KIND_TOPIC_SWITCH,
    TICKSCOPE_KIND_CLOCK_FAULT,

    TICKSCOPE_KIND_CLOCK = 0x80, /* from here they have no time */
    TICKSCOPE_KIND_LOSS,
    TICKSCOPE_KIND_TOPIC_NAME,
    TICKSCOPE_KIND_EVENT_NAME,
    TICKSCOPE_KIND_IRQ_NAME,
    TICKSCOPE_KIND_TASK_NAME,
    TICKSCOPE_KIND_NAMES_FULL,
    TICKSCOPE_KIND_THREAD,
    TICKSCOPE_KIND_READING,
    TICKSCOPE_KIND_SIGNATURE, /* the magic's low byte */
    TICKSCOPE_KIND_STOP,
    TICKSCOPE_KIND_OBJECT_NAME,
    TICKSCOPE_KIND_LAST_TASK_NAME /* of the task whose deletion comes next */
};

enum {
    TICKSCOPE_LOSS_FULL,
    TICKSCOPE_LOSS_OVERWRITTEN,
    TICKSCOPE_LOSS_FROZEN,
    TICKSCOPE_LOSS_UNTIMED /* the counter was beyond its top */
};

enum {
    TICKSCOPE_CLOCK_STOPPED, /* and was started again */
    TICKSCOPE_CLOCK_CHANGED
};

/* The start of a buffer. `capacity` slots for records follow it, and then the names. */
typedef struct {
    TickscopeRecord signature;
    TickscopeRecord clock;
    uint32_t capacity;
    uint32_t laps;
    uint32_t next;   /* the slot to write, which holds nothing */
    uint32_t limit;  /* the slot that may not be written */
    uint32_t oldest; /* the slot to drain, unless it was overwritten */
    uint32_t oldest_laps;
    uint32_t dropped[2]; /* the low half first */
    uint32_t n_names;
    uint32_t is_frozen;

    /* Of no use to a reader. */
    uint32_t last; /* the counter's latest reading, after the flip */
    uint32_t flip; /* turns it into one that rises */
    uint32_t wraps;
    uint32_t saw_wrap; /* before tickscope_overflow() told of it */
    uint32_t overwrites;
    uint32_t name_slots;
} TickscopeBuffer;

/* What the recorder's files share. It is one object, so that a checkpoint loads one address. */
typedef struct {
    uint8_t is_on[256]; /* by topic */
    TickscopeBuffer *buffer;

    /* For a port's use. */
    uint32_t usual_flags;
    const volatile uint32_t *count;
    const volatile uint32_t *flags;

    uint32_t sent;      /* records that were drained */
    uint32_t described; /* of the signature, the clock and the names */
    uint32_t since_description;
    void (*on_start)(void);
} TickscopeState;

extern TickscopeState tickscope_state;

/* Takes what is to be sent next, and returns how many records that is. */
int tickscope_take(TickscopeRecord out[2]);

uint64_t tickscope_ticks(uint32_t count, uint32_t wraps);

/* Whether the record is a checkpoint, an end of a span or a counter, which alone have topics. */
static inline int tickscope_has_topic(uint32_t tag)
{
    uint32_t kind = tag & 0xffU;

    return kind <= TICKSCOPE_KIND_END ||
           (kind >= TICKSCOPE_KIND_VALUE && kind <= TICKSCOPE_KIND_COUNTER);
}

static inline uint32_t tickscope_name_length(const char *name)
{
    uint32_t length = 0;

    while (length < TICKSCOPE_NAME_BYTES && name[length])
        length++;
    return length;
}

/* The record that carries eight bytes of a name, from `start`. */
static inline void tickscope_name_part(TickscopeRecord *record, uint32_t kind, uint32_t subject,
                                       const char *name, uint32_t start)
{
    uint32_t length = tickscope_name_length(name);
    uint32_t words[2] = {0, 0};

    for (uint32_t i = 0; i < 8 && start + i < length; i++)
        words[i / 4] |= (uint32_t)(unsigned char)name[start + i] << i % 4 * 8;
    record->tag = TICKSCOPE_TAG(kind, length, start);
    record->value = subject;
    record->low = words[0];
    record->high = words[1];
}

/* Closes a line of text, whose five words are its number and its record. */
static inline uint32_t tickscope_line_check(const uint32_t words[5])
{
    uint32_t check = 1;

    for (int i = 0; i < 5; i++) {
        check = (check + words[i]) * 0x9e3779b1U;
        check ^= check >> 16;
    }
    return check & 0xffffU;
}

#ifdef __cplusplus
}
#endif

#endif
