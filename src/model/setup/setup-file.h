/* A setup as the text of a key file. */
#pragma once

#include "model/setup/setup.h"

/* Refuses unknown sections and options, and anything given twice, naming the line. */
TksSetup *tks_setup_parse(const char *text, GError **error);
char *tks_setup_to_text(const TksSetup *setup);

/* The same without sources and syncs, as a profile stores it. */
char *tks_setup_to_stored_text(const TksSetup *setup);

/* The path of the setup file in a recording's folder, or NULL if there is none. A recording that
 * is a folder may have it inside or beside it. */
char *tks_setup_find_beside(const char *path);

/* Whether it is a setup file with a [source], which opens like a recording. */
gboolean tks_setup_file_has_sources(const char *path);

/* Paths in the file are relative to its folder. Errors start with the file's name. */
TksSetup *tks_setup_load(const char *path, GError **error);

/* Replaces the file, whole or not at all. Markers and the view fit only one recording, and are left
 * out. */
gboolean tks_setup_save(const TksSetup *setup, const char *path, GError **error);
