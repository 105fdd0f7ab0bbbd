/* trace-cmd's trace.dat: merges the CPUs' records by time. */
#include "import/formats/linux/dat/events.h"
#include "import/formats/linux/dat/stream.h"
#include "import/formats/linux/readers.h"
#include "import/linux/print-formats.h"
#include "import/text/lex.h"

enum {
    RECORDS_PER_STEP = 1 << 16
};

typedef struct {
    TksDatStream stream;
    TksTime time; /* of its current record, on the axis; G_MININT64 before the first */
    gint32 thread;
    guint32 lane; /* of `thread`, or TKS_NONE */
} Cpu;

/* Equal times go by `index`, which follows the CPUs' numbers. */
typedef struct {
    TksTime time;
    guint index;
} Turn;

typedef struct {
    TksImport *import;
    TksDatFile *file;
    TksTrackers *trackers;
    TksDatEvents *events;
    Cpu *cpus;
    Turn *heap;
    guint heap_size;
} Merge;

static void choose_clock(const TksDatFile *file, TksImport *import)
{
    static const char *const in_nanoseconds[] = {"local", "global", "perf",     "mono", "mono_raw",
                                                 "boot",  "tai",    "tsc2nsec", NULL};
    g_autofree char *shown = NULL;

    if (!file->clock || file->multiplier || g_strv_contains(in_nanoseconds, file->clock))
        return;
    shown = tks_text_excerpt(tks_text(file->clock));
    import->catalog->clock =
        (TksClock){g_str_equal(file->clock, "x86-tsc") ? TKS_TICK_CYCLE : TKS_TICK_PLAIN, 0, 1};
    tks_notes_add(import->notes, "trace-clock", 1,
                  _("The trace’s clock, “%s”, does not count nanoseconds, so times are its ticks. "
                    "Give its rate with --clock."),
                  shown);
}

static void offer_thread_names(const TksDatFile *file, TksThreads *threads)
{
    for (TksText rest = tks_text_of_bytes(file->thread_names); rest.length > 0;
         tks_lex_char(&rest, '\n')) {
        TksText line = tks_lex_until(&rest, '\n');
        gint32 id;

        if (tks_lex_id(&line, &id) && tks_lex_char(&line, ' '))
            tks_threads_offer_name(threads, id, line);
    }
}

static void note_instances(const TksDatFile *file, TksNotes *notes)
{
    guint count = 0;

    for (guint i = 0; i < file->buffers->len; i++)
        count += i == 0 || g_array_index(file->buffers, TksDatBuffer, i).instance !=
                               g_array_index(file->buffers, TksDatBuffer, i - 1).instance;
    if (count > 1)
        tks_notes_add(notes, "instances", count,
                      ngettext("%u buffer instance was merged. An event that several recorded "
                               "appears once for each.",
                               "%u buffer instances were merged. An event that several recorded "
                               "appears once for each.",
                               count),
                      count);
}

static void add_gap(Merge *merge, Cpu *cpu, TksTime to)
{
    TksDatStream *stream = &cpu->stream;

    tks_sink_add_gap(&merge->trackers->sink,
                     &(TksGap){cpu->time, MAX(to, cpu->time), stream->buffer.cpu, TKS_NONE,
                               stream->is_loss_counted ? stream->lost : 0});
    stream->has_loss = FALSE;
}

static inline gboolean advance(Merge *merge, Cpu *cpu)
{
    const TksDatFile *file = merge->file;
    gboolean has_record = tks_dat_stream_next(&cpu->stream);
    guint64 ticks = cpu->stream.time;
    TksTime time;

    if (G_UNLIKELY(file->multiplier))
        ticks = (guint64)((TksUnsignedWide)ticks * file->multiplier >> file->shift);
    time = has_record ? (TksTime)(ticks + file->time_offset) : G_MAXINT64;
    if (G_UNLIKELY(cpu->stream.has_loss))
        add_gap(merge, cpu, time);
    if (G_UNLIKELY(time < cpu->time))
        tks_notes_count(file->notes, "time-steps-back", TKS_OFFSET(cpu->stream.place),
                        _("Time steps back on one CPU, so its clock or the file is faulty. The "
                          "records were sorted."));
    cpu->time = time;
    return has_record;
}

static inline gboolean precedes(Turn a, Turn b)
{
    return a.time < b.time || (a.time == b.time && a.index < b.index);
}

static inline void sift_down(Merge *merge, guint at, Turn moving)
{
    Turn *heap = merge->heap;

    for (guint child; (child = 2 * at + 1) < merge->heap_size; at = child) {
        child += child + 1 < merge->heap_size && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

static inline gboolean add_record(Merge *merge, Cpu *cpu, GError **error)
{
    const TksDatStream *stream = &cpu->stream;
    guint16 id = stream->size >= 2 ? (guint16)tks_dat_load(stream->data, 2, stream->big_endian) : 0;
    const TksDatEvent *event = merge->events->by_id[id];
    TksPlace place = TKS_OFFSET(stream->place);
    TksRecord record;
    gint32 thread;

    if (G_UNLIKELY(!event))
        event = tks_dat_events_learn(merge->events, id);
    if (G_UNLIKELY(!event || stream->size < event->least_size)) {
        tks_notes_count(merge->import->notes, "unknown-event", place,
                        _("A record that fits none of the file’s event formats was skipped."));
        return TRUE;
    }
    thread = (gint32)tks_dat_load(stream->data + event->pid_offset, 4, stream->big_endian);
    if (thread != cpu->thread || cpu->lane == TKS_NONE) {
        cpu->thread = thread;
        cpu->lane = tks_threads_lane(merge->trackers->threads, thread, stream->buffer.cpu);
    }
    record = (TksRecord){.time = cpu->time,
                         .event = event->event,
                         .lane = cpu->lane,
                         .cpu = stream->buffer.cpu,
                         .fields_size = stream->size,
                         .fields = stream->data};
    if (!tks_import_add_ordered(merge->import, &record, tks_import_take_order(merge->import), place,
                                error))
        return FALSE;
    if (event->role != TKS_DAT_ROLE_NONE) {
        merge->trackers->sink.place = place;
        tks_dat_events_derive(merge->events, event, &record, stream->buffer.instance);
    }
    return TRUE;
}

static gboolean report_progress(const Merge *merge, GError **error)
{
    guint64 done = 0;

    for (guint i = 0; i < merge->file->buffers->len; i++)
        done += merge->cpus[i].stream.offset - merge->cpus[i].stream.buffer.offset;
    return tks_job_step(merge->import->job, _("Reading"),
                        MIN((double)done / (double)merge->file->bytes.size, 1), error);
}

static gboolean merge_records(Merge *merge, GError **error)
{
    for (guint i = 0; i < merge->file->buffers->len; i++)
        if (advance(merge, &merge->cpus[i]))
            merge->heap[merge->heap_size++] = (Turn){merge->cpus[i].time, i};
    for (guint i = merge->heap_size; i-- > 0;)
        sift_down(merge, i, merge->heap[i]);
    while (merge->heap_size > 0 && !merge->trackers->sink.failure) {
        if (!report_progress(merge, error))
            return FALSE;
        for (guint n = 0; n < RECORDS_PER_STEP && merge->heap_size > 0; n++) {
            guint index = merge->heap[0].index;
            Cpu *cpu = &merge->cpus[index];

            if (!add_record(merge, cpu, error))
                return FALSE;
            if (advance(merge, cpu))
                sift_down(merge, 0, (Turn){cpu->time, index});
            else
                sift_down(merge, 0, merge->heap[--merge->heap_size]);
        }
    }
    return TRUE;
}

static int compare_buffers(gconstpointer a, gconstpointer b)
{
    return ((const TksDatBuffer *)a)->cpu - ((const TksDatBuffer *)b)->cpu;
}

static gboolean read_buffers(TksImport *import, TksDatFile *file, GError **error)
{
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);
    g_autoptr(TksDeriver) deriver = tks_deriver_new(trackers);
    g_autoptr(TksDatEvents) events = tks_dat_events_new(file, deriver);
    g_autofree Cpu *cpus = g_new(Cpu, file->buffers->len);
    g_autofree Turn *heap = g_new(Turn, file->buffers->len);
    Merge merge = {import, file, trackers, events, cpus, heap, 0};
    gboolean merged;

    tks_mark_as_ftrace(import->catalog);
    choose_clock(file, import);
    offer_thread_names(file, trackers->threads);
    note_instances(file, import->notes);
    if (file->dropped > 0)
        tks_notes_add(import->notes, "dropped-events", file->dropped,
                      _("The kernel dropped events because a buffer was full, and the trace does "
                        "not show where. Record with a larger buffer, or let it be overwritten."));
    g_array_sort(file->buffers, compare_buffers);
    for (guint i = 0; i < file->buffers->len; i++) {
        cpus[i] = (Cpu){.time = G_MININT64, .lane = TKS_NONE};
        tks_dat_stream_init(&cpus[i].stream, file, &g_array_index(file->buffers, TksDatBuffer, i));
    }
    merged = merge_records(&merge, error);
    for (guint i = 0; i < file->buffers->len; i++)
        tks_dat_stream_clear(&cpus[i].stream);
    if (!merged)
        return FALSE;
    import->attachment = tks_print_formats_pack(
        &(TksKernelFacts){file->long_size, events->used_formats, file->symbols,
                          file->printk_formats, tks_text(file->machine ? file->machine : "")});
    tks_deriver_finish(deriver);
    return tks_trackers_finish(trackers, error);
}

static gboolean read_dat(TksImport *import, GError **error)
{
    g_autoptr(TksDatFile) file = tks_dat_file_open(import->source, import->notes, error);

    if (file && file->latency_text && file->buffers->len == 0)
        return tks_ftrace_read_text(import, file->latency_text, error);
    if (!file || !read_buffers(import, file, error))
        return FALSE;
    if (!file->bytes.failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&file->bytes.failure));
    return FALSE;
}

static TksFit probe(const TksProbe *probe)
{
    return tks_text_has_prefix(probe->head, TKS_DAT_MAGIC) ? TKS_FIT_MAGIC : TKS_FIT_NONE;
}

const TksFormat tks_format_trace_dat = {"trace.dat", FALSE, probe, read_dat};
