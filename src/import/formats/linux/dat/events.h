/* What a trace.dat's records are, and what follows from them. */
#pragma once

#include "import/formats/linux/dat/file.h"
#include "import/formats/linux/deriver.h"

typedef enum {
    TKS_DAT_ROLE_NONE,
    TKS_DAT_ROLE_RULE,
    TKS_DAT_ROLE_SWITCH, /* has a rule too */
    TKS_DAT_ROLE_ENTRY,
    TKS_DAT_ROLE_EXIT,
} TksDatRole;

typedef struct {
    guint32 event;
    guint32 pid_offset;
    guint32 least_size; /* that holds the thread's id and the role's fields */
    TksDatRole role;
    const TksKernelRule *rule;
    guint n_fields;
    TksSlot fields[TKS_MAX_RULE_FIELDS]; /* with the name TKS_NONE where the event lacks one */
} TksDatEvent;

typedef struct {
    TksDatEvent *by_id[G_MAXUINT16 + 1]; /* NULL until tks_dat_events_learn() */
    GHashTable *used_formats;            /* for tks_print_formats_pack() */

    /* Private. */
    TksDatFile *file;
    TksDeriver *deriver;
    TksCatalog *catalog;
    TksIntMap formats; /* by id */
    GString *buffer;
    guint switch_instances[TKS_MAX_CPUS]; /* plus one */
    TksIntMap functions;                  /* events by address */
} TksDatEvents;

TksDatEvents *tks_dat_events_new(TksDatFile *file, TksDeriver *deriver);
void tks_dat_events_free(TksDatEvents *events);

/* Adds the event to the catalog. NULL if the file does not describe it. */
const TksDatEvent *tks_dat_events_learn(TksDatEvents *events, guint16 id);

/* For a record of at least the event's least size. */
void tks_dat_events_derive(TksDatEvents *events, const TksDatEvent *event, const TksRecord *record,
                           guint instance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksDatEvents, tks_dat_events_free)
