#include "app/document/edits.h"

#include "app/core/helpers.h"
#include "app/document/derived.h"
#include "base/number.h"

static void begin_edit(TksDocument *self)
{
    g_ptr_array_add(self->undo, tks_setup_copy(self->setup));
    g_ptr_array_set_size(self->redo, 0);
    self->is_modified = TRUE;
}

/* Suggestions show only while no pair is defined, so the first edit makes them the user's own. */
static void adopt_suggestions(TksDocument *self)
{
    if (self->setup->pairs->len > 0 || !self->pairs)
        return;
    for (guint i = 0; i < self->pairs->len; i++) {
        const TksPair *pair = self->pairs->pdata[i];

        if (!pair->origin)
            tks_setup_put_pair(self->setup, tks_pair_rule_copy(pair->rule));
    }
}

void tks_document_put_pair(TksDocument *self, const char *replaced, TksPairRule *rule)
{
    TksPairRule *old;

    begin_edit(self);
    adopt_suggestions(self);
    if (replaced && (old = tks_setup_find_pair(self->setup, replaced)))
        tks_set_string(&old->name, rule->name);
    tks_set_string(&self->chosen_pair, rule->name);
    tks_setup_put_pair(self->setup, rule);
    tks_document_match_pairs(self);
    tks_document_changed(self, TKS_CHANGE_FILE);
}

void tks_document_remove_pair(TksDocument *self, const char *name)
{
    begin_edit(self);
    adopt_suggestions(self);
    g_ptr_array_remove(self->setup->pairs, tks_setup_find_pair(self->setup, name));
    tks_document_match_pairs(self);
    tks_document_changed(self, TKS_CHANGE_FILE);
}

static int compare_markers(gconstpointer a, gconstpointer b)
{
    TksTime one = ((const TksMarker *)a)->time;
    TksTime other = ((const TksMarker *)b)->time;

    return (one > other) - (one < other);
}

void tks_document_list_markers(TksDocument *self)
{
    GArray *settings = self->setup->sections[TKS_SECTION_MARKERS];

    g_array_set_size(self->markers, 0);
    for (guint i = 0; i < settings->len; i++) {
        const TksSetting *setting = &g_array_index(settings, TksSetting, i);
        TksMarker marker = {.name = setting->value};

        if (tks_parse_int(setting->key, strlen(setting->key), &marker.time))
            g_array_append_val(self->markers, marker);
    }
    g_array_sort(self->markers, compare_markers);
}

void tks_document_set_marker(TksDocument *self, TksTime time, const char *name)
{
    char key[TKS_WIDE_TEXT_SIZE];

    begin_edit(self);
    tks_setup_set(self->setup, TKS_SECTION_MARKERS, tks_wide_to_text(time, key), name);
    tks_document_list_markers(self);
    tks_document_changed(self, TKS_CHANGE_MARKERS | TKS_CHANGE_FILE);
}

static void restore(TksDocument *self, GPtrArray *from, GPtrArray *to)
{
    g_autoptr(TksSetup) kept = NULL;

    if (from->len == 0)
        return;
    g_ptr_array_add(to, tks_setup_copy(self->setup));
    kept = g_ptr_array_steal_index(from, from->len - 1);
    g_ptr_array_unref(self->setup->pairs);
    self->setup->pairs = g_ptr_array_ref(kept->pairs);
    g_array_unref(self->setup->sections[TKS_SECTION_MARKERS]);
    self->setup->sections[TKS_SECTION_MARKERS] = g_array_ref(kept->sections[TKS_SECTION_MARKERS]);
    self->is_modified = TRUE;
    tks_document_list_markers(self);
    tks_document_match_pairs(self);
    tks_document_changed(self, TKS_CHANGE_MARKERS | TKS_CHANGE_FILE);
}

void tks_document_undo(TksDocument *self)
{
    restore(self, self->undo, self->redo);
}

void tks_document_redo(TksDocument *self)
{
    restore(self, self->redo, self->undo);
}

void tks_document_reconfigure(TksDocument *self, TksRecording *recording)
{
    /* Earlier pairs may speak of names that are gone. */
    g_ptr_array_set_size(self->undo, 0);
    g_ptr_array_set_size(self->redo, 0);
    self->is_modified = TRUE;
    tks_document_set_recording(self, recording);
}

void tks_document_follow_names(TksDocument *self, TksSetup *setup)
{
    g_autoptr(TksRecording) renamed = tks_recording_with_setup(self->recording, setup, NULL);
    g_autoptr(GHashTable) renames = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const TksCatalog *catalog = self->recording->catalog;

    for (guint32 event = 0; renamed && event < catalog->events->len; event++) {
        const TksEventName *old = &self->recording->event_names[event];
        const TksEventName *new = &renamed->event_names[event];

        if (!g_str_equal(old->full, new->full))
            g_hash_table_insert(renames, (gpointer)old->full,
                                tks_event_source_name(catalog, event));
        if (!g_str_equal(old->name, new->name) &&
            !g_str_equal(old->name, tks_catalog_event(catalog, event)->name))
            g_hash_table_insert(renames, (gpointer)old->name,
                                tks_event_source_name(catalog, event));
    }
    for (guint i = 0; i < setup->pairs->len; i++)
        tks_pair_rule_rename_events(setup->pairs->pdata[i], renames);
}
