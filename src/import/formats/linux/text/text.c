/* ftrace's text: the kernel's own, trace-cmd's report, atrace and systrace.
 *
 * Thread states need the records in time order, and each gap before the records that lie in it on
 * other CPUs. A loss is only printed at its end, so a trace that has one, or is out of order, is
 * read again: first into a sorter, and from there into the profile. */
#include "import/formats/linux/readers.h"

#include "import/formats/linux/text/records.h"
#include "import/formats/linux/text/source.h"
#include "import/formats/linux/text/untimed.h"
#include "import/text/known-heads.h"
#include "import/text/lex.h"
#include "store/write/sorter.h"

enum {
    REPARSE_SORT_LINES = 1,
    REPARSE_UNTIMED = 2,
    PROBED_LINES = 200,
    LINES_PER_STEP = 1 << 14,
};

typedef struct {
    TksTime latest;
    guint32 open_gap;    /* that its next record will end, or TKS_NONE */
    gint32 thread;       /* by the function graph's last switch */
    gint32 first_thread; /* before its first one */
} Cpu;

typedef struct {
    TksImport *import;
    TksDeriver *deriver;
    TksTextRecords *records;
    TksSorter *sorter;        /* NULL until the lines prove to be out of order */
    TksUntimedGraph *untimed; /* NULL unless no line has a time */
    GArray *gaps;
    Cpu *cpus;
    guint flags_width;
    TksTime latest;
    gboolean has_times;
    gboolean counts_ticks;
    gboolean has_untimed_lines;
    TksKnownHeads heads;
} Reading;

static gboolean ask_for_sorting(Reading *reading, GError **error)
{
    reading->import->reparse_flags |= REPARSE_SORT_LINES;
    return tks_import_read_again(error);
}

static void open_gap(Reading *reading, const TksTraceLine *line)
{
    Cpu *cpu = &reading->cpus[line->cpu];
    TksGap gap = {cpu->latest, G_MAXINT64, line->cpu, TKS_NONE, (guint64)MAX(line->lost, 0)};

    if (cpu->open_gap != TKS_NONE) {
        TksGap *open = &g_array_index(reading->gaps, TksGap, cpu->open_gap);

        open->lost = open->lost && gap.lost ? open->lost + gap.lost : 0;
        return;
    }
    cpu->open_gap = reading->gaps->len;
    g_array_append_val(reading->gaps, gap);
}

static void follow_switch(Reading *reading, const TksTraceLine *line)
{
    Cpu *cpu = &reading->cpus[line->cpu];

    if (cpu->thread == TKS_UNKNOWN_THREAD && reading->untimed)
        tks_untimed_graph_identify(reading->untimed, line->cpu, line->previous_thread);
    if (cpu->thread == TKS_UNKNOWN_THREAD)
        cpu->first_thread = line->previous_thread;
    cpu->thread = line->thread;
    tks_threads_offer_name(reading->deriver->trackers->threads, line->previous_thread,
                           line->previous_name);
    tks_threads_offer_name(reading->deriver->trackers->threads, line->thread, line->name);
}

static gboolean keep_line(Reading *reading, TksText text, const TksTraceLine *line, guint64 number,
                          GError **error)
{
    Cpu *cpu = &reading->cpus[line->cpu];
    TksRecord kept = {.time = line->time,
                      .extent = line->thread == TKS_UNKNOWN_THREAD ? cpu->thread : line->thread,
                      .fields = (const guint8 *)text.data,
                      .fields_size = (guint32)text.length};

    if (line->time < cpu->latest && !reading->untimed)
        tks_notes_count(reading->import->notes, "time-steps-back", TKS_LINE(number),
                        _("Time steps back on one CPU, so its clock or the file is faulty. The "
                          "records were sorted."));
    if (cpu->open_gap != TKS_NONE)
        g_array_index(reading->gaps, TksGap, cpu->open_gap).to = MAX(line->time, cpu->latest);
    cpu->open_gap = TKS_NONE;
    cpu->latest = line->time;
    tks_notes_pass_kept_record(reading->import->notes);
    return tks_sorter_add(reading->sorter, &kept, number, error);
}

/* The connection to a live trace was lost for a while. */
static void add_break(Reading *reading, TksTime to)
{
    tks_sink_add_gap(&reading->deriver->trackers->sink,
                     &(TksGap){reading->latest, MAX(reading->latest, to), TKS_NO_CPU, TKS_NONE, 0});
}

static gboolean read_record(Reading *reading, TksText text, TksTraceLine *line, guint64 number,
                            GError **error)
{
    tks_known_heads_add(&reading->heads, text, line->body.data);
    if (!reading->has_times)
        reading->counts_ticks = line->step == 0;
    reading->has_times = TRUE;
    if (reading->counts_ticks != (line->step == 0)) {
        tks_notes_count(reading->import->notes, "other-clock", TKS_LINE(number),
                        _("A line whose time is not in the first line’s unit was skipped."));
        return TRUE;
    }
    if (tks_import_take_break(reading->import))
        add_break(reading, line->time);
    if (reading->sorter) {
        reading->latest = MAX(reading->latest, line->time);
        return keep_line(reading, text, line, number, error);
    }
    if (line->time < reading->latest || line->thread == TKS_UNKNOWN_THREAD)
        return ask_for_sorting(reading, error);
    reading->latest = line->time;
    return tks_text_records_add(reading->records, line, TKS_LINE(number), error);
}

/* The kernel marks no loss on the CPU whose records come first, so this may be its only sign. */
static void read_totals(const Reading *reading, TksText text, guint64 number)
{
    gint64 kept, written;

    if (tks_lex_literal(&text, "# entries-in-buffer/entries-written:") &&
        tks_lex_count(&text, &kept) && tks_lex_char(&text, '/') && tks_lex_count(&text, &written) &&
        written > kept)
        tks_notes_count(reading->import->notes, "overwritten", TKS_LINE(number),
                        _("The kernel wrote more events than its buffer held, so the earliest are "
                          "missing. A larger buffer_size_kb keeps more."));
}

static gboolean read_untimed(Reading *reading, TksText text, TksTraceLine *line, guint64 number,
                             GError **error)
{
    if (tks_text_trim(line->body).length == 0)
        return TRUE;
    if (line->thread == TKS_UNKNOWN_THREAD)
        line->thread = reading->cpus[line->cpu].thread;
    line->time = tks_untimed_graph_place(reading->untimed, line);
    return keep_line(reading, text, line, number, error);
}

static gboolean read_line(Reading *reading, TksText text, guint64 number, GError **error)
{
    TksTraceLine line;

    tks_trace_line_parse(text, &reading->flags_width, &line);
    if (line.kind == TKS_LINE_EVENT || line.kind == TKS_LINE_GRAPH)
        return read_record(reading, text, &line, number, error);
    if (line.kind == TKS_LINE_UNTIMED && reading->untimed)
        return read_untimed(reading, text, &line, number, error);
    if (line.kind == TKS_LINE_LOSS && !reading->sorter)
        return ask_for_sorting(reading, error);
    if (line.kind == TKS_LINE_LOSS)
        open_gap(reading, &line);
    else if (line.kind == TKS_LINE_SWITCH)
        follow_switch(reading, &line);
    else if (line.kind == TKS_LINE_FILLER)
        read_totals(reading, text, number);
    else if (tks_known_heads_resemble(&reading->heads, text))
        tks_note_garbled_line(reading->import->notes, TKS_LINE(number));
    else
        tks_notes_count(reading->import->notes, "unknown-line", TKS_LINE(number),
                        _("A line that is no trace record was skipped."));
    reading->has_untimed_lines |= line.kind == TKS_LINE_UNTIMED;
    return TRUE;
}

static int compare_gaps(gconstpointer a, gconstpointer b)
{
    TksTime x = ((const TksGap *)a)->from;
    TksTime y = ((const TksGap *)b)->from;

    return (x > y) - (x < y);
}

static gboolean add_sorted_lines(Reading *reading, GError **error)
{
    guint64 count = tks_sorter_count(reading->sorter);

    tks_notes_end_keeping(reading->import->notes);
    g_array_sort(reading->gaps, compare_gaps);
    for (guint i = 0; i < reading->gaps->len; i++)
        tks_sink_add_gap(&reading->deriver->trackers->sink,
                         &g_array_index(reading->gaps, TksGap, i));
    for (guint64 i = 0; i < count; i++) {
        TksTraceLine line;
        TksRecord kept;
        guint64 number;

        if ((i % LINES_PER_STEP == 0 &&
             !tks_job_step(reading->import->job, _("Sorting"), (double)i / (double)count, error)) ||
            !tks_sorter_take(reading->sorter, &kept, &number, error))
            return FALSE;
        tks_trace_line_parse((TksText){(const char *)kept.fields, kept.fields_size},
                             &reading->flags_width, &line);
        if (line.kind == TKS_LINE_UNTIMED)
            line.kind = TKS_LINE_GRAPH;
        line.time = kept.time;
        line.thread = kept.extent == TKS_UNKNOWN_THREAD ? reading->cpus[line.cpu].first_thread
                                                        : (gint32)kept.extent;
        if (line.body.data &&
            !tks_text_records_add(reading->records, &line, TKS_LINE(number), error))
            return FALSE;
    }
    return TRUE;
}

static void describe_times(const Reading *reading)
{
    TksImport *import = reading->import;

    if (reading->untimed) {
        import->catalog->is_end_to_end = TRUE;
        tks_notes_add(import->notes, "no-times", 1,
                      _("This function graph has no time column, so each thread’s calls were laid "
                        "end to end. ftrace’s option funcgraph-abstime records their times."));
    }
    if (reading->counts_ticks) {
        import->catalog->clock = (TksClock){TKS_TICK_PLAIN, 0, 1};
        tks_notes_add(import->notes, "trace-clock", 1,
                      _("The trace’s clock does not count seconds, so times are its ticks. Give "
                        "its rate with --clock."));
    }
}

static gboolean finish(const Reading *reading, GError **error)
{
    tks_deriver_finish(reading->deriver);
    return tks_trackers_finish(reading->deriver->trackers, error);
}

static gboolean finish_unsorted(gpointer reading, GError **error)
{
    describe_times(reading);
    return finish(reading, error);
}

/* Within another format's file, the times are nanoseconds, and the reparse flags are not ours. */
static gboolean read_lines(TksTrackers *trackers, GBytes *memory, gboolean is_embedded,
                           GError **error)
{
    TksImport *import = trackers->sink.import;
    guint64 flags = is_embedded ? REPARSE_SORT_LINES : import->reparse_flags;
    g_autoptr(TksTraceText) source = tks_trace_text_new(import, memory);
    g_autoptr(TksDeriver) deriver = tks_deriver_new(trackers);
    g_autoptr(TksTextRecords) records = tks_text_records_new(deriver);
    g_autoptr(TksSorter) sorter = flags & REPARSE_SORT_LINES ? tks_sorter_new(0) : NULL;
    g_autoptr(TksUntimedGraph) untimed = flags & REPARSE_UNTIMED ? tks_untimed_graph_new() : NULL;
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(TksGap));
    g_autofree Cpu *cpus = g_new(Cpu, TKS_MAX_CPUS);
    Reading reading = {import,
                       deriver,
                       records,
                       sorter,
                       untimed,
                       gaps,
                       cpus,
                       .latest = G_MININT64,
                       .has_times = is_embedded};
    guint64 number;

    for (guint i = 0; i < TKS_MAX_CPUS; i++)
        cpus[i] = (Cpu){G_MININT64, TKS_NONE, TKS_UNKNOWN_THREAD, TKS_UNKNOWN_THREAD};
    if (!sorter)
        tks_import_set_finish(import, finish_unsorted, &reading);
    for (TksText text; !trackers->sink.failure && tks_trace_text_next(source, &text, &number);)
        if (!read_line(&reading, text, number, error))
            return FALSE;
    if (!reading.has_times && reading.has_untimed_lines) {
        import->reparse_flags |= REPARSE_UNTIMED;
        return ask_for_sorting(&reading, error);
    }
    describe_times(&reading);
    return (!sorter || add_sorted_lines(&reading, error)) && finish(&reading, error);
}

gboolean tks_ftrace_add_text(TksTrackers *trackers, GBytes *text, GError **error)
{
    return read_lines(trackers, text, TRUE, error);
}

gboolean tks_ftrace_read_text(TksImport *import, GBytes *memory, GError **error)
{
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);

    tks_mark_as_ftrace(import->catalog);
    return read_lines(trackers, memory, FALSE, error);
}

/* trace.dat is ftrace's too, so --format ftrace takes either. */
static gboolean read_ftrace(TksImport *import, GError **error)
{
    if (tks_text_has_prefix(tks_input_peek(import->input, strlen(TKS_DAT_MAGIC)), TKS_DAT_MAGIC))
        return tks_format_trace_dat.read(import, error);
    return tks_ftrace_read_text(import, NULL, error);
}

/* The viewer's code comes first in a page, so its trace lies beyond the head. */
static TksFit probe_page(TksText head)
{
    static const char *const signs[] = {"System Trace", "systrace", "# tracer:", "linuxPerfData"};

    for (guint i = 0; i < G_N_ELEMENTS(signs); i++)
        if (memmem(head.data, head.length, signs[i], strlen(signs[i])))
            return TKS_FIT_MAGIC;
    return TKS_FIT_NONE;
}

static TksFit probe(const TksProbe *probe)
{
    guint records = 0, others = 0, flags_width = 0;
    TksText rest = probe->head;

    if (tks_trace_text_find_packed(rest))
        return TKS_FIT_MAGIC;
    if (!probe->is_text || probe->options->pattern || probe->options->columns)
        return TKS_FIT_NONE;
    if (tks_trace_text_is_page(rest))
        return probe_page(rest);
    for (TksText text; records + others < PROBED_LINES && tks_text_next_line(&rest, &text);) {
        TksTraceLine line;

        if (tks_text_has_prefix(text, "# tracer: "))
            return TKS_FIT_MAGIC;
        tks_trace_line_parse(text, &flags_width, &line);
        if (line.kind == TKS_LINE_UNKNOWN)
            others += !tks_text_has_prefix(tks_text_trim(text), "=> ");
        else
            records += line.kind != TKS_LINE_FILLER;
    }
    if (records == 0)
        return tks_text_has_prefix(probe->head, "cpus=") ? TKS_FIT_SPECIFIC : TKS_FIT_NONE;
    return records >= others ? TKS_FIT_SPECIFIC : TKS_FIT_REMOTE;
}

const TksFormat tks_format_ftrace = {"ftrace", FALSE, probe, read_ftrace};
