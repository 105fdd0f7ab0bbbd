#include "model/browse/record-search.h"

#include <glib/gi18n.h>

typedef struct {
    TksMatches *matches;
    const TksJob *job;
    TksText wanted;
    TksValue number; /* if the text is one */
    gboolean names_a_field;
    guint8 *events;
    guint8 *lanes;
    guint64 row;
    gboolean is_in_fields;
} Search;

static gboolean mentions(TksText text, TksText wanted)
{
    char first = g_ascii_tolower(wanted.data[0]);

    for (gsize at = 0; at + wanted.length <= text.length; at++)
        if (g_ascii_tolower(text.data[at]) == first &&
            g_ascii_strncasecmp(text.data + at, wanted.data, wanted.length) == 0)
            return TRUE;
    return FALSE;
}

static void search_field(const char *name, const TksValue *value, gpointer data)
{
    Search *search = data;

    if (value->type == TKS_VALUE_TEXT)
        search->is_in_fields |= mentions(value->text, search->wanted);
    else if (tks_value_is_number(value) && tks_value_is_number(&search->number))
        search->is_in_fields |= tks_value_compare(value, &search->number) == 0;
}

static gboolean fields_match(Search *search, const TksRecord *record, TksFieldReader *reader)
{
    if (search->names_a_field) {
        g_autofree char *fields = tks_field_reader_describe(reader, record);

        return mentions(tks_text(fields), search->wanted);
    }
    search->is_in_fields = FALSE;
    tks_field_reader_foreach(reader, record, search_field, search);
    return search->is_in_fields;
}

static gboolean search_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Search *search = data;

    if (search->events[record->event] || search->lanes[record->lane] ||
        fields_match(search, record, reader)) {
        search->matches->bits[search->row / 64] |= G_GUINT64_CONSTANT(1) << search->row % 64;
        search->matches->count++;
    }
    /* The walk itself notices a cancelled job. */
    if (search->row % TKS_JOB_STRIDE == 0)
        tks_job_step(search->job, _("Searching"),
                     (double)search->row / (double)search->matches->n_rows, NULL);
    return ++search->row < search->matches->n_rows;
}

TksMatches *tks_matches_find(const TksRecording *recording, const TksRows *rows, const char *text,
                             const TksJob *job, GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autoptr(TksMatches) matches = g_new0(TksMatches, 1);
    g_autofree guint8 *events = g_new0(guint8, catalog->events->len + 1);
    g_autofree guint8 *lanes = g_new0(guint8, catalog->lanes->len + 1);
    Search search = {
        .matches = matches,
        .job = job,
        .wanted = tks_text(text),
        .number = tks_value_parse(tks_text(text), '.'),
        .names_a_field = strchr(text, '=') != NULL,
        .events = events,
        .lanes = lanes,
    };

    matches->n_rows = tks_rows_count(rows);
    matches->bits = g_new0(guint64, matches->n_rows / 64 + 1);
    if (!*text || matches->n_rows == 0)
        return g_steal_pointer(&matches);
    for (guint i = 0; i < catalog->events->len; i++)
        events[i] = mentions(tks_text(recording->event_names[i].full), search.wanted);
    for (guint i = 0; i < catalog->lanes->len; i++)
        lanes[i] = mentions(tks_text(tks_recording_lane_name(recording, i)), search.wanted);
    if (!tks_rows_foreach(rows, 0, search_record, &search, job, error))
        return NULL;
    return g_steal_pointer(&matches);
}

void tks_matches_free(TksMatches *matches)
{
    g_free(matches->bits);
    g_free(matches);
}

gboolean tks_matches_contain(const TksMatches *matches, guint64 row)
{
    return row < matches->n_rows && (matches->bits[row / 64] >> row % 64 & 1);
}

guint64 tks_matches_before(const TksMatches *matches, guint64 row)
{
    guint64 end = MIN(row, matches->n_rows);
    guint64 count =
        __builtin_popcountll(matches->bits[end / 64] & ((G_GUINT64_CONSTANT(1) << end % 64) - 1));

    for (guint64 word = 0; word < end / 64; word++)
        count += __builtin_popcountll(matches->bits[word]);
    return count;
}

guint64 tks_matches_row(const TksMatches *matches, guint64 number)
{
    guint64 word = 0;
    guint64 bits;

    for (guint64 count; number >= (count = __builtin_popcountll(matches->bits[word])); word++)
        number -= count;
    for (bits = matches->bits[word]; number > 0; number--)
        bits &= bits - 1;
    return word * 64 + __builtin_ctzll(bits);
}
