#include "import/capture/simulated-board.h"

#include "recorder/tickscope-recorder.h"

enum {
    TICKS_PER_MICROSECOND = 64,
    PERIOD_MICROSECONDS = 4000,
    LOOPS_BETWEEN_FAULTS = 900,
    FIRST_FAULT = 400,
    NAME_PART = 8,
    MOTOR = 1, /* the topic */
};

enum {
    LOOP = 1,
    READ_CURRENTS,
    CONTROL,
    SAMPLE_READY,
    PWM_UPDATED,
    SPEED,
};
enum {
    ADC_IRQ = 8,
    CAN_IRQ,
};
enum {
    IDLE_TASK = 1,
    CONTROL_TASK,
    RADIO_TASK,
    LOGGER_TASK,
};

struct TksSimulatedBoard {
    GRand *rand;
    GString *unread;
    gint64 started;
    guint32 n_lines;
    guint64 n_loops;
    guint64 now; /* in ticks */
};

static void put(TksSimulatedBoard *board, TickscopeRecord record)
{
    guint32 words[] = {board->n_lines++, record.tag, record.value, record.low, record.high};

    g_string_append_printf(board->unread, TICKSCOPE_LINE_PREFIX " %x %x %x %x %x %x\n", words[0],
                           words[1], words[2], words[3], words[4], tickscope_line_check(words));
}

static void put_name(TksSimulatedBoard *board, guint32 kind, guint32 number, const char *name)
{
    gsize length = strlen(name);

    for (gsize at = 0; at < length; at += NAME_PART) {
        guint32 part[2] = {0};

        memcpy(part, name + at, MIN(length - at, NAME_PART));
        put(board, (TickscopeRecord){TICKSCOPE_TAG(kind, length, at), number,
                                     GUINT32_FROM_LE(part[0]), GUINT32_FROM_LE(part[1])});
    }
}

/* After about that many microseconds. */
static void put_after(TksSimulatedBoard *board, guint microseconds, guint32 kind, guint32 topic,
                      guint32 id, guint32 value)
{
    double spread = g_rand_double(board->rand) + g_rand_double(board->rand);

    board->now += (guint64)(microseconds * TICKS_PER_MICROSECOND * (0.85 + 0.15 * spread));
    put(board, (TickscopeRecord){TICKSCOPE_TAG(kind, topic, id), value, (guint32)board->now,
                                 (guint32)(board->now >> 32)});
}

static void put_task(TksSimulatedBoard *board, guint microseconds, guint32 kind, guint32 task)
{
    put_after(board, microseconds, kind, 0, 0, task);
}

/* The interrupt may wake a task, which then runs until it waits again. */
static void receive(TksSimulatedBoard *board, guint32 woken)
{
    put_after(board, 6, TICKSCOPE_KIND_IRQ_ENTER, 0, CAN_IRQ, 0);
    if (woken)
        put_task(board, 4, TICKSCOPE_KIND_TASK_READY, woken);
    put_after(board, 45, TICKSCOPE_KIND_IRQ_EXIT, 0, CAN_IRQ, 0);
    if (!woken)
        return;
    put_task(board, 3, TICKSCOPE_KIND_TASK_RUN, woken);
    put_task(board, 520, TICKSCOPE_KIND_TASK_BLOCK, 0);
    put_task(board, 3, TICKSCOPE_KIND_TASK_RUN, CONTROL_TASK);
}

static void run_loop(TksSimulatedBoard *board)
{
    guint64 number = board->n_loops++;
    gboolean is_late = number % LOOPS_BETWEEN_FAULTS == FIRST_FAULT;
    gboolean is_burst = number / LOOPS_BETWEEN_FAULTS % 2 == 0;

    board->now = number * PERIOD_MICROSECONDS * TICKS_PER_MICROSECOND;
    put_after(board, 2, TICKSCOPE_KIND_IRQ_ENTER, 0, ADC_IRQ, 0);
    put_after(board, 8, TICKSCOPE_KIND_CHECKPOINT, MOTOR, SAMPLE_READY, 0);
    put_task(board, 3, TICKSCOPE_KIND_TASK_READY, CONTROL_TASK);
    put_after(board, 2, TICKSCOPE_KIND_IRQ_EXIT, 0, ADC_IRQ, 0);
    put_task(board, 4, TICKSCOPE_KIND_TASK_RUN, CONTROL_TASK);
    put_after(board, 3, TICKSCOPE_KIND_BEGIN, MOTOR, LOOP, 0);
    put_after(board, 2, TICKSCOPE_KIND_BEGIN, MOTOR, READ_CURRENTS, 0);
    put_after(board, 90, TICKSCOPE_KIND_END, MOTOR, READ_CURRENTS, 0);
    put_after(board, 2, TICKSCOPE_KIND_BEGIN, MOTOR, CONTROL, 0);
    for (int i = !is_late ? 0 : is_burst ? g_rand_int_range(board->rand, 7, 12) : 1; i > 0; i--)
        receive(board, is_burst ? 0 : RADIO_TASK);
    put_after(board, 260, TICKSCOPE_KIND_END, MOTOR, CONTROL, 0);
    put_after(board, 5, TICKSCOPE_KIND_CHECKPOINT, MOTOR, PWM_UPDATED, 0);
    put_after(board, 2, TICKSCOPE_KIND_END, MOTOR, LOOP, 0);
    put_after(board, 2, TICKSCOPE_KIND_COUNTER, MOTOR, SPEED,
              1500 + (guint32)ABS((int)(number % 1200) - 600));
    if (number % 25 == 0)
        put_task(board, 3, TICKSCOPE_KIND_TASK_READY, LOGGER_TASK);
    put_task(board, 3, TICKSCOPE_KIND_TASK_BLOCK, 0);
    if (number % 25 == 0) {
        put_task(board, 3, TICKSCOPE_KIND_TASK_RUN, LOGGER_TASK);
        put_task(board, 1800, TICKSCOPE_KIND_TASK_BLOCK, 0);
    }
    put_task(board, 3, TICKSCOPE_KIND_TASK_RUN, IDLE_TASK);
}

TksSimulatedBoard *tks_simulated_board_new(void)
{
    static const char *const events[] = {"loop",         "read currents", "control",
                                         "sample ready", "PWM updated",   "speed (rpm)"};
    static const char *const tasks[] = {"IDLE", "control", "radio", "logger"};
    TksSimulatedBoard *board = g_new0(TksSimulatedBoard, 1);

    board->rand = g_rand_new_with_seed(1);
    board->unread = g_string_new(NULL);
    board->started = g_get_monotonic_time();
    put(board, (TickscopeRecord){TICKSCOPE_MAGIC_TAG, TICKSCOPE_MAGIC_VALUE, TICKSCOPE_VERSION, 0});
    put(board, (TickscopeRecord){TICKSCOPE_KIND_CLOCK, TICKS_PER_MICROSECOND * G_USEC_PER_SEC,
                                 G_MAXUINT32, 0});
    put_name(board, TICKSCOPE_KIND_TOPIC_NAME, MOTOR, "motor");
    for (guint32 i = 0; i < G_N_ELEMENTS(events); i++)
        put_name(board, TICKSCOPE_KIND_EVENT_NAME, TICKSCOPE_TAG(0, MOTOR, LOOP + i), events[i]);
    for (guint32 i = 0; i < G_N_ELEMENTS(tasks); i++)
        put_name(board, TICKSCOPE_KIND_TASK_NAME, IDLE_TASK + i, tasks[i]);
    put_name(board, TICKSCOPE_KIND_IRQ_NAME, ADC_IRQ, "ADC");
    put_name(board, TICKSCOPE_KIND_IRQ_NAME, CAN_IRQ, "CAN receive");
    put_task(board, 0, TICKSCOPE_KIND_TASK_RUN, IDLE_TASK);
    return board;
}

void tks_simulated_board_free(TksSimulatedBoard *board)
{
    g_rand_free(board->rand);
    g_string_free(board->unread, TRUE);
    g_free(board);
}

gsize tks_simulated_board_read(TksSimulatedBoard *board, guint8 *bytes, gsize room)
{
    guint64 n_due = (guint64)(g_get_monotonic_time() - board->started) / PERIOD_MICROSECONDS;
    gsize size;

    while (board->n_loops < n_due && board->unread->len < room)
        run_loop(board);
    size = MIN(board->unread->len, room);
    memcpy(bytes, board->unread->str, size);
    g_string_erase(board->unread, 0, (gssize)size);
    return size;
}
