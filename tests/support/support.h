/* What most tests need. Every function asserts its own success. */
#pragma once

#include "model/latency/latency.h"

/* With open descriptors GLib need not fork, which is slow in a large sanitized process. */
#define TKS_TEST_SPAWN (G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN)

/* Instead of g_test_init(). Each test gets its own home, cache and temporary folders. */
void tks_test_init(int *argc, char ***argv);

/* A generator with a fixed seed, unless $TKS_TEST_SEED gives another. */
GRand *tks_test_rand(void);

/* The path of tests/fixtures/NAME; it lasts until the test ends. */
const char *tks_test_fixture(const char *name);

/* A path in the test's own folder; it lasts until the test ends. */
const char *tks_test_path(const char *name);

/* Writes such a file; a size of -1 takes a string. */
const char *tks_test_write(const char *name, gconstpointer data, gssize size);

/* `setup` is nullable: the text of a setup file, where "[import]" is implied at the start. */
TksRecording *tks_test_try_open(const char *path, const char *setup, GError **error);
TksRecording *tks_test_open(const char *path, const char *setup);
TksRecording *tks_test_open_text(const char *text, const char *setup);

/* Asserts that opening fails with a message that matches the regular expression. */
void tks_test_assert_refused(const char *path, const char *setup, const char *pattern);

/* The count of the note of that kind, or 0. */
guint64 tks_test_note_count(const TksRecording *recording, const char *kind);

/* A line for each record: "TIME EVENT LANE", then " +DURATION", " +open" or " missing", then its
 * fields. With an `event`, derived records are included. */
char *tks_test_dump(TksRecording *recording, const char *event);

/* Compares such a dump, from which every "cpu=0" is left out. */
void tks_test_assert_dump(TksRecording *recording, const char *event, const char *expected);

/* `options` are the lines of a [pair] section, as in "start = a\nend = b". */
TksIntervals *tks_test_pair(TksRecording *recording, const char *options);
TksLatency *tks_test_measure(TksRecording *recording, const char *options);

typedef struct {
    int status;
    char *out;
    char *err;
} TksTestRun;

/* Runs tickscope-cli with the arguments, up to a NULL. */
TksTestRun *tks_test_cli(const char *first, ...) G_GNUC_NULL_TERMINATED;
void tks_test_run_free(TksTestRun *run);

/* A value of the run's JSON as text, by a path such as "pairs.0.max"; "pairs.#" is the length and
 * null is "null". It lasts until the test ends. */
const char *tks_test_json(const TksTestRun *run, const char *path);

#define tks_assert_matches(text, pattern)                                                          \
    G_STMT_START                                                                                   \
    {                                                                                              \
        if (!g_regex_match_simple((pattern), (text), G_REGEX_DOTALL, 0))                           \
            g_assert_cmpstr((text), ==, (pattern));                                                \
    }                                                                                              \
    G_STMT_END

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTestRun, tks_test_run_free)
