/* A setup's [source NAME] and [sync NAME], as the user wrote them. */
#pragma once

#include "import/reader/options.h"

typedef struct {
    char *name;
    char *file;
    char *offset;
    TksImportOptions import;
} TksSourceRule;

typedef struct {
    char *name;
    char *from;
    char *to;
    char *key;
    gboolean same_instant;
} TksSyncRule;

/* A source also takes the import options. */
extern const TksOption tks_source_option_table[];
extern const TksOption tks_sync_option_table[];

GPtrArray *tks_source_rules_new(void);
GPtrArray *tks_sync_rules_new(void);

/* Each appends a rule that has only its name. */
TksSourceRule *tks_source_rules_add(GPtrArray *rules, const char *name);
TksSyncRule *tks_sync_rules_add(GPtrArray *rules, const char *name);

/* Each appends a copy. */
void tks_source_rules_add_copy(GPtrArray *rules, const TksSourceRule *rule);
void tks_sync_rules_add_copy(GPtrArray *rules, const TksSyncRule *rule);
