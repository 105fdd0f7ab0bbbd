#include "app/document/derived.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"

#define FIELD_KEY_PREFIX "field "

typedef struct {
    TksRecording *recording;
    TksSetup *setup;
    GPtrArray *earlier; /* nullable */
    GPtrArray *result;
    char *left_out;
    TksPriority *priorities;
} Deriving;

static void clear_deriving(gpointer data)
{
    Deriving *deriving = data;

    tks_recording_unref(deriving->recording);
    tks_setup_free(deriving->setup);
    g_free(deriving->left_out);
    g_free(deriving->priorities);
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

    /* Threads can be shown without these, and the pairs will meet the same failure. */
    deriving->priorities = tks_priorities_read(deriving->recording, job, NULL);
    deriving->result = tks_pair_set_new(deriving->recording, deriving->setup, deriving->earlier,
                                        &deriving->left_out, job, error);
    return deriving->result != NULL;
}

/* A suggested span that occurs once, such as main(), has no distribution to show. */
static const TksPair *find_first_to_show(const GPtrArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++) {
        const TksPair *pair = pairs->pdata[i];

        if (pair->origin ||
            (pair->intervals &&
             tks_intervals_total(pair->intervals)->outcomes[TKS_OUTCOME_MATCHED] > 1))
            return pair;
    }
    return pairs->pdata[0];
}

void tks_document_set_pairs(TksDocument *self, GPtrArray *pairs)
{
    g_autoptr(GPtrArray) matched = g_ptr_array_new();

    g_ptr_array_ref(pairs);
    g_clear_pointer(&self->pairs, g_ptr_array_unref);
    self->pairs = pairs;
    for (guint i = 0; i < self->pairs->len; i++)
        if (((TksPair *)self->pairs->pdata[i])->intervals)
            g_ptr_array_add(matched, ((TksPair *)self->pairs->pdata[i])->intervals);
    if (!tks_document_chosen_pair(self) && self->pairs->len > 0)
        tks_set_string(&self->chosen_pair, find_first_to_show(self->pairs)->rule->name);
    tks_track_list_choose_pair(self->tracks, self->chosen_pair);
    tks_track_list_set_pairs(self->tracks, (TksIntervals **)matched->pdata, matched->len);
}

static void take_pairs(gpointer owner, gpointer data, const GError *error)
{
    TksDocument *self = owner;
    Deriving *deriving = data;
    g_autoptr(GPtrArray) pairs = error ? g_ptr_array_new() : g_ptr_array_ref(deriving->result);

    tks_set_string(&self->left_out, deriving->left_out);
    tks_track_list_set_priorities(self->tracks, g_steal_pointer(&deriving->priorities));
    if (error)
        g_signal_emit_by_name(self, "message", error->message);
    tks_document_set_pairs(self, pairs);
    self->has_marked = FALSE;
    tks_document_changed(self, TKS_CHANGE_PAIRS | TKS_CHANGE_TRACKS | TKS_CHANGE_CHOSEN_PAIR |
                                   TKS_CHANGE_MARKED);
}

void tks_document_match_pairs(TksDocument *self)
{
    static const TksWork work = {match_pairs, take_pairs, clear_deriving, tks_document_report,
                                 N_("Matching the pairs…")};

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
    static const TksWork field_work = {read_fields, take_new_field, clear_deriving,
                                       tks_document_report, N_("Reading the field…")};
    g_autofree char *source = tks_event_source_name(self->recording->catalog, event);
    g_autofree char *key = g_strconcat(FIELD_KEY_PREFIX, source, " ", field, NULL);

    tks_setup_set(self->setup, TKS_SECTION_VIEW, key, field);
    derive(self, &self->plotting_fields, &field_work);
}

void tks_document_restore_fields(TksDocument *self)
{
    static const TksWork work = {read_fields, take_fields, clear_deriving, tks_document_report,
                                 N_("Reading the field…")};

    derive(self, &self->plotting_fields, &work);
}
