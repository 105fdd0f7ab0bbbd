/* Lines of text among the recorder's records. They have no time of their own. */
#pragma once

#include "import/trackers/sink.h"

typedef struct TksPrintedLines TksPrintedLines;

TksPrintedLines *tks_printed_lines_new(TksSink *sink);
void tks_printed_lines_free(TksPrintedLines *lines);

/* To know which words vary takes a pass over all lines, before any is added. Ending it rewinds the
 * input. */
gboolean tks_printed_lines_need_survey(const TksPrintedLines *lines);
void tks_printed_lines_survey(TksPrintedLines *lines, TksText line);
void tks_printed_lines_end_survey(TksPrintedLines *lines);

/* Keeps a line until it is placed. */
void tks_printed_lines_add(TksPrintedLines *lines, TksText line, TksPlace place);

/* Makes a checkpoint of each line that is kept, as of a log's message. */
void tks_printed_lines_place(TksPrintedLines *lines, TksTime time);
