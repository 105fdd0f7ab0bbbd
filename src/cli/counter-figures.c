#include "cli/counter-figures.h"

#include "cli/table.h"
#include "cli/terminal.h"

#include <glib/gi18n.h>
#include <math.h>

static char *format_real(double real)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (isnan(real))
        return g_strdup("–");
    if (fabs(real) >= 1e15 || (real != 0 && fabs(real) < 1))
        return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.4g", real));
    return tks_format_decimal(real, 2);
}

static char *format_value(const TksValue *value)
{
    if (value->type == TKS_VALUE_INT)
        return tks_format_count(value->integer);
    return format_real(tks_value_is_number(value) ? (double)tks_value_number(value) : NAN);
}

static void print_counter_rows(const TksCounterSet *set, const TksRecording *recording,
                               const char *title, const char *indent)
{
    static const char *const titles[] = {N_("Count"), N_("Missing"), N_("Min"),
                                         N_("Mean"),  N_("Max"),     N_("Total")};
    g_autoptr(TksTextTable) table = tks_text_table_new("lrrrrrr");

    tks_text_table_take(table, g_strconcat(indent, title, NULL));
    for (guint i = 0; i < G_N_ELEMENTS(titles); i++)
        tks_text_table_add(table, _(titles[i]));
    for (guint i = 0; i < set->counters->len; i++) {
        const TksCounter *counter = &g_array_index(set->counters, TksCounter, i);
        const char *unit = tks_catalog_event(recording->catalog, counter->event)->unit;
        g_autofree char *name =
            g_strconcat(indent, recording->event_names[counter->event].full, NULL);

        tks_text_table_take(table, unit && !g_str_has_suffix(name, unit)
                                       ? tks_text_table_heading(name, unit)
                                       : g_strdup(name));
        tks_text_table_take(table, tks_format_count(counter->count));
        tks_text_table_take(table, tks_format_count(counter->missing));
        tks_text_table_take(table, format_value(&counter->min));
        tks_text_table_take(table, format_real(tks_counter_mean(counter)));
        tks_text_table_take(table, format_value(&counter->max));
        tks_text_table_take(table, counter->has_reals || counter->count == 0
                                       ? format_real(tks_counter_real_total(counter))
                                       : tks_format_count(counter->whole_total));
    }
}

void tks_print_counter_table(const TksCounterSet *set, const TksRecording *recording,
                             const char *title, const char *indent)
{
    if (set->counters->len > 0)
        print_counter_rows(set, recording, title, indent);
    for (guint i = 0; i < set->counters->len; i++) {
        const TksCounter *counter = &g_array_index(set->counters, TksCounter, i);
        g_autofree char *name = tks_text_printable(recording->event_names[counter->event].name);
        g_autofree char *ratio = NULL;
        g_autofree char *line = NULL;

        if (isnan(tks_counter_ipc(counter)))
            continue;
        ratio = tks_format_decimal(tks_counter_ipc(counter), 3);
        /* Translators: the second %s names a counter, such as "instructions:u". */
        line = g_strdup_printf(_("%s %s per cycle"), ratio, name);
        tks_print("%s%s\n", indent, line);
    }
}

void tks_json_counters(TksJson *json, const TksCounterSet *set, const TksRecording *recording)
{
    tks_json_open_array(json, "counters");
    for (guint i = 0; i < set->counters->len; i++) {
        const TksCounter *counter = &g_array_index(set->counters, TksCounter, i);

        tks_json_open_object(json, NULL);
        tks_json_string(json, "topic", recording->event_names[counter->event].topic);
        tks_json_string(json, "name", recording->event_names[counter->event].name);
        tks_json_string(json, "unit", tks_catalog_event(recording->catalog, counter->event)->unit);
        tks_json_integer(json, "count", counter->count);
        tks_json_integer(json, "missing", counter->missing);
        tks_json_value(json, "min", &counter->min);
        tks_json_value(json, "max", &counter->max);
        tks_json_real(json, "mean", tks_counter_mean(counter));
        if (counter->has_reals || counter->count == 0)
            tks_json_real(json, "total", tks_counter_real_total(counter));
        else
            tks_json_integer(json, "total", counter->whole_total);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
    tks_json_real(json, "instructions_per_cycle", tks_counter_set_ipc(set));
}
