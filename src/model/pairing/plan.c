#include "model/pairing/plan.h"

#include "base/error.h"
#include "model/recording/selector.h"
#include "store/thread-state.h"

static const char *const match_names[] = {"first", "last", "nested", "fifo"};

static void add_role(guint8 *roles, const guint8 *marks, guint count, guint8 role)
{
    for (guint i = 0; i < count; i++)
        if (!marks || marks[i])
            roles[i] |= role;
}

static gboolean add_event_role(TksPairPlan *plan, const char *selector, guint8 role, GError **error)
{
    g_autofree guint8 *events = tks_select_events(plan->recording, selector, error);

    if (events)
        add_role(plan->event_roles, events, plan->recording->catalog->events->len, role);
    return events != NULL;
}

static gboolean check_spans(const TksPairPlan *plan, GError **error)
{
    GArray *streams = plan->recording->catalog->streams;
    g_autofree char *shown = tks_text_excerpt(tks_text(plan->rule->span));

    for (guint i = 0; i < streams->len; i++) {
        const TksStream *stream = &g_array_index(streams, TksStream, i);

        if (stream->kind == TKS_KIND_SPAN && plan->event_roles[stream->event])
            return TRUE;
    }
    return tks_fail(error, TKS_ERROR_NO_MATCH,
                    _("“%s” has no durations. Pair it with --start and --end, or use --period."),
                    shown);
}

static gboolean is_of_waits(const TksPairPlan *plan)
{
    guint32 sole = tks_pair_plan_sole_event(plan, TKS_ROLE_OPENS);
    const TksEvent *event =
        sole == TKS_NONE ? NULL : tks_catalog_event(plan->recording->catalog, sole);

    return event && tks_thread_state_of_event(event->topic, event->name) > TKS_THREAD_RUNNING;
}

static gboolean choose_events(TksPairPlan *plan, GError **error)
{
    const TksPairRule *rule = plan->rule;

    if (rule->abort)
        add_event_role(plan, rule->abort, TKS_ROLE_ABORTS, NULL);
    if (rule->span) {
        plan->subject = TKS_SUBJECT_SPAN;
        if (!add_event_role(plan, rule->span, TKS_ROLE_OPENS, error))
            return FALSE;
        plan->is_waiting = is_of_waits(plan);
        return check_spans(plan, error);
    }
    if (rule->period) {
        plan->subject = TKS_SUBJECT_PERIOD;
        return add_event_role(plan, rule->period, TKS_ROLE_OPENS | TKS_ROLE_CLOSES, error);
    }
    return add_event_role(plan, rule->start, TKS_ROLE_OPENS, error) &&
           add_event_role(plan, rule->end, TKS_ROLE_CLOSES, error);
}

static gboolean choose_match(TksPairPlan *plan, GError **error)
{
    if (!plan->rule->match)
        return TRUE;
    for (plan->match = 0; plan->match < G_N_ELEMENTS(match_names); plan->match++)
        if (g_ascii_strcasecmp(plan->rule->match, match_names[plan->match]) == 0)
            return TRUE;
    return tks_fail(error, TKS_ERROR_USAGE, _("--match must be first, last, nested or fifo."));
}

/* The one place where a field's spelling changes how records pair. These are the names of Linux's
 * events, and version 1 gave them this meaning in any source, such as a table made from a trace. */
static void apply_key_conventions(TksPairPlan *plan, const char *end_name)
{
    plan->key_is_thread = g_str_equal(end_name, "pid") || g_str_has_suffix(end_name, "_pid");
    plan->key_is_cpu =
        !plan->keys_differ && (g_str_equal(end_name, "cpu") || g_str_equal(end_name, "common_cpu"));
    plan->is_waiting = plan->ends_at_switch_in = g_str_equal(end_name, "next_pid");
}

static gboolean choose_key(TksPairPlan *plan, GError **error)
{
    g_auto(GStrv) names = tks_option_split(plan->rule->key, "=");
    const char *end_name = names[0] && names[1] ? names[1] : names[0];

    if (plan->rule->key && (!names[0] || g_strv_length(names) > 2))
        return tks_fail(error, TKS_ERROR_USAGE, _("--key takes a field, or two joined by “=”."));
    if (!names[0])
        return !plan->rule->skip_running ||
               tks_fail(error, TKS_ERROR_USAGE, _("--skip-running needs --key."));
    plan->has_key = TRUE;
    plan->keys_differ = !g_str_equal(names[0], end_name);
    apply_key_conventions(plan, end_name);
    return tks_field_find(plan->recording, names[0], &plan->start_key, error) &&
           tks_field_find(plan->recording, end_name, &plan->end_key, error) &&
           (!plan->rule->skip_running ||
            (tks_field_find(plan->recording, "prev_pid", &plan->previous_thread, error) &&
             tks_field_find(plan->recording, "prev_state", &plan->previous_state, error)));
}

static gboolean ends_share_a_lane(const TksPairPlan *plan)
{
    const TksCatalog *catalog = plan->recording->catalog;
    g_autofree guint8 *seen = g_new0(guint8, catalog->lanes->len + 1);

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        seen[stream->lane] |= plan->event_roles[stream->event];
        if (seen[stream->lane] & TKS_ROLE_OPENS && seen[stream->lane] & TKS_ROLE_CLOSES)
            return TRUE;
    }
    return FALSE;
}

static gboolean choose_lanes(TksPairPlan *plan, GError **error)
{
    const TksPairRule *rule = plan->rule;
    guint count = plan->recording->catalog->lanes->len;
    g_autofree guint8 *lanes = NULL;
    g_autofree guint8 *end_lanes = NULL;

    if ((rule->lane && !(lanes = tks_select_lanes(plan->recording, rule->lane, error))) ||
        (rule->end_lane && !(end_lanes = tks_select_lanes(plan->recording, rule->end_lane, error))))
        return FALSE;
    if (plan->has_key && !end_lanes)
        plan->kept_lanes = g_steal_pointer(&lanes);
    add_role(plan->lane_roles, lanes, count, TKS_ROLE_OPENS | TKS_ROLE_ABORTS);
    add_role(plan->lane_roles, end_lanes ? end_lanes : lanes, count,
             TKS_ROLE_CLOSES | TKS_ROLE_ABORTS);
    plan->within_lanes = rule->within_lanes;
    if (rule->within_lanes || rule->across_lanes || end_lanes || plan->has_key)
        return TRUE;
    plan->within_lanes = plan->subject != TKS_SUBJECT_PAIR || ends_share_a_lane(plan);
    plan->never_share_a_lane = !plan->within_lanes;
    return TRUE;
}

/* Whether the intervals are a CPU's work, and not that of the thread that they interrupt. */
static gboolean is_of_handlers(const TksPairPlan *plan)
{
    const TksCatalog *catalog = plan->recording->catalog;

    if (plan->key_is_cpu)
        return TRUE;
    for (guint32 i = 0; i < catalog->events->len; i++)
        if (plan->event_roles[i] & TKS_ROLE_OPENS &&
            !g_str_equal(tks_catalog_event(catalog, i)->topic, "irq"))
            return FALSE;
    return TRUE;
}

/* A period starts at the previous end, a wait for the CPU at its cause, and a handler at its
 * interrupt, so none of them moves. */
static gboolean choose_wake_ups(TksPairPlan *plan, GError **error)
{
    const TksCatalog *catalog = plan->recording->catalog;
    gboolean has_wake_ups = FALSE;

    if (!plan->rule->from_wake_up || plan->subject == TKS_SUBJECT_PERIOD || plan->is_waiting ||
        is_of_handlers(plan))
        return TRUE;
    plan->thread_states = g_new0(guint8, catalog->events->len + 1);
    for (guint32 i = 0; i < catalog->events->len; i++) {
        const TksEvent *event = tks_catalog_event(catalog, i);

        if (event->counts[TKS_LOG_DERIVED] > 0)
            plan->thread_states[i] = tks_thread_state_of_event(event->topic, event->name);
        has_wake_ups |= plan->thread_states[i] == TKS_THREAD_READY;
    }
    return has_wake_ups ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("--from-wake-up needs the threads’ wake-ups, and this recording has none. On "
                      "Linux, record sched_switch and sched_waking; on an RTOS, the task hooks."));
}

static gboolean choose_grouping(TksPairPlan *plan, GError **error)
{
    const char *by = plan->rule->by;

    if (!by)
        return TRUE;
    plan->by = g_str_equal(by, "lane")   ? TKS_BY_LANE
               : g_str_equal(by, "path") ? TKS_BY_PATH
                                         : TKS_BY_FIELD;
    return plan->by != TKS_BY_FIELD || tks_field_find(plan->recording, by, &plan->by_field, error);
}

gboolean tks_percentile_parse(const char *text, guint32 *percentile, GError **error)
{
    g_autofree char *digits =
        g_strdelimit(g_strdup(text + (g_ascii_tolower(*text) == 'p')), "_", '.');
    TksNumber number;
    gint64 value = 0;

    if (!tks_number_parse(digits, strcspn(digits, "%"), '.', &number) || number.exponent < -6 ||
        !tks_number_to_int(&number, 6, &value) || value <= 0 || value > 100 * TKS_PERCENT)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("A percentile is above 0 and at most 100, with up to six decimals."));
    *percentile = (guint32)value;
    return TRUE;
}

static gboolean parse_length(const TksPairPlan *plan, const char *text, gboolean *is_set,
                             TksLength *length, GError **error)
{
    TksWide ticks = 0;

    *is_set = text != NULL;
    if (text && !tks_ticks_parse(text, &plan->recording->clock, &ticks, error))
        return FALSE;
    *length = (TksLength)ticks;
    return ticks >= 0 || tks_fail(error, TKS_ERROR_USAGE,
                                  _("A deadline or a nominal length cannot be negative."));
}

static gboolean choose_extras(TksPairPlan *plan, GError **error)
{
    TksExtras *extras = &plan->extras;
    g_auto(GStrv) percentiles = tks_option_split(plan->rule->percentile, ",; ");

    if (g_strv_length(percentiles) > TKS_MAX_PERCENTILES)
        return tks_fail(error, TKS_ERROR_LIMIT, _("At most %d percentiles can be added."),
                        TKS_MAX_PERCENTILES);
    for (char **text = percentiles; *text; text++)
        if (!tks_percentile_parse(*text, &extras->percentiles[extras->n_percentiles++], error))
            return FALSE;
    return parse_length(plan, plan->rule->deadline, &extras->has_deadline, &extras->deadline,
                        error) &&
           parse_length(plan, plan->rule->nominal, &extras->has_nominal, &extras->nominal, error);
}

/* Leaves roles only to the lanes of the sources that take part, whose losses alone count. */
static void choose_sources(TksPairPlan *plan)
{
    const TksCatalog *catalog = plan->recording->catalog;
    guint n_sources = catalog->sources->len;
    guint8 roles[TKS_MAX_SOURCES] = {0};

    for (guint i = 0; n_sources > 0 && i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        roles[tks_source_of_lane(catalog, stream->lane)] |=
            plan->event_roles[stream->event] & plan->lane_roles[stream->lane];
    }
    for (guint32 lane = 0; n_sources > 0 && lane < catalog->lanes->len; lane++)
        if (!roles[tks_source_of_lane(catalog, lane)])
            plan->lane_roles[lane] = 0;
    for (guint from = 0; !plan->within_lanes && from < n_sources; from++)
        for (guint to = 0; to < n_sources; to++)
            if (roles[from] & TKS_ROLE_OPENS && roles[to] & TKS_ROLE_CLOSES)
                tks_crossing_take_worse(&plan->crossing, tks_sources_crossing(catalog, from, to));
    plan->crosses_sources = plan->crossing.tie != TKS_TIE_AXIS;
}

TksPairPlan *tks_pair_plan_new(TksRecording *recording, const TksPairRule *rule, GError **error)
{
    g_autoptr(TksPairPlan) plan = g_new0(TksPairPlan, 1);

    plan->recording = tks_recording_ref(recording);
    plan->rule = tks_pair_rule_copy(rule);
    plan->event_roles = g_new0(guint8, recording->catalog->events->len + 1);
    plan->lane_roles = g_new0(guint8, recording->catalog->lanes->len + 1);
    if (!tks_pair_rule_check(rule, error) || !choose_match(plan, error) ||
        !choose_extras(plan, error) || !choose_events(plan, error) || !choose_key(plan, error) ||
        !choose_lanes(plan, error) || !choose_wake_ups(plan, error) ||
        !choose_grouping(plan, error) ||
        !(plan->conditions = tks_conditions_parse(recording, rule->where, error)))
        return NULL;
    choose_sources(plan);
    if (!(plan->losses = tks_losses_new(recording, plan->lane_roles, error)))
        return NULL;
    return g_steal_pointer(&plan);
}

void tks_pair_plan_free(TksPairPlan *plan)
{
    g_clear_pointer(&plan->conditions, g_array_unref);
    g_free(plan->event_roles);
    g_free(plan->lane_roles);
    g_free(plan->kept_lanes);
    g_free(plan->thread_states);
    g_clear_pointer(&plan->losses, tks_losses_free);
    tks_pair_rule_free(plan->rule);
    tks_recording_unref(plan->recording);
    g_free(plan);
}

guint32 tks_pair_plan_sole_event(const TksPairPlan *plan, guint role)
{
    guint32 found = TKS_NONE;

    for (guint32 i = 0; i < plan->recording->catalog->events->len; i++) {
        if (!(plan->event_roles[i] & role))
            continue;
        if (found != TKS_NONE)
            return TKS_NONE;
        found = i;
    }
    return found;
}

gboolean tks_pair_plan_has_rule(const TksPairPlan *plan, const TksPairRule *rule)
{
    for (const TksOption *option = tks_pair_option_table; option->name; option++)
        if (g_strcmp0(tks_option_get(option, plan->rule), tks_option_get(option, rule)) != 0)
            return FALSE;
    return TRUE;
}

static gboolean lanes_keep_names(const TksRecording *earlier, const TksRecording *later)
{
    for (guint32 lane = 0; lane < earlier->catalog->lanes->len; lane++)
        if (!g_str_equal(tks_recording_lane_name(earlier, lane),
                         tks_recording_lane_name(later, lane)))
            return FALSE;
    return TRUE;
}

static gboolean field_continues(const TksPairPlan *earlier, const TksPairPlan *later,
                                TksField before, TksField after)
{
    return before.name == after.name && before.implied == after.implied &&
           (after.implied != TKS_IMPLIED_LANE ||
            lanes_keep_names(earlier->recording, later->recording));
}

static gboolean fields_continue(const TksPairPlan *earlier, const TksPairPlan *later)
{
    for (guint i = 0; i < later->conditions->len; i++)
        if (!field_continues(earlier, later,
                             g_array_index(earlier->conditions, TksCondition, i).field,
                             g_array_index(later->conditions, TksCondition, i).field))
            return FALSE;
    for (guint i = 0; later->by == TKS_BY_PATH && i < earlier->recording->catalog->events->len; i++)
        if (!g_str_equal(earlier->recording->event_names[i].full,
                         later->recording->event_names[i].full))
            return FALSE;
    return field_continues(earlier, later, earlier->start_key, later->start_key) &&
           field_continues(earlier, later, earlier->end_key, later->end_key) &&
           field_continues(earlier, later, earlier->by_field, later->by_field);
}

gboolean tks_pair_plan_continues(const TksPairPlan *earlier, const TksPairPlan *later)
{
    const TksRecording *before = earlier->recording, *after = later->recording;
    guint n_lanes = before->catalog->lanes->len;

    return tks_pair_plan_has_rule(earlier, later->rule) &&
           memcmp(earlier->event_roles, later->event_roles, before->catalog->events->len) == 0 &&
           memcmp(earlier->lane_roles, later->lane_roles, n_lanes) == 0 &&
           (!later->kept_lanes || memcmp(earlier->kept_lanes, later->kept_lanes, n_lanes) == 0) &&
           memcmp(before->overheads, after->overheads, n_lanes * sizeof(TksLength)) == 0 &&
           before->threads_migrate == after->threads_migrate &&
           before->clock.ticks == after->clock.ticks &&
           before->clock.seconds == after->clock.seconds &&
           earlier->within_lanes == later->within_lanes && fields_continue(earlier, later);
}
