/* The text in which the kernel describes an event's record. */
#pragma once

#include "import/linux/fields.h"
#include "store/catalog.h"

gboolean tks_event_format_identify(TksText format, TksText *name, guint16 *id);

/* The event's own fields, then common_pid and the flags. Adds their names to the catalog. */
TksLayout *tks_event_format_layout(TksText format, gboolean big_endian, guint long_size,
                                   TksCatalog *catalog);

/* The letter that sched_switch prints for each bit of prev_state, or NUL. Returns those bits. */
guint64 tks_event_format_state_letters(TksText format, char letters[64]);
