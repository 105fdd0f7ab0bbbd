#include "import/formats/perfetto/ftrace-events.h"

#define WAKE_UP                                                                                    \
    "siiii",                                                                                       \
    {                                                                                              \
        "comm", "pid", "prio", "success", "target_cpu"                                             \
    }

static const TksFtraceKind kinds[] = {
    {3, "ftrace", "print", "-s", {NULL, "buf"}},
    {TKS_FTRACE_SWITCH,
     "sched",
     "sched_switch",
     "siiisii",
     {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"}},
    {11, "power", "cpu_frequency", "uu", {"state", "cpu_id"}},
    {12, "power", "cpu_frequency_limits", "uuu", {"min_freq", "max_freq", "cpu_id"}},
    {13, "power", "cpu_idle", "uu", {"state", "cpu_id"}},
    {16, "power", "clock_set_rate", "suu", {"name", "state", "cpu_id"}},
    {17, "sched", "sched_wakeup", WAKE_UP},
    {18, "sched", "sched_blocked_reason", "ifu", {"pid", "caller", "iowait"}},
    {TKS_FTRACE_WAKING, "sched", "sched_waking", WAKE_UP},
    {21, "ipi", "ipi_entry", "s", {"reason"}},
    {22, "ipi", "ipi_exit", "s", {"reason"}},
    {23, "ipi", "ipi_raise", "us", {"target_cpus", "reason"}},
    {24, "irq", "softirq_entry", "u", {"vec"}},
    {25, "irq", "softirq_exit", "u", {"vec"}},
    {26, "irq", "softirq_raise", "u", {"vec"}},
    {36, "irq", "irq_handler_entry", "is", {"irq", "name"}},
    {37, "irq", "irq_handler_exit", "ii", {"irq", "ret"}},
    {50,
     "binder",
     "binder_transaction",
     "iiiiiuu",
     {"debug_id", "target_node", "to_proc", "to_thread", "reply", "code", "flags"}},
    {51, "binder", "binder_transaction_received", "i", {"debug_id"}},
    {56, "workqueue", "workqueue_activate_work", "uf", {"work", "function"}},
    {57, "workqueue", "workqueue_execute_end", "uf", {"work", "function"}},
    {58, "workqueue", "workqueue_execute_start", "uf", {"work", "function"}},
    {59,
     "workqueue",
     "workqueue_queue_work",
     "uf-ii",
     {"work", "function", NULL, "req_cpu", "cpu"}},
    {113, "power", "suspend_resume", "siu", {"action", "val", "start"}},
    {114, "sched", "sched_wakeup_new", WAKE_UP},
    {235, "task", "task_newtask", "isui", {"pid", "comm", "clone_flags", "oom_score_adj"}},
    {236, "task", "task_rename", "issi", {"pid", "oldcomm", "newcomm", "oom_score_adj"}},
    {237, "sched", "sched_process_exec", "sii", {"filename", "pid", "old_pid"}},
    {238, "sched", "sched_process_exit", "siii", {"comm", "pid", "tgid", "prio"}},
    {239,
     "sched",
     "sched_process_fork",
     "sisi",
     {"parent_comm", "parent_pid", "child_comm", "child_pid"}},
    {240, "sched", "sched_process_free", "sii", {"comm", "pid", "prio"}},
    {324, "signal", "signal_deliver", "iui", {"code", "sa_flags", "sig"}},
    {325, "signal", "signal_generate", "isiiii", {"code", "comm", "group", "pid", "result", "sig"}},
    {329, "raw_syscalls", "sys_enter", "ia", {"id", "args"}},
    {330, "raw_syscalls", "sys_exit", "ii", {"id", "ret"}},
    {353, "sched", "sched_pi_setprio", "siii", {"comm", "newprio", "oldprio", "pid"}},
    {437, "ftrace", "funcgraph_entry", "if", {"depth", "func"}},
    {438, "ftrace", "funcgraph_exit", "uifuu", {"calltime", "depth", "func", "overrun", "rettime"}},
    {491, "sched", "sched_migrate_task", "siiii", {"comm", "pid", "prio", "orig_cpu", "dest_cpu"}},
    {551,
     "timer",
     "hrtimer_start",
     "ufiiu",
     {"hrtimer", "function", "expires", "softexpires", "mode"}},
    {552, "timer", "hrtimer_cancel", "u", {"hrtimer"}},
    {553, "timer", "hrtimer_expire_entry", "uif", {"hrtimer", "now", "function"}},
    {554, "timer", "hrtimer_expire_exit", "u", {"hrtimer"}},
    {559, "irq_vectors", "local_timer_entry", "i", {"vector"}},
    {560, "irq_vectors", "local_timer_exit", "i", {"vector"}},
};

const TksFtraceKind *tks_ftrace_kind_find(guint32 number)
{
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].number == number)
            return &kinds[i];
    return NULL;
}
