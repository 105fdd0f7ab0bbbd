/* The regular expression of --pattern. */
#pragma once

#include "base/text.h"

typedef struct {
    GRegex *regex;
    GStrv groups; /* their names, as they first appear */
} TksPattern;

/* Fails unless it is valid and has a group `time` or `duration`. */
TksPattern *tks_pattern_new(const char *text, GError **error);
void tks_pattern_free(TksPattern *pattern);

/* What the group matched in `line`, without blanks around it; empty if it took no part. */
TksText tks_pattern_fetch(const GMatchInfo *match, TksText line, const char *group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPattern, tks_pattern_free)
