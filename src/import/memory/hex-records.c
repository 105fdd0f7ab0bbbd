/* Intel HEX and Motorola S-records: lines of bytes in hex, with a length and a checksum. */
#include "import/memory/forms.h"

enum {
    INTEL_DATA = 0,
    INTEL_END = 1,
    INTEL_SEGMENT = 2,
    INTEL_UPPER_ADDRESS = 4,
    INTEL_FRAME = 5, /* bytes besides the data */
};

typedef struct {
    guint8 bytes[G_MAXUINT8 + INTEL_FRAME];
    guint size;
    guint8 sum;
} Line;

typedef gboolean (*LineParser)(TksText text, Line *line);

static gboolean decode(TksText text, gsize from, Line *line)
{
    *line = (Line){0};
    if ((text.length - from) % 2 || text.length - from > 2 * sizeof line->bytes)
        return FALSE;
    for (gsize at = from; at < text.length; at += 2) {
        int high = g_ascii_xdigit_value(text.data[at]);
        int low = g_ascii_xdigit_value(text.data[at + 1]);

        if (high < 0 || low < 0)
            return FALSE;
        line->bytes[line->size] = (guint8)(high << 4 | low);
        line->sum += line->bytes[line->size++];
    }
    return TRUE;
}

static guint64 big_endian_at(const guint8 *bytes, guint size)
{
    guint64 number = 0;

    for (guint i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static gboolean parse_intel(TksText text, Line *line)
{
    return tks_text_has_prefix(text, ":") && decode(text, 1, line) && line->size >= INTEL_FRAME &&
           line->size == line->bytes[0] + (guint)INTEL_FRAME && line->sum == 0;
}

/* 0 if the line is no S-record. */
static guint s_address_size(TksText text)
{
    static const guint8 sizes[] = {2, 2, 3, 4, 0, 2, 3, 4, 3, 2};

    return text.length >= 2 && text.data[0] == 'S' && g_ascii_isdigit(text.data[1])
               ? sizes[text.data[1] - '0']
               : 0;
}

static gboolean parse_s_record(TksText text, Line *line)
{
    guint address_size = s_address_size(text);

    return address_size > 0 && decode(text, 2, line) && line->size >= address_size + 2 &&
           line->size == line->bytes[0] + 1U && line->sum == G_MAXUINT8;
}

static TksFit probe_lines(const TksProbe *probe, LineParser parse)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksText head = probe->head;
    guint good = 0, all = 0;
    Line line;

    for (TksText text; probe->is_text && tks_text_next_line(&head, &text);) {
        text = tks_dump_clean_line(text, buffer);
        good += parse(text, &line);
        all += text.length > 0;
    }
    if (good == 0)
        return TKS_FIT_NONE;
    return 2 * good >= all ? TKS_FIT_MAGIC : TKS_FIT_REMOTE;
}

static void note_bad_line(TksImport *import, TksText text, gboolean starts_like_record)
{
    if (starts_like_record)
        tks_notes_count(import->notes, "bad-checksum", TKS_LINE(import->input->line),
                        _("A line with a wrong checksum or length was skipped."));
    else
        tks_dump_note_other_line(import, text);
}

static void note_missing_end(TksImport *import, TksImage *image)
{
    tks_image_set_cut_short(image);
    tks_notes_count(import->notes, "no-end-line", TKS_LINE(import->input->line),
                    _("The dump stops without its closing line, so it may be cut short."));
}

static TksFit probe_intel(const TksProbe *probe)
{
    return probe_lines(probe, parse_intel);
}

static gboolean load_intel(TksImport *import, TksImage *image, GError **error)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    guint64 base = 0, next_offset = 0;
    gboolean has_ended = FALSE;
    gboolean follows_damage = FALSE;
    Line line;

    for (TksText text; tks_input_next_line(import->input, &text);) {
        guint64 offset;
        guint type;

        text = tks_dump_clean_line(text, buffer);
        if (!parse_intel(text, &line)) {
            note_bad_line(import, text, tks_text_has_prefix(text, ":"));
            follows_damage |= text.length > 0;
            continue;
        }
        offset = big_endian_at(line.bytes + 1, 2);
        type = line.bytes[3];
        has_ended = type == INTEL_END;
        if ((type == INTEL_SEGMENT || type == INTEL_UPPER_ADDRESS) && line.bytes[0] == 2) {
            base = big_endian_at(line.bytes + 4, 2) << (type == INTEL_SEGMENT ? 4 : 16);
            next_offset = 0;
        } else if (type == INTEL_DATA) {
            /* Otherwise the data would be laid over the 64 KiB before it. */
            if (follows_damage && offset < next_offset)
                return tks_fail_at(error, TKS_LINE(import->input->line),
                                   _("The line that gives this data’s address is damaged. Dump "
                                     "the memory again."));
            if (!tks_image_put(image, base + offset, line.bytes + 4, line.bytes[0],
                               import->input->line, error))
                return FALSE;
            next_offset = offset + line.bytes[0];
        }
        follows_damage = FALSE;
    }
    if (!has_ended)
        note_missing_end(import, image);
    return TRUE;
}

static TksFit probe_s_records(const TksProbe *probe)
{
    return probe_lines(probe, parse_s_record);
}

static gboolean load_s_records(TksImport *import, TksImage *image, GError **error)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    gboolean has_ended = FALSE;
    Line line;

    for (TksText text; tks_input_next_line(import->input, &text);) {
        guint address_size;

        text = tks_dump_clean_line(text, buffer);
        address_size = s_address_size(text);
        if (!parse_s_record(text, &line)) {
            note_bad_line(import, text, address_size > 0);
            continue;
        }
        has_ended = text.data[1] >= '5';
        if (text.data[1] >= '1' && text.data[1] <= '3' &&
            !tks_image_put(image, big_endian_at(line.bytes + 1, address_size),
                           line.bytes + 1 + address_size, line.size - address_size - 2,
                           import->input->line, error))
            return FALSE;
    }
    if (!has_ended)
        note_missing_end(import, image);
    return TRUE;
}

const TksDumpForm tks_dump_intel_hex = {probe_intel, load_intel};
const TksDumpForm tks_dump_s_records = {probe_s_records, load_s_records};
