/* `cyclictest -v`: THREAD: CYCLE: LATENCY, each padded to eight columns. */
#include "import/reader/reader.h"
#include "import/text/heading.h"
#include "import/text/lex.h"

enum {
    COLUMN_WIDTH = 8,
    MAX_THREAD = 65535,
    PROBED_LINES = 2000,
};

typedef struct {
    gint64 thread;
    gint64 cycle;
    gint64 latency;
    gboolean is_padded; /* so the latency is whole */
} Sample;

typedef struct {
    TksTime end;
    gint64 next_cycle;
} Thread;

typedef struct {
    TksImport *import;
    int shift;       /* from the file's unit to ticks */
    GArray *threads; /* by lane */
    TksIntMap lane_of;
    GString *fields;
} Run;

/* With --smi there is a fourth number. */
static gboolean parse_sample(TksText line, Sample *sample)
{
    gsize left;
    gint64 interrupts;

    if (!tks_lex_count(&line, &sample->thread) || !tks_lex_literal(&line, ":") ||
        !tks_lex_count(&line, &sample->cycle) || !tks_lex_literal(&line, ":"))
        return FALSE;
    left = line.length;
    if (!tks_lex_count(&line, &sample->latency))
        return FALSE;
    sample->is_padded = left - line.length >= COLUMN_WIDTH;
    tks_lex_literal(&line, ":");
    tks_lex_count(&line, &interrupts);
    return tks_text_trim(line).length == 0 && sample->thread <= MAX_THREAD &&
           sample->cycle < G_MAXINT64;
}

static gboolean is_preamble(TksText line)
{
    return tks_text_trim(line).length == 0 || line.data[0] == '#' ||
           tks_lex_contains(line, " CPUs = ") || tks_lex_contains(line, " Interval: ");
}

static TksFit probe(const TksProbe *probe)
{
    guint n_samples = 0, n_others = 0;
    TksText head = probe->head;
    Sample sample;
    TksText line;

    while (probe->is_text && n_samples + n_others < PROBED_LINES &&
           tks_text_next_line(&head, &line)) {
        if (parse_sample(line, &sample) && tks_lex_contains(line, ": "))
            n_samples++;
        else
            n_others += !is_preamble(line);
    }
    return n_samples > n_others / 2 ? TKS_FIT_SPECIFIC : TKS_FIT_NONE;
}

static gboolean choose_unit(Run *run, GError **error)
{
    const char *unit = tks_import_use(run->import, time_unit);
    TksScale scale = {TKS_SCALE_SECONDS, -6};

    if (unit && (!tks_scale_parse(unit, &scale) || scale.kind != TKS_SCALE_SECONDS))
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "time-unit",
                                   _("--time-unit must be us, or ns if cyclictest ran with -N."));
    if (!unit)
        tks_notes_add(run->import->notes, "microseconds", 1,
                      _("The latencies were read as microseconds. If cyclictest ran with -N, give "
                        "--time-unit ns."));
    run->shift = scale.exponent + 9;
    return TRUE;
}

static guint32 add_lane(Run *run, const Sample *sample)
{
    guint32 lane = tks_int_map_get(&run->lane_of, (guint64)sample->thread);

    if (lane == TKS_NONE) {
        g_autofree char *name = g_strdup_printf("thread %u", (guint)sample->thread);

        lane = tks_catalog_add_lane(run->import->catalog, tks_text(name));
        tks_int_map_set(&run->lane_of, (guint64)sample->thread, lane);
        g_array_append_vals(run->threads, &(Thread){0, sample->cycle}, 1);
    }
    return lane;
}

static gboolean add_sample(Run *run, const Sample *sample, TksPlace place, GError **error)
{
    TksImport *import = run->import;
    guint32 lane = add_lane(run, sample);
    Thread *thread = &g_array_index(run->threads, Thread, lane);
    /* With a latency of 0, cyclictest prints the last cycle that had one above 0. */
    TksValue cycle = tks_value_int(sample->latency == 0 ? MAX(sample->cycle, thread->next_cycle)
                                                        : sample->cycle);
    TksRecord record = tks_checkpoint(
        thread->end, tks_catalog_add_event(import->catalog, tks_text(""), tks_text("latency")),
        lane);

    if (cycle.integer != thread->next_cycle)
        tks_notes_count(import->notes, "skipped-cycles", place,
                        _("A thread’s cycle number jumps, so some of its samples are missing."));
    thread->next_cycle = cycle.integer + (cycle.integer < G_MAXINT64);
    record.kind = TKS_KIND_SPAN;
    if (!tks_number_to_int(&(TksNumber){sample->latency, 0, TRUE}, run->shift, &record.extent) ||
        record.extent > G_MAXINT64 - thread->end)
        record.extent = -1; /* which is skipped with a note */
    thread->end += MAX(record.extent, 0);
    g_string_truncate(run->fields, 0);
    tks_fields_append(run->fields, tks_catalog_add_field(import->catalog, tks_text("cycle")),
                      &cycle);
    tks_record_set_fields(&record, run->fields);
    return tks_import_add_ordered(import, &record, tks_import_take_order(import), place, error);
}

static gboolean read_samples(TksImport *import, GError **error)
{
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(Thread));
    g_autoptr(GString) fields = g_string_new(NULL);
    Run run = {.import = import, .threads = threads, .fields = fields};
    gboolean is_sound = choose_unit(&run, error);
    Sample sample;
    TksText line;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    import->catalog->is_end_to_end = TRUE;
    while (is_sound && tks_input_next_line(import->input, &line)) {
        TksPlace place = TKS_LINE(import->input->line);

        if (parse_sample(line, &sample) && (import->input->line_ended || sample.is_padded))
            is_sound = add_sample(&run, &sample, place, error);
        else if (!is_preamble(line))
            tks_notes_count(import->notes, "other-line", place,
                            _("A line without a record was skipped."));
    }
    tks_int_map_clear(&run.lane_of);
    return is_sound;
}

const TksFormat tks_format_cyclictest = {"cyclictest", TRUE, probe, read_samples};
