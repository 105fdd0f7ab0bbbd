#include "import/io/notes.h"

#include "base/error.h"

typedef struct {
    const char *kind;
    char *message;
    guint64 count;
    TksPlace first;
    guint64 outer;    /* occurrences known to lie before the first record or after the last */
    guint64 trailing; /* occurrences at `position`, which is that of the latest */
    guint64 position;
} Entry;

struct TksNotes {
    GArray *entries;
    const guint64 *position; /* nullable */
    guint64 kept;            /* records that the reader has read, and not yet added */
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
    TksNotes *notes = g_new0(TksNotes, 1);

    notes->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(notes->entries, clear_entry);
    return notes;
}

TksNotes *tks_notes_copy(const TksNotes *notes)
{
    TksNotes *copy = tks_notes_new();

    copy->position = notes->position;
    copy->kept = notes->kept;
    for (guint i = 0; i < notes->entries->len; i++) {
        Entry entry = g_array_index(notes->entries, Entry, i);

        entry.message = g_strdup(entry.message);
        g_array_append_val(copy->entries, entry);
    }
    return copy;
}

void tks_notes_free(TksNotes *notes)
{
    g_array_unref(notes->entries);
    g_free(notes);
}

void tks_notes_follow(TksNotes *notes, const guint64 *position)
{
    notes->position = position;
}

static guint64 position_of(const TksNotes *notes)
{
    return (notes->position ? *notes->position : 0) + notes->kept;
}

/* If no further record comes. */
static guint64 count_outer(const TksNotes *notes, const Entry *entry)
{
    return entry->outer + (entry->position == position_of(notes) ? entry->trailing : 0);
}

void tks_notes_pass_kept_record(TksNotes *notes)
{
    notes->kept++;
}

void tks_notes_end_keeping(TksNotes *notes)
{
    for (guint i = 0; i < notes->entries->len; i++) {
        Entry *entry = &g_array_index(notes->entries, Entry, i);

        entry->outer = count_outer(notes, entry);
        entry->trailing = 0;
    }
    notes->kept = 0;
}

static void count_occurrence(const TksNotes *notes, Entry *entry)
{
    guint64 position = position_of(notes);

    entry->count++;
    entry->outer += position == 0;
    entry->trailing = (position == entry->position ? entry->trailing : 0) + (position > 0);
    entry->position = position;
}

void tks_notes_count(TksNotes *notes, const char *kind, TksPlace place, const char *format, ...)
{
    Entry entry = {kind, .first = place};
    va_list arguments;

    for (guint i = 0; i < notes->entries->len; i++) {
        Entry *known = &g_array_index(notes->entries, Entry, i);

        if (g_str_equal(known->kind, kind)) {
            count_occurrence(notes, known);
            return;
        }
    }
    va_start(arguments, format);
    entry.message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    count_occurrence(notes, &entry);
    g_array_append_val(notes->entries, entry);
}

void tks_notes_add(TksNotes *notes, const char *kind, guint64 count, const char *format, ...)
{
    Entry entry = {kind, .count = count, .first = TKS_NOWHERE};
    va_list arguments;

    va_start(arguments, format);
    entry.message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_val(notes->entries, entry);
}

gboolean tks_note_is_loss(const char *format, const char *kind)
{
    /* Stored profiles have these, so none can be renamed. */
    static const char *const kinds[] = {
        "damaged-record", "bad-change",     "bad-duration", "bad-row",      "bad-switch",
        "bad-tag",        "bad-time",       "bad-wake-up",  "damaged-json", "damaged-line",
        "doubtful-date",  "dropped-events", "foreign-item", "garbled-line", "too-many-open",
        "large-record",   "long-row",       "no-event",     "no-hours",     "other-clock",
        "skipped-cycles", "unknown-event",  NULL,
    };

    /* A dump's lines have addresses and the recorder's have numbers, so a missed one leaves a gap.
     */
    if ((g_str_has_prefix(format, "recorder") || g_str_equal(format, "tfm")) &&
        g_str_equal(kind, "damaged-line"))
        return FALSE;
    return g_strv_contains(kinds, kind);
}

void tks_notes_add_outer_damage(TksNotes *notes, const char *format)
{
    g_autofree char *number = NULL;
    guint64 count = 0;

    /* Their events come in any order, so the first and the last in the file may be at any time. */
    if (g_str_equal(format, "chrome-json") || g_str_equal(format, "perfetto"))
        return;
    for (guint i = 0; i < notes->entries->len; i++) {
        const Entry *entry = &g_array_index(notes->entries, Entry, i);

        if (tks_note_is_loss(format, entry->kind))
            count += count_outer(notes, entry);
    }
    number = tks_format_count(count);
    if (count > 0)
        tks_notes_add(
            notes, TKS_NOTE_OUTER_DAMAGE, count,
            ngettext("Of what was skipped, %s item lay before the first record or after the last.",
                     "Of what was skipped, %s items lay before the first record or after the last.",
                     count),
            number);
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
