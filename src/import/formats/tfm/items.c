#include "import/formats/tfm/items.h"

gboolean tks_tfm_is_empty_array(TksText bytes)
{
    for (gsize at = 0; at + TKS_TFM_ITEM_SIZE <= bytes.length; at += TKS_TFM_ITEM_SIZE)
        if (memcmp(bytes.data + at, &(guint32){0}, sizeof(guint32)) != 0)
            return FALSE;
    return TRUE;
}

void tks_tfm_add_lanes(TksCatalog *catalog)
{
    static const char *const lanes[] = {"secure", "cali-1", "cali-2", "non-secure"};

    for (guint i = 0; i < G_N_ELEMENTS(lanes); i++)
        tks_catalog_add_lane(catalog, tks_text(lanes[i]));
}

void tks_tfm_set_counter(TksImport *import)
{
    import->catalog->clock.kind = TKS_TICK_CYCLE;
    tks_timebase_set_rule(&import->timebase, TKS_TIMES_TFM, 1);
}

TksRecord tks_tfm_record(TksImport *import, guint32 tag, TksTime count)
{
    char topic[TKS_WIDE_TEXT_SIZE];
    char checkpoint[TKS_WIDE_TEXT_SIZE];
    guint32 event =
        tks_catalog_add_event(import->catalog, tks_text(tks_wide_to_text(tag >> 8 & 0xff, topic)),
                              tks_text(tks_wide_to_text(tag >> 16, checkpoint)));

    return tks_checkpoint(count, event, tag >> 6 & 3);
}

void tks_tfm_note_full(TksImport *import, guint64 n_records)
{
    g_autofree char *count = tks_format_count(n_records);

    tks_notes_add(import->notes, "buffer-full", 1,
                  _("The last of the %s slots is in use. If that is the profiler’s whole buffer, "
                    "the firmware dropped later records without counting them; raise PROF_DB_MAX."),
                  count);
}

void tks_tfm_note_stale(TksImport *import, TksPlace place)
{
    tks_notes_count(
        import->notes, "stale-item", place,
        _("A record after the first unused slot, left by an earlier run, was skipped."));
}
