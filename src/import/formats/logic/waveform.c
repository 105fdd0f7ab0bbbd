#include "import/formats/logic/waveform.h"

TksLevel tks_level_from_letter(char letter)
{
    switch (g_ascii_tolower(letter)) {
    case '0':
    case 'l':
        return TKS_LEVEL_LOW;
    case '1':
    case 'h':
        return TKS_LEVEL_HIGH;
    case 'x':
    case 'z':
    case 'u':
    case 'w':
    case '-':
        return TKS_LEVEL_UNKNOWN;
    default:
        return TKS_LEVEL_NONE;
    }
}

void tks_waveforms_start(TksImport *import)
{
    tks_catalog_add_lane(import->catalog, tks_text("signals"));
}

void tks_waveforms_set_rate(TksImport *import, const TksClock *rate)
{
    if (tks_clock_is_known(rate))
        import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    else
        tks_notes_add(import->notes, "no-sample-rate", 1,
                      _("The file does not give its sample rate, so times are ticks. Give their "
                        "rate with --clock."));
}

gboolean tks_waveforms_time_of_sample(const TksClock *rate, TksWide sample, TksTime *time)
{
    TksWide result = sample;

    if (tks_clock_is_known(rate) &&
        !tks_number_to_ratio(&(TksNumber){sample, 0, TRUE}, (TksWide)1000000000 * rate->seconds,
                             rate->ticks, &result))
        return FALSE;
    *time = (TksTime)result;
    return *time == result;
}

TksWaveform tks_waveform_new(TksCatalog *catalog, TksText name)
{
    TksWaveform waveform = {.level = TKS_LEVEL_NONE, .last_known = TKS_LEVEL_NONE};
    g_autofree char *plain = tks_text_dup(name);
    g_autofree char *topic = g_strdup(plain);
    guint n_events = catalog->events->len;

    for (guint number = n_events / 3 + 1;
         tks_catalog_add_event(catalog, tks_text(topic), tks_text("rise")) < n_events; number++) {
        g_free(topic);
        topic = g_strdup_printf("%s (%u)", plain, number);
    }
    waveform.edges[TKS_LEVEL_HIGH] = n_events;
    waveform.edges[TKS_LEVEL_LOW] =
        tks_catalog_add_event(catalog, tks_text(topic), tks_text("fall"));
    waveform.levels = tks_catalog_add_event(catalog, tks_text(topic), tks_text("level"));
    tks_catalog_set_text(&tks_catalog_event(catalog, waveform.levels)->unit, tks_text("level"));
    return waveform;
}

gboolean tks_waveform_set(TksWaveform *waveform, TksImport *import, TksTime time, TksLevel level,
                          GError **error)
{
    TksPlace place = TKS_LINE(import->input->line);
    TksRecord record = tks_checkpoint(time, waveform->levels, 0);
    gboolean is_known = level != TKS_LEVEL_UNKNOWN;
    gboolean is_edge =
        is_known && waveform->last_known != TKS_LEVEL_NONE && waveform->last_known != level;

    if (level == waveform->level)
        return TRUE;
    if (is_edge && waveform->level == TKS_LEVEL_UNKNOWN)
        tks_notes_count(import->notes, "unknown-level", place,
                        _("A signal changed while it was x or z. Its edge was placed where the "
                          "level became known."));
    waveform->level = level;
    waveform->last_known = is_known ? level : waveform->last_known;
    record.kind = is_known ? TKS_KIND_COUNTER : TKS_KIND_MISSING_COUNTER;
    record.extent = level == TKS_LEVEL_HIGH;
    if (!tks_import_add_derived(import, &record, 0, place, error))
        return FALSE;
    if (!is_edge)
        return TRUE;
    record = tks_checkpoint(time, waveform->edges[level], 0);
    return tks_import_add_ordered(import, &record, tks_import_take_order(import), place, error);
}

void tks_waveforms_finish(TksImport *import)
{
    if (tks_import_next_order(import) == 0)
        tks_notes_add(import->notes, "no-edges", 1, _("No signal changes its level."));
}
