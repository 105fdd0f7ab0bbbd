/* What a field or a counter holds. */
#pragma once

#include "base/number.h"
#include "base/text.h"

typedef enum {
    TKS_VALUE_MISSING,
    TKS_VALUE_INT,
    TKS_VALUE_UINT, /* only above G_MAXINT64, so that each integer has one form */
    TKS_VALUE_REAL, /* finite */
    TKS_VALUE_TEXT,
} TksValueType;

typedef struct {
    TksValueType type;
    union {
        gint64 integer;
        guint64 large;
        double real;
        TksText text; /* borrowed; any bytes */
    };
} TksValue;

static inline TksValue tks_value_int(gint64 integer)
{
    return (TksValue){.type = TKS_VALUE_INT, .integer = integer};
}

static inline TksValue tks_value_uint(guint64 large)
{
    return (TksValue){.type = large > G_MAXINT64 ? TKS_VALUE_UINT : TKS_VALUE_INT, .large = large};
}

static inline TksValue tks_value_real(double real)
{
    return (TksValue){.type = TKS_VALUE_REAL, .real = real};
}

static inline TksValue tks_value_text(TksText text)
{
    return (TksValue){.type = TKS_VALUE_TEXT, .text = text};
}

static inline gboolean tks_value_is_number(const TksValue *value)
{
    return value->type != TKS_VALUE_MISSING && value->type != TKS_VALUE_TEXT;
}

/* Whole numbers become integers. Missing if it is beyond a double. */
TksValue tks_value_from_number(TksNumber number);

/* A number if all of `text` is one (whole ones become integers), missing if it is empty, else the
 * text itself. `point` is the decimal mark. */
TksValue tks_value_parse(TksText text, char point);

/* Requires a number. Exact for every 64-bit integer. */
long double tks_value_number(const TksValue *value);

/* Numbers by size, then texts by their bytes. Requires values that are not missing. */
int tks_value_compare(const TksValue *a, const TksValue *b);

/* Valid UTF-8; empty if missing. Reals read back as the same double. */
char *tks_value_to_string(const TksValue *value);
