#include "cli/command.h"
#include "cli/figures.h"
#include "cli/json.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "model/recording/selector.h"
#include "model/recording/source-text.h"

static void write_events(TksJson *json, const TksRecording *recording, TksLog log, const char *key)
{
    g_autoptr(GArray) events = tks_list_events(recording);

    tks_json_open_array(json, key);
    for (guint i = 0; i < events->len; i++) {
        guint32 event = g_array_index(events, guint32, i);
        guint64 count = tks_catalog_event(recording->catalog, event)->counts[log];

        if (count == 0)
            continue;
        tks_json_open_object(json, NULL);
        tks_json_string(json, "topic", recording->event_names[event].topic);
        tks_json_string(json, "name", recording->event_names[event].name);
        tks_json_integer(json, "count", count);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void write_lanes(TksJson *json, const TksRecording *recording)
{
    g_autoptr(GArray) lanes = tks_list_lanes(recording);

    tks_json_open_array(json, "lanes");
    for (guint i = 0; i < lanes->len; i++) {
        const TksLane *lane =
            tks_catalog_lane(recording->catalog, g_array_index(lanes, guint32, i));
        guint source = tks_source_of_lane(recording->catalog, g_array_index(lanes, guint32, i));

        tks_json_open_object(json, NULL);
        tks_json_string(json, "name", lane->name);
        tks_json_integer(json, "count", lane->counts[TKS_LOG_SOURCE]);
        if (lane->thread_id != TKS_NO_ID)
            tks_json_integer(json, "thread", tks_own_id(source, lane->thread_id));
        if (lane->process_id != TKS_NO_ID)
            tks_json_integer(json, "process", tks_own_id(source, lane->process_id));
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void write_gaps(TksJson *json, const TksRecording *recording)
{
    tks_json_open_array(json, "gaps");
    for (guint i = 0; i < recording->catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(recording->catalog->gaps, TksGap, i);
        TksValue missing = {.type = TKS_VALUE_MISSING};
        TksValue cpu = tks_value_int(tks_own_cpu(recording->catalog, gap->cpu));
        TksValue lost = tks_value_uint(gap->lost);

        tks_json_open_object(json, NULL);
        tks_json_integer(json, "from", gap->from);
        tks_json_integer(json, "to", gap->to);
        tks_json_value(json, "cpu", gap->cpu == TKS_NO_CPU ? &missing : &cpu);
        tks_json_string(json, "lane",
                        gap->lane == TKS_NONE ? NULL
                                              : tks_recording_lane_name(recording, gap->lane));
        if (recording->catalog->sources->len > 0)
            tks_json_string(
                json, "source",
                tks_catalog_source(recording->catalog, tks_source_of_gap(recording->catalog, i))
                    ->name);
        tks_json_value(json, "lost", gap->lost ? &lost : &missing);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void write_sources(TksJson *json, const TksCatalog *catalog)
{
    tks_json_open_array(json, "sources");
    for (guint i = 0; i < catalog->sources->len; i++) {
        const TksMergedSource *source = tks_catalog_source(catalog, i);
        TksCrossing crossing = tks_sources_crossing(catalog, 0, i);
        TksValue drift = tks_value_real((double)source->drift / 1e6);

        drift.type = source->has_drift ? drift.type : TKS_VALUE_MISSING;
        tks_json_open_object(json, NULL);
        tks_json_string(json, "name", source->name);
        tks_json_string(json, "file", source->file);
        tks_json_string(json, "format", source->format);
        tks_json_string(json, "tie", tks_tie_key(source->tie));
        tks_json_string(json, "tied_to",
                        i > 0 ? tks_catalog_source(catalog, source->tied_to)->name : NULL);
        tks_json_integer(json, "offset", source->offset);
        tks_json_value(json, "drift_ppm", &drift);
        tks_json_uncertainty(json, &crossing);
        tks_json_integer(json, "matched", source->matched);
        tks_json_integer(json, "pieces", source->n_pieces);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

/* NULL if no setup file applied. */
static char *name_setup(const TksRecording *recording)
{
    return recording->setup_path ? g_filename_display_name(recording->setup_path) : NULL;
}

static void write_json(const TksRecording *recording)
{
    const TksCatalog *catalog = recording->catalog;
    g_autofree char *setup = name_setup(recording);
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_string(json, "format", catalog->format);
    tks_json_integer(json, "records", catalog->counts[TKS_LOG_SOURCE]);
    tks_json_integer(json, "first", catalog->first);
    tks_json_integer(json, "last", catalog->last);
    tks_json_clock(json, &recording->clock);
    tks_json_string(json, "setup", setup);
    write_sources(json, catalog);
    write_events(json, recording, TKS_LOG_SOURCE, "events");
    write_events(json, recording, TKS_LOG_DERIVED, "derived_events");
    write_lanes(json, recording);
    write_gaps(json, recording);
    tks_json_open_array(json, "notes");
    for (guint i = 0; i < recording->notes->len; i++) {
        const TksNote *note = &g_array_index(recording->notes, TksNote, i);

        tks_json_open_object(json, NULL);
        tks_json_string(json, "kind", note->kind);
        tks_json_integer(json, "count", note->count);
        tks_json_string(json, "message", note->message);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void print_facts(const TksRecording *recording)
{
    const TksCatalog *catalog = recording->catalog;
    const TksClock *clock = &recording->clock;
    g_autoptr(TksTextTable) table = tks_text_table_new("ll");

    tks_text_table_add(table, _("Format"));
    tks_text_table_add(table, catalog->format);
    tks_text_table_add(table, _("Records"));
    tks_text_table_take(table, tks_format_count(catalog->counts[TKS_LOG_SOURCE]));
    tks_text_table_add(table, _("First"));
    tks_text_table_take(table, tks_format_time(clock, catalog->first));
    tks_text_table_add(table, _("Last"));
    tks_text_table_take(table, tks_format_time(clock, catalog->last));
    tks_text_table_add(table, catalog->is_end_to_end ? _("Length, end to end") : _("Length"));
    tks_text_table_take(table,
                        tks_format_length(clock, tks_time_distance(catalog->first, catalog->end)));
    tks_text_table_add(table, clock->kind == TKS_TICK_TIME ? _("Tick") : _("Clock"));
    if (clock->kind == TKS_TICK_TIME)
        tks_text_table_take(table, tks_format_length(clock, 1));
    else if (tks_clock_is_known(clock))
        tks_text_table_take(table, tks_format_rate(tks_clock_hz(clock)));
    else
        tks_text_table_add(table, _("unknown; give it with --clock"));
    if (recording->setup_path) {
        tks_text_table_add(table, _("Setup file"));
        tks_text_table_take(table, name_setup(recording));
    }
}

static void print_sources(const TksCatalog *catalog)
{
    g_autoptr(TksTextTable) table = tks_text_table_new("lllrrrr");

    tks_print("\n");
    for (guint row = 0; row <= catalog->sources->len; row++) {
        g_auto(GStrv) cells = row == 0 ? tks_source_titles() : tks_source_cells(catalog, row - 1);

        for (char **cell = cells; *cell; cell++)
            tks_text_table_add(table, *cell);
    }
}

static void print_events(const TksRecording *recording, TksLog log, const char *title)
{
    g_autoptr(GArray) events = tks_list_events(recording);
    g_autoptr(TksTextTable) table = tks_text_table_new("lr");

    tks_print("\n");
    tks_text_table_add(table, title);
    tks_text_table_add(table, _("Records"));
    for (guint i = 0; i < events->len; i++) {
        guint32 event = g_array_index(events, guint32, i);
        guint64 count = tks_catalog_event(recording->catalog, event)->counts[log];

        if (count > 0) {
            tks_text_table_add(table, recording->event_names[event].full);
            tks_text_table_take(table, tks_format_count(count));
        }
    }
}

static void print_lanes(const TksRecording *recording)
{
    g_autoptr(GArray) lanes = tks_list_lanes(recording);
    g_autoptr(TksTextTable) table = tks_text_table_new("lr");

    tks_print("\n");
    tks_text_table_add(table, _("Lane"));
    tks_text_table_add(table, _("Records"));
    for (guint i = 0; i < lanes->len; i++) {
        const TksLane *lane =
            tks_catalog_lane(recording->catalog, g_array_index(lanes, guint32, i));

        tks_text_table_add(table, lane->name);
        tks_text_table_take(table, tks_format_count(lane->counts[TKS_LOG_SOURCE]));
    }
}

static void print_gaps(const TksRecording *recording)
{
    g_autoptr(TksTextTable) table = tks_text_table_new("lrrr");

    tks_print("\n");
    tks_text_table_add(table, _("Gap on"));
    tks_text_table_add(table, _("From"));
    tks_text_table_add(table, _("To"));
    tks_text_table_add(table, _("Records lost"));
    for (guint i = 0; i < recording->catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(recording->catalog->gaps, TksGap, i);

        if (gap->lane != TKS_NONE)
            tks_text_table_add(table, tks_recording_lane_name(recording, gap->lane));
        else if (gap->cpu != TKS_NO_CPU)
            tks_text_table_take(table, tks_cpu_name(recording->catalog, gap->cpu));
        else if (recording->catalog->sources->len > 0)
            tks_text_table_add(table, tks_catalog_source(recording->catalog,
                                                         tks_source_of_gap(recording->catalog, i))
                                          ->name);
        else
            tks_text_table_add(table, _("all lanes"));
        tks_text_table_take(table, tks_format_time(&recording->clock, gap->from));
        tks_text_table_take(table, tks_format_time(&recording->clock, gap->to));
        tks_text_table_take(table,
                            gap->lost ? tks_format_count(gap->lost) : g_strdup(_("unknown")));
    }
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    g_autoptr(TksRecording) recording =
        tks_invocation_open(invocation, invocation->arguments[0], error);

    if (!recording)
        return FALSE;
    if (invocation->json) {
        write_json(recording);
        return TRUE;
    }
    print_facts(recording);
    if (recording->catalog->sources->len > 0)
        print_sources(recording->catalog);
    print_events(recording, TKS_LOG_SOURCE, _("Event"));
    if (recording->catalog->counts[TKS_LOG_DERIVED] > 0)
        print_events(recording, TKS_LOG_DERIVED, _("Derived event"));
    print_lanes(recording);
    if (recording->catalog->gaps->len > 0)
        print_gaps(recording);
    return TRUE;
}

const TksCommand tks_command_info = {
    .name = "info",
    .arguments = "FILE",
    .summary = N_("Show a recording’s events, lanes, gaps and notes"),
    .run = run,
};
