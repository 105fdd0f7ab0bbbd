/* A document's files: the one that it was read from, and those that it is written to. */
#pragma once

#include "app/document/document.h"

/* Makes the document stale when its file changes. */
void tks_document_watch_file(TksDocument *self);
/* The file on disk is now the one that is open. */
void tks_document_note_read(TksDocument *self);
/* The same after a reload. If the file had changed, the saved profile holds an earlier run. */
void tks_document_note_reloaded(TksDocument *self);
/* `saved` is what was written, and `profile_path` is NULL for a setup file. */
void tks_document_note_saved(TksDocument *self, const TksSetup *saved, const char *profile_path);

typedef enum {
    TKS_OUTPUT_EXPORT,
    TKS_OUTPUT_PROFILE,
    TKS_OUTPUT_SETUP,
} TksOutputKind;

/* Fails if writing `path` would destroy something that the document was made from. */
gboolean tks_document_check_output(TksDocument *self, const char *path, TksOutputKind kind,
                                   GError **error);
/* The file's name up to its first dot, followed by `suffix`. */
char *tks_document_suggest_name(TksDocument *self, const char *suffix);
