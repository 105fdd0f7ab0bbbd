/* The names that a trace's events and fields get. Those of LTTng's kernel tracer get ftrace's. */
#pragma once

#include "import/formats/ctf/events.h"

typedef struct {
    TksCtfProducer producer;
    char *topic;
    char *name;
    guint32 event;     /* in the catalog; TKS_NONE until it is added there */
    TksIntMap renamed; /* from the decoder's fields to the catalog's, and a flag for priorities */
    TksIntMap taken;   /* the catalog's fields that it has */
} TksCtfClass;

void tks_ctf_class_init(TksCtfClass *class, TksCtfProducer producer, TksText name);
void tks_ctf_class_clear(gpointer data);

typedef struct {
    char *name;
    gboolean is_context;
} TksCtfField;

/* Appends the decoder's `fields`, which index `known`, to a list with the catalog's names.
 * Returns the size of the payload's part of it. */
gsize tks_ctf_class_translate(TksCtfClass *class, TksText fields, const GArray *known,
                              TksCatalog *catalog, GString *translated);
