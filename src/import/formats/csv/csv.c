/* Tables separated by commas, tabs, semicolons or bars. */
#include "import/formats/csv/case-duplicates.h"
#include "import/formats/csv/date-column.h"
#include "import/formats/csv/row-memo.h"
#include "import/formats/log/announcements.h"
#include "import/formats/tfm/items.h"
#include "import/text/lex.h"
#include "import/text/row-rules.h"
#include "import/text/timestamp.h"

enum {
    REPARSE_PLAIN_TAGS = 1 << TKS_TIMES_REPARSE_BITS /* the tags are names, not TF-M's */
};

typedef struct {
    guint32 column;
    guint32 name;
} Field;

typedef struct {
    TksImport *import;
    TksHeading heading;
    TksCells *cells;
    TksRowRules rules;
    TksDateColumn dates;
    TksRowMemo *memo; /* NULL if rows differ in more than their time */
    guint n_columns;
    GArray *fields; /* Field */
    GString *field_bytes;
    TksIntMap counters;  /* the events that have had a value */
    gboolean may_be_cut; /* within a last cell that is a time or duration */
    gboolean has_tfm_tags;
    guint64 n_tags; /* means nothing without TF-M's tags */
    guint64 n_foreign_tags;
    guint64 tags_before_unused; /* `n_tags` at the latest unused slot, or G_MAXUINT64 */
} Table;

static void table_clear(Table *table)
{
    tks_heading_clear(&table->heading);
    g_clear_pointer(&table->cells, tks_cells_free);
    g_clear_pointer(&table->memo, tks_row_memo_free);
    tks_date_column_clear(&table->dates);
    tks_int_map_clear(&table->counters);
    g_array_unref(table->fields);
    g_string_free(table->field_bytes, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static TksFit probe(const TksProbe *probe)
{
    g_auto(TksHeading) heading = {0};

    if (probe->options->columns)
        return TKS_FIT_MAGIC;
    if (!probe->is_text || !tks_heading_find(probe->head, NULL, &heading, NULL) || !heading.names)
        return TKS_FIT_NONE;
    return tks_heading_is_complete(&heading) ? TKS_FIT_GENERAL : TKS_FIT_REMOTE;
}

static inline gboolean has(const Table *table, TksRole role)
{
    return table->heading.columns[role] != TKS_NONE;
}

static inline TksText cell(const Table *table, TksRole role)
{
    return tks_cells_get(table->cells, table->heading.columns[role]);
}

static void note_possible_time(const Table *table, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *shown = tks_text_excerpt(tks_text(name));

    if (strstr(lower, "start") || strstr(lower, "begin") || strstr(lower, "time"))
        tks_notes_count(table->import->notes, "possible-time", TKS_LINE(table->heading.line),
                        _("The spans were laid end to end. If “%s” holds their starts, choose it "
                          "with --columns time=NAME."),
                        shown);
}

static void find_fields(Table *table)
{
    const TksHeading *heading = &table->heading;

    for (guint column = 0; column < table->n_columns; column++) {
        g_autofree char *numbered = g_strdup_printf("column_%u", column + 1);
        const char *name = heading->names[column];
        gboolean has_role = FALSE;
        Field field = {column, 0};

        for (TksRole role = 0; role < TKS_N_ROLES; role++) {
            has_role |= heading->columns[role] == column;
            if (heading->rivals[role] == column && has(table, role)) {
                g_autofree char *used =
                    tks_text_excerpt(tks_text(heading->names[heading->columns[role]]));
                g_autofree char *left = tks_text_excerpt(tks_text(name));

                tks_notes_add(table->import->notes, "column-choice", 1,
                              _("The column “%s” was used, and “%s” kept as a field. Swap them "
                                "with --columns."),
                              used, left);
            }
        }
        if (has_role)
            continue;
        if (!has(table, TKS_ROLE_TIME))
            note_possible_time(table, name);
        if (!*name ||
            tks_interner_find(table->import->catalog->field_names, tks_text(name)) != TKS_NONE)
            name = numbered;
        field.name = tks_catalog_add_field(table->import->catalog, tks_text(name));
        g_array_append_val(table->fields, field);
    }
}

static void start_memo(Table *table)
{
    guint32 column = table->heading.columns[TKS_ROLE_TIME];

    if (table->fields->len == 0 && !has(table, TKS_ROLE_DURATION) && !has(table, TKS_ROLE_VALUE) &&
        (column == 0 || column == table->n_columns - 1))
        table->memo = tks_row_memo_new(table->heading.separator, column == 0);
}

static gboolean start_table(Table *table, GError **error)
{
    TksImport *import = table->import;
    TksHeading *heading = &table->heading;
    TksText head = tks_input_peek(import->input, TKS_PROBE_BYTES);
    TksText line;

    if (!tks_heading_find(head, tks_import_use(import, columns), heading, error) ||
        !tks_heading_check(heading, import->options->columns, error) ||
        !tks_time_columns_init(
            &table->rules.times, import, has(table, TKS_ROLE_TIME) ? &heading->time_scale : NULL,
            heading->duration_scale, heading->separator == ';' ? ',' : '.', error))
        return FALSE;
    table->cells = tks_cells_new(heading->separator);
    table->n_columns = g_strv_length(heading->names);
    table->has_tfm_tags = has(table, TKS_ROLE_TAG) && !(import->reparse_flags & REPARSE_PLAIN_TAGS);
    if (has(table, TKS_ROLE_TAG) && !table->has_tfm_tags)
        heading->columns[TKS_ROLE_EVENT] = heading->columns[TKS_ROLE_TAG];
    if (table->has_tfm_tags)
        tks_tfm_add_lanes(import->catalog);
    if (table->has_tfm_tags && table->rules.times.time.kind != TKS_SCALE_SECONDS)
        tks_tfm_set_counter(import);
    import->catalog->is_end_to_end = !has(table, TKS_ROLE_TIME);
    table->may_be_cut = (heading->columns[TKS_ROLE_TIME] == table->n_columns - 1 ||
                         heading->columns[TKS_ROLE_DURATION] == table->n_columns - 1) &&
                        !tks_source_ends_in_newline(import->source);
    tks_date_column_init(&table->dates, heading);
    find_fields(table);
    start_memo(table);
    while (import->input->line < heading->last_line && tks_input_next_line(import->input, &line))
        if (import->input->line < heading->line && tks_cells_split(table->cells, line) &&
            tks_cells_used(table->cells) > 0)
            tks_notes_count(import->notes, "title-row", TKS_LINE(import->input->line),
                            _("A line above the heading was skipped."));
    return TRUE;
}

/* A spreadsheet shows a time with a fraction as "59:58.9", and saves what it shows. */
static gboolean lacks_hours(TksText text)
{
    return tks_lex_digits(&text).length > 0 && tks_lex_char(&text, ':') &&
           tks_lex_digits(&text).length == 2 && !tks_lex_char(&text, ':');
}

static gboolean skip_for_cell(Table *table, const char *kind, TksRole role, TksPlace place)
{
    g_autofree char *text = tks_text_excerpt(cell(table, role));
    g_autofree char *column =
        tks_text_excerpt(tks_text(table->heading.names[table->heading.columns[role]]));

    if (role == TKS_ROLE_TIME && tks_timestamp_has_doubtful_date(cell(table, role)))
        tks_notes_count(table->import->notes, "doubtful-date", place,
                        _("A row was skipped because “%s” could have the day or the month first. "
                          "Write dates as 2026-01-31."),
                        text);
    else if (role == TKS_ROLE_TIME && lacks_hours(cell(table, role)))
        tks_notes_count(
            table->import->notes, "no-hours", place,
            _("A row was skipped because “%s” has no hours, or no seconds. In a "
              "spreadsheet, give the column the format hh:mm:ss.000 and save it again."),
            text);
    else
        tks_notes_count(table->import->notes, kind, place,
                        _("A row was skipped because its “%s” cannot be read: “%s”."), column,
                        text);
    return FALSE;
}

/* In TF-M's array the unused slots come last. So if a record follows some, that speaks against the
 * tags being TF-M's, as much as one foreign tag does. */
static void weigh_unused_slots(Table *table)
{
    if (table->n_tags > table->tags_before_unused) {
        table->n_tags++;
        table->n_foreign_tags++;
    }
    table->tags_before_unused = table->n_tags;
}

static gboolean read_tag(Table *table, TksRecord *record, TksPlace place)
{
    TksText text = cell(table, TKS_ROLE_TAG);
    gint64 tag = -1;

    tks_parse_int(text.data, text.length, &tag);
    if (tks_tfm_tag_is_unused((guint64)tag)) {
        weigh_unused_slots(table);
        tks_notes_count(table->import->notes, "unused-item", place,
                        _("A row whose tag marks an unused slot of TF-M’s profiler was skipped. If "
                          "the tags are plain names, give --columns event=tag."));
        return FALSE;
    }
    table->n_tags++;
    if (!tks_tfm_tag_is_record((guint64)tag)) {
        table->n_foreign_tags++;
        return skip_for_cell(table, "bad-tag", TKS_ROLE_TAG, place);
    }
    *record = tks_tfm_record(table->import, (guint32)tag, record->time);
    return TRUE;
}

static gboolean read_identity(Table *table, TksRecord *record, TksPlace place)
{
    TksCatalog *catalog = table->import->catalog;
    TksText lane = cell(table, TKS_ROLE_LANE);

    if (table->has_tfm_tags) {
        if (!read_tag(table, record, place))
            return FALSE;
    } else if (cell(table, TKS_ROLE_EVENT).length == 0) {
        return skip_for_cell(table, "no-event", TKS_ROLE_EVENT, place);
    } else {
        record->event = tks_catalog_add_event(catalog, cell(table, TKS_ROLE_TOPIC),
                                              cell(table, TKS_ROLE_EVENT));
    }
    if (lane.length > 0)
        record->lane = tks_catalog_add_lane(catalog, lane);
    else if (!table->has_tfm_tags && (has(table, TKS_ROLE_LANE) || catalog->lanes->len == 0))
        record->lane = tks_catalog_add_lane(catalog, tks_text("main"));
    return TRUE;
}

static void read_fields(Table *table, TksRecord *record, TksPlace place)
{
    TksText text = cell(table, TKS_ROLE_VALUE);

    g_string_truncate(table->field_bytes, 0);
    if (text.length > 0 || tks_int_map_get(&table->counters, record->event) != TKS_NONE) {
        if (record->kind == TKS_KIND_CHECKPOINT)
            tks_int_map_set(&table->counters, record->event, TRUE);
        tks_row_rules_read_value(&table->rules, text, place, record, table->field_bytes);
    }
    for (guint i = 0; i < table->fields->len; i++) {
        const Field *field = &g_array_index(table->fields, Field, i);
        TksValue value = tks_time_columns_parse_field(&table->rules.times,
                                                      tks_cells_get(table->cells, field->column),
                                                      table->heading.separator != ',');

        tks_fields_append(table->field_bytes, field->name, &value);
    }
    tks_record_set_fields(record, table->field_bytes);
}

/* R, MATLAB and spreadsheets write these for an empty cell. */
static gboolean is_placeholder(TksText text)
{
    static const char *const words[] = {"NA", "NaN", "NaT", "N/A", "#N/A", "null", "None"};

    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
        if (text.length == strlen(words[i]) &&
            g_ascii_strncasecmp(text.data, words[i], text.length) == 0)
            return TRUE;
    return FALSE;
}

static gboolean read_duration(Table *table, TksRecord *record, TksPlace place)
{
    TksText text = cell(table, TKS_ROLE_DURATION);

    if (has(table, TKS_ROLE_TIME) && !g_ascii_isdigit(text.data[0]) && is_placeholder(text)) {
        tks_notes_count(table->import->notes, "missing-duration", place,
                        _("A row whose duration is missing was read as a checkpoint."));
        return TRUE;
    }
    return tks_row_rules_read_duration(&table->rules, text, place, record) ||
           skip_for_cell(table, "bad-duration", TKS_ROLE_DURATION, place);
}

/* Such as a boot banner among the rows from a serial port. */
static inline gboolean is_prose(const TksCells *cells, guint used)
{
    return used == 1 && cells->count == 1 && !g_ascii_isdigit(cells->texts[0].data[0]) &&
           memchr(cells->texts[0].data, ' ', cells->texts[0].length);
}

/* FALSE if the row is skipped. */
static gboolean read_row(Table *table, TksRecord *record, TksPlace place)
{
    const TksCells *cells = table->cells;
    guint used = tks_cells_used(cells);

    if (used == 0)
        return FALSE;
    if (is_prose(cells, used)) {
        if (!tks_take_announced_loss(table->import, cells->texts[0]))
            tks_notes_count(table->import->notes, "other-line", place,
                            _("A line that is no row was skipped."));
        return FALSE;
    }
    if (used > table->n_columns || cells->is_malformed) {
        tks_notes_count(table->import->notes, "long-row", place,
                        _("A row that does not fit the heading was skipped. A cell that holds the "
                          "separator, as a decimal comma does, must be in quotes."));
        return FALSE;
    }
    *record = tks_checkpoint(table->rules.end, 0, 0);
    if (has(table, TKS_ROLE_TIME) &&
        !tks_time_columns_parse_time(&table->rules.times, cell(table, TKS_ROLE_TIME), place,
                                     &record->time))
        return skip_for_cell(table, "bad-time", TKS_ROLE_TIME, place);
    if (!read_identity(table, record, place))
        return FALSE;
    if ((cell(table, TKS_ROLE_DURATION).length > 0 || !has(table, TKS_ROLE_TIME)) &&
        !read_duration(table, record, place))
        return FALSE;
    if (cells->count < table->n_columns)
        tks_notes_count(table->import->notes, "short-row", place,
                        _("A row has fewer cells than the heading; the rest were taken as empty."));
    if (table->fields->len > 0 || has(table, TKS_ROLE_VALUE))
        read_fields(table, record, place);
    return TRUE;
}

static inline gboolean recall_row(Table *table, TksText line, TksRecord *record, TksPlace place)
{
    gint64 unit = table->rules.times.whole_unit;
    TksRecalledRow row;

    if (!table->memo || !tks_row_memo_recall(table->memo, line, &row))
        return FALSE;
    *record = tks_checkpoint(0, row.event, row.lane);
    if (row.is_whole && unit && !__builtin_mul_overflow(row.whole, unit, &record->time))
        table->rules.times.n_read[TKS_COLUMN_TIME]++;
    else if (!tks_time_columns_parse_time(&table->rules.times, row.time, place, &record->time))
        return FALSE;
    if (G_UNLIKELY(table->may_be_cut))
        tks_row_rules_check_digits(&table->rules, TKS_COLUMN_TIME, row.time, TRUE, place);
    table->n_tags++;
    return TRUE;
}

static void check_last_cell(Table *table, gboolean ends_in_quote, TksPlace place)
{
    guint last = table->n_columns - 1;
    gboolean is_time = table->heading.columns[TKS_ROLE_TIME] == last;

    tks_row_rules_check_digits(&table->rules, is_time ? TKS_COLUMN_TIME : TKS_COLUMN_DURATION,
                               tks_cells_get(table->cells, last),
                               table->cells->count == table->n_columns && !ends_in_quote, place);
}

static gboolean add_date(Table *table, TksPlace place, GError **error)
{
    guint32 column = table->heading.columns[TKS_ROLE_TIME];

    return table->dates.column == TKS_NONE || column >= table->cells->count ||
           tks_date_column_complete(&table->dates, table->cells, &table->cells->texts[column],
                                    place, error);
}

static TksRepetition compare_with_heading(const Table *table)
{
    TksText time = cell(table, has(table, TKS_ROLE_TIME) ? TKS_ROLE_TIME : TKS_ROLE_DURATION);

    if (G_LIKELY(tks_lex_has_digit(time)) || tks_cells_used(table->cells) < 2)
        return TKS_NO_HEADING;
    return tks_heading_compare_row(&table->heading, table->cells, table->import->options->columns);
}

static gboolean read_line(Table *table, TksText line, TksRecord *record, gboolean *is_record,
                          GError **error)
{
    TksImport *import = table->import;
    TksPlace place = TKS_LINE(import->input->line);
    gboolean ends_in_quote =
        table->may_be_cut && line.length > 0 && line.data[line.length - 1] == '"';
    TksRepetition repetition;

    if (!tks_cells_read(table->cells, line, import->input, error) || !add_date(table, place, error))
        return FALSE;
    repetition = compare_with_heading(table);
    if (repetition == TKS_OTHER_HEADING)
        return tks_fail_at(error, place,
                           _("A second heading has other columns or units than the first. Split "
                             "the file here, or give all rows the same columns."));
    if (repetition == TKS_SAME_HEADING) {
        tks_notes_count(import->notes, "repeated-heading", place,
                        _("The heading is repeated, and was skipped."));
        return TRUE;
    }
    *is_record = read_row(table, record, place);
    if (*is_record && table->may_be_cut)
        check_last_cell(table, ends_in_quote, place);
    if (*is_record && table->memo && table->cells->count == table->n_columns &&
        import->input->line == place.number)
        tks_row_memo_learn(table->memo, line, record->event, record->lane);
    /* A few foreign tags are damage; many mean that the tags are not TF-M's at all. */
    if (table->n_foreign_tags > 1 && table->n_foreign_tags > table->n_tags / 4)
        import->reparse_flags |= REPARSE_PLAIN_TAGS;
    return TRUE;
}

static gboolean finish_table(gpointer data, GError **error)
{
    Table table = *(const Table *)data; /* a copy, since reading may go on */

    weigh_unused_slots(&table);
    if (table.n_foreign_tags > table.n_tags / 4) {
        table.import->reparse_flags |= REPARSE_PLAIN_TAGS;
        return tks_import_read_again(error);
    }
    tks_note_case_duplicates(table.import);
    return tks_time_columns_finish(&table.rules.times, error);
}

static gboolean read_table(TksImport *import, GError **error)
{
    g_auto(Table) table = {
        .import = import,
        .fields = g_array_new(FALSE, FALSE, sizeof(Field)),
        .field_bytes = g_string_new(NULL),
        .tags_before_unused = G_MAXUINT64,
    };
    TksText line;

    if (!start_table(&table, error))
        return FALSE;
    tks_import_set_finish(import, finish_table, &table);
    while (tks_input_next_line(import->input, &line)) {
        TksPlace place = TKS_LINE(import->input->line);
        TksRecord record;
        gboolean is_record = recall_row(&table, line, &record, place);

        if (!is_record && !read_line(&table, line, &record, &is_record, error))
            return FALSE;
        if (tks_time_columns_have_learnt(&table.rules.times))
            return tks_import_read_again(error);
        if (is_record && !tks_import_add(import, &record, place, error))
            return FALSE;
    }
    return finish_table(&table, error);
}

const TksFormat tks_format_csv = {"csv", FALSE, probe, read_table};
