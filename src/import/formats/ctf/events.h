/* The events of all the traces in a folder, sorted by time. */
#pragma once

#include "import/reader/reader.h"

typedef enum {
    TKS_CTF_OTHER,
    TKS_CTF_ZEPHYR,
    TKS_CTF_LTTNG_KERNEL,
    TKS_CTF_LTTNG_USER,
} TksCtfProducer;

typedef struct {
    TksRecord record; /* complete but for its lane; its fields last until the next is taken */
    TksCtfProducer producer;
    const char *stream;
    gsize contexts; /* where they start among the fields */
} TksCtfEvent;

typedef struct TksCtfEvents TksCtfEvents;

TksCtfEvents *tks_ctf_events_load(TksImport *import, const char *folder, GError **error);
void tks_ctf_events_free(TksCtfEvents *events);

/* TksGap, by their starts. */
const GArray *tks_ctf_events_gaps(const TksCtfEvents *events);

/* FALSE at the end, and on failure. */
gboolean tks_ctf_events_take(TksCtfEvents *events, TksCtfEvent *event, GError **error);

/* `field` may be TKS_NONE. */
static inline TksValue tks_ctf_event_get(const TksCtfEvent *event, guint32 field)
{
    TksFields fields = {NULL, event->record.fields, event->record.fields_size, 0};

    return field == TKS_NONE ? (TksValue){.type = TKS_VALUE_MISSING}
                             : tks_fields_get(&fields, field, NULL);
}

/* Empty unless the field holds a text. */
static inline TksText tks_ctf_event_get_text(const TksCtfEvent *event, guint32 field)
{
    TksValue value = tks_ctf_event_get(event, field);

    return value.type == TKS_VALUE_TEXT ? value.text : tks_text("");
}

static inline gboolean tks_ctf_event_get_integer(const TksCtfEvent *event, guint32 field,
                                                 gint64 *integer)
{
    TksValue value = tks_ctf_event_get(event, field);

    if (value.type != TKS_VALUE_INT && value.type != TKS_VALUE_UINT)
        return FALSE;
    *integer = value.integer;
    return TRUE;
}

/* TKS_NONE if no event has it. */
static inline guint32 tks_ctf_find_field(const TksCatalog *catalog, const char *name)
{
    return tks_interner_find(catalog->field_names, tks_text(name));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCtfEvents, tks_ctf_events_free)
