/* A record, as readers write it and cursors return it. */
#pragma once

#include "base/int-map.h"
#include "base/value.h"

#define TKS_NO_CPU G_MAXUINT16
#define TKS_MAX_FIELD_BYTES (4 << 20)

/* Derived records restate source records, as thread states restate switches. They are kept apart
 * so that they never add to the recording's counts. */
typedef enum {
    TKS_LOG_SOURCE,
    TKS_LOG_DERIVED,
    TKS_N_LOGS,
    /* Only chunks are of this one: copies of the source log's rare records. */
    TKS_LOG_EXCERPT = TKS_N_LOGS,
} TksLog;

/* Profiles store these numbers. */
typedef enum {
    TKS_KIND_CHECKPOINT,
    TKS_KIND_SPAN,      /* extent: the duration, at least 0 */
    TKS_KIND_OPEN_SPAN, /* never closed */
    TKS_KIND_COUNTER,   /* extent: the value */
    TKS_KIND_REAL_COUNTER,
    TKS_KIND_MISSING_COUNTER,
    TKS_N_KINDS,
} TksKind;

/* Which of its lane's rows a span is drawn in. Profiles store these numbers. */
typedef enum {
    TKS_SPAN_LAYER_CALLS, /* nested by depth */
    TKS_SPAN_LAYER_ASYNC, /* stacked apart from the calls, with which they do not nest */
    TKS_SPAN_LAYER_STATE, /* a thread state; with a CPU, the thread occupies that CPU */
    TKS_N_SPAN_LAYERS,
} TksSpanLayer;

typedef struct {
    TksTime time;
    gint64 extent; /* by kind; 0 where the kind has none */
    guint32 event;
    guint32 lane;
    guint16 cpu; /* or TKS_NO_CPU */
    guint8 kind;
    guint8 layer;
    guint32 fields_size;
    const guint8 *fields; /* borrowed; see fields.h */
} TksRecord;

static inline gboolean tks_kind_is_span(guint kind)
{
    return kind == TKS_KIND_SPAN || kind == TKS_KIND_OPEN_SPAN;
}

static inline gboolean tks_kind_is_counter(guint kind)
{
    return kind >= TKS_KIND_COUNTER;
}

/* Makes the record a counter value. Anything but a number is a failed read. */
static inline void tks_record_set_counter(TksRecord *record, const TksValue *value)
{
    record->kind = TKS_KIND_MISSING_COUNTER;
    record->extent = 0;
    if (value->type == TKS_VALUE_INT) {
        record->kind = TKS_KIND_COUNTER;
        record->extent = value->integer;
    } else if (tks_value_is_number(value)) {
        double real = value->type == TKS_VALUE_REAL ? value->real : (double)value->large;

        record->kind = TKS_KIND_REAL_COUNTER;
        memcpy(&record->extent, &real, sizeof real);
    }
}

/* Missing for a failed read, and for a record that is no counter. */
static inline TksValue tks_record_get_counter(const TksRecord *record)
{
    double real;

    if (record->kind == TKS_KIND_COUNTER)
        return tks_value_int(record->extent);
    if (record->kind != TKS_KIND_REAL_COUNTER)
        return (TksValue){.type = TKS_VALUE_MISSING};
    memcpy(&real, &record->extent, sizeof real);
    return tks_value_real(real);
}
