/* The profiler's items as a firmware prints them: "tag=0x00020001 count=15850" among other text. */
#include "import/formats/log/announcements.h"
#include "import/formats/tfm/items.h"
#include "import/text/lex.h"

enum {
    WORD_DIGITS = 8,
    SURVEYED_RECORDS = 1024,
    TELLING_RECORDS = 32, /* so many hex counts would have letters */
};

/* Which words are hex without "0x". */
typedef struct {
    gboolean tags; /* those of eight digits */
    gboolean counts;
} BareHex;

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

static gboolean parse_bare_hex(TksText text, guint32 *word)
{
    guint64 number;

    if (tks_lex_hex(&text, WORD_DIGITS, &number) == 0 || text.length > 0)
        return FALSE;
    *word = (guint32)number;
    return TRUE;
}

/* A word may be printed with %d, which makes its upper half negative. */
static gboolean parse_word(TksText text, gboolean is_bare_hex, guint32 *word)
{
    gint64 number = 0;

    if (is_bare_hex && parse_bare_hex(text, word))
        return TRUE;
    if (!tks_parse_int(text.data, text.length, &number))
        return FALSE;
    *word = (guint32)number;
    return number >= G_MININT32 && number <= G_MAXUINT32;
}

/* Eight digits with a leading zero or a letter come from %08x. */
static gboolean is_hex_tag(TksText text)
{
    guint32 word;

    return text.length == WORD_DIGITS && parse_bare_hex(text, &word) &&
           (text.data[0] == '0' || !tks_lex_is_digits(text));
}

static gboolean split_item(TksText line, TksText *tag, TksText *count)
{
    TksText rest = line;
    TksText further;

    return take_value(&rest, "tag", tag) && !take_value(&rest, "tag", &further) &&
           take_value(&line, "count", count);
}

static gboolean parse_item(TksText line, BareHex hex, Item *item)
{
    TksText tag, count;

    if (!split_item(line, &tag, &count))
        return FALSE;
    item->count_digits = count.length;
    return parse_word(tag, is_hex_tag(tag) || (hex.tags && tag.length == WORD_DIGITS),
                      &item->tag) &&
           parse_word(count, hex.counts, &item->count) &&
           (tks_tfm_tag_is_record(item->tag) || tks_tfm_tag_is_unused(item->tag));
}

/* The radix is the column's, and goes by shares so that a garbled line cannot change it. */
static gboolean find_bare_hex(TksImport *import, BareHex *hex, GError **error)
{
    guint n = 0, n_wide = 0, n_padded = 0, n_lettered = 0;
    gboolean has_letters, is_padded;
    guint64 first_line = 0;
    TksText line, tag, count;
    guint32 word;
    Item item;

    while (n < SURVEYED_RECORDS && tks_input_next_line(import->input, &line)) {
        if (!parse_item(line, (BareHex){hex->tags, TRUE}, &item) ||
            !tks_tfm_tag_is_record(item.tag) || !split_item(line, &tag, &count))
            continue;
        if (n++ == 0)
            first_line = import->input->line;
        hex->tags |= is_hex_tag(tag);
        if (!parse_bare_hex(count, &word))
            continue;
        n_wide += count.length == WORD_DIGITS;
        n_padded += count.length == WORD_DIGITS && count.data[0] == '0';
        n_lettered += !tks_lex_is_digits(count);
    }
    tks_import_rewind(import);
    has_letters = n_lettered > MAX(n / 4, 1) || (n_lettered > n / 4 && n_wide == n);
    is_padded = hex->tags && n_padded > 0 && 2 * n_wide > n;
    if (is_padded && !has_letters && n >= TELLING_RECORDS)
        return tks_fail_at(error, TKS_LINE(first_line),
                           _("The counts are padded like the hex tags but lack the letters of hex, "
                             "so they could be hex or decimal. Print them with “0x” or without "
                             "padding, or read them as decimal with --pattern.")) ||
               tks_error_set_option(error, "pattern");
    hex->counts = has_letters || is_padded;
    if (hex->counts)
        tks_notes_add(import->notes, "hex-counts", 1,
                      _("The counts have no “0x”, and were read as hex. If they are decimal, print "
                        "them without padding."));
    return TRUE;
}

static TksFit probe(const TksProbe *probe)
{
    TksText head = probe->head;
    TksText line;
    Item item;

    while (probe->is_text && tks_text_next_line(&head, &line))
        if (parse_item(line, (BareHex){.counts = TRUE}, &item) && tks_tfm_tag_is_record(item.tag))
            return TKS_FIT_SPECIFIC;
    return TKS_FIT_NONE;
}

static void note_other_line(TksImport *import, TksText line, TksPlace place)
{
    TksText rest = line;
    TksText value;

    if (tks_take_announced_loss(import, line))
        return;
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
    BareHex hex = {0};
    TksText line;

    if (!find_bare_hex(import, &hex, error))
        return FALSE;
    tks_tfm_add_lanes(import->catalog);
    tks_tfm_set_counter(import);
    while (tks_input_next_line(import->input, &line)) {
        TksPlace place = TKS_LINE(import->input->line);
        TksRecord record;
        Item item;

        /* A capture that stops within a number would invent a wrap. */
        if (!parse_item(line, hex, &item) ||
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
