/* Tickscope's recorder. MIT licence. */
#include "tickscope-recorder.h"

#ifndef TICKSCOPE_DISABLE

/* The port: a read of the counter, and a critical section that nests. A tickscope-port.h on the
 * include path gives them inline. Otherwise, define these three functions. */
#ifdef __has_include
#if __has_include("tickscope-port.h")
#include "tickscope-port.h"
#endif
#endif
#ifndef TICKSCOPE_PORT_H
uint32_t tickscope_port_clock(void);
uint32_t tickscope_port_lock(void);
void tickscope_port_unlock(uint32_t state);
#endif

/* HAVE() makes the compiler work out its arguments there, which gives shorter code for a Cortex-M.
 */
#ifdef __GNUC__
#define HOT static inline __attribute__((always_inline))
#define HAVE(first, second) __asm__("" : "+r"(first) : "r"(second))
#define LIKELY(condition) __builtin_expect(condition, 1)
#define KEEP_ORDER() __asm__ volatile("" : : : "memory")
#else
#define HOT static inline
#define HAVE(first, second) ((void)0)
#define LIKELY(condition) (condition)
#define KEEP_ORDER() ((void)0)
#endif

#define NO_LIMIT 0xffffffffU

enum {
    LEAST_SLOTS = 4,
    CALIBRATION_ROUNDS = 8,
    /* A stream describes itself again after so many records, for a terminal that joins late. */
    RECORDS_BETWEEN_DESCRIPTIONS = 1024
};

TickscopeState tickscope_state;

HOT TickscopeRecord *slot_at(TickscopeBuffer *buffer, uint32_t index)
{
    TickscopeRecord *slot = (TickscopeRecord *)buffer + index;

    HAVE(slot, index);
    return slot + sizeof *buffer / sizeof *slot;
}

HOT void fill(TickscopeRecord *slot, uint32_t tag, uint32_t value, uint32_t low, uint32_t high)
{
    slot->tag = tag;
    slot->value = value;
    slot->low = low;
    slot->high = high;
}

static void copy(TickscopeRecord *to, const TickscopeRecord *from)
{
    fill(to, from->tag, from->value, from->low, from->high);
}

HOT uint32_t read_counter(TickscopeBuffer *buffer)
{
    uint32_t count = tickscope_port_clock();
    uint32_t last = buffer->last;
    uint32_t rising = buffer->flip;

    HAVE(rising, last);
    rising ^= count;
    if (rising < last) {
        buffer->wraps++;
        buffer->saw_wrap = 1;
    }
    buffer->last = rising;
    return count;
}

uint64_t tickscope_ticks(uint32_t count, uint32_t wraps)
{
    const TickscopeBuffer *buffer = tickscope_state.buffer;
    uint32_t top = buffer->clock.low;

    return (uint64_t)wraps * top + wraps + (buffer->flip ? top - count : count);
}

void tickscope_record(uint32_t tag, uint32_t value)
{
    uint32_t state = tickscope_port_lock();

    /* Before the start no topic is on. */
    if (LIKELY(tickscope_state.is_on[tag >> 8 & 0xff]) ||
        (!tickscope_has_topic(tag) && *(TickscopeBuffer *volatile *)&tickscope_state.buffer)) {
        TickscopeBuffer *buffer = tickscope_state.buffer;
        uint32_t count = read_counter(buffer);
        uint32_t next = buffer->next;

        if (next != buffer->limit) {
            uint32_t capacity, laps;

            fill(slot_at(buffer, next), tag, value, count, buffer->wraps);
            KEEP_ORDER(); /* for a debugger that halts the core here */
            capacity = buffer->capacity;
            laps = buffer->laps;
            HAVE(laps, capacity);
            if (++next == capacity) {
                buffer->laps = laps + 1;
                KEEP_ORDER();
                next = 0;
            }
            buffer->next = next;
        } else if (++buffer->dropped[0] == 0) {
            buffer->dropped[1]++;
        }
    }
    tickscope_port_unlock(state);
}

uint64_t tickscope_now(void)
{
    uint32_t state = tickscope_port_lock();
    TickscopeBuffer *buffer = tickscope_state.buffer;
    uint64_t now = 0;

    if (buffer) {
        uint32_t count = read_counter(buffer);

        now = tickscope_ticks(count, buffer->wraps);
    }
    tickscope_port_unlock(state);
    return now;
}

void tickscope_overflow(void)
{
    uint32_t state = tickscope_port_lock();
    TickscopeBuffer *buffer = tickscope_state.buffer;

    if (buffer && buffer->saw_wrap) {
        buffer->saw_wrap = 0;
    } else if (buffer) {
        buffer->wraps++;
        buffer->last = 0;
    }
    tickscope_port_unlock(state);
}

/* Once a record was dropped, none is taken until the drain has told of it: so a loss always lies
 * after everything in the buffer, and needs no slot. */
static void set_limit(TickscopeBuffer *buffer)
{
    if (buffer->is_frozen || buffer->dropped[0] || buffer->dropped[1])
        buffer->limit = buffer->next;
    else if (buffer->overwrites)
        buffer->limit = NO_LIMIT;
    else
        buffer->limit = (buffer->oldest ? buffer->oldest : buffer->capacity) - 1;
}

static void set_frozen(uint32_t is_frozen)
{
    uint32_t state = tickscope_port_lock();
    TickscopeBuffer *buffer = tickscope_state.buffer;

    if (buffer) {
        buffer->is_frozen = is_frozen;
        set_limit(buffer);
    }
    tickscope_port_unlock(state);
}

void tickscope_freeze(void)
{
    set_frozen(1);
}

void tickscope_resume(void)
{
    set_frozen(0);
}

void tickscope_switch_topic(uint8_t topic, int is_on)
{
    uint32_t state = tickscope_port_lock();

    if (tickscope_state.buffer && tickscope_state.is_on[topic] == !is_on) {
        tickscope_state.is_on[topic] ^= 1;
        TICKSCOPE_LOG(TOPIC_SWITCH, topic, 0, is_on != 0);
    }
    tickscope_port_unlock(state);
}

/* The least time between two checkpoints in a row. */
static uint32_t measure_overhead(TickscopeBuffer *buffer)
{
    void (*volatile record)(uint32_t, uint32_t) = tickscope_record; /* so that it is a real call */
    const TickscopeRecord *slots = slot_at(buffer, 0);
    uint32_t least = NO_LIMIT;

    for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
        void (*call)(uint32_t, uint32_t) = record;
        uint32_t cost;

        call(TICKSCOPE_KIND_CHECKPOINT, 0);
        call(TICKSCOPE_KIND_CHECKPOINT, 0);
        cost = (uint32_t)(tickscope_ticks(slots[1].low, slots[1].high) -
                          tickscope_ticks(slots[0].low, slots[0].high));
        if (cost < least)
            least = cost;
        buffer->next = 0;
    }
    return least;
}

int tickscope_start(uint32_t *buffer, size_t size, const TickscopeClock *clock,
                    TickscopeWhenFull when_full)
{
    TickscopeBuffer *header = (TickscopeBuffer *)buffer;
    uint32_t n_slots = (uint32_t)((size - sizeof *header) / sizeof(TickscopeRecord));
    uint32_t state;

    if (size < sizeof *header + LEAST_SLOTS * sizeof(TickscopeRecord))
        return 0;
    state = tickscope_port_lock();
    for (size_t i = 0; i < sizeof *header / sizeof *buffer; i++)
        ((volatile uint32_t *)buffer)[i] = 0;
    header->name_slots = n_slots / 4 > TICKSCOPE_NAME_SLOTS ? TICKSCOPE_NAME_SLOTS : n_slots / 4;
    header->capacity = n_slots - header->name_slots;
    header->flip = clock->counts_down ? ~(uint32_t)0 : 0;
    header->overwrites = when_full == TICKSCOPE_OVERWRITE;
    fill(&header->clock,
         TICKSCOPE_TAG(TICKSCOPE_KIND_CLOCK, header->flip & TICKSCOPE_COUNTS_DOWN, 0), clock->hz,
         clock->top, 0);
    set_limit(header);
    tickscope_state.sent = tickscope_state.described = tickscope_state.since_description = 0;
    /* A buffer that was given up must not be found in the RAM. */
    if (tickscope_state.buffer)
        tickscope_state.buffer->signature.tag = 0;
    tickscope_state.buffer = header;
    for (size_t topic = 0; topic < sizeof tickscope_state.is_on; topic++)
        ((volatile uint8_t *)tickscope_state.is_on)[topic] = 1;
    header->clock.high = measure_overhead(header);
    fill(&header->signature, TICKSCOPE_MAGIC_TAG, TICKSCOPE_MAGIC_VALUE,
         TICKSCOPE_VERSION + TICKSCOPE_IN_BUFFER, 0);
    if (tickscope_state.on_start)
        tickscope_state.on_start();
    tickscope_port_unlock(state);
    return 1;
}

/* The last slot is kept to say that a name did not fit. */
void tickscope_name(uint32_t kind, uint32_t subject, const char *name)
{
    uint32_t length = tickscope_name_length(name);
    uint32_t state = tickscope_port_lock();
    TickscopeBuffer *buffer = tickscope_state.buffer;

    if (buffer && buffer->n_names + (length + 7) / 8 < buffer->name_slots) {
        for (uint32_t start = 0; start < length; start += 8) {
            TickscopeRecord part;

            tickscope_name_part(&part, kind, subject, name, start);
            copy(slot_at(buffer, buffer->capacity + buffer->n_names), &part);
            buffer->n_names++;
        }
    } else if (buffer && buffer->n_names < buffer->name_slots) {
        fill(slot_at(buffer, buffer->capacity + buffer->n_names), TICKSCOPE_KIND_NAMES_FULL, 0, 0,
             0);
        buffer->name_slots = ++buffer->n_names;
    }
    tickscope_port_unlock(state);
}

static void take_description(TickscopeBuffer *buffer, TickscopeRecord *out)
{
    uint32_t index = tickscope_state.described++;

    if (index == 0)
        fill(out, TICKSCOPE_MAGIC_TAG, TICKSCOPE_MAGIC_VALUE, TICKSCOPE_VERSION,
             tickscope_state.sent);
    else
        copy(out, index == 1 ? &buffer->clock : slot_at(buffer, buffer->capacity + index - 2));
}

static void pass_slot(TickscopeBuffer *buffer, uint32_t index, uint32_t laps)
{
    int is_last = index + 1 == buffer->capacity;

    buffer->oldest = is_last ? 0 : index + 1;
    buffer->oldest_laps = laps + (uint32_t)is_last;
}

/* Returns how many it took. A loss comes with the record after it, or the drain might never get
 * past the losses. */
static int take_records(TickscopeBuffer *buffer, TickscopeRecord out[2])
{
    uint64_t held = (uint64_t)(buffer->laps - buffer->oldest_laps) * buffer->capacity +
                    buffer->next - buffer->oldest;
    int count = 0;

    if (held >= buffer->capacity) {
        uint64_t lost = held - buffer->capacity + 1;

        fill(&out[count++], TICKSCOPE_TAG(TICKSCOPE_KIND_LOSS, TICKSCOPE_LOSS_OVERWRITTEN, 0), 0,
             (uint32_t)lost, (uint32_t)(lost >> 32));
        pass_slot(buffer, buffer->next, buffer->laps - 1);
    }
    if (held > 0) {
        copy(&out[count++], slot_at(buffer, buffer->oldest));
        pass_slot(buffer, buffer->oldest, buffer->oldest_laps);
        if (++tickscope_state.since_description == RECORDS_BETWEEN_DESCRIPTIONS)
            tickscope_state.since_description = tickscope_state.described = 0;
    } else if (buffer->dropped[0] || buffer->dropped[1]) {
        uint32_t cause = buffer->is_frozen ? TICKSCOPE_LOSS_FROZEN : TICKSCOPE_LOSS_FULL;

        fill(&out[count++], TICKSCOPE_TAG(TICKSCOPE_KIND_LOSS, cause, 0), 0, buffer->dropped[0],
             buffer->dropped[1]);
        buffer->dropped[0] = buffer->dropped[1] = 0;
    }
    set_limit(buffer);
    return count;
}

int tickscope_take(TickscopeRecord out[2])
{
    uint32_t state = tickscope_port_lock();
    TickscopeBuffer *buffer = tickscope_state.buffer;
    int count = buffer != NULL;

    if (buffer && tickscope_state.described < 2 + buffer->n_names)
        take_description(buffer, out);
    else if (buffer)
        count = take_records(buffer, out);
    tickscope_port_unlock(state);
    return count;
}

static char *put_hex(char *at, uint32_t word, int least_digits)
{
    *at++ = ' ';
    for (int shift = 28; shift >= 0; shift -= 4)
        if (word >> shift || shift < 4 * least_digits)
            *at++ = "0123456789abcdef"[word >> shift & 0xf];
    return at;
}

static void write_line(const TickscopeRecord *record, TickscopeWrite write, void *context)
{
    uint32_t words[5] = {tickscope_state.sent, record->tag, record->value, record->low,
                         record->high};
    char line[64];
    char *at = line;

    for (const char *prefix = TICKSCOPE_LINE_PREFIX; *prefix; prefix++)
        *at++ = *prefix;
    for (int i = 0; i < 5; i++)
        at = put_hex(at, words[i], 1);
    at = put_hex(at, tickscope_line_check(words), 4);
    *at++ = '\r';
    *at++ = '\n';
    *at = 0;
    write(line, (size_t)(at - line), context);
}

static size_t drain(TickscopeWrite write, void *context, size_t limit, int as_text)
{
    TickscopeRecord records[2];
    size_t done = 0;

    for (int count; done < limit && (count = tickscope_take(records)) > 0; done++) {
        for (int i = 0; i < count; i++, tickscope_state.sent++) {
            if (as_text)
                write_line(&records[i], write, context);
            else
                write(&records[i], sizeof records[i], context);
        }
    }
    return done;
}

size_t tickscope_drain(TickscopeWrite write, void *context, size_t limit)
{
    return drain(write, context, limit, 0);
}

size_t tickscope_drain_text(TickscopeWrite write, void *context, size_t limit)
{
    return drain(write, context, limit, 1);
}

#endif
