/* Standard output for results, and standard error for notes, errors and progress. Text is written
 * as UTF-8 whatever the locale. */
#pragma once

#include "base/job.h"

/* Text from a recording must have been made printable. */
void tks_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "label: message" on standard error, made printable. */
void tks_print_message(const char *label, const char *message);

/* Shows the progress of long work if standard error is a terminal. The first interrupt cancels it,
 * so that drafts are removed; a second ends the program at once. */
const TksJob *tks_terminal_job(void);

/* For work that has no end of its own. The next interrupt cancels only this job, so the program
 * goes on to finish in order. */
const TksJob *tks_terminal_open_ended_job(void);

void tks_terminal_flush(void);

/* Whether standard output is a terminal that can redraw. */
gboolean tks_terminal_has_screen(void);

/* What is printed between these is cut to the screen, and goes again when anything else is. */
void tks_terminal_begin_panel(void);
void tks_terminal_end_panel(void);

/* Fails if the results could not all be written. After an interrupt it does not return. */
gboolean tks_terminal_finish(GError **error);

/* Makes tks_print() use standard error, as a file is about to be written to standard output. */
void tks_terminal_leave_stdout(void);
