/* libtraceevent trusts its input. These let through only what it can parse and print without
 * dividing by zero or reading beyond TKS_PRINT_REACH bytes from the start of a record. */
#pragma once

#include "base/text.h"

#include <event-parse.h>

#define TKS_MAX_PRINTED_RECORD (64 << 10)
#define TKS_PRINT_REACH (4 * TKS_MAX_PRINTED_RECORD)

/* Before parsing: whether the text of an event's format is well formed. */
gboolean tks_print_format_is_parsable(TksText format);

/* Whether no conversion asks for an enormous width. */
gboolean tks_printf_format_is_safe(TksText format);

/* After parsing. Adds to `counts` the fields that serve as lengths or indexes. */
gboolean tks_print_format_is_safe(const struct tep_event *event, GPtrArray *counts);

/* For each record. */
gboolean tks_print_counts_are_safe(const GPtrArray *counts, const guint8 *record);
