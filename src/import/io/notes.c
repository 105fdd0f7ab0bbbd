#include "import/io/notes.h"

#include "base/error.h"

typedef struct {
    const char *kind;
    char *message;
    guint64 count;
    TksPlace first;
} Entry;

struct TksNotes {
    GArray *entries;
};

char *tks_place_describe(TksPlace place)
{
    unsigned long long number = place.number;

    if (place.unit == TKS_AT_LINE)
        return g_strdup_printf(_("line %llu"), number);
    return g_strdup_printf(_("offset %llu"), number);
}

gboolean tks_fail_at(GError **error, TksPlace place, const char *format, ...)
{
    g_autofree char *where = tks_place_describe(place);
    g_autofree char *message = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return tks_fail(error, TKS_ERROR_INPUT, "%s: %s", where, message);
}

static void clear_entry(gpointer entry)
{
    g_free(((Entry *)entry)->message);
}

TksNotes *tks_notes_new(void)
{
    TksNotes *notes = g_new(TksNotes, 1);

    notes->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(notes->entries, clear_entry);
    return notes;
}

void tks_notes_free(TksNotes *notes)
{
    g_array_unref(notes->entries);
    g_free(notes);
}

void tks_notes_count(TksNotes *notes, const char *kind, TksPlace place, const char *format, ...)
{
    Entry entry = {kind, NULL, 1, place};
    va_list arguments;

    for (guint i = 0; i < notes->entries->len; i++) {
        Entry *known = &g_array_index(notes->entries, Entry, i);

        if (g_str_equal(known->kind, kind)) {
            known->count++;
            return;
        }
    }
    va_start(arguments, format);
    entry.message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_val(notes->entries, entry);
}

void tks_notes_add(TksNotes *notes, const char *kind, guint64 count, const char *format, ...)
{
    Entry entry = {kind, NULL, count, TKS_NOWHERE};
    va_list arguments;

    va_start(arguments, format);
    entry.message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_val(notes->entries, entry);
}

static char *full_message(const Entry *entry)
{
    g_autofree char *where = tks_place_describe(entry->first);
    g_autofree char *count = tks_format_count(entry->count);

    if (entry->first.unit == TKS_AT_NO_PLACE)
        return g_strdup(entry->message);
    if (entry->count == 1)
        return g_strdup_printf(_("%s (Once, at %s.)"), entry->message, where);
    return g_strdup_printf(_("%s (%s times, first at %s.)"), entry->message, count, where);
}

void tks_notes_export(const TksNotes *notes, GArray *into)
{
    for (guint i = 0; i < notes->entries->len; i++) {
        const Entry *entry = &g_array_index(notes->entries, Entry, i);
        g_autofree char *message = full_message(entry);
        TksNote note = {g_strdup(entry->kind), tks_text_printable(message), entry->count};

        g_array_append_val(into, note);
    }
}
