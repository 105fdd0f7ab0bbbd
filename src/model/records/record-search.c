#include "model/records/record-search.h"

#include "base/scratch.h"

#include <glib/gi18n.h>
#include <sys/mman.h>

#define BLOCK_ROWS 65536
#define BLOCK_WORDS (BLOCK_ROWS / 64)
#define RESIDENT_BYTES (4 << 20)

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

    search->is_in_fields |= mentions(
        value->type == TKS_VALUE_TEXT ? value->text : tks_value_spelling(value), search->wanted);
    if (tks_value_is_number(value) && tks_value_is_number(&search->number))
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

static gsize count_blocks(const TksMatches *matches)
{
    return matches->n_rows / BLOCK_ROWS + 1;
}

static gsize size_of_bits(const TksMatches *matches)
{
    return count_blocks(matches) * BLOCK_ROWS / 8;
}

static gboolean is_mapped(const TksMatches *matches)
{
    return size_of_bits(matches) > RESIDENT_BYTES;
}

static void begin_block(Search *search)
{
    TksMatches *matches = search->matches;

    matches->before[search->row / BLOCK_ROWS] = matches->count;
    if (is_mapped(matches) && search->row / 8 % RESIDENT_BYTES == 0)
        madvise(matches->bits, size_of_bits(matches), MADV_DONTNEED);
    /* The walk itself notices a cancelled job. */
    tks_job_step(search->job, _("Searching"), (double)search->row / (double)matches->n_rows, NULL);
}

static gboolean search_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Search *search = data;

    if (search->events[record->event] || search->lanes[record->lane] ||
        fields_match(search, record, reader)) {
        search->matches->bits[search->row / 64] |= G_GUINT64_CONSTANT(1) << search->row % 64;
        search->matches->count++;
    }
    if (++search->row % BLOCK_ROWS == 0)
        begin_block(search);
    return search->row < search->matches->n_rows;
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
    matches->before = g_new0(guint64, count_blocks(matches));
    matches->bits = is_mapped(matches) ? tks_scratch_map(size_of_bits(matches), error)
                                       : g_malloc0(size_of_bits(matches));
    if (!matches->bits)
        return NULL;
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
    if (!is_mapped(matches))
        g_free(matches->bits);
    else if (matches->bits)
        munmap(matches->bits, size_of_bits(matches));
    g_free(matches->before);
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
        matches->before[end / BLOCK_ROWS] +
        __builtin_popcountll(matches->bits[end / 64] & ((G_GUINT64_CONSTANT(1) << end % 64) - 1));

    for (guint64 word = end / BLOCK_ROWS * BLOCK_WORDS; word < end / 64; word++)
        count += __builtin_popcountll(matches->bits[word]);
    return count;
}

guint64 tks_matches_row(const TksMatches *matches, guint64 number)
{
    gsize block = count_blocks(matches) - 1;
    guint64 word, bits;

    while (matches->before[block] > number)
        block--;
    number -= matches->before[block];
    word = block * BLOCK_WORDS;
    for (guint64 count; number >= (count = __builtin_popcountll(matches->bits[word])); word++)
        number -= count;
    for (bits = matches->bits[word]; number > 0; number--)
        bits &= bits - 1;
    return word * 64 + __builtin_ctzll(bits);
}
