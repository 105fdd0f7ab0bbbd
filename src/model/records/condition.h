/* A test of a field, as --where gives it: "next_prio < 100", "comm ~ kworker*". */
#pragma once

#include "model/recording/field.h"

#define TKS_MAX_CONDITIONS 32

typedef struct {
    TksField field;
    guint accepted; /* a bit each for less, equal and greater; 0 for a glob */
    char *text;
    TksValue value;   /* a number if `text` is one */
    gboolean is_time; /* `text` is a number with a unit of time */
    TksWide femtoseconds;
} TksCondition;

/* TksCondition, from a nullable list separated by semicolons. A value in quotes is text, and may
 * hold semicolons. */
GArray *tks_conditions_parse(const TksRecording *recording, const char *list, GError **error);

/* A missing value fits no condition. A number and a text are only ever unequal. A time is
 * compared with the values that have a unit of time, whichever it is. */
gboolean tks_condition_holds(const TksCondition *condition, const TksValue *value);

gboolean tks_conditions_hold(GArray *conditions, TksFieldReader *reader, const TksRecord *record);
gboolean tks_conditions_need_fields(GArray *conditions);
