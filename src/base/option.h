/* An option that has one name on the command line and in a setup file. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;     /* NULL ends a table */
    const char *argument; /* NULL for a switch */
    const char *help;     /* marked for translation */
    gsize offset;         /* of its member, a char * or for a switch a gboolean */
    gboolean is_list;     /* repeating it appends, after a semicolon */
} TksOption;

/* Fails with the nearest names if `table` has none such. */
const TksOption *tks_option_find(const TksOption *table, const char *name, GError **error);

/* A switch takes "true", "yes", "on", "1" or their opposites. NULL unsets. */
gboolean tks_option_set(const TksOption *option, gpointer owner, const char *text, GError **error);

/* NULL if unset; "true" for a switch that is on. */
const char *tks_option_get(const TksOption *option, gconstpointer owner);

/* Copies what is set in `from`. */
void tks_options_overlay(const TksOption *table, gpointer owner, gconstpointer from);
void tks_options_clear(const TksOption *table, gpointer owner);

/* The items of a list, trimmed and without empty ones. `text` is nullable. */
GStrv tks_option_split(const char *text, const char *separators);
