#include "import/text/heading.h"
#include "model/export/export-form.h"

#include <glib/gi18n.h>

/* Time, topic, event, lane, duration and value. */
enum {
    FIXED_COLUMNS = 6,
    MAX_FIELDS = TKS_MAX_COLUMNS - FIXED_COLUMNS,
};

typedef struct {
    TksExporter *exporter;
    FILE *file;
    GString *line;
    TksInterner *fields; /* the first is "value" */
    GPtrArray *cells;    /* GString by field, for the row under way */
    gboolean has_groups;
    gboolean has_open_spans;
    gboolean has_guarded_text;
    gboolean has_too_many_fields;
} Sheet;

/* A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
static void append_text(Sheet *sheet, GString *line, const char *text)
{
    char first = text[strspn(text, " \t\r\n")];
    gboolean is_formula = first && strchr("=+-@", first);
    gboolean needs_quotes = text[strcspn(text, ",;\t\"\r\n")] != '\0';

    sheet->has_guarded_text |= is_formula;
    g_string_append(line, needs_quotes ? "\"" : "");
    g_string_append(line, is_formula ? "'" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            g_string_append_c(line, '"');
        g_string_append_c(line, *c);
    }
    g_string_append(line, needs_quotes ? "\"" : "");
}

static void append_number(GString *line, TksWide number)
{
    char digits[TKS_WIDE_TEXT_SIZE];

    g_string_append(line, tks_wide_to_text(number, digits));
}

static void add_text(Sheet *sheet, const char *text)
{
    append_text(sheet, g_string_append_c(sheet->line, ','), text);
}

static gboolean end_line(Sheet *sheet)
{
    g_string_append_c(sheet->line, '\n');
    fwrite(sheet->line->str, 1, sheet->line->len, sheet->file);
    g_string_truncate(sheet->line, 0);
    return !ferror(sheet->file);
}

static void collect_field(const char *name, const TksValue *value, gpointer data)
{
    Sheet *sheet = data;

    if (tks_interner_count(sheet->fields) <= MAX_FIELDS)
        tks_interner_add(sheet->fields, tks_text(name));
}

static gboolean collect_fields(const TksRecord *record, gpointer data)
{
    tks_field_reader_foreach(((Sheet *)data)->exporter->reader, record, collect_field, data);
    return TRUE;
}

/* Such as "1.10", which must stay apart from "1.1" when the table is imported again. */
static gboolean is_spelt_number(const TksValue *value)
{
    TksNumber number;

    return value->spelling_length > 0 &&
           tks_number_parse(value->spelling, value->spelling_length, '.', &number) &&
           !number.is_integer;
}

static void fill_cell(const char *name, const TksValue *value, gpointer data)
{
    Sheet *sheet = data;
    guint32 index = tks_interner_find(sheet->fields, tks_text(name));
    g_autofree char *text = NULL;
    GString *cell;

    sheet->has_too_many_fields |= index == TKS_NONE;
    if (index == TKS_NONE || (cell = sheet->cells->pdata[index])->len > 0)
        return;
    if (is_spelt_number(value)) {
        g_string_append_len(cell, value->spelling, value->spelling_length);
        return;
    }
    if (value->type == TKS_VALUE_INT) {
        append_number(cell, value->integer);
        return;
    }
    text = tks_value_to_string(value);
    if (value->type == TKS_VALUE_TEXT)
        append_text(sheet, cell, text);
    else
        g_string_append(cell, text);
}

static gboolean write_record(const TksRecord *record, gpointer data)
{
    Sheet *sheet = data;
    const TksRecording *recording = sheet->exporter->recording;

    append_number(sheet->line, record->time);
    add_text(sheet, recording->event_names[record->event].topic);
    add_text(sheet, recording->event_names[record->event].name);
    add_text(sheet, tks_recording_lane_name(recording, record->lane));
    g_string_append_c(sheet->line, ',');
    if (record->kind == TKS_KIND_SPAN)
        append_number(sheet->line, record->extent);
    sheet->has_open_spans |= record->kind == TKS_KIND_OPEN_SPAN;
    if (record->kind == TKS_KIND_MISSING_COUNTER)
        g_string_append(sheet->cells->pdata[0], "NaN");
    tks_field_reader_foreach(sheet->exporter->reader, record, fill_cell, sheet);
    for (guint i = 0; i < sheet->cells->len; i++) {
        GString *cell = sheet->cells->pdata[i];

        g_string_append_len(g_string_append_c(sheet->line, ','), cell->str, (gssize)cell->len);
        g_string_truncate(cell, 0);
    }
    return end_line(sheet);
}

static gboolean write_interval(const TksIntervals *pair, const TksInterval *interval, gpointer data)
{
    Sheet *sheet = data;
    const char *group = tks_interval_group_name(pair, interval);

    append_number(sheet->line, interval->start);
    add_text(sheet, tks_intervals_plan(pair)->rule->name);
    add_text(sheet, tks_recording_lane_name(sheet->exporter->recording, interval->lane));
    append_number(g_string_append_c(sheet->line, ','), interval->length);
    append_number(g_string_append_c(sheet->line, ','), interval->end);
    if (sheet->has_groups)
        add_text(sheet, group ? group : "");
    return end_line(sheet);
}

/* Whether the table reader would take a column of that name for the time. */
static gboolean would_mislead(const char *name)
{
    g_autofree char *line = g_strconcat("ticks,event,", name, "\n", NULL);
    g_auto(TksHeading) heading = {0};

    return tks_heading_find(tks_text(line), NULL, &heading, NULL) && heading.names &&
           (heading.is_time_in_doubt || heading.columns[TKS_ROLE_TIME] != 0);
}

static void free_cell(gpointer cell)
{
    g_string_free(cell, TRUE);
}

static void add_field_headings(Sheet *sheet)
{
    for (guint i = 0; i < tks_interner_count(sheet->fields); i++) {
        const char *name = tks_interner_get(sheet->fields, i).data;
        g_autofree char *other = would_mislead(name) ? g_strconcat("field_", name, NULL) : NULL;

        if (other)
            tks_exporter_note(sheet->exporter, _("The field “%s” is in the column “%s”."), name,
                              other);
        add_text(sheet, other ? other : name);
        g_ptr_array_add(sheet->cells, g_string_new(NULL));
    }
}

static void write_heading(Sheet *sheet)
{
    const TksClock *clock = &sheet->exporter->recording->clock;
    GPtrArray *pairs = sheet->exporter->request->pairs;
    gboolean is_nano = clock->kind == TKS_TICK_TIME && tks_clock_hz(clock) == 1e9;
    const char *unit = is_nano ? "_ns" : "";

    g_string_append(sheet->line, is_nano                         ? "time_ns"
                                 : clock->kind == TKS_TICK_CYCLE ? "cycles"
                                                                 : "ticks");
    if (!is_nano && tks_clock_is_known(clock))
        tks_exporter_note(sheet->exporter,
                          _("Times are in ticks. To read them as time again, give --clock %.15g."),
                          tks_clock_hz(clock));
    if (sheet->exporter->request->filter) {
        g_string_append_printf(sheet->line, ",topic,event,lane,duration%s", unit);
        add_field_headings(sheet);
    } else {
        for (guint i = 0; i < pairs->len; i++)
            sheet->has_groups |= tks_interner_count(tks_intervals_group_names(pairs->pdata[i])) > 0;
        g_string_append_printf(sheet->line, ",event,lane,duration%s,end%s%s", unit, unit,
                               sheet->has_groups ? ",group" : "");
    }
    end_line(sheet);
}

gboolean tks_write_csv(TksExporter *exporter, FILE *file, GError **error)
{
    const TksCatalog *catalog = exporter->recording->catalog;
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(TksInterner) fields = tks_interner_new();
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(free_cell);
    Sheet sheet = {exporter, file, line, fields, .cells = cells};

    tks_interner_add(fields, tks_text("value"));
    if ((tks_interner_count(catalog->field_names) > 0 || catalog->has_cpus) &&
        !tks_exporter_foreach(exporter, collect_fields, NULL, &sheet, error))
        return FALSE;
    write_heading(&sheet);
    if (!tks_exporter_foreach(exporter, write_record, write_interval, &sheet, error))
        return FALSE;
    if (sheet.has_open_spans)
        tks_exporter_note(exporter, _("Spans that never close have no duration, and will be read "
                                      "back as checkpoints."));
    if (sheet.has_guarded_text)
        tks_exporter_note(exporter, _("Text that starts with =, +, - or @ has an apostrophe before "
                                      "it, so that spreadsheets do not run it."));
    if (sheet.has_too_many_fields)
        tks_exporter_note(exporter,
                          _("Only the first %d fields have a column. The other forms "
                            "keep them all."),
                          MAX_FIELDS);
    return TRUE;
}
