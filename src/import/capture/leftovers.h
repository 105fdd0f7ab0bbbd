/* The folder of captures in the user's data folder, and what a crash or a kill has left there. */
#pragma once

#include <glib.h>

/* A free path there, named for the present time. */
char *tks_leftovers_new_path(void);

/* Links to a capture that lies elsewhere. Returns the link's path, or NULL if none could be made.
 */
char *tks_leftovers_add_reminder(const char *path);

/* The newest capture whose watch was cut off, and that has not been offered yet; else NULL. */
char *tks_leftovers_take_newest(void);
