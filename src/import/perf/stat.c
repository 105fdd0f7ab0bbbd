/* `perf stat -I`: a counter for each event, whose values are the counts of each interval. */
#include "import/lex.h"
#include "import/perf/stat-line.h"
#include "import/table/heading.h"

enum {
    PROBED_LINES = 200
};

static TksFit probe(const TksProbe *probe)
{
    g_auto(TksHeading) heading = {0};
    gboolean has_signature = FALSE;
    guint n_counts = 0, n_others = 0;
    TksText head = probe->head;
    TksStatLine parsed;
    TksText line;

    while (probe->is_text && n_counts + n_others < PROBED_LINES &&
           tks_text_next_line(&head, &line)) {
        TksStatKind kind = tks_stat_line_parse(line, &parsed);

        has_signature |= tks_lex_contains(line, "counts unit events") ||
                         tks_lex_contains(line, "\"counter-value\"") ||
                         tks_text_has_prefix(line, "# started on");
        n_others += kind == TKS_STAT_OTHER && tks_text_trim(line).length > 0;
        n_counts += kind == TKS_STAT_COUNT;
    }
    if (n_counts == 0 || (!has_signature && n_counts < n_others))
        return TKS_FIT_NONE;
    /* A table with nanosecond times could have rows of this shape. */
    if (!has_signature && tks_heading_find(probe->head, NULL, &heading, NULL) && heading.names &&
        tks_heading_is_complete(&heading))
        return TKS_FIT_NONE;
    return TKS_FIT_SPECIFIC;
}

static guint32 add_lane(TksCatalog *catalog, const TksStatLine *line, GString *name)
{
    g_string_assign(name, tks_lex_is_digits(line->place) ? "CPU" : "");
    g_string_append_len(name, line->place.data, (gssize)line->place.length);
    g_string_append(name, name->len && line->cgroup.length ? " " : "");
    g_string_append_len(name, line->cgroup.data, (gssize)line->cgroup.length);
    return tks_catalog_add_lane(catalog,
                                name->len ? (TksText){name->str, name->len} : tks_text("main"));
}

static gboolean add_count(TksImport *import, const TksStatLine *line, GString *buffer,
                          GError **error)
{
    TksCatalog *catalog = import->catalog;
    TksPlace place = TKS_LINE(import->input->line);
    guint n_known = catalog->events->len;
    guint32 event = tks_catalog_add_event(catalog, tks_text(""), line->event);
    TksRecord record;

    if (event == n_known && !import->input->line_ended && line->time > import->timebase.least &&
        n_known > 0) {
        tks_notes_count(import->notes, "cut-off", place,
                        _("The file stops inside a line, which was skipped."));
        return TRUE;
    }
    if (line->unit.length > 0 && !tks_catalog_event(catalog, event)->unit)
        tks_catalog_set_text(&tks_catalog_event(catalog, event)->unit, line->unit);
    if (line->value.type == TKS_VALUE_MISSING)
        tks_notes_count(import->notes, "not-counted", place,
                        _("An event that was not counted or not supported is missing, not 0."));
    else if (line->is_multiplexed)
        tks_notes_count(import->notes, "multiplexed", place,
                        _("An event shared its counter, so its value is perf’s estimate."));
    record = tks_checkpoint(line->time, event, add_lane(catalog, line, buffer));
    tks_record_set_counter(&record, &line->value);
    return tks_import_add(import, &record, place, error);
}

static gboolean read_counts(TksImport *import, GError **error)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksStatLine parsed;
    TksText line;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    while (tks_input_next_line(import->input, &line)) {
        TksStatKind kind = tks_stat_line_parse(line, &parsed);

        line = tks_text_trim(line);
        if (kind == TKS_STAT_COUNT && !add_count(import, &parsed, buffer, error))
            return FALSE;
        if (tks_text_has_prefix(line, "# started on"))
            tks_timebase_restart(&import->timebase);
        else if (kind == TKS_STAT_OTHER && line.length > 0 && line.data[0] != '#')
            tks_notes_count(import->notes, "other-line", TKS_LINE(import->input->line),
                            _("A line without a count was skipped."));
    }
    return TRUE;
}

const TksFormat tks_format_perf_stat = {"perf-stat", FALSE, probe, read_counts};
