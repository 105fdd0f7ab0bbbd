/* Finds a table's heading, and the role of each column. */
#pragma once

#include "import/reader/reader.h"
#include "import/text/cells.h"

typedef enum {
    TKS_ROLE_TIME,
    TKS_ROLE_EVENT,
    TKS_ROLE_TAG,
    TKS_ROLE_TOPIC,
    TKS_ROLE_LANE,
    TKS_ROLE_DURATION,
    TKS_ROLE_VALUE,
    TKS_N_ROLES,
} TksRole;

typedef struct {
    enum {
        TKS_SCALE_UNSTATED,
        TKS_SCALE_TICKS,
        TKS_SCALE_CYCLES,
        TKS_SCALE_SECONDS,
    } kind;
    int exponent; /* of a second */
} TksScale;

typedef struct {
    guint64 line;
    guint64 last_line; /* a quoted name may hold line breaks */
    gboolean is_too_wide;
    char separator;
    GStrv names;
    guint32 columns[TKS_N_ROLES]; /* or TKS_NONE */
    guint32 rivals[TKS_N_ROLES];  /* another column that could have had the role, or TKS_NONE */
    gboolean is_time_in_doubt;    /* two columns are equally likely to be the time */
    TksScale time_scale;
    TksScale duration_scale;
} TksHeading;

/* Reads a unit: "us", "cycles", "ticks". */
gboolean tks_scale_parse(const char *text, TksScale *scale);

/* Looks in `head` for the first line that has the needed columns, as `columns` (the option, or
 * NULL) directs. Failing that, it gives the line that looks most like a heading, so that the user
 * can be told what it lacks; `names` is NULL if no line looks like one. */
gboolean tks_heading_find(TksText head, const char *columns, TksHeading *heading, GError **error);
void tks_heading_clear(TksHeading *heading);

gboolean tks_heading_is_complete(const TksHeading *heading);

typedef enum {
    TKS_NO_HEADING,
    TKS_SAME_HEADING,
    TKS_OTHER_HEADING,
} TksRepetition;

/* Whether a later row is a heading too, as where files were joined. */
TksRepetition tks_heading_compare_row(const TksHeading *heading, const TksCells *row,
                                      const char *columns);

/* Fails with TKS_ERROR_COLUMNS and what to do about it, unless the table can be read one way. */
gboolean tks_heading_check(const TksHeading *heading, const char *columns, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksHeading, tks_heading_clear)
