/* What a command of tickscope-cli implements, and what it is given. */
#pragma once

#include "base/error.h"
#include "model/latency/latency.h"
#include "model/pairing/pairs.h"

typedef enum {
    TKS_EXIT_DONE = 0,
    TKS_EXIT_BUDGET_FAILED = 1,
    TKS_EXIT_BAD_INPUT = 2,
} TksExitStatus;

typedef struct {
    GStrv arguments;
    gpointer options; /* the command's own struct */
    gboolean json;
    char *setup_path;
    TksSetup *flags;
    TksPairRule *pair; /* its `pair` and `span` are in the two lists instead */
    GPtrArray *pair_names;
    GPtrArray *span_names;
    TksSuggestions suggestions; /* the command's */
    char *from;
    char *to;
    const TksJob *job;
    TksExitStatus status; /* for a command that succeeds */
} TksInvocation;

typedef struct {
    const char *name;
    const char *arguments; /* "FILE QUERY": there must be as many */
    const char *summary;   /* marked for translation */
    gboolean takes_pairs;
    TksSuggestions suggestions; /* which of them it takes where no pair is named */
    gboolean takes_range;
    const TksOption *options; /* nullable; "output" is also -o */
    gsize options_size;
    gboolean (*run)(TksInvocation *invocation, GError **error);
} TksCommand;

/* Ends with NULL. */
extern const TksCommand *const tks_commands[];

/* Opens a recording with the import options, and prints its notes. */
TksRecording *tks_invocation_open(const TksInvocation *invocation, const char *path,
                                  GError **error);
void tks_print_notes(const TksRecording *recording);
void tks_print_remarks(const TksLatency *latency);

/* --from and --to; an edge that is not given stays as in `range`. */
gboolean tks_invocation_range(const TksInvocation *invocation, const TksRecording *recording,
                              TksRange *range, GError **error);

/* Whether the pair options say what to measure. */
gboolean tks_invocation_names_pairs(const TksInvocation *invocation);

/* What the pair options ask for. It borrows from the invocation. */
TksPairRequest tks_invocation_request(const TksInvocation *invocation);

/* The rules that the pair options ask for. With `required`, having none is an error. */
GPtrArray *tks_invocation_rules(const TksInvocation *invocation, const TksRecording *recording,
                                gboolean required, GError **error);

const char *tks_no_pair_message(void);

/* A TksLatency for each rule, over --from and --to. Prints their remarks. */
GPtrArray *tks_invocation_measure(const TksInvocation *invocation, TksRecording *recording,
                                  GPtrArray *rules, GError **error);

/* The one pair to explain. Of several, in the window's order, it is the first that has several
 * intervals, else the first that has one; a note says which. */
TksLatency *tks_invocation_measure_one(const TksInvocation *invocation, TksRecording *recording,
                                       GError **error);

/* Fails if `output` is the recording `input`, or a file that is read with it. */
gboolean tks_invocation_guard_input(const TksInvocation *invocation, const char *input,
                                    const char *output, GError **error);

/* Fails unless `output` is given and is none of the inputs. If it is "-", what the command prints
 * goes to standard error from then on. */
gboolean tks_invocation_check_output(const TksInvocation *invocation, const char *output,
                                     GError **error);

/* For an option that takes a whole number, from 0. Leaves `value` if `text` is NULL. */
gboolean tks_parse_count_option(const char *name, const char *text, guint64 *value, GError **error);
