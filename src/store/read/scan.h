/* Which records a cursor takes. */
#pragma once

#include "store/read/profile.h"

/* The marks have an entry for each event or lane, take it unless 0, and are NULL to
 * take all. */
typedef struct {
    TksRange range;
    const guint8 *events;
    const guint8 *lanes;
    gboolean with_derived;
    gboolean with_fields;
    const guint8 *names; /* nullable: marks, by name, the only fields that will be read */
    const char *stage;   /* nullable: the name under which to report progress */
} TksScan;

static inline gboolean tks_scan_takes(const TksScan *scan, const TksSignature *signature)
{
    return (!scan->events || scan->events[signature->event]) &&
           (!scan->lanes || scan->lanes[signature->lane]);
}
