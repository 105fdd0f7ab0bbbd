/* Running a reader over a file, as often as it takes. */
#pragma once

#include "import/importer.h"
#include "import/reader/reader.h"

/* What carries over from one pass to the next. */
typedef struct {
    const TksImportRequest *request;
    const TksJob *job;
    const char *destination;
    TksSource *source;
    const TksFormat *format;
    gboolean is_sorting;
    guint64 reparse_flags;
    gboolean has_shape;
    TksCounterShape shape;
} TksPlan;

/* Makes passes until one has written the profile. */
gboolean tks_plan_run(TksPlan *plan, GError **error);

/* The rest is for those who make a pass themselves. This leaves it without a writer. */
gboolean tks_pass_start(const TksPlan *plan, TksImport *import, GError **error);
void tks_pass_clear(TksImport *import);

/* Takes the reader's nullable `failure`. If an assumption of the plan has failed, it corrects the
 * plan and fails with TKS_ERROR_READ_AGAIN. */
gboolean tks_plan_review(TksPlan *plan, const TksImport *import, GError *failure, GError **error);

/* After the reader: applies --names, and puts all the notes in the catalog. */
gboolean tks_pass_complete_catalog(TksImport *import, GError **error);

/* Printable. */
char *tks_input_display_name(const char *path, gboolean with_folder);

/* By errno. */
gboolean tks_fail_to_write_profile(GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksImport, tks_pass_clear)
