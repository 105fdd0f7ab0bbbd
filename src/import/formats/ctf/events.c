#include "import/formats/ctf/events.h"

#include "import/formats/ctf/classes.h"
#include "import/formats/ctf/decoding.h"
#include "import/formats/ctf/files.h"
#include "import/formats/linux/deriver.h"
#include "import/io/folder.h"
#include "import/text/lex.h"
#include "store/write/sorter.h"

enum {
    EVENTS_PER_STEP = 1 << 14,
    USUAL_EVENT_SIZE = 28,
    ORDER_BITS = 48,
    FEW_EVENTS = 32, /* as many as rubbish, or the wrong metadata, is read as */
};

typedef struct {
    char *name;
    guint16 cpu;
    TksTime last;
    guint64 n_events;
    guint64 rubbish; /* the number of the first event that came from rubbish */
} Stream;

/* In the sorter, a record's event indexes `classes` and its lane `streams`. Its extent is the
 * size of its payload, and its order its CPU and its number. */
struct TksCtfEvents {
    TksImport *import;
    TksSorter *sorter;
    guint64 n_taken;
    GArray *classes;
    GArray *streams;
    GArray *gaps;
};

/* Of one trace. */
typedef struct {
    TksCtfEvents *events;
    const TksCtfFiles *files;
    const char *folder;
    TksJob job;
    TksCtfProducer producer;
    guint first_class;
    GArray *fields;      /* TksCtfField */
    GHashTable *trimmed; /* file names, until their streams come */
    GString *translated;
    guint64 n_events;
    TksLength longest_step; /* these three are of the stream at hand */
    guint64 suspect;
    gboolean is_class_new;
} Loading;

static Stream *last_stream(const Loading *loading)
{
    GArray *streams = loading->events->streams;

    return &g_array_index(streams, Stream, streams->len - 1);
}

static void add_gap(const Loading *loading, guint16 cpu, TksTime from, TksTime to, guint64 lost)
{
    g_array_append_vals(loading->events->gaps, &(TksGap){from, MAX(from, to), cpu, TKS_NONE, lost},
                        1);
}

static guint16 cpu_of(guint64 number)
{
    return number < TKS_MAX_CPUS ? (guint16)number : TKS_NO_CPU;
}

static void begin_stream(Loading *loading)
{
    TksImport *import = loading->events->import;

    g_array_append_vals(loading->events->streams,
                        &(Stream){g_strdup("?"), TKS_NO_CPU, G_MININT64, 0, G_MAXUINT64}, 1);
    loading->longest_step = loading->suspect = 0;
    if (!loading->files->has_narrow_time)
        return;
    /* The library takes every step back for a wrap, so the times are unwrapped again. */
    tks_timebase_init(&import->timebase, import->options, NULL, NULL);
    if (!import->timebase.given.modulus)
        import->timebase.given.modulus = (TksWide)1 << 32;
    tks_timebase_set_rule(&import->timebase, TKS_TIMES_TABLE, 1);
}

/* LTTng ends the name of a stream's file with its CPU. */
static void lose_trimmed_files(const Loading *loading, guint first_stream)
{
    GArray *streams = loading->events->streams;
    GHashTableIter iterator;
    gpointer name;

    for (guint i = first_stream; i < streams->len; i++) {
        const Stream *stream = &g_array_index(streams, Stream, i);

        if (g_hash_table_remove(loading->trimmed, stream->name))
            add_gap(loading, stream->cpu, stream->last, G_MAXINT64, 0);
    }
    for (g_hash_table_iter_init(&iterator, loading->trimmed);
         g_hash_table_iter_next(&iterator, &name, NULL);) {
        const char *suffix = strchr(name, '_');
        guint64 cpu = suffix && g_ascii_isdigit(suffix[1]) ? g_ascii_strtoull(suffix + 1, NULL, 10)
                                                           : G_MAXUINT64;
        TksTime last = G_MININT64;

        for (guint i = first_stream; i < streams->len; i++)
            if (g_array_index(streams, Stream, i).cpu == cpu)
                last = MAX(last, g_array_index(streams, Stream, i).last);
        add_gap(loading, cpu_of(cpu), last, G_MAXINT64, 0);
    }
}

static gboolean has_other_metadata(const Loading *loading, const Stream *stream)
{
    g_autofree char *path = g_build_filename(loading->folder, stream->name, NULL);
    g_autoptr(GBytes) head = tks_file_read_head(path, TKS_PROBE_BYTES);

    if (loading->producer != TKS_CTF_ZEPHYR || loading->files->paths->len > 2 ||
        stream->n_events >= FEW_EVENTS)
        return FALSE;
    return (stream->n_events < 4 && g_bytes_get_size(head) > 256) ||
           tks_ctf_count_zephyr_switches(tks_text_of_bytes(head)) > stream->n_events / 2 + 2;
}

static gboolean break_stream(const Loading *loading, TksText cause, GError **error)
{
    Stream *stream = last_stream(loading);
    g_autofree char *name = tks_text_printable(stream->name);
    gboolean is_unknown = tks_lex_contains(cause, "No event class");
    TksNotes *notes = loading->events->import->notes;

    if (has_other_metadata(loading, stream))
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("The metadata does not fit the stream “%s”. Copy "
                          "subsys/tracing/ctf/tsdl/metadata from the very source tree that this "
                          "firmware was built from. If it is that one, the capture has missed the "
                          "stream’s start."),
                        name);
    if (is_unknown && loading->suspect && stream->n_events - loading->suspect <= FEW_EVENTS)
        stream->rubbish =
            tks_sorter_count(loading->events->sorter) - (stream->n_events - loading->suspect);
    if (is_unknown)
        tks_notes_count(notes, "unknown-event", TKS_NOWHERE,
                        _("The stream “%s” was read up to an event that its metadata does not "
                          "describe. That is usual at the end of a memory dump. Otherwise it is "
                          "damaged, or the metadata is another firmware’s."),
                        name);
    else
        tks_notes_count(notes, "cut-off", TKS_NOWHERE,
                        _("The stream “%s” is cut off or damaged, and was read up to there."),
                        name);
    if (loading->files->paths->len > 2)
        add_gap(loading, stream->cpu, stream->last, G_MAXINT64, 0);
    return TRUE;
}

/* Rubbish can pass for a few events. They are of classes that never came before, and far apart. */
static void watch_for_rubbish(Loading *loading, const Stream *stream, TksTime time)
{
    TksLength step =
        stream->n_events ? tks_time_distance(MIN(stream->last, time), MAX(stream->last, time)) : 0;

    if (loading->is_class_new && stream->n_events >= 2 * (guint64)FEW_EVENTS &&
        step / 2 > loading->longest_step &&
        (!loading->suspect || stream->n_events - loading->suspect > FEW_EVENTS))
        loading->suspect = stream->n_events;
    loading->longest_step = MAX(loading->longest_step, step);
    loading->is_class_new = FALSE;
}

/* Zephyr's function instrumentation has its time and CPU among the fields. */
static void take_from_fields(const Loading *loading, TksRecord *record)
{
    const TksCatalog *catalog = loading->events->import->catalog;
    TksCtfEvent event = {.record = *record};
    gint64 cpu;

    tks_ctf_event_get_integer(&event, tks_ctf_find_field(catalog, "timestamp"), &record->time);
    if (loading->producer == TKS_CTF_ZEPHYR &&
        tks_ctf_event_get_integer(&event, tks_ctf_find_field(catalog, "cpu"), &cpu) &&
        cpu_of((guint64)cpu) != TKS_NO_CPU)
        record->cpu = (guint16)cpu;
}

static gboolean check_progress(const Loading *loading, GError **error)
{
    if (loading->n_events > loading->files->size)
        return tks_fail(error, TKS_ERROR_INPUT, _("The metadata describes events of no size."));
    return tks_job_step(
        &loading->job, _("Reading"),
        MIN((double)loading->n_events * USUAL_EVENT_SIZE / (double)loading->files->size, 1), error);
}

static gboolean add_event(Loading *loading, const TksCtfMessage *message, TksText fields,
                          GError **error)
{
    TksCtfEvents *events = loading->events;
    TksImport *import = events->import;
    Stream *stream = last_stream(loading);
    guint32 class = loading->first_class + (guint32)message->count;
    TksRecord record = tks_checkpoint(message->time, class, events->streams->len - 1);

    if (++loading->n_events % EVENTS_PER_STEP == 0 && !check_progress(loading, error))
        return FALSE;
    loading->translated->len = 0;
    record.extent =
        (gint64)tks_ctf_class_translate(&g_array_index(events->classes, TksCtfClass, class), fields,
                                        loading->fields, import->catalog, loading->translated);
    tks_record_set_fields(&record, loading->translated);
    record.cpu = loading->producer == TKS_CTF_ZEPHYR && message->cpu == TKS_CTF_NO_CPU
                     ? 0
                     : cpu_of(message->cpu);
    if (record.time == TKS_CTF_NO_TIME) {
        take_from_fields(loading, &record);
    } else if (loading->files->has_narrow_time) {
        record.time &= G_MAXUINT32;
        if (!tks_timebase_map(&import->timebase, &record.time, TKS_NOWHERE, import->notes,
                              events->gaps, error))
            return FALSE;
    }
    if (record.time < -G_MAXINT64 / 2 || record.fields_size > TKS_MAX_FIELD_BYTES) {
        tks_notes_count(
            import->notes, "bad-time", TKS_NOWHERE,
            _("An event with no time, or with more than 4 MiB of fields, was skipped."));
        return TRUE;
    }
    watch_for_rubbish(loading, stream, record.time);
    stream->n_events++;
    stream->last = record.time;
    stream->cpu = record.cpu;
    return tks_sorter_add(events->sorter, &record,
                          (guint64)record.cpu << ORDER_BITS | tks_sorter_count(events->sorter),
                          error);
}

static void add_loss(const Loading *loading, const TksCtfMessage *message)
{
    tks_notes_count(loading->events->import->notes, "lost-events", TKS_NOWHERE,
                    _("The tracer lost events, which leaves a gap. Record with larger buffers."));
    add_gap(loading, cpu_of(message->cpu),
            message->time == TKS_CTF_NO_TIME ? last_stream(loading)->last : message->time,
            message->end == TKS_CTF_NO_TIME ? G_MAXINT64 : message->end, message->count);
}

static void note_trimmed(const Loading *loading, TksText file)
{
    g_autofree char *shown = tks_text_excerpt(file);

    tks_notes_count(loading->events->import->notes, "cut-off", TKS_NOWHERE,
                    _("The stream “%s” is cut off or damaged, and was read up to there."), shown);
    g_hash_table_add(loading->trimmed, g_strndup(file.data, file.length));
}

static gboolean refuse(TksText cause, GError **error)
{
    g_autofree char *valid = tks_text_dup(cause);
    g_autofree char *shown = NULL;

    valid[strcspn(valid, ":")] = '\0'; /* addresses follow */
    shown = tks_text_printable(valid);
    return tks_fail(error, TKS_ERROR_INPUT,
                    _("The trace’s metadata cannot be read as CTF 1.8 (%s). Copy it again from "
                      "where the trace was made."),
                    shown);
}

static gboolean read_message(gpointer data, const TksCtfMessage *message, TksText body,
                             GError **error)
{
    Loading *loading = data;
    GArray *classes = loading->events->classes;
    TksCtfClass class;

    switch ((TksCtfMessageType)message->type) {
    case TKS_CTF_REFUSED:
        return refuse(body, error);
    case TKS_CTF_EVENT:
        return add_event(loading, message, body, error);
    case TKS_CTF_BROKEN:
        return break_stream(loading, body, error);
    case TKS_CTF_TRIMMED:
        note_trimmed(loading, body);
        break;
    case TKS_CTF_STREAM:
        begin_stream(loading);
        break;
    case TKS_CTF_FILE:
        g_free(last_stream(loading)->name);
        last_stream(loading)->name = g_path_get_basename(body.data);
        break;
    case TKS_CTF_DOMAIN:
        loading->producer = tks_lex_is(body, "kernel") ? TKS_CTF_LTTNG_KERNEL
                            : tks_lex_is(body, "ust")  ? TKS_CTF_LTTNG_USER
                                                       : loading->producer;
        break;
    case TKS_CTF_CLASS:
        tks_ctf_class_init(&class, loading->producer, body);
        g_array_append_val(classes, class);
        loading->is_class_new = TRUE;
        break;
    case TKS_CTF_FIELD:
    case TKS_CTF_CONTEXT_FIELD:
        g_array_append_vals(loading->fields,
                            &(TksCtfField){tks_text_dup(body), message->type != TKS_CTF_FIELD}, 1);
        break;
    case TKS_CTF_LOSS:
        add_loss(loading, message);
        break;
    case TKS_CTF_DONE:
        loading->first_class = classes->len;
        g_array_set_size(loading->fields, 0);
        break;
    }
    return TRUE;
}

static void clear_field(gpointer field)
{
    g_free(((TksCtfField *)field)->name);
}

static gboolean load_trace(TksCtfEvents *events, const char *folder, TksJob job, GError **error)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(TksCtfField));
    g_autoptr(GHashTable) trimmed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) translated = g_string_new(NULL);
    g_auto(TksCtfFiles) files = {0};
    guint first_stream = events->streams->len;
    Loading loading = {
        .events = events,
        .files = &files,
        .folder = folder,
        .job = job,
        .first_class = events->classes->len,
        .fields = fields,
        .trimmed = trimmed,
        .translated = translated,
    };

    g_array_set_clear_func(fields, clear_field);
    if (!tks_ctf_files_list(&files, folder, events->import->notes, error))
        return FALSE;
    loading.producer = files.is_zephyr ? TKS_CTF_ZEPHYR : TKS_CTF_OTHER;
    if (files.size > 0 && !tks_ctf_decode(files.paths, &job, read_message, &loading, error))
        return FALSE;
    lose_trimmed_files(&loading, first_stream);
    return TRUE;
}

static void clear_stream(gpointer stream)
{
    g_free(((Stream *)stream)->name);
}

static int compare_gaps(gconstpointer a, gconstpointer b)
{
    const TksGap *x = a, *y = b;

    return x->from != y->from ? (x->from > y->from) - (x->from < y->from) : x->cpu - y->cpu;
}

TksCtfEvents *tks_ctf_events_load(TksImport *import, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) traces = tks_folder_find_traces(folder, error);
    g_autoptr(TksCtfEvents) events = g_new(TksCtfEvents, 1);

    *events = (TksCtfEvents){
        .import = import,
        .sorter = tks_sorter_new(0),
        .classes = g_array_new(FALSE, FALSE, sizeof(TksCtfClass)),
        .streams = g_array_new(FALSE, FALSE, sizeof(Stream)),
        .gaps = g_array_new(FALSE, FALSE, sizeof(TksGap)),
    };
    g_array_set_clear_func(events->classes, tks_ctf_class_clear);
    g_array_set_clear_func(events->streams, clear_stream);
    if (!traces)
        return NULL;
    for (guint i = 0; i < traces->len; i++)
        if (!load_trace(events, traces->pdata[i],
                        tks_job_part(import->job, (double)i / traces->len, (i + 1.0) / traces->len),
                        error))
            return NULL;
    g_array_sort(events->gaps, compare_gaps);
    return g_steal_pointer(&events);
}

void tks_ctf_events_free(TksCtfEvents *events)
{
    tks_sorter_free(events->sorter);
    g_array_unref(events->classes);
    g_array_unref(events->streams);
    g_array_unref(events->gaps);
    g_free(events);
}

const GArray *tks_ctf_events_gaps(const TksCtfEvents *events)
{
    return events->gaps;
}

gboolean tks_ctf_events_take(TksCtfEvents *events, TksCtfEvent *event, GError **error)
{
    guint64 count = tks_sorter_count(events->sorter), order;
    TksRecord *record = &event->record;

    while (events->n_taken < count) {
        const Stream *stream;
        TksCtfClass *class;

        if ((events->n_taken % EVENTS_PER_STEP == 0 &&
             !tks_job_step(events->import->job, _("Matching"),
                           (double)events->n_taken / (double)count, error)) ||
            !tks_sorter_take(events->sorter, record, &order, error))
            return FALSE;
        events->n_taken++;
        stream = &g_array_index(events->streams, Stream, record->lane);
        if (order % ((guint64)1 << ORDER_BITS) >= stream->rubbish) {
            tks_notes_count(events->import->notes, "rubbish", TKS_NOWHERE,
                            _("What seems to be rubbish after a stream’s last event was skipped."));
            continue;
        }
        class = &g_array_index(events->classes, TksCtfClass, record->event);
        if (class->event == TKS_NONE)
            class->event = tks_catalog_add_event(events->import->catalog, tks_text(class->topic),
                                                 tks_text(class->name));
        record->event = class->event;
        event->contexts = (gsize)record->extent;
        record->extent = 0;
        event->producer = class->producer;
        event->stream = stream->name;
        return TRUE;
    }
    return FALSE;
}
