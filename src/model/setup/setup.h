/* The user's choices: import options, names, pairs, markers and the view. The same thing is a
 * setup file, is stored in a profile, and is what flags amount to. It is a plain value, to be
 * copied rather than shared between threads. */
#pragma once

#include "import/reader/options.h"
#include "model/setup/pair-rule.h"
#include "model/setup/source-rule.h"

#define TKS_SETUP_FILE_NAME "tickscope.ini"

typedef struct {
    char *key;
    char *value;
} TksSetting;

/* The sections that are free lists of settings. */
typedef enum {
    TKS_SECTION_NAMES,   /* "0" or "0:2" = what to call that topic or event */
    TKS_SECTION_MARKERS, /* a time in ticks = the marker's name */
    TKS_SECTION_VIEW,    /* the window's own */
    TKS_N_SECTIONS,
} TksSection;

typedef struct {
    TksImportOptions import;
    GPtrArray *pairs;                 /* TksPairRule, with distinct names */
    GArray *sections[TKS_N_SECTIONS]; /* TksSetting, with distinct keys */
    GPtrArray *sources; /* TksSourceRule; they count only where the setup file is itself opened */
    GPtrArray *syncs;   /* TksSyncRule */
} TksSetup;

TksSetup *tks_setup_new(void);
TksSetup *tks_setup_copy(const TksSetup *setup);
void tks_setup_free(TksSetup *setup);

/* Copies what is set in `changes`. A pair replaces one of the same name, and any sources replace
 * all the sources and syncs. */
void tks_setup_overlay(TksSetup *setup, const TksSetup *changes);

/* NULL if there is none. */
TksPairRule *tks_setup_find_pair(const TksSetup *setup, const char *name);
const char *tks_setup_get(const TksSetup *setup, TksSection section, const char *key);

/* Takes the rule. */
void tks_setup_put_pair(TksSetup *setup, TksPairRule *rule);

/* A NULL value removes the key. */
void tks_setup_set(TksSetup *setup, TksSection section, const char *key, const char *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSetup, tks_setup_free)
