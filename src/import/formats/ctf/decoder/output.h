/* Turns libbabeltrace2's messages into ours. */
#pragma once

#include "import/formats/ctf/messages.h"

#include <babeltrace2/babeltrace.h>

typedef struct TksCtfOutput TksCtfOutput;

TksCtfOutput *tks_ctf_output_new(void);
void tks_ctf_output_free(TksCtfOutput *output);

void tks_ctf_output_message(TksCtfOutput *output, const bt_message *message);

/* Sends what is still pending. A signal handler may call it. */
void tks_ctf_flush(void);

/* Sends it at once. */
void tks_ctf_send_text(TksCtfMessageType type, guint64 count, const char *text);

/* Sends the first cause of the library's current error, and clears that. */
void tks_ctf_send_error(TksCtfMessageType type);
