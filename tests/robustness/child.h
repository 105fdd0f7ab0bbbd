/* tickscope-cli under conditions that a test sets. */
#pragma once

#include "support/support.h"

typedef struct {
    guint64 file_size;      /* if not 0, no file can grow beyond it, as on a full disk */
    guint64 killed_at;      /* if not 0, it is killed at that point: see killer.c */
    const char *locale_dir; /* nullable: holds the locale de_DE.UTF-8, which it then runs in */
} TksTestConditions;

/* Memory and processor time are always capped, unless a sanitizer needs them. The status is the
 * negated signal if one ended it. `arguments` end with NULL. */
TksTestRun *tks_test_run_under(TksTestConditions conditions, const char *const *arguments);

#define TKS_TEST_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A file's contents, or NULL if there is none. */
GBytes *tks_test_read(const char *path);

/* A table in which `count` calls of varying length go from "start" to "end", with fields. */
const char *tks_test_write_calls(const char *name, guint count);
