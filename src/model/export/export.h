/* Writes records or intervals in a form that other tools read. */
#pragma once

#include "model/latency/intervals.h"
#include "model/records/filter.h"

typedef enum {
    TKS_FORM_CSV,
    TKS_FORM_SQLITE,
    TKS_FORM_CHROME_JSON,
    TKS_N_FORMS,
} TksForm;

/* "csv", "sqlite" or "chrome-json". */
gboolean tks_form_parse(const char *text, TksForm *form, GError **error);

/* By the file name's ending. FALSE if that says nothing. */
gboolean tks_form_guess(const char *path, TksForm *form);

/* Everything is borrowed for the call. */
typedef struct {
    TksForm form;
    const TksFilter *filter; /* the records to write, or NULL for `pairs` */
    gboolean with_derived;   /* also where the filter names no event */
    GPtrArray *pairs;        /* at least one TksIntervals, all of one recording */
    TksRange range;
} TksExportRequest;

typedef struct {
    guint64 n_rows;
    GPtrArray *notes; /* sentences on what the form could not carry */
} TksExported;

/* Whole or not at all. Chrome JSON of cycles with no known rate is a TKS_ERROR_USAGE. */
TksExported *tks_export(const TksExportRequest *request, const char *path, gboolean replace,
                        const TksJob *job, GError **error);
void tks_exported_free(TksExported *exported);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksExported, tks_exported_free)
