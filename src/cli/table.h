/* An aligned table on standard output. */
#pragma once

#include <glib.h>

typedef struct TksTextTable TksTextTable;

/* `alignments` has an 'l' or an 'r' for each column. The first row is the heading, if any. */
TksTextTable *tks_text_table_new(const char *alignments);

/* Prints what is left. A long table is printed in parts, whose columns only ever widen. */
void tks_text_table_finish(TksTextTable *table);

/* Both add the next cell, made printable. The second frees its text. */
void tks_text_table_add(TksTextTable *table, const char *text);
void tks_text_table_take(TksTextTable *table, char *text);

/* "Title (unit)"; for tks_table_take(). */
char *tks_text_table_heading(const char *title, const char *unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTextTable, tks_text_table_finish)
