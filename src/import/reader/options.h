/* The import options, as the user wrote them. Whoever uses one parses it. */
#pragma once

#include "base/option.h"

typedef struct {
    /* These apply to a profile too, so they can be changed without importing again. */
    char *clock;
    char *overhead;

    char *format;
    char *counter_bits;
    char *counter_modulus;
    gboolean counter_down;
    gboolean restarts;
    char *columns;
    char *decimal_mark;
    char *time_unit;
    char *encoding;
    char *pattern;
    char *names;
    char *elf;
    char *base;
} TksImportOptions;

extern const TksOption tks_import_option_table[];

void tks_import_options_clear(TksImportOptions *options);

/* Whether the option changes which records come out of a file. */
gboolean tks_import_option_shapes_records(const TksOption *option);

/* Whether the option's value is the path of another input. */
gboolean tks_import_option_is_path(const TksOption *option);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksImportOptions, tks_import_options_clear)
