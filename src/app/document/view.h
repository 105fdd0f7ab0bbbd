/* Changes a document's view, pick and filter, and tells its widgets. */
#pragma once

#include "app/document/document.h"

void tks_document_move(TksDocument *self, TksViewport viewport, TksMove move);
void tks_document_zoom(TksDocument *self, double factor, double anchor);
void tks_document_pan(TksDocument *self, double fraction);
/* Pans to `time` unless it is on view. */
void tks_document_bring_into_view(TksDocument *self, TksWide time);
/* Zooms to `range` with room on both sides. */
void tks_document_visit_range(TksDocument *self, TksRange range);
void tks_document_retrace(TksDocument *self, gboolean forwards);

/* NULL clears the selection. */
void tks_document_select(TksDocument *self, const TksRange *range);

void tks_document_show_ticks(TksDocument *self, gboolean show_ticks);
void tks_document_choose_pair(TksDocument *self, const char *name);
/* NULL marks nothing. */
void tks_document_mark(TksDocument *self, const TksSubset *subset);

/* The label is copied. NULL picks nothing, and clears the trail. A trail of links lasts only while
 * the picks have labels. */
void tks_document_pick(TksDocument *self, const TksPick *pick);
TksPick tks_pick_of_record(const TksRecord *record);
/* Zooms to an interval of the chosen pair and picks it. */
void tks_document_visit_interval(TksDocument *self, const TksInterval *interval);

/* `trail` is nullable. */
void tks_document_set_trail(TksDocument *self, TksTrail *trail);
/* Picks the trail's next leg, or with -1 the one before. */
void tks_document_step_trail(TksDocument *self, int step);

void tks_document_set_causes(TksDocument *self, TksCauseMarks causes);
/* TKS_NONE chooses none. */
void tks_document_choose_cause(TksDocument *self, guint32 class);

/* Each of these leaves the filter as it was if it fails. */
gboolean tks_document_filter(TksDocument *self, const char *event, const char *lane,
                             GError **error);
gboolean tks_document_add_condition(TksDocument *self, const char *condition, GError **error);
void tks_document_remove_condition(TksDocument *self, guint index);

/* Between the members and the setup's view section. */
void tks_document_store_view(const TksDocument *self, TksSetup *setup);
void tks_document_restore_view(TksDocument *self);

/* Whether something is picked, and starts on view. */
gboolean tks_document_pick_is_on_view(const TksDocument *self);
