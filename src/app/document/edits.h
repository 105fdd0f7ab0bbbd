/* The changes to a document that are worth saving. Those to pairs and markers can be undone. */
#pragma once

#include "app/document/document.h"

/* Takes the rule. `replaced` is nullable: the name of the pair whose place it takes. */
void tks_document_put_pair(TksDocument *self, const char *replaced, TksPairRule *rule);
void tks_document_remove_pair(TksDocument *self, const char *name);
/* A NULL name removes the marker. */
void tks_document_set_marker(TksDocument *self, TksTime time, const char *name);
void tks_document_undo(TksDocument *self);
void tks_document_redo(TksDocument *self);

/* Takes over a recording that has other import options or names. */
void tks_document_reconfigure(TksDocument *self, TksRecording *recording);
/* Makes the pairs of `setup` select the same events as before under its new names. */
void tks_document_follow_names(TksDocument *self, TksSetup *setup);

/* Fills `markers` from the setup. */
void tks_document_list_markers(TksDocument *self);
