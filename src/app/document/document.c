#include "app/document/document.h"

#include <glib/gi18n.h>

#include "app/document/edits.h"
#include "app/document/view.h"
#include "app/widgets/helpers.h"
#include "base/error.h"
#include "base/output-file.h"
#include "model/setup-file.h"

#define FIELD_KEY_PREFIX "field "

G_DEFINE_FINAL_TYPE(TksDocument, tks_document, G_TYPE_OBJECT)

void tks_document_changed(TksDocument *self, TksChange changes)
{
    g_signal_emit_by_name(self, "changed", changes);
}

typedef struct {
    TksRecording *recording;
    TksSetup *setup;
    GPtrArray *earlier; /* nullable */
    GPtrArray *result;
} Deriving;

static void clear_deriving(gpointer data)
{
    Deriving *deriving = data;

    tks_recording_unref(deriving->recording);
    tks_setup_free(deriving->setup);
    g_clear_pointer(&deriving->earlier, g_ptr_array_unref);
    g_clear_pointer(&deriving->result, g_ptr_array_unref);
}

static void derive(TksDocument *self, TksWorker *worker, const TksWork *work)
{
    Deriving deriving = {
        .recording = tks_recording_ref(self->recording),
        .setup = tks_setup_copy(self->setup),
        .earlier = self->pairs ? g_ptr_array_ref(self->pairs) : NULL,
    };

    tks_worker_restart(worker, work, self, g_memdup2(&deriving, sizeof deriving));
}

static gboolean match_pairs(gpointer data, const TksJob *job, GError **error)
{
    Deriving *deriving = data;

    deriving->result =
        tks_pair_set_new(deriving->recording, deriving->setup, deriving->earlier, job, error);
    return deriving->result != NULL;
}

static void take_pairs(gpointer owner, gpointer data, const GError *error)
{
    TksDocument *self = owner;
    g_autoptr(GPtrArray) matched = g_ptr_array_new();

    g_clear_pointer(&self->pairs, g_ptr_array_unref);
    self->pairs = error ? g_ptr_array_new() : g_ptr_array_ref(((Deriving *)data)->result);
    if (error)
        g_signal_emit_by_name(self, "message", error->message);
    for (guint i = 0; i < self->pairs->len; i++)
        if (((TksPair *)self->pairs->pdata[i])->intervals)
            g_ptr_array_add(matched, ((TksPair *)self->pairs->pdata[i])->intervals);
    tks_track_list_set_pairs(self->tracks, (TksIntervals **)matched->pdata, matched->len);
    if (!tks_document_chosen_pair(self) && self->pairs->len > 0)
        tks_set_string(&self->chosen_pair, ((TksPair *)self->pairs->pdata[0])->rule->name);
    self->has_marked = FALSE;
    tks_document_changed(self, TKS_CHANGE_PAIRS | TKS_CHANGE_TRACKS | TKS_CHANGE_CHOSEN_PAIR |
                                   TKS_CHANGE_MARKED);
}

void tks_document_match_pairs(TksDocument *self)
{
    static const TksWork work = {match_pairs, take_pairs, clear_deriving};

    derive(self, &self->pairing, &work);
}

/* The view lists them as "field EVENT FIELD = FIELD". */
static gboolean read_fields(gpointer data, const TksJob *job, GError **error)
{
    Deriving *deriving = data;
    const TksCatalog *catalog = deriving->recording->catalog;
    GArray *settings = deriving->setup->sections[TKS_SECTION_VIEW];

    deriving->result = g_ptr_array_new_with_free_func((GDestroyNotify)tks_track_unref);
    for (guint i = 0; i < settings->len; i++) {
        const TksSetting *setting = &g_array_index(settings, TksSetting, i);

        if (!g_str_has_prefix(setting->key, FIELD_KEY_PREFIX))
            continue;
        for (guint32 event = 0; event < catalog->events->len; event++) {
            g_autofree char *source = tks_event_source_name(catalog, event);
            g_autofree char *key = g_strconcat(FIELD_KEY_PREFIX, source, " ", setting->value, NULL);
            TksTrack *track = NULL;

            if (g_str_equal(key, setting->key) &&
                (track =
                     tks_track_new_field(deriving->recording, event, setting->value, job, NULL)))
                g_ptr_array_add(deriving->result, track);
        }
    }
    return TRUE;
}

static void take_fields(gpointer owner, gpointer data, const GError *error)
{
    TksDocument *self = owner;
    GPtrArray *tracks = ((Deriving *)data)->result;

    for (guint i = 0; i < tracks->len; i++)
        tks_track_list_add_field(self->tracks, tracks->pdata[i]);
    if (tracks->len > 0)
        tks_document_changed(self, TKS_CHANGE_TRACKS);
}

/* A track that was just asked for is pinned, or it might appear far below. */
static void take_new_field(gpointer owner, gpointer data, const GError *error)
{
    TksDocument *self = owner;
    GPtrArray *tracks = ((Deriving *)data)->result;

    for (guint i = 0; i < tracks->len; i++) {
        const char *id = ((const TksTrack *)tracks->pdata[i])->id;

        if (!tks_track_list_find(self->tracks, id))
            tks_track_list_set_flag(self->tracks, id, TKS_FLAG_PINNED, TRUE);
    }
    take_fields(owner, data, error);
}

void tks_document_plot_field(TksDocument *self, guint32 event, const char *field)
{
    static const TksWork field_work = {read_fields, take_new_field, clear_deriving};
    g_autofree char *source = tks_event_source_name(self->recording->catalog, event);
    g_autofree char *key = g_strconcat(FIELD_KEY_PREFIX, source, " ", field, NULL);

    tks_setup_set(self->setup, TKS_SECTION_VIEW, key, field);
    derive(self, &self->plotting_fields, &field_work);
}

void tks_document_set_recording(TksDocument *self, TksRecording *recording)
{
    static const TksWork field_work = {read_fields, take_fields, clear_deriving};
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

    tks_worker_cancel(&self->leading);
    tks_document_list_markers(self);
    tks_document_restore_view(self);
    tks_document_match_pairs(self);
    derive(self, &self->plotting_fields, &field_work);
    tks_document_changed(self, TKS_CHANGE_ALL);
}

TksSetup *tks_document_copy_setup(TksDocument *self)
{
    TksSetup *setup = tks_setup_copy(self->setup);

    tks_document_store_view(self, setup);
    return setup;
}

/* NULL while there is no such file. */
static char *read_stamp(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInfo) info = g_file_query_info(file, G_FILE_ATTRIBUTE_ETAG_VALUE, 0, NULL, NULL);

    return info ? g_strdup(g_file_info_get_etag(info)) : NULL;
}

static void on_file_changed(TksDocument *self)
{
    g_autofree char *stamp = read_stamp(self->path);

    if (!self->is_stale && stamp && g_strcmp0(stamp, self->stamp) != 0) {
        self->is_stale = TRUE;
        tks_document_changed(self, TKS_CHANGE_FILE);
    }
}

void tks_document_note_read(TksDocument *self)
{
    g_free(self->stamp);
    self->stamp = read_stamp(self->path);
    self->is_stale = FALSE;
    tks_document_changed(self, TKS_CHANGE_FILE);
}

static char *describe_without_view(const TksSetup *setup)
{
    g_autoptr(TksSetup) copy = tks_setup_copy(setup);

    g_array_set_size(copy->sections[TKS_SECTION_VIEW], 0);
    return tks_setup_to_text(copy);
}

void tks_document_note_saved(TksDocument *self, const TksSetup *saved, const char *profile_path)
{
    g_autofree char *written = describe_without_view(saved);
    g_autofree char *present = describe_without_view(self->setup);

    self->is_modified = !g_str_equal(written, present);
    if (profile_path)
        tks_set_string(&self->profile_path, profile_path);
    if (profile_path && tks_paths_are_one_file(profile_path, self->path))
        tks_document_note_read(self);
    else
        tks_document_changed(self, TKS_CHANGE_FILE);
}

gboolean tks_document_check_output(TksDocument *self, const char *path, gboolean is_profile,
                                   GError **error)
{
    const char *inputs[] = {
        is_profile && self->recording->is_profile ? NULL : self->path,
        is_profile ? NULL : self->profile_path,
        self->setup->import.names,
        self->setup->import.elf,
    };
    g_autofree char *name = g_filename_display_basename(path);

    for (guint i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (inputs[i] && tks_paths_are_one_file(inputs[i], path))
            return tks_fail(error, TKS_ERROR_USAGE,
                            _("“%s” is an input of this window, and is never overwritten. Choose "
                              "another name."),
                            name);
    return TRUE;
}

char *tks_document_suggest_name(TksDocument *self, const char *suffix)
{
    g_autofree char *name = g_filename_display_basename(self->path);

    name[strcspn(name, ".")] = '\0';
    return g_strconcat(*name && !g_str_equal(name, "-") ? name : "recording", suffix, NULL);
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
    tks_worker_cancel(&self->leading);
    g_clear_object(&self->monitor);
    g_free(self->path);
    g_free(self->profile_path);
    g_free(self->stamp);
    g_free(self->chosen_pair);
    g_free(self->pick.label);
    g_free(self->filter_event);
    g_free(self->filter_lane);
    g_ptr_array_unref(self->filter_conditions);
    g_ptr_array_unref(self->undo);
    g_ptr_array_unref(self->brought_ids);
    g_array_unref(self->markers);
    g_array_unref(self->back);
    g_array_unref(self->forward);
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
}

static void tks_document_init(TksDocument *self)
{
    self->markers = g_array_new(FALSE, FALSE, sizeof(TksMarker));
    self->filter_conditions = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->brought_ids = g_ptr_array_new_with_free_func(g_free);
    self->undo = g_ptr_array_new_with_free_func((GDestroyNotify)tks_setup_free);
    self->back = g_array_new(FALSE, FALSE, sizeof(TksPlace));
    self->forward = g_array_new(FALSE, FALSE, sizeof(TksPlace));
}

TksDocument *tks_document_new_for_file(const char *path, TksRecording *recording)
{
    TksDocument *self = g_object_new(TKS_TYPE_DOCUMENT, NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    gboolean is_file = !g_str_equal(path, "-");

    self->path = g_strdup(path);
    self->profile_path = recording->is_profile && is_file ? g_strdup(path) : NULL;
    tks_document_set_recording(self, recording);
    tks_document_note_read(self);
    if (is_file && (self->monitor = g_file_monitor_file(file, 0, NULL, NULL)))
        tks_connect(self->monitor, "changed", on_file_changed, self);
    return self;
}
