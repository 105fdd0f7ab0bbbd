/* Serial ports. */
#pragma once

#include <glib.h>

#define TKS_USUAL_BAUD "115200"

gboolean tks_serial_check_baud(const char *baud, GError **error);

/* Raw bytes, 8N1, without flow control. `baud` has passed the check. FALSE with errno set. */
gboolean tks_serial_configure(int fd, const char *baud);

/* By its name, since opening a port may reset the board. */
gboolean tks_serial_is_port(const char *path);

/* The paths of this machine's ports, by the names that last over a replug where they have one. */
GStrv tks_serial_list_ports(void);
