/* The regular expression of --pattern, and a preview of what it finds. */
#pragma once

#include "base/text.h"
#include "import/options.h"

typedef struct {
    GRegex *regex;
    GStrv groups; /* their names, as they first appear */
} TksPattern;

/* Fails unless it is valid and has a group `time` or `duration`. */
TksPattern *tks_pattern_new(const char *text, GError **error);
void tks_pattern_free(TksPattern *pattern);

/* What the group matched in `line`, without blanks around it; empty if it took no part. */
TksText tks_pattern_fetch(const GMatchInfo *match, TksText line, const char *group);

/* The first lines of a file that are not blank, as a pattern sees them: valid UTF-8 with no control
 * codes but tabs. It reads the file, so call it once and off the main thread. `encoding` is
 * nullable. */
GStrv tks_pattern_sample_lines(const char *path, const char *encoding, guint max_lines,
                               GError **error);

/* For one of those lines: a text for each of the pattern's groups, or NULL if it does not match. */
GStrv tks_pattern_preview(const TksPattern *pattern, const char *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPattern, tks_pattern_free)
