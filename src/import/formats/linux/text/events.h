/* Recovers an event's system and fields from what the kernel or trace-cmd printed. */
#pragma once

#include "base/value.h"

#define TKS_MAX_TEXT_FIELDS 64

typedef struct {
    guint count;
    struct {
        TksText name;
        TksValue value;
    } items[TKS_MAX_TEXT_FIELDS];
} TksTextFields;

/* Does nothing once it is full. */
static inline void tks_text_fields_add(TksTextFields *fields, TksText name, TksValue value)
{
    if (fields->count == TKS_MAX_TEXT_FIELDS)
        return;
    fields->items[fields->count].name = name;
    fields->items[fields->count++].value = value;
}

TksValue tks_text_fields_get(const TksTextFields *fields, const char *name);

/* From the column of flags, as in "dNh2.". */
void tks_text_fields_add_flags(TksTextFields *fields, TksText flags);

/* "ftrace" for an event that is not well known. */
const char *tks_text_event_system(TksText name);

typedef struct TksPayloadReader TksPayloadReader;

TksPayloadReader *tks_payload_reader_new(void);
void tks_payload_reader_free(TksPayloadReader *reader);

/* The values point into the payload. */
void tks_payload_reader_read(TksPayloadReader *reader, TksText event, TksText payload,
                             TksTextFields *fields);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPayloadReader, tks_payload_reader_free)
