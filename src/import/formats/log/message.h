/* Splits a log message into what stays the same and its numbers. */
#pragma once

#include "store/catalog.h"

/* Sets `name` to the message with a "#" for each number, and appends the numbers to `fields` as n1,
 * n2 and so on; one written as KEY=N is also the field KEY. Digits that end a word, as in "uart0",
 * are part of that word. */
void tks_log_message_split(TksText message, TksCatalog *catalog, GString *name, GString *fields);
