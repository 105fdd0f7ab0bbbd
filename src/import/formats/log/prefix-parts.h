/* What the parsers of time prefixes share. Unlike the lexer's, a failure may use up text. */
#pragma once

#include "import/formats/log/prefixes.h"
#include "import/text/lex.h"

TksText tks_prefix_take_span(TksText *text, const char *bytes);

/* HH:MM:SS.FRACTION. */
gboolean tks_prefix_take_clock(TksText *text, TksTime *time);

gboolean tks_prefix_take_level(TksText *text, const char *letters, TksLogLine *line);

/* Whether the line's month and day exist, in its year if it has one. */
gboolean tks_prefix_has_valid_date(const TksLogLine *line);

/* "TOPIC: MESSAGE", or just a message. */
void tks_prefix_split_topic(TksText text, gboolean may_have_blanks, TksLogLine *line);

gboolean tks_prefix_parse_dmesg(TksText text, TksLogLine *line);
gboolean tks_prefix_parse_syslog(TksText text, TksLogLine *line);
gboolean tks_prefix_parse_logcat(TksText text, TksLogLine *line);
