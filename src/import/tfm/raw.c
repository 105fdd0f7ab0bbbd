/* The profiler's array as raw bytes. */
#include "import/tfm/items.h"

enum {
    ITEM_SIZE = 8
};

static guint32 word_at(const char *bytes)
{
    guint32 word;

    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

static TksFit probe(const TksProbe *probe)
{
    if (probe->is_text || probe->head.length < ITEM_SIZE)
        return TKS_FIT_NONE;
    for (gsize at = 0; at + ITEM_SIZE <= probe->head.length; at += ITEM_SIZE) {
        guint32 tag = word_at(probe->head.data + at);

        if (!tks_tfm_tag_is_record(tag) && !tks_tfm_tag_is_unused(tag))
            return TKS_FIT_NONE;
    }
    if (tks_tfm_tag_is_record(word_at(probe->head.data)))
        return TKS_FIT_SPECIFIC;
    for (gsize at = 0; at + ITEM_SIZE <= probe->head.length; at += ITEM_SIZE)
        if (word_at(probe->head.data + at) != 0)
            return TKS_FIT_NONE;
    return TKS_FIT_REMOTE;
}

static gboolean pass_unused_item(TksImport *import, guint32 tag, TksPlace place, GError **error)
{
    if (tks_tfm_tag_is_record(tag))
        tks_tfm_note_stale(import, place);
    else if (!tks_tfm_tag_is_unused(tag) && import->options->format)
        tks_notes_count(import->notes, "foreign-item", place,
                        _("An item that is no profiler record was skipped."));
    else if (!tks_tfm_tag_is_unused(tag))
        return tks_fail_at(error, place,
                           _("It starts like a TF-M profiler dump, but this is no profiler item. "
                             "Give --format tfm to read the records before it."));
    return TRUE;
}

static gboolean read_dump(TksImport *import, GError **error)
{
    guint64 n_records = 0;
    gboolean has_ended = FALSE;
    TksText item;

    tks_tfm_add_lanes(import->catalog);
    tks_tfm_set_counter(import);
    for (; (item = tks_input_peek(import->input, ITEM_SIZE)).length >= ITEM_SIZE;
         tks_input_skip(import->input, ITEM_SIZE)) {
        TksPlace place = TKS_OFFSET(tks_input_offset(import->input));
        guint32 tag = word_at(item.data);
        TksRecord record;

        has_ended |= !tks_tfm_tag_is_record(tag);
        if (has_ended) {
            if (!pass_unused_item(import, tag, place, error))
                return FALSE;
            continue;
        }
        record = tks_tfm_record(import, tag, word_at(item.data + 4));
        if (!tks_import_add(import, &record, place, error))
            return FALSE;
        n_records++;
    }
    if (item.length > 0)
        tks_notes_count(import->notes, "cut-item", TKS_OFFSET(tks_input_offset(import->input)),
                        _("The dump stops in the middle of an item, which was skipped."));
    else if (!has_ended && n_records > 0)
        tks_tfm_note_full(import, n_records);
    return TRUE;
}

const TksFormat tks_format_tfm = {"tfm", FALSE, probe, read_dump};
