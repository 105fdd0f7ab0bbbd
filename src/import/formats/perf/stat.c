/* `perf stat -I`: a counter for each event, whose values are the counts of each interval. */
#include "import/formats/perf/stat-line.h"
#include "import/text/heading.h"
#include "import/text/lex.h"

enum {
    PROBED_LINES = 200
};

typedef struct {
    TksImport *import;
    GString *name;
    TksTime interval;
    TksIntMap seen; /* in that interval: how often, by event and lane */
} Counts;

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

/* An event in several groups is counted once for each, and their sum would mean nothing. */
static guint32 tell_apart(Counts *counts, const TksStatLine *line, guint32 event, guint32 lane)
{
    guint64 key = (guint64)event << 32 | lane;
    guint32 times;

    if (line->time != counts->interval)
        tks_int_map_clear(&counts->seen);
    counts->interval = line->time;
    times = tks_int_map_get(&counts->seen, key);
    times = times == TKS_NONE ? 1 : times + 1;
    tks_int_map_set(&counts->seen, key, times);
    if (times == 1)
        return event;
    g_string_printf(counts->name, "%.*s (%u)", (int)line->event.length, line->event.data, times);
    tks_notes_count(counts->import->notes, "repeated-event", TKS_LINE(counts->import->input->line),
                    _("An event has several counts in one interval. Each further one is a counter "
                      "of its own, with a number after its name."));
    return tks_catalog_add_event(counts->import->catalog, tks_text(""),
                                 tks_text(counts->name->str));
}

static gboolean add_count(Counts *counts, const TksStatLine *line, GError **error)
{
    TksImport *import = counts->import;
    TksCatalog *catalog = import->catalog;
    TksPlace place = TKS_LINE(import->input->line);
    guint n_known = catalog->events->len;
    guint32 event = tks_catalog_add_event(catalog, tks_text(""), line->event);
    TksRecord record;
    guint32 lane;

    if (event == n_known && !import->input->line_ended && line->time > import->timebase.least &&
        n_known > 0) {
        tks_notes_count(import->notes, "cut-off", place,
                        _("The file stops inside a line, which was skipped."));
        return TRUE;
    }
    lane = add_lane(catalog, line, counts->name);
    event = tell_apart(counts, line, event, lane);
    if (line->unit.length > 0 && !tks_catalog_event(catalog, event)->unit)
        tks_catalog_set_text(&tks_catalog_event(catalog, event)->unit, line->unit);
    if (line->value.type == TKS_VALUE_MISSING)
        tks_notes_count(import->notes, "not-counted", place,
                        _("An event that was not counted or not supported is missing, not 0."));
    else if (line->is_multiplexed)
        tks_notes_count(import->notes, "multiplexed", place,
                        _("An event shared its counter, so its value is perf’s estimate."));
    record = tks_checkpoint(line->time, event, lane);
    tks_record_set_counter(&record, &line->value);
    return tks_import_add(import, &record, place, error);
}

static gboolean read_counts(TksImport *import, GError **error)
{
    g_autoptr(GString) name = g_string_new(NULL);
    Counts counts = {.import = import, .name = name};
    gboolean is_sound = TRUE;
    TksStatLine parsed;
    TksText line;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    while (is_sound && tks_input_next_line(import->input, &line)) {
        TksStatKind kind = tks_stat_line_parse(line, &parsed);

        line = tks_text_trim(line);
        if (kind == TKS_STAT_COUNT) {
            is_sound = add_count(&counts, &parsed, error);
        } else if (tks_text_has_prefix(line, "# started on")) {
            tks_timebase_restart(&import->timebase);
            tks_int_map_clear(&counts.seen);
        } else if (kind == TKS_STAT_OTHER && line.length > 0 && line.data[0] != '#') {
            tks_notes_count(import->notes, "other-line", TKS_LINE(import->input->line),
                            _("A line without a count was skipped."));
        }
    }
    tks_int_map_clear(&counts.seen);
    return is_sound;
}

const TksFormat tks_format_perf_stat = {"perf-stat", FALSE, probe, read_counts};
