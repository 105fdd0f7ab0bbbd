/* The lines of `perf script`. */
#pragma once

#include "store/record.h"

typedef struct {
    TksText command;
    TksText process; /* may be empty */
    TksText thread;
    gint64 cpu; /* or TKS_NO_CPU */
    TksTime time;
    gboolean is_unpadded;
    TksText period; /* may be empty */
    TksText event;  /* may be empty */
    TksText rest;   /* a frame or a tracepoint's text; may be empty */
} TksScriptHeader;

/* "COMM [PID/]TID [[CPU]] SECONDS: [PERIOD] EVENT: REST". */
gboolean tks_script_parse_header(TksText line, TksScriptHeader *header);

/* "ADDRESS SYMBOL+OFFSET (OBJECT)", of which only the address is sure to be there. */
gboolean tks_script_parse_frame(TksText text, TksText *address, TksText *symbol, TksText *object);

/* With the column `addr`, a data address and perhaps its symbol come before the sample's frame.
 * Takes them off and returns that address, or an empty text if there is just one. */
TksText tks_script_take_address(TksText *text);
