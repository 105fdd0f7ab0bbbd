/* Writes protobuf messages. */
#pragma once

#include <glib.h>

/* Fields by number, between blanks: 8=100 is a varint, 47#5 a fixed64, 44:1.5 a double, 23'name' a
 * text, 1[10 20] packed varints, and 11{ ... } a message. */
void proto_append(GString *bytes, const char *format, ...) G_GNUC_PRINTF(2, 3);

void proto_append_bytes(GString *bytes, guint number, gconstpointer data, gsize size);
