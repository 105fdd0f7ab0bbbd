/* The small modal dialogs. Each takes a widget as its `owner`, and calls back with it unless the
 * user cancels. The types that later versions of GTK and libadwaita deprecate are all in here. */
#pragma once

#include <adwaita.h>

typedef void (*TksTextFunc)(gpointer owner, const char *text);
typedef void (*TksPathsFunc)(gpointer owner, const char *const *paths); /* one or more */

void tks_show_error(gpointer owner, const char *heading, const char *message);
/* The text is trimmed, and never empty. */
void tks_ask_text(gpointer owner, const char *heading, const char *body, const char *text,
                  const char *verb, TksTextFunc func);
/* `func` gets "save" or "discard". */
void tks_ask_to_save(gpointer owner, const char *name, TksTextFunc func);

/* `func` gets the path. `near` is nullable: a file whose folder the dialog starts in. */
void tks_choose_input(gpointer owner, const char *title, const char *near, TksTextFunc func);
void tks_choose_inputs(gpointer owner, const char *title, const char *near, TksPathsFunc func);
void tks_choose_folder(gpointer owner, const char *title, const char *near, TksTextFunc func);
/* The user has agreed to replace a file of exactly the name that `func` gets. */
void tks_choose_output(gpointer owner, const char *title, const char *near, const char *name,
                       TksTextFunc func);

void tks_show_about(gpointer owner);
