/* Turns the measurements of one Arm Compute Library test into records. */
#pragma once

#include "base/number.h"
#include "import/reader/reader.h"

enum {
    TKS_ACL_REPARSE_END_TO_END = 1 /* a test has no wall-clock timestamps */
};

#define TKS_ACL_NO_VALUE ((TksNumber){.exponent = G_MININT})

typedef struct {
    char *key; /* INSTRUMENT/NAME */
    char *unit;
    GArray *values; /* TksNumber, by iteration; TKS_ACL_NO_VALUE where there is none */
    TksPlace place;
} TksAclMeasurement;

/* `n_samples` is what the file's heading promises, or 0. It may change the measurements. */
gboolean tks_acl_add_test(TksImport *import, const char *name, GArray *measurements,
                          guint64 n_samples, GError **error);
