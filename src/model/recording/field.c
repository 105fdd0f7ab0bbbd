#include "model/recording/field.h"

#include "base/error.h"
#include "import/linux/fields.h"
#include "import/text/lex.h"
#include "model/linux/printer.h"
#include "model/linux/syscalls.h"
#include "store/read/cursor.h"
#include "store/sources.h"
#include "store/thread-state.h"

enum {
    SAMPLED_RECORDS = 200
};

struct TksFieldReader {
    const TksRecording *recording;
    GString *buffer;
    GString *text;
    TksKernelPrinter *printers[TKS_MAX_SOURCES]; /* made on first use */
    TksSyscalls *syscalls[TKS_MAX_SOURCES];      /* likewise */
    guint source;                                /* of the record that was read last */
};

static gboolean has_streams_of(const TksCatalog *catalog, TksKind kind)
{
    for (guint i = 0; i < catalog->streams->len; i++)
        if (g_array_index(catalog->streams, TksStream, i).kind == kind)
            return TRUE;
    return FALSE;
}

static gboolean has_ftrace(const TksCatalog *catalog)
{
    for (guint source = 0; source < MAX(catalog->sources->len, 1); source++)
        if (tks_source_is_ftrace(catalog, source))
            return TRUE;
    return FALSE;
}

static TksImplied find_implied(const TksRecording *recording, const char *name)
{
    const TksCatalog *catalog = recording->catalog;

    if (g_str_equal(name, "cpu") || g_str_equal(name, "common_cpu"))
        return catalog->has_cpus ? TKS_IMPLIED_CPU : TKS_IMPLIED_NONE;
    if (g_str_equal(name, "value") && has_streams_of(catalog, TKS_KIND_COUNTER))
        return TKS_IMPLIED_VALUE;
    if (g_str_equal(name, "duration") && has_streams_of(catalog, TKS_KIND_SPAN))
        return TKS_IMPLIED_DURATION;
    if (g_str_equal(name, TKS_FIELD_TEXT) && has_ftrace(catalog))
        return TKS_IMPLIED_TEXT;
    if (g_str_equal(name, "syscall") && recording->is_linux)
        return TKS_IMPLIED_SYSCALL;
    return g_str_equal(name, "lane") ? TKS_IMPLIED_LANE : TKS_IMPLIED_NONE;
}

gboolean tks_field_find(const TksRecording *recording, const char *name, TksField *field,
                        GError **error)
{
    const TksInterner *stored = recording->catalog->field_names;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *shown = NULL;
    g_autofree char *nearest = NULL;

    *field = (TksField){tks_interner_find(stored, tks_text(name)), find_implied(recording, name)};
    for (guint i = 0; i < tks_interner_count(stored) && field->name == TKS_NONE; i++) {
        const char *candidate = tks_interner_get(stored, i).data;

        if (g_ascii_strcasecmp(candidate, name) == 0)
            field->name = i;
        g_ptr_array_add(names, (gpointer)candidate);
    }
    if (field->name != TKS_NONE || field->implied != TKS_IMPLIED_NONE)
        return TRUE;
    g_ptr_array_add(names, (gpointer) "lane");
    shown = tks_text_excerpt(tks_text(name));
    nearest = tks_text_nearest(name, names);
    return tks_fail(error, TKS_ERROR_NO_MATCH, _("No record has a field “%s”. Nearest: %s."), shown,
                    nearest);
}

gboolean tks_field_is_stored(TksField field)
{
    return field.name != TKS_NONE || field.implied == TKS_IMPLIED_TEXT ||
           field.implied == TKS_IMPLIED_SYSCALL;
}

TksFieldReader *tks_field_reader_new(const TksRecording *recording)
{
    TksFieldReader *reader = g_new0(TksFieldReader, 1);

    reader->recording = recording;
    reader->buffer = g_string_new(NULL);
    reader->text = g_string_new(NULL);
    return reader;
}

void tks_field_reader_free(TksFieldReader *reader)
{
    g_string_free(reader->buffer, TRUE);
    g_string_free(reader->text, TRUE);
    for (guint source = 0; source < TKS_MAX_SOURCES; source++) {
        g_clear_pointer(&reader->printers[source], tks_kernel_printer_free);
        g_clear_pointer(&reader->syscalls[source], tks_syscalls_free);
    }
    g_free(reader);
}

static gboolean is_task_in(const TksRecording *recording, guint source, const char *name)
{
    static const char *const names[] = {"task", "waker", "holder", "thread_id", NULL};

    return recording->has_thread_states && !tks_source_is_linux(recording->catalog, source) &&
           g_strv_contains(names, name);
}

gboolean tks_field_is_task(const TksRecording *recording, const char *name)
{
    return !recording->is_linux && is_task_in(recording, 0, name);
}

/* In any source if `source` is TKS_NONE. */
static guint32 find_task_in(const TksRecording *recording, guint32 source, gint64 id)
{
    guint32 found = TKS_NONE;

    for (guint32 lane = 0; lane < recording->catalog->lanes->len; lane++) {
        gint64 own = tks_catalog_lane(recording->catalog, lane)->thread_id;

        if (own == TKS_NO_ID || (own != id && own % TKS_THREAD_ID_STEP != id) ||
            (source != TKS_NONE && tks_source_of_lane(recording->catalog, lane) != source))
            continue;
        if (found != TKS_NONE)
            return TKS_NONE;
        found = lane;
    }
    return found;
}

guint32 tks_find_task(const TksRecording *recording, gint64 id)
{
    return find_task_in(recording, TKS_NONE, id);
}

char *tks_field_reader_show(const TksFieldReader *reader, const char *name, const TksValue *value)
{
    guint32 lane =
        value->type == TKS_VALUE_INT && is_task_in(reader->recording, reader->source, name)
            ? find_task_in(reader->recording, reader->source, value->integer)
            : TKS_NONE;

    return lane != TKS_NONE ? g_strdup(tks_recording_lane_name(reader->recording, lane))
                            : tks_value_show(value);
}

typedef struct {
    const TksFieldReader *reader;
    GString *text;
} Describing;

static void append_field(const char *name, const TksValue *value, gpointer data)
{
    Describing *describing = data;
    g_autofree char *shown = tks_field_reader_show(describing->reader, name, value);

    g_string_append_printf(describing->text, "%s%s=%s", describing->text->len ? " " : "", name,
                           shown);
}

/* A record whose print format is of no use gets its own fields, as the kernel's raw output has. */
static TksValue print_record(TksFieldReader *reader, const TksRecord *record)
{
    const TksCatalog *catalog = reader->recording->catalog;
    TksFields fields = tks_catalog_fields(catalog, record);
    TksValue value;
    TksText text;
    guint32 name;

    if (!tks_source_is_ftrace(catalog, reader->source) || !fields.layout ||
        record->kind != TKS_KIND_CHECKPOINT)
        return (TksValue){.type = TKS_VALUE_MISSING};
    if (!reader->printers[reader->source])
        reader->printers[reader->source] =
            tks_kernel_printer_new(reader->recording->profile, reader->source);
    if (tks_kernel_printer_print(reader->printers[reader->source], record, &text))
        return tks_value_text(text);
    g_string_truncate(reader->text, 0);
    while (tks_fields_next(&fields, reader->buffer, &name, &value) &&
           name < tks_interner_count(catalog->field_names) &&
           !tks_text_has_prefix(text = tks_interner_get(catalog->field_names, name), "common_"))
        append_field(text.data, &value, &(Describing){reader, reader->text});
    return tks_value_text((TksText){reader->text->str, reader->text->len});
}

static TksValue name_syscall(TksFieldReader *reader, const TksRecord *record)
{
    const TksCatalog *catalog = reader->recording->catalog;
    TksFields fields = tks_catalog_fields(catalog, record);
    const TksEvent *event = tks_catalog_event(catalog, record->event);
    TksText own = tks_text(event->name);
    const char *name = NULL;
    TksValue id;

    if (tks_lex_literal(&own, "sys_enter_") || tks_lex_literal(&own, "sys_exit_") ||
        tks_lex_literal(&own, "syscall_entry_") || tks_lex_literal(&own, "syscall_exit_"))
        return tks_value_text(own);
    if (!g_str_equal(event->topic, "raw_syscalls"))
        return (TksValue){.type = TKS_VALUE_MISSING};
    if (!reader->syscalls[reader->source])
        reader->syscalls[reader->source] =
            tks_syscalls_new(reader->recording->profile, reader->source);
    id = tks_fields_get(&fields, tks_interner_find(catalog->field_names, tks_text("id")),
                        reader->buffer);
    if (id.type == TKS_VALUE_INT)
        name = tks_syscalls_name(reader->syscalls[reader->source], id.integer);
    return name ? tks_value_text(tks_text(name)) : (TksValue){.type = TKS_VALUE_MISSING};
}

static TksValue get_implied(TksFieldReader *reader, const TksRecord *record, TksImplied implied)
{
    if (implied == TKS_IMPLIED_CPU && record->cpu != TKS_NO_CPU)
        return tks_value_int(tks_own_cpu(reader->recording->catalog, record->cpu));
    if (implied == TKS_IMPLIED_VALUE)
        return tks_record_get_counter(record);
    if (implied == TKS_IMPLIED_DURATION && record->kind == TKS_KIND_SPAN)
        return tks_value_int(record->extent);
    if (implied == TKS_IMPLIED_TEXT)
        return print_record(reader, record);
    if (implied == TKS_IMPLIED_SYSCALL)
        return name_syscall(reader, record);
    if (implied == TKS_IMPLIED_LANE)
        return tks_value_text(tks_text(tks_recording_lane_name(reader->recording, record->lane)));
    return (TksValue){.type = TKS_VALUE_MISSING};
}

static inline void find_source(TksFieldReader *reader, const TksRecord *record)
{
    if (G_UNLIKELY(reader->recording->catalog->sources->len > 0))
        reader->source = tks_source_of_event(reader->recording->catalog, record->event);
}

TksValue tks_field_reader_get(TksFieldReader *reader, const TksRecord *record, TksField field)
{
    find_source(reader, record);
    if (field.name != TKS_NONE) {
        TksFields fields = tks_catalog_fields(reader->recording->catalog, record);
        TksValue value;

        if (field.implied == TKS_IMPLIED_NONE) /* saves a copy */
            return tks_fields_get(&fields, field.name, reader->buffer);
        value = tks_fields_get(&fields, field.name, reader->buffer);
        if (value.type != TKS_VALUE_MISSING)
            return value;
    }
    return get_implied(reader, record, field.implied);
}

void tks_field_reader_foreach(TksFieldReader *reader, const TksRecord *record, TksFieldFunc func,
                              gpointer data)
{
    const TksCatalog *catalog = reader->recording->catalog;
    TksFields fields = tks_catalog_fields(catalog, record);
    TksValue value = tks_record_get_counter(record);
    guint32 name;

    find_source(reader, record);
    if (value.type != TKS_VALUE_MISSING)
        func("value", &value, data);
    while (tks_fields_next(&fields, reader->buffer, &name, &value))
        if (name < tks_interner_count(catalog->field_names))
            func(tks_interner_get(catalog->field_names, name).data, &value, data);
    if (reader->recording->is_linux &&
        (value = name_syscall(reader, record)).type != TKS_VALUE_MISSING)
        func("syscall", &value, data);
    value = get_implied(reader, record, TKS_IMPLIED_CPU);
    if (value.type != TKS_VALUE_MISSING)
        func(tks_source_is_ftrace(catalog, reader->source) ? "common_cpu" : "cpu", &value, data);
    if (fields.layout && (value = print_record(reader, record)).type != TKS_VALUE_MISSING)
        func(TKS_FIELD_TEXT, &value, data);
}

char *tks_field_reader_describe(TksFieldReader *reader, const TksRecord *record)
{
    const TksCatalog *catalog = reader->recording->catalog;
    g_autoptr(GString) text = g_string_new(NULL);

    find_source(reader, record);
    if (tks_source_is_ftrace(catalog, reader->source)) {
        TksField field = {tks_interner_find(catalog->field_names, tks_text(TKS_FIELD_TEXT)),
                          TKS_IMPLIED_TEXT};
        TksValue value = tks_field_reader_get(reader, record, field);

        if (value.type == TKS_VALUE_TEXT)
            g_string_append_len(text, value.text.data, (gssize)value.text.length);
    }
    if (text->len == 0)
        tks_field_reader_foreach(reader, record, append_field, &(Describing){reader, text});
    return tks_text_printable(text->str);
}

static void collect_name(const char *name, const TksValue *value, gpointer names)
{
    tks_interner_add(names, tks_text(name));
}

GStrv tks_list_fields(const TksRecording *recording, const guint8 *events, const TksJob *job,
                      GError **error)
{
    TksScan scan = {TKS_RANGE_ALL, events, .with_derived = TRUE, .with_fields = TRUE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(recording->profile, &scan, job);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    g_autoptr(TksInterner) names = tks_interner_new();
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    const TksRecord *record;

    for (guint i = 0; i < SAMPLED_RECORDS && (record = tks_cursor_next(cursor)); i++)
        tks_field_reader_foreach(reader, record, collect_name, names);
    for (guint i = 0; i < tks_interner_count(names); i++)
        g_strv_builder_add(list, tks_interner_get(names, i).data);
    return tks_cursor_check(cursor, error) ? g_strv_builder_end(list) : NULL;
}
