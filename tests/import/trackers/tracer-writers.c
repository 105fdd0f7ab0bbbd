/* The schedule as SystemView, Zephyr, LTTng and Perfetto would record it. */
#include "schedule.h"

#include "import/formats/ctf/builder.h"
#include "import/formats/perfetto/builder.h"
#include "import/formats/systemview/builder.h"

static const char *const names[N_THREADS] = {"idle", "t1", "t2", "t3", "t4"};

static int linux_state(const Step *step)
{
    return step->state == TKS_THREAD_PREEMPTED ? 256 : step->state == TKS_THREAD_BLOCKED ? 2 : 1;
}

const char *write_systemview(const Step *steps, guint count)
{
    g_autoptr(GString) bytes = g_string_new(NULL);

    sysview_append(bytes, "sync; 10 +0; 24 1000000000 0 0 0 +0; 14 'O=FreeRTOS' +0;"
                          "31 1 0 '" SPAN_NAME "' +0");
    for (int thread = 1; thread < N_THREADS; thread++)
        sysview_append(bytes, "9 %d 1 '%s' +0", thread, names[thread]);
    for (const Step *step = steps; step < steps + count; step++) {
        int delta = (int)(step->time - (step > steps ? step[-1].time : 0));

        if (step->kind == STEP_WAKE)
            sysview_append(bytes, "6 %d +%d", step->other, delta);
        else if (step->kind != STEP_SWITCH)
            sysview_append(bytes, "%d 0 +%d", step->kind == STEP_BEGIN ? 15 : 16, delta);
        else if (step->state == TKS_THREAD_BLOCKED)
            sysview_append(bytes, "164 64 0 9 +0; 225 0 9 +0");
        else if (step->state == TKS_THREAD_SLEEPING)
            sysview_append(bytes, "197 9 +0; 7 %d 4 +0", step->thread);
        if (step->kind == STEP_SWITCH && step->other == 0)
            sysview_append(bytes, "17 +%d", delta);
        else if (step->kind == STEP_SWITCH)
            sysview_append(bytes, "4 %d +%d", step->other, delta);
    }
    return tks_test_write("schedule", bytes->str, (gssize)bytes->len);
}

const char *write_zephyr(const Step *steps, guint count)
{
    g_autoptr(GString) stream = g_string_new(NULL);

    for (const Step *step = steps; step < steps + count; step++) {
        guint64 time = (guint64)step->time;

        if (step->kind == STEP_WAKE) {
            ctf_append(stream, time, ZEPHYR_READY, "4n", step->other + 1, names[step->other]);
        } else if (step->kind != STEP_SWITCH) {
            ctf_append(stream, time, step->kind == STEP_BEGIN ? ZEPHYR_CALL : ZEPHYR_RETURN, "4",
                       1);
        } else {
            if (step->state != TKS_THREAD_PREEMPTED)
                ctf_append(stream, time, ZEPHYR_PENDING, "4n", step->thread + 1,
                           names[step->thread]);
            ctf_append(stream, time, ZEPHYR_OUT, "4n", step->thread + 1, names[step->thread]);
            ctf_append(stream, time, ZEPHYR_IN, "4n", step->other + 1, names[step->other]);
        }
    }
    return ctf_save_zephyr("schedule", stream);
}

const char *write_lttng(const Step *steps, guint count)
{
    g_autoptr(GString) kernel = g_string_new(NULL);
    g_autoptr(GString) user = g_string_new(NULL);

    ctf_append(user, (guint64)steps->time, LTTNG_REGISTER, "44s4s", 1, 1, "t1", 64, SPAN_NAME);
    for (const Step *step = steps; step < steps + count; step++) {
        guint64 time = (guint64)step->time;

        if (step->kind == STEP_WAKE)
            ctf_append(kernel, time, LTTNG_WAKING, "s4", names[step->other], step->other);
        else if (step->kind == STEP_SWITCH)
            ctf_append(kernel, time, LTTNG_SWITCH, "s444s44", names[step->thread], step->thread, 20,
                       linux_state(step), names[step->other], step->other, 20);
        else
            ctf_append(user, time, step->kind == STEP_BEGIN ? LTTNG_START : LTTNG_END, "44s4", 1,
                       step->thread, names[step->thread], 64);
    }
    ctf_save_lttng("schedule/kernel", TRUE, kernel);
    ctf_save_lttng("schedule/ust", FALSE, user);
    return tks_test_path("schedule");
}

/* Compact and ordinary switches take turns, and the span is a track event. */
const char *write_perfetto(const Step *steps, guint count)
{
    g_autoptr(GString) bytes = g_string_new(NULL);

    proto_append(bytes, "1{10=2 60{1=1 4{1=1 2=1}}}");
    for (const Step *step = steps; step < steps + count; step++) {
        int time = (int)step->time;

        if (step->kind == STEP_WAKE)
            proto_append(bytes, "1{10=1 1{4{5'%s' 7[%d] 8[%d] 9[0] 10[120] 11[0]}}}",
                         names[step->other], time, step->other);
        else if (step->kind != STEP_SWITCH)
            proto_append(bytes, "1{10=2 8=%d 11{9=%d 11=1 23'" SPAN_NAME "'}}", time,
                         step->kind == STEP_BEGIN ? 1 : 2);
        else if ((step - steps) % 2)
            proto_append(bytes, "1{10=1 1{4{5'%s' 1[%d] 2[%d] 3[%d] 4[120] 6[0]}}}",
                         names[step->other], time, linux_state(step), step->other);
        else
            proto_append(bytes, "1{10=1 1{2{1=%d 2=%d 4{1'%s' 2=%d 3=120 4=%d 5'%s' 6=%d 7=120}}}}",
                         time, step->thread, names[step->thread], step->thread, linux_state(step),
                         names[step->other], step->other);
    }
    return tks_test_write("schedule", bytes->str, (gssize)bytes->len);
}
