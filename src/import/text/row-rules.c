#include "import/text/row-rules.h"

gboolean tks_row_rules_read_duration(TksRowRules *rules, TksText text, TksPlace place,
                                     TksRecord *record)
{
    record->kind = TKS_KIND_SPAN;
    if (!tks_time_columns_parse_duration(&rules->times, text, place, &record->extent))
        return FALSE;
    if (rules->times.import->catalog->is_end_to_end && record->extent <= G_MAXINT64 - rules->end)
        rules->end += record->extent;
    return TRUE;
}

void tks_row_rules_read_value(TksRowRules *rules, TksText text, TksPlace place, TksRecord *record,
                              GString *fields)
{
    TksImport *import = rules->times.import;
    TksValue value = tks_time_columns_parse_value(&rules->times, text, place);

    if (record->kind == TKS_KIND_CHECKPOINT) {
        tks_record_set_counter(record, &value);
        if (value.type != TKS_VALUE_MISSING)
            return;
        tks_notes_count(import->notes, "missing-value", place,
                        _("A value that is no number counts as missing."));
    }
    tks_add_field_once(import->catalog, fields, tks_text("value"),
                       value.type == TKS_VALUE_MISSING ? tks_value_text(text) : value);
}

void tks_row_rules_check_digits(TksRowRules *rules, TksTimeColumn column, TksText text,
                                gboolean ends_line, TksPlace place)
{
    TksImport *import = rules->times.import;
    gsize least = rules->least_digits[column];
    gsize n_digits = 0;

    for (gsize i = 0; i < text.length; i++)
        if (g_ascii_isxdigit(text.data[i]) && ++n_digits == least)
            return;
    if (n_digits == 0)
        return;
    rules->least_digits[column] = n_digits;
    /* After a unit, the number is whole. */
    if (least > 0 && ends_line && !import->input->line_ended && text.data[text.length - 1] != 's')
        tks_notes_count(import->notes, "unended-line", place,
                        _("The last line has no line end, so it may be cut short."));
}
