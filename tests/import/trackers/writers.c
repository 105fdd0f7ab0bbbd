#include "schedule.h"

#include "import/formats/linux/dat-builder.h"
#include "recorder/fake-port.h"

static const char *const names[N_THREADS] = {"swapper/0", "t1", "t2", "t3", "t4"};

static const char *save(GString *text)
{
    g_autoptr(GString) owned = text;

    return tks_test_write("schedule", owned->str, (gssize)owned->len);
}

static gboolean is_marker(const Step *step)
{
    return step->kind == STEP_BEGIN || step->kind == STEP_END;
}

static char *marker_of(const Step *step)
{
    return g_strdup_printf(step->kind == STEP_BEGIN ? "B|%d|" SPAN_NAME : "E|%d", step->thread);
}

/* From the time on. perf puts the system before the event's name. */
static void append_event(GString *text, const Step *step, gboolean is_perf)
{
    g_autofree char *marker = marker_of(step);

    g_string_append_printf(text, "%d.%06d: ", (int)(step->time / 1000000000),
                           (int)(step->time / 1000 % 1000000));
    if (is_perf)
        g_string_append(text, is_marker(step) ? "ftrace:print: " : "sched:");
    if (is_marker(step))
        g_string_append_printf(text, "tracing_mark_write: %s", marker);
    else if (step->kind == STEP_WAKE)
        g_string_append_printf(text, "sched_waking: comm=%s pid=%d prio=120 target_cpu=000",
                               names[step->other], step->other);
    else
        g_string_append_printf(text,
                               "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%c "
                               "==> next_comm=%s next_pid=%d next_prio=120",
                               names[step->thread], step->thread,
                               step->state == TKS_THREAD_PREEMPTED ? 'R'
                               : step->state == TKS_THREAD_BLOCKED ? 'D'
                                                                   : 'S',
                               names[step->other], step->other);
}

static void append_ftrace_line(GString *text, const Step *step, const char *line_end)
{
    g_string_append_printf(text, "%s-%d [000] ..... ", names[step->thread], step->thread);
    append_event(text, step, FALSE);
    g_string_append(text, line_end);
}

static const char *write_ftrace(const Step *steps, guint count)
{
    GString *text = g_string_new("# tracer: nop\n");

    for (guint i = 0; i < count; i++)
        append_ftrace_line(text, &steps[i], "\n");
    return save(text);
}

static const char *write_perf_script(const Step *steps, guint count)
{
    GString *text = g_string_new(NULL);

    for (const Step *step = steps; step < steps + count; step++) {
        g_string_append_printf(text, "%16s %6d [000] ", names[step->thread], step->thread);
        append_event(text, step, TRUE);
        g_string_append_c(text, '\n');
    }
    return save(text);
}

static const char *write_chrome_json(const Step *steps, guint count)
{
    GString *text = g_string_new("{\"systemTraceEvents\": \"# tracer: nop\\n");

    for (guint i = 0; i < count; i++)
        if (!is_marker(&steps[i]))
            append_ftrace_line(text, &steps[i], "\\n");
    g_string_append(text, "\", \"traceEvents\": [");
    for (const Step *step = steps; step < steps + count; step++)
        if (is_marker(step))
            g_string_append_printf(
                text,
                "{\"ph\":\"%c\",\"name\":\"" SPAN_NAME "\",\"pid\":9,\"tid\":%d,\"ts\":%d},\n",
                step->kind == STEP_BEGIN ? 'B' : 'E', step->thread, (int)(step->time / 1000));
    return save(g_string_append(text, "{}]}"));
}

static const char *write_trace_dat(const Step *steps, guint count)
{
    g_autoptr(Dat) dat = dat_new((DatShape){.version = 7, .long_size = 8, .packing = "zstd"});
    g_autoptr(GByteArray) bytes = NULL;

    for (const Step *step = steps; step < steps + count; step++) {
        DatPlace at = {.time = (guint64)step->time, .thread = step->thread};
        g_autofree char *marker = marker_of(step);

        if (is_marker(step))
            dat_add_marker(dat, at, marker);
        else if (step->kind == STEP_WAKE)
            dat_add_waking(dat, at, step->other);
        else
            dat_add_switch(dat, at,
                           step->state == TKS_THREAD_PREEMPTED ? 0x400
                           : step->state == TKS_THREAD_BLOCKED ? 2
                                                               : 1,
                           step->other);
    }
    bytes = dat_finish(dat);
    return tks_test_write("schedule", bytes->data, bytes->len);
}

static void record_step(const Step *step)
{
    fake_time = (guint64)step->time;
    if (step->kind == STEP_BEGIN)
        TICKSCOPE_BEGIN(0, 1);
    else if (step->kind == STEP_END)
        TICKSCOPE_END(0, 1);
    else if (step->kind == STEP_WAKE)
        TICKSCOPE_TASK_READY(step->other + 1);
    else if (step->state == TKS_THREAD_BLOCKED)
        TICKSCOPE_TASK_BLOCK();
    else if (step->state == TKS_THREAD_SLEEPING)
        TICKSCOPE_TASK_SLEEP();
    if (step->kind == STEP_SWITCH)
        TICKSCOPE_TASK_RUN(step->other + 1);
}

static const char *write_recorder(const Step *steps, guint count)
{
    fake_start(2 * count + 1024, (TickscopeClock){.hz = 1000000000, .top = G_MAXUINT32},
               TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_NAME(0, 1, SPAN_NAME);
    for (int thread = 0; thread < N_THREADS; thread++)
        TICKSCOPE_NAME_TASK(thread + 1, thread ? names[thread] : "IDLE");
    for (guint i = 0; i < count; i++)
        record_step(&steps[i]);
    return save(fake_dump());
}

const Writer writers[] = {
    {"ftrace", write_ftrace, SPAN_NAME, FALSE},
    {"trace.dat", write_trace_dat, SPAN_NAME, FALSE},
    {"perf-script", write_perf_script, SPAN_NAME, FALSE},
    {"chrome-json", write_chrome_json, SPAN_NAME, FALSE},
    {"recorder", write_recorder, SPAN_NAME, FALSE},
    {"systemview", write_systemview, SPAN_NAME, FALSE},
    {"ctf/zephyr", write_zephyr, "function:0x1", TRUE},
    {"ctf/lttng", write_lttng, SPAN_NAME, FALSE},
    {"perfetto", write_perfetto, SPAN_NAME, FALSE},
    {0},
};
