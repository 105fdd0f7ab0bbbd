/* A pair's rule, resolved against a recording. */
#pragma once

#include "model/recording/losses.h"
#include "model/records/condition.h"

#define TKS_MAX_PERCENTILES 16

/* In millionths of a percent. */
#define TKS_PERCENT 1000000

typedef enum {
    TKS_SUBJECT_PAIR,
    TKS_SUBJECT_PERIOD,
    TKS_SUBJECT_SPAN,
} TksSubject;

typedef enum {
    TKS_MATCH_FIRST,
    TKS_MATCH_LAST,
    TKS_MATCH_NESTED,
    TKS_MATCH_FIFO,
} TksMatch;

typedef enum {
    TKS_BY_NOTHING,
    TKS_BY_FIELD,
    TKS_BY_LANE,
    TKS_BY_PATH,
} TksGrouping;

enum {
    TKS_ROLE_OPENS = 1 << 0,
    TKS_ROLE_CLOSES = 1 << 1,
    TKS_ROLE_ABORTS = 1 << 2,
};

/* What to work out beyond the usual statistics. */
typedef struct {
    gboolean has_deadline;
    gboolean has_nominal;
    TksLength deadline;
    TksLength nominal;
    guint n_percentiles;
    guint32 percentiles[TKS_MAX_PERCENTILES];
} TksExtras;

typedef struct {
    TksRecording *recording;
    TksPairRule *rule;
    TksSubject subject;
    TksMatch match;

    guint8 *event_roles; /* by event */
    guint8 *lane_roles;  /* by lane: the roles that records there may take */
    guint8 *kept_lanes;  /* nullable: marks the intervals' lanes that count */
    gboolean within_lanes;
    gboolean never_share_a_lane; /* which is why they are matched across lanes */

    gboolean is_waiting; /* its intervals are a thread's waits, and no work */
    guint8
        *thread_states; /* NULL unless starts move back to a wake-up: by event, a TksThreadState */

    gboolean has_key;
    gboolean keys_differ;
    gboolean key_is_thread; /* so 0 is another key on each CPU */
    gboolean key_is_cpu;
    gboolean ends_at_switch_in; /* the interval's lane is that of the thread that waited */
    TksField start_key;
    TksField end_key;
    TksField previous_thread; /* these two for `skip_running` */
    TksField previous_state;

    GArray *conditions;
    TksGrouping by;
    TksField by_field;
    TksExtras extras;
    gboolean crosses_sources;
    TksCrossing crossing; /* between the clocks of its starts and its ends */
    TksLosses *losses;    /* those that concern its lanes */
} TksPairPlan;

/* `rule` is complete: its `pair` and `chain` were resolved by tks_pairs_resolve(). */
TksPairPlan *tks_pair_plan_new(TksRecording *recording, const TksPairRule *rule, GError **error);
void tks_pair_plan_free(TksPairPlan *plan);

/* Whether `later`, for a recording with the same events and lanes and perhaps more, would decide
 * about the earlier one's records as that did. */
gboolean tks_pair_plan_continues(const TksPairPlan *earlier, const TksPairPlan *later);

/* Whether the plan is for a rule with these options. */
gboolean tks_pair_plan_has_rule(const TksPairPlan *plan, const TksPairRule *rule);

/* The event that has this role; TKS_NONE if several have, or none. */
guint32 tks_pair_plan_sole_event(const TksPairPlan *plan, guint role);

/* "99.9" or "p99.9". */
gboolean tks_percentile_parse(const char *text, guint32 *percentile, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPairPlan, tks_pair_plan_free)
