#include "model/records/record-page.h"

#include "import/linux/fields.h"

typedef struct {
    GArray *records;
    guint64 first;
    guint wanted;
} Reading;

static void clear_listed(gpointer data)
{
    g_free(((TksListedRecord *)data)->fields);
    g_free(((TksListedRecord *)data)->details);
    g_strfreev(((TksListedRecord *)data)->numbers);
}

typedef struct {
    GString *details;
    GStrvBuilder *numbers;
    const char *description;
    char *flags;
    const TksFieldReader *reader;
} Listing;

static void list_flag(char *flags, const char *name, const char *text)
{
    static const struct {
        const char *name;
        const char *text;
        guint place;
        char letter;
    } letters[] = {
        {TKS_FIELD_IRQS_OFF, "0", 0, '.'},          {TKS_FIELD_IRQ_CONTEXT, "task", 2, '.'},
        {TKS_FIELD_NEED_RESCHED, "0", 1, '.'},      {TKS_FIELD_IRQS_OFF, "1", 0, 'd'},
        {TKS_FIELD_NEED_RESCHED, "1", 1, 'n'},      {TKS_FIELD_IRQ_CONTEXT, "softirq", 2, 's'},
        {TKS_FIELD_IRQ_CONTEXT, "hardirq", 2, 'h'}, {TKS_FIELD_IRQ_CONTEXT, "nmi", 2, 'z'},
    };

    for (guint i = 0; i < G_N_ELEMENTS(letters); i++)
        if (g_str_equal(name, letters[i].name) && g_str_equal(text, letters[i].text))
            flags[letters[i].place] = letters[i].letter;
    if (g_str_equal(name, TKS_FIELD_PREEMPT_DEPTH))
        flags[3] = ".123456789abcdef"[g_ascii_strtoull(text, NULL, 10) % 16];
}

static void list_field(const char *name, const TksValue *value, gpointer data)
{
    Listing *listing = data;
    g_autofree char *text = tks_field_reader_show(listing->reader, name, value);

    if (tks_value_is_number(value))
        g_strv_builder_add(listing->numbers, name);
    list_flag(listing->flags, name, text);
    /* A kernel record's text only restates its fields. */
    if (!g_str_equal(text, listing->description))
        g_string_append_printf(listing->details, "%s%s=%s", listing->details->len ? "  " : "", name,
                               text);
}

static gboolean list_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Reading *reading = data;
    TksListedRecord listed = {.row = reading->first + reading->records->len,
                              .record = *record,
                              .flags = TKS_UNKNOWN_FLAGS};
    g_autoptr(GStrvBuilder) numbers = g_strv_builder_new();
    g_autoptr(GString) details = g_string_new(NULL);

    listed.fields = tks_field_reader_describe(reader, record);
    tks_field_reader_foreach(reader, record, list_field,
                             &(Listing){details, numbers, listed.fields, listed.flags, reader});
    listed.details = tks_text_printable(*details->str ? details->str : listed.fields);
    listed.numbers = g_strv_builder_end(numbers);
    listed.record.fields = NULL;
    listed.record.fields_size = 0;
    g_array_append_val(reading->records, listed);
    return reading->records->len < reading->wanted;
}

GArray *tks_record_page_read(const TksRows *rows, guint64 first, guint n, const TksJob *job,
                             GError **error)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(TksListedRecord));

    g_array_set_clear_func(records, clear_listed);
    if (n > 0 && first < tks_rows_count(rows) &&
        !tks_rows_foreach(rows, first, list_record, &(Reading){records, first, n}, job, error))
        return NULL;
    return g_steal_pointer(&records);
}

typedef struct {
    TksWide time;
    guint32 event;
    guint32 lane;
    guint64 passed;
    gboolean is_found;
} Locating;

static gboolean compare_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Locating *locating = data;

    if (record->time != locating->time)
        return FALSE;
    locating->is_found = (locating->event == TKS_NONE || locating->event == record->event) &&
                         (locating->lane == TKS_NONE || locating->lane == record->lane);
    locating->passed += !locating->is_found;
    return !locating->is_found;
}

gboolean tks_record_locate(const TksRows *rows, TksWide time, guint32 event, guint32 lane,
                           guint64 *row, const TksJob *job, GError **error)
{
    Locating locating = {.time = time, .event = event, .lane = lane};

    if (!tks_rows_rank(rows, &time, row, 1, job, error) ||
        (*row < tks_rows_count(rows) &&
         !tks_rows_foreach(rows, *row, compare_record, &locating, job, error)))
        return FALSE;
    if (locating.is_found)
        *row += locating.passed;
    return TRUE;
}
