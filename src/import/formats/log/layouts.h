/* The layouts of well-known logs. */
#pragma once

#include "import/formats/log/template.h"

typedef enum {
    TKS_DIALECT_ZEPHYR,
    TKS_DIALECT_ESP_IDF,
    TKS_DIALECT_DMESG,
    TKS_DIALECT_LOGCAT,
    TKS_DIALECT_SYSLOG, /* and Linux's other logs that go by the calendar */
    TKS_N_DIALECTS,
} TksDialect;

typedef struct {
    TksDialect dialect;
    const char *template;
    gboolean is_heading; /* the message is in the lines below */
} TksLogLayout;

/* The dialect's first layout that fits, or NULL. `text` has been through tks_log_clean(). */
const TksLogLayout *tks_log_line_parse(TksDialect dialect, TksText text, TksLogLine *line);
