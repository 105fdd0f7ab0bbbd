#include "model/pairing/describe.h"

#include <glib/gi18n.h>

/* The event's present name if the selector means just one, so that "0:2" follows its naming. */
static const char *name_of(const TksPairPlan *plan, guint8 role, const char *selector)
{
    guint32 event = tks_pair_plan_sole_event(plan, role);
    const TksEventName *names;

    if (event == TKS_NONE)
        return selector;
    names = &plan->recording->event_names[event];
    return g_ascii_isdigit(*names->name) ? names->full : names->name;
}

static void append_subject(GString *text, const TksPairPlan *plan)
{
    const TksPairRule *rule = plan->rule;

    if (rule->span)
        g_string_append_printf(text, _("Spans of %s"), name_of(plan, TKS_ROLE_OPENS, rule->span));
    else if (rule->period)
        g_string_append_printf(text, _("Period of %s"),
                               name_of(plan, TKS_ROLE_OPENS, rule->period));
    else
        g_string_append_printf(text, "%s → %s", name_of(plan, TKS_ROLE_OPENS, rule->start),
                               name_of(plan, TKS_ROLE_CLOSES, rule->end));
}

static void append_matching(GString *text, const TksPairPlan *plan)
{
    const TksPairRule *rule = plan->rule;

    if (rule->key)
        g_string_append_printf(text, _(", matched by %s"), rule->key);
    if (rule->lane)
        g_string_append_printf(text, _(", in lane %s"), rule->lane);
    if (rule->end_lane)
        g_string_append_printf(text, _(", ending in lane %s"), rule->end_lane);
    if (!rule->key && !rule->lane && !rule->end_lane && !rule->span)
        g_string_append(text, plan->within_lanes ? _(", in each lane") : _(", across lanes"));
    if (plan->match != TKS_MATCH_FIRST)
        g_string_append_printf(text, _(", match %s"), rule->match);
    if (plan->thread_states)
        g_string_append(text, _(", from the wake-up"));
    if (rule->abort)
        g_string_append_printf(text, _(", aborted by %s"), rule->abort);
    if (rule->where)
        g_string_append_printf(text, _(", where %s"), rule->where);
}

static void append_overhead(GString *text, const TksPairPlan *plan)
{
    const TksCatalog *catalog = plan->recording->catalog;
    guint8 role = plan->subject == TKS_SUBJECT_SPAN ? TKS_ROLE_OPENS : TKS_ROLE_CLOSES;
    TksLength least = G_MAXUINT64;
    TksLength most = 0;
    g_autofree char *amount = NULL;

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        if (plan->event_roles[stream->event] & plan->lane_roles[stream->lane] & role) {
            least = MIN(least, plan->recording->overheads[stream->lane]);
            most = MAX(most, plan->recording->overheads[stream->lane]);
        }
    }
    if (most == 0 || plan->rule->raw || plan->subject == TKS_SUBJECT_PERIOD)
        return;
    g_string_append(text, " · ");
    amount = tks_format_length(&(TksClock){.kind = plan->recording->clock.kind}, most);
    if (plan->rule->overhead_all)
        g_string_append(text, _("every checkpoint’s overhead removed"));
    else if (least != most || plan->recording->clock.kind == TKS_TICK_TIME)
        g_string_append(text, _("each lane’s overhead removed"));
    else
        g_string_append_printf(text, _("%s of overhead removed"), amount);
}

char *tks_pair_plan_describe(const TksPairPlan *plan)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_subject(text, plan);
    append_matching(text, plan);
    append_overhead(text, plan);
    return tks_text_printable(text->str);
}
