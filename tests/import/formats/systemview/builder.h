/* Writes SystemView packets. */
#pragma once

#include <glib.h>

/* Packets between semicolons, each an id, its payload and a delta: "9 1 5 'main' +0; 4 1 +20".
 * "sync" stands for the ten zeros. */
void sysview_append(GString *bytes, const char *format, ...) G_GNUC_PRINTF(2, 3);
