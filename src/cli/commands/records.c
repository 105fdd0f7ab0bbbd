#include "cli/command.h"
#include "cli/json.h"
#include "cli/record-options.h"
#include "cli/table.h"
#include "model/recording/fields-json.h"
#include "model/records/filter.h"

typedef struct {
    char *event;
    char *lane;
    char *where;
    char *limit;
} Options;

static const TksOption options_table[] = {
    TKS_RECORD_OPTIONS(Options),
    {"limit", "N", N_("Stop after this many records"), G_STRUCT_OFFSET(Options, limit), FALSE},
    {0},
};

typedef struct {
    const TksRecording *recording;
    guint64 left;
    TksJson *json; /* one of the two is NULL */
    TksTextTable *table;
} Listing;

static void write_record(const Listing *listing, const TksRecord *record, TksFieldReader *reader)
{
    TksJson *json = listing->json;
    TksValue value = tks_record_get_counter(record);

    tks_json_open_object(json, NULL);
    tks_json_integer(json, "time", record->time);
    tks_json_string(json, "topic", listing->recording->event_names[record->event].topic);
    tks_json_string(json, "name", listing->recording->event_names[record->event].name);
    tks_json_string(json, "lane", tks_recording_lane_name(listing->recording, record->lane));
    if (record->kind == TKS_KIND_SPAN)
        tks_json_integer(json, "duration", record->extent);
    else
        tks_json_null(json, "duration");
    if (record->kind == TKS_KIND_OPEN_SPAN)
        tks_json_boolean(json, "open", TRUE);
    if (tks_kind_is_counter(record->kind))
        tks_json_value(json, "value", &value);
    tks_json_fields(json, "fields", reader, record);
    tks_json_close_object(json);
}

static void print_record(const Listing *listing, const TksRecord *record, TksFieldReader *reader)
{
    const TksRecording *recording = listing->recording;
    TksTextTable *table = listing->table;
    g_autofree char *fields = tks_field_reader_describe(reader, record);

    tks_text_table_take(table, tks_format_time(&recording->clock, record->time));
    tks_text_table_add(table, recording->event_names[record->event].full);
    tks_text_table_add(table, tks_recording_lane_name(recording, record->lane));
    if (record->kind == TKS_KIND_SPAN)
        tks_text_table_take(table, tks_format_length(&recording->clock, record->extent));
    else
        tks_text_table_add(table, record->kind == TKS_KIND_OPEN_SPAN ? _("never ends") : "");
    tks_text_table_take(
        table,
        g_strconcat(record->kind == TKS_KIND_MISSING_COUNTER ? _("(missing) ") : "", fields, NULL));
}

static gboolean list_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Listing *listing = data;

    if (listing->left == 0)
        return FALSE;
    (listing->json ? write_record : print_record)(listing, record, reader);
    return --listing->left > 0;
}

static void start_table(Listing *listing)
{
    const TksClock *clock = &listing->recording->clock;

    listing->table = tks_text_table_new("rllrl");
    tks_text_table_take(listing->table,
                        tks_clock_is_known(clock)
                            ? g_strdup(_("Time"))
                            : tks_text_table_heading(_("Time"), tks_unit_choose(clock, 0).symbol));
    tks_text_table_add(listing->table, _("Event"));
    tks_text_table_add(listing->table, _("Lane"));
    tks_text_table_add(listing->table, _("Duration"));
    tks_text_table_add(listing->table, _("Fields"));
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksFilter) filter = NULL;
    TksRange range = TKS_RANGE_ALL;
    Listing listing = {.left = G_MAXUINT64};
    gboolean done;

    if (!tks_parse_count_option("limit", options->limit, &listing.left, error) ||
        !(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !tks_invocation_range(invocation, recording, &range, error) ||
        !(filter = tks_filter_new(recording, options->event, options->lane, options->where, error)))
        return FALSE;
    listing.recording = recording;
    if (invocation->json) {
        listing.json = tks_json_begin();
        tks_json_clock(listing.json, &recording->clock);
        tks_json_open_array(listing.json, "records");
    } else {
        start_table(&listing);
    }
    done = tks_filter_foreach(filter, range, list_record, &listing, invocation->job, error);
    /* After a failure the JSON stays unfinished, so that it cannot pass for the whole. */
    if (listing.json && done)
        tks_json_close_array(listing.json);
    g_clear_pointer(&listing.json, tks_json_end);
    g_clear_pointer(&listing.table, tks_text_table_finish);
    return done;
}

const TksCommand tks_command_records = {
    .name = "records",
    .arguments = "FILE",
    .summary = N_("List records with their fields"),
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
