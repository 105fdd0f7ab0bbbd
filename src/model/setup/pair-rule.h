/* A pair's options as the user wrote them, in a setup file or on the command line. */
#pragma once

#include "base/option.h"

/* Where a pair stands in a list that people read, from the top. */
typedef enum {
    TKS_PROMINENCE_OWN,       /* asked for, or made of the user's own spans and checkpoints */
    TKS_PROMINENCE_REAL_TIME, /* a real-time thread's wake-ups */
    TKS_PROMINENCE_FOLDED,    /* the system's latencies, and what occurs once or twice */
    TKS_PROMINENCE_HIDDEN,    /* a thread state pooled over all threads, or a rare span */
    TKS_PROMINENCE_UNLISTED,  /* a span that is lighter than those listed */
} TksProminence;

typedef struct {
    char *name;
    char *pair; /* the defined or suggested pair that this one starts from */

    /* What to measure: one of start and end, period, span or chain. */
    char *start;
    char *end;
    char *period;
    char *span;
    char *chain;

    char *match;
    char *key;
    char *lane;
    char *end_lane;
    char *abort;
    gboolean within_lanes;
    gboolean across_lanes;
    gboolean skip_running; /* drops a start when sched_switch leaves its thread runnable */
    gboolean from_wake_up;
    char *where; /* a list */
    char *by;

    gboolean raw;
    gboolean overhead_all;
    char *deadline;
    char *nominal;
    char *percentile; /* a list */
    char *budget;     /* a list */

    /* No options: they are 0 unless the rule is a suggestion that nobody has named. */
    TksProminence prominence;
    gboolean is_additional; /* of a kind that version 1 did not suggest */
} TksPairRule;

extern const TksOption tks_pair_option_table[];

TksPairRule *tks_pair_rule_new(const char *name);
TksPairRule *tks_pair_rule_copy(const TksPairRule *rule);
void tks_pair_rule_free(TksPairRule *rule);

/* An empty array that frees its rules. */
GPtrArray *tks_pair_rules_new(void);

/* Whether it says what to measure, rather than only how. */
gboolean tks_pair_rule_has_subject(const TksPairRule *rule);

/* Copies what is set in `changes`, apart from its name. Conditions add up. */
void tks_pair_rule_overlay(TksPairRule *rule, const TksPairRule *changes);

/* Replaces each event selector that is a key of `renames` by its value. A chain cannot take a name
 * with a comma, and keeps the old one. */
void tks_pair_rule_rename_events(TksPairRule *rule, GHashTable *renames);

/* Checks that the options go together; the recording is not consulted. */
gboolean tks_pair_rule_check(const TksPairRule *rule, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPairRule, tks_pair_rule_free)
