/* The other end of a watched source: a pseudo-terminal, a loopback socket, or firmware in QEMU. */
#pragma once

#include "support/support.h"

#include <gio/gio.h>

/* Returns the board's end. `port` becomes a link to the other, as udev makes them. */
int tks_test_plug_in(const char *port);

/* `source` gets "tcp:127.0.0.1:PORT". */
GSocket *tks_test_listen(char **source);

void tks_test_send(int fd, const char *text);

/* Rows of "time_us,event": a start every millisecond, and its end 50 µs later. In the slow one, an
 * event "dma" comes between, and the end 300 µs later. Number 0 brings the heading. */
void tks_test_send_rows(int fd, guint from, guint to, guint slow);

/* The example firmware, which starts once the socket is connected to and ends by itself. NULL,
 * with the test skipped, if it cannot be built or run here. */
GSubprocess *tks_test_start_qemu(GSocket *socket);
