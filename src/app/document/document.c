#include "app/document/document.h"

#include "app/core/helpers.h"
#include "app/document/derived.h"
#include "app/document/edits.h"
#include "app/document/files.h"
#include "app/document/view.h"

G_DEFINE_FINAL_TYPE(TksDocument, tks_document, G_TYPE_OBJECT)

void tks_document_changed(TksDocument *self, TksChange changes)
{
    g_signal_emit_by_name(self, "changed", changes);
}

void tks_document_report(gpointer self, const TksProgress *progress)
{
    g_signal_emit_by_name(self, "progress", progress);
}

void tks_document_set_recording(TksDocument *self, TksRecording *recording)
{
    TksSetup *setup = self->recording ? tks_document_copy_setup(self) : NULL;

    /* The import options and the names come with the recording; the rest stays. */
    g_clear_pointer(&self->setup, tks_setup_free);
    self->setup = tks_setup_copy(recording->setup);
    if (setup) {
        g_array_unref(self->setup->sections[TKS_SECTION_VIEW]);
        self->setup->sections[TKS_SECTION_VIEW] = g_array_ref(setup->sections[TKS_SECTION_VIEW]);
        tks_setup_free(setup);
    }
    tks_recording_ref(recording);
    g_clear_pointer(&self->recording, tks_recording_unref);
    self->recording = recording;
    g_clear_pointer(&self->pairs, g_ptr_array_unref);
    g_clear_pointer(&self->tracks, tks_track_list_free);
    self->tracks = tks_track_list_new(recording);

    tks_worker_cancel(&self->navigating);
    tks_document_list_markers(self);
    tks_document_restore_view(self);
    tks_document_match_pairs(self);
    tks_document_restore_fields(self);
    tks_document_changed(self, TKS_CHANGE_ALL);
}

TksSetup *tks_document_copy_setup(TksDocument *self)
{
    TksSetup *setup = tks_setup_copy(self->setup);

    tks_document_store_view(self, setup);
    return setup;
}

TksClock tks_document_clock(const TksDocument *self)
{
    TksClock clock = self->recording->clock;

    if (self->show_ticks)
        clock.ticks = 0;
    return clock;
}

const TksPair *tks_document_chosen_pair(const TksDocument *self)
{
    return tks_pair_set_find(self->pairs, self->chosen_pair);
}

guint tks_document_pair_colour(const TksDocument *self, const char *name)
{
    g_autofree char *id = g_strconcat("pair/", name, NULL);
    const TksTrack *track = tks_track_list_find(self->tracks, id);

    return track ? track->colour : 0;
}

static void tks_document_finalize(GObject *object)
{
    TksDocument *self = TKS_DOCUMENT(object);

    tks_worker_cancel(&self->pairing);
    tks_worker_cancel(&self->plotting_fields);
    tks_worker_cancel(&self->navigating);
    g_clear_object(&self->monitor);
    g_free(self->path);
    g_free(self->profile_path);
    g_free(self->setup_path);
    g_free(self->stamp);
    g_free(self->chosen_pair);
    g_free(self->pick.label);
    g_free(self->filter_event);
    g_free(self->filter_lane);
    g_ptr_array_unref(self->filter_conditions);
    g_ptr_array_unref(self->undo);
    g_ptr_array_unref(self->redo);
    g_free(self->left_out);
    g_clear_pointer(&self->trail, tks_trail_unref);
    tks_cause_marks_clear(&self->causes);
    g_array_unref(self->markers);
    tks_view_clear(&self->view);
    g_clear_pointer(&self->pairs, g_ptr_array_unref);
    tks_filter_unref(self->filter);
    tks_track_list_free(self->tracks);
    tks_setup_free(self->setup);
    tks_recording_unref(self->recording);
    G_OBJECT_CLASS(tks_document_parent_class)->finalize(object);
}

static void tks_document_class_init(TksDocumentClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tks_document_finalize;
    tks_signal_new(klass, "changed", G_TYPE_UINT);
    tks_signal_new(klass, "message", G_TYPE_STRING);
    tks_signal_new(klass, "progress", G_TYPE_POINTER);
}

static void tks_document_init(TksDocument *self)
{
    self->markers = g_array_new(FALSE, FALSE, sizeof(TksMarker));
    self->filter_conditions = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->undo = g_ptr_array_new_with_free_func((GDestroyNotify)tks_setup_free);
    self->redo = g_ptr_array_new_with_free_func((GDestroyNotify)tks_setup_free);
}

TksDocument *tks_document_new_for_file(const char *path, TksRecording *recording)
{
    TksDocument *self = g_object_new(TKS_TYPE_DOCUMENT, NULL);
    gboolean is_file = !g_str_equal(path, "-");

    self->path = g_strdup(path);
    self->profile_path = recording->is_profile && is_file ? g_strdup(path) : NULL;
    self->setup_path = g_strdup(recording->setup_path);
    tks_document_set_recording(self, recording);
    tks_document_note_read(self);
    if (is_file)
        tks_document_watch_file(self);
    return self;
}
