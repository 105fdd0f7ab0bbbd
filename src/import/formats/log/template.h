/* Matches the start of a log's line against a template, such as "[%s] %o: ".
 *
 *   blank    one or more blanks, or the line's end     {a|b|}  the first of these that lets the
 * rest fit _        any blanks, or none                       $       the line's end
 *
 * Anything else stands for itself, except the parts that start with %, which template.c lists. */
#pragma once

#include "base/text.h"
#include "base/ticks.h"

typedef enum {
    TKS_STAMP_TIME,        /* ns since the boot or since 1970; with a month, since midnight */
    TKS_STAMP_TIME_OF_DAY, /* ns since midnight */
    TKS_STAMP_UPTIME,      /* ns since the boot, in a log that may also have the system's time */
    TKS_STAMP_TICKS,
} TksStampKind;

/* What a template found. Any of the texts may be empty. */
typedef struct {
    TksStampKind kind;
    TksTime time;
    TksTime delta; /* since the line before, or -1 */
    gint32 year;   /* year, month and day are 0 if they are not given */
    gint32 month;
    gint32 day;
    gint32 count;
    TksText process;
    TksText thread;
    TksText lane; /* the name of a thread that has no id; its data is NULL if there is none */
    TksText cpu;
    TksText level;
    TksText topic;
    TksText message; /* what follows the template */
} TksLogLine;

gboolean tks_template_match(const char *template, TksText text, TksLogLine *line);
