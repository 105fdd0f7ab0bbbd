/* Ties a dialog's widgets to options. An entry, check button or drop-down whose id is "option_" and
 * the option's name, with underscores, stands for that option. A drop-down's first item, an empty
 * entry and a hidden widget leave it unset. */
#pragma once

#include <adwaita.h>

#include "base/option.h"

void tks_form_load(gpointer form, const TksOption *table, gconstpointer owner);
void tks_form_store(gpointer form, const TksOption *table, gpointer owner);
/* Whether any input is filled in or ticked. */
gboolean tks_form_has_values(gpointer form);
/* Calls `handler(form)` when any entry, check button or drop-down in the form is changed. */
void tks_form_watch(gpointer form, GCallback handler);
/* Moves the focus to the option's widget, if the form has one. */
void tks_form_focus(gpointer form, const TksOption *table, const TksOption *option);
/* Shows or hides a widget in a grid, along with its label. */
void tks_form_show_row(gpointer widget, gboolean is_visible);

/* Replaces all but the first item. What was chosen stays, even if it is not among `items`. */
void tks_choice_offer(GtkDropDown *choice, const char *const *items);
/* NULL stands for the first item. A text that is not on offer is added. */
void tks_choice_set(GtkDropDown *choice, const char *text);
const char *tks_choice_get(GtkDropDown *choice);

/* Makes the dialog modal for the widget's window, lets Escape close it, and shows it with the
 * focus on its first input. */
void tks_dialog_present(gpointer dialog, gpointer widget);
