/* Messages name the command-line options that would settle them. Here those become links. */
#pragma once

#include <gtk/gtk.h>

#include "base/option.h"

/* As tks_label_show(), with a link on each of the table's options. A link's target is the option's
 * name. */
void tks_label_show_with_options(GtkLabel *label, const char *text, const TksOption *table);
