/* The time prefixes of well-known logs. */
#pragma once

#include "base/text.h"
#include "base/ticks.h"

typedef enum {
    TKS_DIALECT_ZEPHYR,
    TKS_DIALECT_ESP_IDF,
    TKS_DIALECT_DMESG,
    TKS_DIALECT_LOGCAT,
    TKS_DIALECT_SYSLOG, /* and Linux's other logs that go by the calendar */
    TKS_N_DIALECTS,
} TksDialect;

/* Any of the texts may be empty. */
typedef struct {
    TksTime time; /* ns; with a month, since that day's midnight */
    gint64 year;  /* these three are 0 if they are not given */
    gint64 month;
    gint64 day;
    TksText process;
    TksText thread;
    TksText level;
    TksText topic;
    TksText message;
} TksLogLine;

/* `text` has been through tks_log_clean(). */
gboolean tks_log_line_parse(TksDialect dialect, TksText text, TksLogLine *line);
