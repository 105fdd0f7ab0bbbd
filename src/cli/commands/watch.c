#include "cli/command.h"
#include "cli/latency-table.h"
#include "cli/terminal.h"
#include "cli/watch-report.h"
#include "model/live/misses.h"

#define USUAL_AFTER "100ms"

enum {
    POLL_MICROSECONDS = 50000,
    JSON_MICROSECONDS = 200000,
    JSON_REST = 10, /* times as long as a line took, since lanes and groups take a scan */
    SILENCE_MICROSECONDS = G_USEC_PER_SEC,
};

typedef struct {
    char *output;
    gboolean force;
    char *baud;
    char *duration;
    gboolean stop_on_miss;
    char *after;
} Options;

#define MEMBER(name) G_STRUCT_OFFSET(Options, name), FALSE

static const TksOption options_table[] = {
    {"output", "OUT.tks", N_("The profile to write at the end"), MEMBER(output)},
    {"force", NULL, N_("Replace the file if it exists"), MEMBER(force)},
    {"baud", "RATE", N_("The serial port’s speed; 115200 unless given"), MEMBER(baud)},
    {"for", "T", N_("Stop after this long, such as 30s, 20min or 8h"), MEMBER(duration)},
    {"stop-on-miss", NULL, N_("Stop when a deadline or a budget for max is broken"),
     MEMBER(stop_on_miss)},
    {"after", "T", N_("Then go on for this much of the recording; 100ms unless given"),
     MEMBER(after)},
    {0},
};

typedef struct {
    TksInvocation *invocation;
    const Options *options;
    const TksJob *job; /* cancelled by the first interrupt */
    TksSession *session;
    TksSessionState state;
    TksWatchReport report;
    gboolean has_table;
    gint64 end; /* monotonic, as are the next two */
    gint64 json_due;
    gint64 last_news;
    gboolean has_unwritten;

    TksRecording *recording; /* nullable: the last that was measured */
    GPtrArray *rules;
    TksMeasurement measurement;
} Watching;

static void clear_watching(Watching *watching)
{
    tks_measurement_clear(&watching->measurement);
    g_clear_pointer(&watching->rules, g_ptr_array_unref);
    g_clear_pointer(&watching->recording, tks_recording_unref);
    tks_watch_report_clear(&watching->report);
    tks_session_state_clear(&watching->state);
    g_clear_pointer(&watching->session, tks_session_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watching, clear_watching)

/* A bare number is seconds. */
static gboolean parse_duration(const char *text, gint64 *microseconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    const TksClock clock = {TKS_TICK_TIME, G_USEC_PER_SEC, 1};
    char *unit;
    double number = g_ascii_strtod(text, &unit);
    TksWide ticks = -1;

    for (guint i = 0; i < G_N_ELEMENTS(units) && unit > text && number < 1e9; i++)
        if (number >= 0 && g_ascii_strcasecmp(unit + (*unit == ' '), units[i].name) == 0)
            ticks = (TksWide)(number * units[i].seconds * G_USEC_PER_SEC);
    if (ticks < 0 && !tks_ticks_parse(text, &clock, &ticks, NULL))
        return FALSE;
    *microseconds = (gint64)CLAMP(ticks, 0, G_MAXINT64 / 4);
    return ticks >= 0;
}

static const char *after_text(const Options *options)
{
    return options->after ? options->after : USUAL_AFTER;
}

static gboolean any_rule_has(const Watching *watching, gboolean (*has)(const TksPairRule *rule))
{
    GPtrArray *defined = tks_session_setup(watching->session)->pairs;

    for (guint i = 0; i < defined->len; i++)
        if (has(defined->pdata[i]))
            return TRUE;
    return has(watching->invocation->pair);
}

static gboolean has_budget(const TksPairRule *rule)
{
    return rule->budget != NULL;
}

static gboolean has_limit(const TksPairRule *rule)
{
    return rule->deadline || (rule->budget && strstr(rule->budget, "max"));
}

static gboolean start(Watching *watching, GError **error)
{
    TksInvocation *invocation = watching->invocation;
    const Options *options = watching->options;
    TksOpenRequest request = {invocation->arguments[0], invocation->setup_path, invocation->flags,
                              .output = options->output, .replace = options->force};
    gint64 duration = G_MAXINT64 / 4;

    if (options->duration && !parse_duration(options->duration, &duration))
        return tks_fail(error, TKS_ERROR_USAGE, _("--for takes a time, such as 30s, 20min or 8h."));
    if (options->after && !options->stop_on_miss)
        return tks_fail(error, TKS_ERROR_USAGE, _("--after needs --stop-on-miss."));
    if (!parse_duration(after_text(options), &(gint64){0}))
        return tks_fail(error, TKS_ERROR_USAGE, _("--after takes ticks or a time, such as 100ms."));
    if (g_strcmp0(options->output, "-") == 0)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("Here -o needs a file, since the capture is kept beside it."));
    if ((options->output && !tks_invocation_check_output(invocation, options->output, error)) ||
        !(watching->session = tks_session_start(&request, options->baud, watching->job, error)))
        return FALSE;
    tks_watch_report_init(&watching->report, watching->session, request.path, invocation->json);
    watching->has_table = !invocation->json && tks_terminal_has_screen();
    watching->end = g_get_monotonic_time() + duration;
    return !options->stop_on_miss || any_rule_has(watching, has_limit) ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("--stop-on-miss needs a pair with a deadline, or with a budget for max."));
}

/* Takes the error unless it may pass once more has arrived. */
static gboolean can_wait(GError *failure, GError **error)
{
    if (failure && !g_error_matches(failure, TKS_ERROR, TKS_ERROR_NO_MATCH)) {
        g_propagate_error(error, failure);
        return FALSE;
    }
    g_clear_error(&failure);
    return TRUE;
}

static gboolean resolve_rules(Watching *watching, const TksRecording *recording, const TksJob *job,
                              GError **error)
{
    TksPairRequest request = tks_invocation_request(watching->invocation);
    GError *failure = NULL;

    if (watching->rules && tks_pair_set_still_fits(watching->measurement.pairs, recording))
        return TRUE;
    request.suggestions =
        watching->invocation->json ? TKS_SUGGESTIONS_LISTED : TKS_SUGGESTIONS_SHOWN;
    g_clear_pointer(&watching->rules, g_ptr_array_unref);
    watching->rules = tks_pairs_resolve(recording, &request, job, &failure);
    return can_wait(failure, error);
}

/* Measures a recording in the place of the last, and prints the misses that are new. */
static gboolean advance(Watching *watching, TksRecording *recording, gboolean in_full,
                        const TksJob *job, GError **error)
{
    GPtrArray *earlier = watching->measurement.pairs;
    g_auto(TksMeasurement) next = {
        .scope = TKS_RANGE_ALL, .in_full = in_full, .expanded = g_new0(char *, 1)};

    if (!resolve_rules(watching, recording, job, error) ||
        !(next.pairs = tks_pair_set_advance(recording, watching->rules, earlier, job, error)) ||
        !tks_measurement_run(&next, job, error))
        return FALSE;
    for (guint i = 0; i < next.measured->len; i++)
        if (tks_measurement_pair(&next, i)->budget_problem)
            return tks_fail(error, TKS_ERROR_USAGE, "%s",
                            tks_measurement_pair(&next, i)->budget_problem);
    if (!tks_watch_report_misses(&watching->report, &next, earlier, watching->invocation->job,
                                 error))
        return FALSE;
    tks_measurement_clear(&watching->measurement);
    watching->measurement = next;
    next = (TksMeasurement){0};
    tks_recording_ref(recording);
    g_clear_pointer(&watching->recording, tks_recording_unref);
    watching->recording = recording;
    return TRUE;
}

static gboolean take_snapshot(Watching *watching, GError **error)
{
    GError *failure = NULL;
    g_autoptr(TksRecording) recording = NULL;

    if (!watching->state.profile ||
        (watching->recording && watching->recording->profile == watching->state.profile))
        return TRUE;
    watching->has_unwritten = TRUE;
    watching->last_news = g_get_monotonic_time();
    recording = tks_recording_new(watching->state.profile, FALSE,
                                  tks_session_setup(watching->session), &failure);
    return recording ? advance(watching, recording, FALSE, watching->job, error)
                     : can_wait(failure, error);
}

static gboolean write_update(Watching *watching, GError **error)
{
    gint64 start = g_get_monotonic_time();
    g_auto(TksMeasurement) full = {.scope = TKS_RANGE_ALL, .in_full = TRUE};

    if (!watching->recording || !watching->has_unwritten || start < watching->json_due)
        return TRUE;
    full.pairs = g_ptr_array_ref(watching->measurement.pairs);
    if (!tks_measurement_run(&full, watching->job, error))
        return FALSE;
    watching->json_due =
        start + MAX(JSON_MICROSECONDS, JSON_REST * (g_get_monotonic_time() - start));
    watching->has_unwritten = FALSE;
    tks_watch_report_json(&watching->report, watching->recording, &full, FALSE);
    return TRUE;
}

/* The board may have hung, or have a clock of unknown rate. Then the time here counts. */
static gboolean has_seen_enough(Watching *watching, gboolean had_missed)
{
    const char *text = after_text(watching->options);
    gint64 now = g_get_monotonic_time();
    gint64 microseconds = 0;
    TksWide ticks;

    if (!watching->options->stop_on_miss || !watching->report.has_missed)
        return FALSE;
    if (!g_ascii_isdigit(text[strlen(text) - 1]))
        parse_duration(text, &microseconds);
    if (tks_ticks_parse(text, &watching->recording->clock, &ticks, NULL))
        return watching->recording->catalog->last >= watching->report.first_miss_end + ticks ||
               now > watching->last_news + microseconds + SILENCE_MICROSECONDS;
    if (!had_missed)
        watching->end = MIN(watching->end, now + microseconds);
    return FALSE;
}

static void tell_changes(const Watching *watching, gboolean was_connected, const char *old_problem)
{
    const TksSessionState *state = &watching->state;

    if (state->capture.is_connected != was_connected)
        tks_print_message(_("note"), was_connected
                                         ? _("The source was lost. Waiting for it to come back.")
                                         : _("The source is back."));
    if (!watching->has_table && state->problem && !old_problem)
        tks_print_message(_("waiting"), state->problem);
}

static gboolean follow(Watching *watching, GError **error)
{
    watching->state.capture.is_connected = TRUE;
    for (gboolean is_enough = FALSE; !is_enough && tks_job_check(watching->job, NULL) &&
                                     g_get_monotonic_time() < watching->end;) {
        gboolean was_connected = watching->state.capture.is_connected;
        gboolean had_missed = watching->report.has_missed;
        g_autofree char *old_problem = g_strdup(watching->state.problem);
        g_autoptr(GError) failure = NULL;

        tks_session_update(watching->session, &watching->state,
                           g_get_monotonic_time() + POLL_MICROSECONDS);
        if (tks_session_is_over(&watching->state))
            break;
        tell_changes(watching, was_connected, old_problem);
        if ((!take_snapshot(watching, &failure) ||
             (watching->invocation->json && !write_update(watching, &failure))) &&
            !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
        if (watching->has_table)
            tks_watch_report_table(&watching->report, &watching->state, watching->recording,
                                   &watching->measurement);
        is_enough = has_seen_enough(watching, had_missed);
    }
    return TRUE;
}

/* A pair that is still waiting cannot have kept its budget. */
static gboolean print_verdicts(const Watching *watching)
{
    const TksMeasurement *measurement = &watching->measurement;
    gboolean holds = measurement->measured->len > 0 || !any_rule_has(watching, has_budget);

    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksMeasuredPair *measured = tks_measurement_pair(measurement, i);

        if (measured->latency)
            tks_print_remarks(measured->latency);
        holds &= measured->latency || !measured->pair->rule->budget;
        for (guint j = 0; measured->check && j < measured->check->findings->len; j++) {
            const TksFinding *finding = &g_array_index(measured->check->findings, TksFinding, j);
            g_autofree char *message =
                g_strconcat(measured->check->name, ": ", finding->sentence, NULL);

            if (finding->standing == TKS_STANDING_FAILS)
                tks_print_message(_("budget failed"), message);
            holds &= finding->standing != TKS_STANDING_FAILS;
        }
    }
    return holds;
}

/* `recording` is NULL if no record has come. */
static gboolean print_result(Watching *watching, TksRecording *recording, GError **error)
{
    TksInvocation *invocation = watching->invocation;

    g_clear_pointer(&watching->rules, g_ptr_array_unref);
    if (recording && !advance(watching, recording, TRUE, invocation->job, error))
        return FALSE;
    if (!watching->measurement.measured)
        watching->measurement.measured = g_array_new(FALSE, FALSE, sizeof(TksMeasuredPair));
    if (recording)
        tks_print_notes(recording);
    if (recording && watching->measurement.measured->len == 0)
        tks_print_message(_("note"), watching->rules
                                         ? tks_no_pair_message()
                                         : _("The pair that was named never appeared."));
    if (invocation->json)
        tks_watch_report_json(&watching->report, recording, &watching->measurement, TRUE);
    else
        tks_print_latency_table(&watching->measurement, FALSE);
    if (!print_verdicts(watching) ||
        (watching->options->stop_on_miss && watching->report.has_missed))
        invocation->status = TKS_EXIT_BUDGET_FAILED;
    return TRUE;
}

/* Where the capture cannot be imported, as on a full disk, the last snapshot still has figures. */
static gboolean finish(Watching *watching, GError **error)
{
    const TksSetup *setup = tks_session_setup(watching->session);
    const TksSessionState *state = &watching->state;
    gboolean was_over = tks_session_is_over(state);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GError) failure = NULL;

    tks_session_stop(watching->session);
    tks_session_update(watching->session, &watching->state, 0);
    if (state->failure && !state->profile) {
        g_propagate_error(error, g_error_copy(state->failure));
        return FALSE;
    }
    if (state->capture.failure || state->failure)
        tks_print_message(
            _("warning"),
            (state->capture.failure ? state->capture.failure : state->failure)->message);
    if (state->capture.n_bytes > 0)
        recording =
            tks_session_finish(watching->session, setup, watching->invocation->job, &failure);
    if (!recording && !state->profile &&
        (!failure || (!was_over && g_error_matches(failure, TKS_ERROR, TKS_ERROR_INPUT)))) {
        tks_print_message(_("note"), failure ? failure->message : _("Nothing has arrived."));
        return print_result(watching, NULL, error);
    }
    if (!recording && state->profile && tks_job_check(watching->invocation->job, NULL))
        recording = tks_recording_new(state->profile, FALSE, setup, NULL);
    if (recording && !print_result(watching, recording, error))
        return FALSE;
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

static void tell_where_it_is(Watching *watching)
{
    const char *capture = tks_session_capture_path(watching->session);
    g_autofree char *name = g_filename_display_name(capture ? capture : watching->options->output);
    g_autofree char *message =
        g_strdup_printf(capture ? _("What arrived is kept in %s, which opens as a recording.")
                                : _("The profile is in %s."),
                        name);

    tks_session_stop(watching->session);
    tks_session_update(watching->session, &watching->state, 0);
    if (watching->state.capture.n_bytes > 0)
        tks_print_message(_("note"), message);
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    g_auto(Watching) watching = {invocation, invocation->options,
                                 .job = tks_terminal_open_ended_job()};
    gboolean done = start(&watching, error) && follow(&watching, error) && finish(&watching, error);

    if (watching.session)
        tell_where_it_is(&watching);
    return done;
}

const TksCommand tks_command_watch = {
    .name = "watch",
    .arguments = "SOURCE",
    .summary = N_("Measure pairs as a running board sends its records, and catch the misses"),
    .takes_pairs = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
