/* The profiler's items as a firmware prints them: "tag=0x00020001 count=15850" among other text. */
#include "base/number.h"
#include "import/tfm/items.h"

typedef struct {
    guint32 tag;
    guint32 count;
    gsize count_digits;
} Item;

/* The word after "KEY=" or "KEY:", in any case and with any blanks. Moves `line` past it. */
static gboolean take_value(TksText *line, const char *key, TksText *value)
{
    const char *end = line->data + line->length;
    gsize key_length = strlen(key);

    for (const char *at = line->data; (gsize)(end - at) > key_length; at++) {
        TksText rest = {at + key_length, (gsize)(end - at) - key_length};

        if (g_ascii_tolower(*at) != key[0] || g_ascii_strncasecmp(at, key, key_length) != 0)
            continue;
        rest = tks_text_trim(rest);
        if (rest.length == 0 || (rest.data[0] != '=' && rest.data[0] != ':'))
            continue;
        *value = tks_text_trim((TksText){rest.data + 1, rest.length - 1});
        for (gsize i = 0; i < value->length; i++)
            if (!g_ascii_isalnum(value->data[i]) && (i > 0 || value->data[i] != '-'))
                value->length = i;
        *line = (TksText){value->data + value->length, (gsize)(end - value->data) - value->length};
        return TRUE;
    }
    return FALSE;
}

/* A word may be printed with %d, which makes its upper half negative. */
static gboolean parse_word(TksText text, gboolean is_bare_hex, guint32 *word)
{
    char hex[] = "0x00000000";
    gint64 number = 0;

    if (is_bare_hex) {
        memcpy(hex + 2, text.data, text.length);
        text = tks_text(hex);
    }
    if (!tks_parse_int(text.data, text.length, &number))
        return FALSE;
    *word = (guint32)number;
    return number >= G_MININT32 && number <= G_MAXUINT32;
}

/* Eight digits with a leading zero come from %08x. */
static gboolean is_padded_hex(TksText text)
{
    return text.length == 8 && text.data[0] == '0' && g_ascii_tolower(text.data[1]) != 'x';
}

static gboolean parse_item(TksText line, Item *item)
{
    TksText rest = line;
    TksText tag, count, further;

    if (!take_value(&rest, "tag", &tag) || take_value(&rest, "tag", &further) ||
        !take_value(&line, "count", &count))
        return FALSE;
    item->count_digits = count.length;
    return parse_word(tag, is_padded_hex(tag), &item->tag) &&
           parse_word(count, FALSE, &item->count) &&
           (tks_tfm_tag_is_record(item->tag) || tks_tfm_tag_is_unused(item->tag));
}

static TksFit probe(const TksProbe *probe)
{
    TksText head = probe->head;
    TksText line;
    Item item;

    while (probe->is_text && tks_text_next_line(&head, &line))
        if (parse_item(line, &item) && tks_tfm_tag_is_record(item.tag))
            return TKS_FIT_SPECIFIC;
    return TKS_FIT_NONE;
}

static void note_other_line(TksImport *import, TksText line, TksPlace place)
{
    TksText rest = line;
    TksText value;

    if (take_value(&rest, "tag", &value) || take_value(&line, "count", &value))
        tks_notes_count(import->notes, "damaged-line", place,
                        _("A line with a cut or garbled record was skipped."));
    else if (tks_text_trim(line).length > 0)
        tks_notes_count(import->notes, "other-line", place,
                        _("A line without a record was skipped."));
}

static gboolean read_log(TksImport *import, GError **error)
{
    Item previous = {0};
    guint64 n_records = 0;
    gboolean has_ended = FALSE;
    TksText line;

    tks_tfm_add_lanes(import->catalog);
    tks_tfm_set_counter(import);
    while (tks_input_next_line(import->input, &line)) {
        TksPlace place = TKS_LINE(import->input->line);
        TksRecord record;
        Item item;

        /* A capture that stops within a number would invent a wrap. */
        if (!parse_item(line, &item) ||
            (!import->input->line_ended && item.count_digits < previous.count_digits)) {
            note_other_line(import, line, place);
            continue;
        }
        if (tks_tfm_tag_is_unused(item.tag)) {
            has_ended = TRUE;
            continue;
        }
        if (has_ended) {
            tks_tfm_note_stale(import, place);
            continue;
        }
        record = tks_tfm_record(import, item.tag, item.count);
        if (!tks_import_add(import, &record, place, error))
            return FALSE;
        previous = item;
        n_records++;
    }
    if (!has_ended && n_records == TKS_TFM_USUAL_CAPACITY)
        tks_tfm_note_full(import, n_records);
    return TRUE;
}

const TksFormat tks_format_tfm_uart = {"tfm-uart", FALSE, probe, read_log};
