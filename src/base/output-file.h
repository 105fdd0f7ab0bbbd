/* A file that appears whole or not at all. Write to its draft, then commit; freeing an output
 * that was not committed removes the draft and leaves any old file as it was. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct TksOutputFile TksOutputFile;

/* Without `replace`, fails with TKS_ERROR_EXISTS if `path` exists, now or at the commit. A
 * write-protected file is never replaced. "-" is standard output, which gets the draft at the
 * commit. */
TksOutputFile *tks_output_file_new(const char *path, gboolean replace, GError **error);
void tks_output_file_free(TksOutputFile *output);

/* An empty file, in the same folder where there is one. */
const char *tks_output_file_draft(const TksOutputFile *output);

/* The draft as a stream, which the output owns. The commit reports its first failure. */
FILE *tks_output_file_stream(TksOutputFile *output);

gboolean tks_output_file_commit(TksOutputFile *output, GError **error);

/* All of that for a text, replacing any old file. */
gboolean tks_output_file_save_text(const char *path, const char *text, GError **error);

/* Whether both paths exist and lead to one file. An input must never be an output. */
gboolean tks_paths_are_one_file(const char *a, const char *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksOutputFile, tks_output_file_free)
