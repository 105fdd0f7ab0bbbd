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
    guint32 spelling_length; /* 0 unless a number has a spelling; see tks_value_spell() */
    union {
        struct {
            union {
                gint64 integer;
                guint64 large;
                double real;
            };
            const char *spelling; /* borrowed */
        };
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

/* Gives a number the text that it was read from, where the number alone would lose something: the
 * last zero of the version "1.10", the id "00e1", the unit of "900us", or that "0x1f" was hex.
 * Plain integers need none, so "007" is 7. */
TksValue tks_value_spell(TksValue value, TksText text);

static inline TksText tks_value_spelling(const TksValue *value)
{
    return value->spelling_length ? (TksText){value->spelling, value->spelling_length}
                                  : tks_text("");
}

/* What it is as a key or a group: an integer's value however it is written, else any spelling. */
TksValue tks_value_identity(const TksValue *value);

/* For a text or a spelling that is a number and a unit of time. `unit` is its exponent. */
gboolean tks_value_to_time(const TksValue *value, TksWide *femtoseconds, int *unit);

/* Requires a number. Exact for every 64-bit integer. */
long double tks_value_number(const TksValue *value);

/* Numbers by size, then texts by their bytes. Requires values that are not missing. */
int tks_value_compare(const TksValue *a, const TksValue *b);

/* Valid UTF-8; empty if missing. Reals read back as the same double. */
char *tks_value_to_string(const TksValue *value);

/* The same for people: as it was spelt, and in hex if it is so large that it is an address. */
char *tks_value_show(const TksValue *value);
