#include "app/document/growth.h"

#include "app/document/derived.h"
#include "app/document/edits.h"
#include "app/document/view.h"

TksDocument *tks_document_new_for_capture(const char *path, TksRecording *recording,
                                          GPtrArray *pairs)
{
    TksDocument *self = g_object_new(TKS_TYPE_DOCUMENT, NULL);

    self->path = g_strdup(path);
    tks_document_set_recording(self, recording);
    tks_worker_cancel(&self->pairing);
    tks_document_set_pairs(self, pairs);
    return self;
}

/* Widgets hold events and lanes by their numbers. A short recording is imported anew for each
 * snapshot, and may get others. */
static gboolean keeps_numbers(const TksCatalog *before, const TksCatalog *after)
{
    if (before->events->len > after->events->len || before->lanes->len > after->lanes->len)
        return FALSE;
    for (guint32 i = 0; i < before->events->len; i++)
        if (!g_str_equal(tks_catalog_event(before, i)->name, tks_catalog_event(after, i)->name))
            return FALSE;
    return TRUE;
}

static void take_recording(TksDocument *self, TksRecording *recording)
{
    g_autoptr(TksSetup) setup = NULL;

    if (keeps_numbers(self->recording->catalog, recording->catalog)) {
        tks_recording_ref(recording);
        tks_recording_unref(self->recording);
        self->recording = recording;
        tks_track_list_grow(self->tracks, recording);
        return;
    }
    setup = tks_setup_copy(self->setup);
    tks_document_set_recording(self, recording);
    tks_worker_cancel(&self->pairing);
    g_array_unref(self->setup->sections[TKS_SECTION_MARKERS]);
    self->setup->sections[TKS_SECTION_MARKERS] = g_array_ref(setup->sections[TKS_SECTION_MARKERS]);
    tks_document_list_markers(self);
    tks_document_changed(self, TKS_CHANGE_MARKERS);
}

void tks_document_advance(TksDocument *self, TksRecording *recording, GPtrArray *pairs,
                          const TksRange *range)
{
    TksView *view = &self->view;
    gboolean covers_all =
        view->scope.from <= view->bounds.from && view->scope.to >= view->bounds.to;

    take_recording(self, recording);
    tks_document_set_pairs(self, pairs);
    view->bounds = tks_timeline_bounds(recording->catalog);
    view->viewport =
        tks_viewport_clamp(range ? tks_viewport_of(*range) : view->viewport, view->bounds);
    if (range || covers_all)
        view->scope = view->bounds;
    tks_document_changed(self,
                         TKS_CHANGE_GROWN | TKS_CHANGE_TRACKS | (range ? TKS_CHANGE_VIEW : 0));
}

void tks_document_renew_figures(TksDocument *self)
{
    tks_document_restore_fields(self);
    if (!tks_document_filter(self, self->filter_event, self->filter_lane, NULL)) {
        g_ptr_array_set_size(self->filter_conditions, 0);
        tks_document_filter(self, NULL, NULL, NULL);
    }
    tks_document_changed(self, TKS_CHANGE_PAIRS);
}

void tks_document_add_found_markers(TksDocument *self, const GArray *markers)
{
    for (guint i = 0; i < markers->len; i++) {
        const TksMarker *marker = &g_array_index(markers, TksMarker, i);
        char buffer[TKS_WIDE_TEXT_SIZE];
        const char *key = tks_wide_to_text(marker->time, buffer);

        tks_setup_set(self->setup, TKS_SECTION_MARKERS, key, marker->name);
        for (guint k = 0; k < self->undo->len; k++)
            tks_setup_set(self->undo->pdata[k], TKS_SECTION_MARKERS, key, marker->name);
        for (guint k = 0; k < self->redo->len; k++)
            tks_setup_set(self->redo->pdata[k], TKS_SECTION_MARKERS, key, marker->name);
    }
    if (markers->len == 0)
        return;
    tks_document_list_markers(self);
    tks_document_changed(self, TKS_CHANGE_MARKERS);
}
