/* The program's settings and data, whether or not it has been installed. */
#pragma once

#include <gio/gio.h>

#define TKS_RESOURCE(name) "/org/tickscope/Tickscope/" name

/* Borrowed. */
GSettings *tks_settings(void);
char *tks_examples_folder(void);

/* Newest first. */
GStrv tks_recent_files(void);
void tks_recent_files_add(const char *path);
