/* What a file's beginning holds, and what it becomes under some import options. */
#pragma once

#include "import/text/heading.h"
#include "model/recording/recording.h"

typedef struct {
    char *text;         /* its first lines, printable */
    TksHeading heading; /* `names` is NULL unless it looks like a table */
    /* Either these two, */
    TksRecording *recording;
    GArray *records; /* the first TksListedRecord */
    /* or why the options do not read it. */
    char *problem;
} TksPreview;

/* Fails only if the file cannot be read at all. */
TksPreview *tks_preview_new(const char *path, const TksSetup *setup, const TksJob *job,
                            GError **error);
void tks_preview_free(TksPreview *preview);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPreview, tks_preview_free)
