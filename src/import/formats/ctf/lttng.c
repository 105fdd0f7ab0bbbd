#include "import/formats/ctf/lttng.h"

void tks_lttng_init(TksLttng *lttng, TksTrackers *trackers)
{
    const TksCatalog *catalog = trackers->sink.import->catalog;

    *lttng = (TksLttng){
        .trackers = trackers,
        .tid = tks_ctf_find_field(catalog, "tid"),
        .pid = tks_ctf_find_field(catalog, "pid"),
        .vtid = tks_ctf_find_field(catalog, "vtid"),
        .vpid = tks_ctf_find_field(catalog, "vpid"),
        .context_tid = tks_ctf_find_field(catalog, "context.tid"),
        .context_pid = tks_ctf_find_field(catalog, "context.pid"),
        .context_vtid = tks_ctf_find_field(catalog, "context.vtid"),
        .context_vpid = tks_ctf_find_field(catalog, "context.vpid"),
        .procname = tks_ctf_find_field(catalog, "procname"),
        .name = tks_ctf_find_field(catalog, "name"),
        .prev_pid = tks_ctf_find_field(catalog, "prev_pid"),
        .child_tid = tks_ctf_find_field(catalog, "child_tid"),
        .child_pid = tks_ctf_find_field(catalog, "child_pid"),
    };
}

static gboolean is_id(const TksValue *value)
{
    return value->type == TKS_VALUE_INT && value->integer >= 0 && value->integer <= G_MAXINT32;
}

static void describe_thread(const TksLttng *lttng, TksValue thread, TksValue process, TksText name)
{
    if (!is_id(&thread))
        return;
    tks_threads_offer_name(lttng->trackers->threads, (gint32)thread.integer, name);
    if (is_id(&process))
        tks_threads_set_process(lttng->trackers->threads, (gint32)thread.integer,
                                (gint32)process.integer);
}

static TksValue get_context(const TksCtfEvent *event, guint32 field, guint32 yielded)
{
    TksFields fields = {NULL, event->record.fields, event->record.fields_size, event->contexts};
    TksValue value;

    for (guint32 name; tks_fields_next(&fields, NULL, &name, &value);)
        if (name == field || name == yielded)
            return value;
    return (TksValue){.type = TKS_VALUE_MISSING};
}

guint32 tks_lttng_find_lane(const TksLttng *lttng, const TksCtfEvent *event)
{
    const TksRecord *record = &event->record;
    const char *name =
        tks_catalog_event(lttng->trackers->sink.import->catalog, record->event)->name;
    gboolean is_kernel = event->producer == TKS_CTF_LTTNG_KERNEL;
    TksValue thread = is_kernel ? get_context(event, lttng->tid, lttng->context_tid)
                                : get_context(event, lttng->vtid, lttng->context_vtid);

    if (is_id(&thread))
        describe_thread(lttng, thread,
                        is_kernel ? get_context(event, lttng->pid, lttng->context_pid)
                                  : get_context(event, lttng->vpid, lttng->context_vpid),
                        tks_ctf_event_get_text(event, lttng->procname));
    if (is_kernel && g_str_equal(name, "lttng_statedump_process_state"))
        describe_thread(lttng, tks_ctf_event_get(event, lttng->tid),
                        tks_ctf_event_get(event, lttng->pid),
                        tks_ctf_event_get_text(event, lttng->name));
    else if (is_kernel && g_str_equal(name, "sched_process_fork"))
        describe_thread(lttng, tks_ctf_event_get(event, lttng->child_tid),
                        tks_ctf_event_get(event, lttng->child_pid), tks_text(""));
    else if (is_kernel && !is_id(&thread) && g_str_equal(name, "sched_switch"))
        thread = tks_ctf_event_get(event, lttng->prev_pid);
    if (is_id(&thread))
        return tks_threads_lane(lttng->trackers->threads, (gint32)thread.integer, record->cpu);
    return is_kernel ? tks_sched_running(lttng->trackers->sched, record->cpu) : TKS_NONE;
}
