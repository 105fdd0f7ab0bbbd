/* Splits a log's messages into what stays the same, which names the event, and what varies.
 *
 * The name has a "#" for each number, and the numbers are the fields n1, n2 and so on. One written
 * as KEY=N is also the field KEY. Digits that end a word, as in "uart0", are part of that word.
 *
 * Words that vary are treated like numbers. To know them takes the whole log, so when the first
 * shows, the log is read again with a survey first. The top reparse flag says so. */
#pragma once

#include "import/reader/reader.h"

typedef struct TksMessages TksMessages;

TksMessages *tks_messages_new(TksImport *import);
void tks_messages_free(TksMessages *messages);

/* If so, give every message to tks_messages_survey(). Ending the survey rewinds the input. */
gboolean tks_messages_need_survey(const TksMessages *messages);
void tks_messages_survey(TksMessages *messages, TksText topic, TksText message);
void tks_messages_end_survey(TksMessages *messages);

/* Sets the event and appends to `fields`. It may ask to read again. */
gboolean tks_messages_split(TksMessages *messages, TksText topic, TksText message, guint32 *event,
                            GString *fields, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksMessages, tks_messages_free)
