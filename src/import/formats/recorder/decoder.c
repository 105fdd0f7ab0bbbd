#include "import/formats/recorder/decoder.h"

#include "import/formats/recorder/context.h"

enum {
    N_CAUSES = TICKSCOPE_LOSS_FROZEN + 1
};

struct TksRecorderDecoder {
    TksImport *import;
    TksRecorderContext context;
    TickscopeRecord clock; /* its tag is 0 before the first */
    guint32 overhead;
    guint32 number; /* that the next record should have in its stream */
    gboolean must_restart;
    TksWide run_offset;
    guint64 lost[N_CAUSES];
    gboolean lacks_names;
    gboolean lacks_stop;
};

TksRecorderDecoder *tks_recorder_decoder_new(TksImport *import)
{
    TksRecorderDecoder *decoder = g_new0(TksRecorderDecoder, 1);

    decoder->import = import;
    decoder->overhead = G_MAXUINT32;
    tks_recorder_context_init(&decoder->context, import);
    return decoder;
}

void tks_recorder_decoder_free(TksRecorderDecoder *decoder)
{
    tks_recorder_context_clear(&decoder->context);
    g_free(decoder);
}

static gboolean has_time(guint kind)
{
    return kind >= TICKSCOPE_KIND_CHECKPOINT && kind <= TICKSCOPE_KIND_TASK_READY;
}

static TksWide ticks_of(const TksRecorderDecoder *decoder, const TickscopeRecord *record)
{
    guint32 top = decoder->clock.low;
    gboolean counts_down = (decoder->clock.tag >> 8 & TICKSCOPE_COUNTS_DOWN) != 0;

    return ((TksWide)top + 1) * record->high + (counts_down ? top - record->low : record->low);
}

gboolean tks_recorder_decoder_accepts(const TksRecorderDecoder *decoder,
                                      const TickscopeRecord *record)
{
    guint kind = record->tag & 0xff;

    if (has_time(kind))
        return decoder->clock.tag && record->low <= decoder->clock.low &&
               (kind >= TICKSCOPE_KIND_VALUE || record->value == 0) &&
               ticks_of(decoder, record) <= G_MAXINT64;
    switch (kind) {
    case TICKSCOPE_KIND_SIGNATURE:
        return record->tag == TICKSCOPE_MAGIC_TAG && record->value == TICKSCOPE_MAGIC_VALUE;
    case TICKSCOPE_KIND_CLOCK:
        return record->tag >> 8 <= (TICKSCOPE_COUNTS_DOWN | TICKSCOPE_NANOSECONDS) &&
               record->low > 0;
    case TICKSCOPE_KIND_LOSS:
        return record->tag >> 8 < N_CAUSES && record->value == 0;
    case TICKSCOPE_KIND_NAMES_FULL:
    case TICKSCOPE_KIND_THREAD:
    case TICKSCOPE_KIND_STOP:
        return record->tag == kind && record->low == 0 && record->high == 0;
    default:
        return kind > TICKSCOPE_KIND_CLOCK && kind <= TICKSCOPE_KIND_STOP &&
               record->tag >> 16 < TICKSCOPE_NAME_BYTES;
    }
}

static void lose(TksRecorderDecoder *decoder, guint32 lane, guint64 count)
{
    tks_open_lanes_lose(&decoder->context.lanes, lane, count);
    tks_recorder_context_forget(&decoder->context, FALSE);
}

void tks_recorder_decoder_damage(TksRecorderDecoder *decoder, guint64 count, TksPlace place)
{
    lose(decoder, TKS_NONE, count);
    tks_notes_count(decoder->import->notes, "damaged-records", place,
                    _("Records are missing or garbled in this copy of the dump, which leaves a "
                      "gap."));
}

static void restart(TksRecorderDecoder *decoder)
{
    decoder->must_restart = decoder->context.lanes.everywhere.latest != G_MININT64;
    decoder->number = 0;
    tks_recorder_context_forget(&decoder->context, TRUE);
}

void tks_recorder_decoder_count(TksRecorderDecoder *decoder, guint32 number, TksPlace place)
{
    if (number < decoder->number)
        restart(decoder);
    if (number > decoder->number)
        tks_recorder_decoder_damage(decoder, number - decoder->number, place);
    decoder->number = number;
}

static gboolean add_timed(TksRecorderDecoder *decoder, const TickscopeRecord *record,
                          TksPlace place, GError **error)
{
    TksRecorderContext *context = &decoder->context;
    TksWide time = ticks_of(decoder, record) + decoder->run_offset;

    /* Time never steps back within a thread, or within a firmware. */
    if (decoder->must_restart ||
        time < tks_open_lanes_get(&context->lanes, context->thread)->latest) {
        time = (TksWide)context->lanes.everywhere.latest + 1;
        decoder->run_offset = time - ticks_of(decoder, record);
        if (!decoder->must_restart)
            tks_recorder_context_forget(context, FALSE);
        decoder->must_restart = FALSE;
        tks_open_lanes_lose(&context->lanes, TKS_NONE, 0);
        tks_notes_count(decoder->import->notes, "restart", place,
                        _("A new run starts. It is placed after the one before, behind a gap."));
    }
    if (time != (TksTime)time)
        return tks_fail_at(error, place, _("The unwrapped time does not fit 64 bits."));
    return tks_recorder_context_add(context, record, (TksTime)time, place, error);
}

gboolean tks_recorder_decoder_set_clock(TksRecorderDecoder *decoder, const TickscopeRecord *clock,
                                        TksPlace place, GError **error)
{
    gboolean is_time = (clock->tag >> 8 & TICKSCOPE_NANOSECONDS) != 0;

    if (decoder->clock.tag && clock->value != decoder->clock.value)
        return tks_fail_at(error, place,
                           _("A run with another clock rate starts here. Split the file."));
    decoder->clock = *clock;
    decoder->overhead = MIN(decoder->overhead, clock->high);
    decoder->import->catalog->clock =
        is_time ? TKS_CLOCK_NANOSECONDS : (TksClock){TKS_TICK_CYCLE, clock->value, 1};
    return TRUE;
}

static gboolean check_version(const TickscopeRecord *signature, TksPlace place, GError **error)
{
    guint version = signature->low % TICKSCOPE_IN_BUFFER;

    return version == TICKSCOPE_VERSION ||
           tks_fail_at(error, place,
                       _("This dump has version %u of the recorder’s format, and this Tickscope "
                         "reads version %d."),
                       version, TICKSCOPE_VERSION);
}

static void add_loss(TksRecorderDecoder *decoder, const TickscopeRecord *loss)
{
    guint64 count = (guint64)loss->high << 32 | loss->low;
    guint64 *total = &decoder->lost[loss->tag >> 8];

    *total += MIN(count, G_MAXUINT64 - *total);
    if (count > 0)
        lose(decoder, decoder->context.thread, count);
}

gboolean tks_recorder_decoder_add(TksRecorderDecoder *decoder, const TickscopeRecord *record,
                                  TksPlace place, GError **error)
{
    TksRecorderContext *context = &decoder->context;
    guint kind = record->tag & 0xff;

    decoder->number++;
    if (!tks_recorder_decoder_accepts(decoder, record))
        tks_recorder_decoder_damage(decoder, 1, place);
    else if (has_time(kind))
        return add_timed(decoder, record, place, error);
    else if (kind == TICKSCOPE_KIND_SIGNATURE)
        return check_version(record, place, error);
    else if (kind == TICKSCOPE_KIND_CLOCK)
        return tks_recorder_decoder_set_clock(decoder, record, place, error);
    else if (kind == TICKSCOPE_KIND_READING)
        return tks_recorder_context_add_reading(context, record, place, error);
    else if (kind == TICKSCOPE_KIND_LOSS)
        add_loss(decoder, record);
    else if (kind == TICKSCOPE_KIND_THREAD)
        context->thread =
            tks_threads_task(context->trackers->threads, record->value, TKS_TASK_THREAD);
    else if (kind == TICKSCOPE_KIND_NAMES_FULL)
        decoder->lacks_names = TRUE;
    else if (kind != TICKSCOPE_KIND_STOP)
        tks_recorder_context_add_name(context, record);
    decoder->lacks_stop = context->thread != TKS_NONE && kind != TICKSCOPE_KIND_STOP;
    return TRUE;
}

static void note_losses(const TksRecorderDecoder *decoder)
{
    const guint64 *lost = decoder->lost;
    TksNotes *notes = decoder->import->notes;
    g_autofree char *dropped = tks_format_count(lost[TICKSCOPE_LOSS_FULL]);
    g_autofree char *overwritten = tks_format_count(lost[TICKSCOPE_LOSS_OVERWRITTEN]);
    g_autofree char *frozen = tks_format_count(lost[TICKSCOPE_LOSS_FROZEN]);

    if (lost[TICKSCOPE_LOSS_OVERWRITTEN])
        tks_notes_add(notes, "overwritten", lost[TICKSCOPE_LOSS_OVERWRITTEN],
                      ngettext("%s record was overwritten by newer ones.",
                               "%s records were overwritten by newer ones.",
                               lost[TICKSCOPE_LOSS_OVERWRITTEN]),
                      overwritten);
    if (lost[TICKSCOPE_LOSS_FULL])
        tks_notes_add(notes, "dropped", lost[TICKSCOPE_LOSS_FULL],
                      ngettext("%s record was dropped while the buffer could take no more.",
                               "%s records were dropped while the buffer could take no more.",
                               lost[TICKSCOPE_LOSS_FULL]),
                      dropped);
    if (lost[TICKSCOPE_LOSS_FROZEN])
        tks_notes_add(notes, "frozen", lost[TICKSCOPE_LOSS_FROZEN],
                      ngettext("%s record was dropped while the recorder was frozen.",
                               "%s records were dropped while the recorder was frozen.",
                               lost[TICKSCOPE_LOSS_FROZEN]),
                      frozen);
}

gboolean tks_recorder_decoder_finish(TksRecorderDecoder *decoder, GError **error)
{
    TksImport *import = decoder->import;

    note_losses(decoder);
    if (decoder->lacks_names)
        tks_notes_add(import->notes, "names-full", 1,
                      _("Some names did not fit. Raise TICKSCOPE_NAME_SLOTS, and give the recorder "
                        "a buffer of at least four times as many records."));
    if (decoder->lacks_stop)
        tks_notes_add(import->notes, "not-stopped", 1,
                      _("The recording was not stopped, so its last records may be missing. The "
                        "program is still running, was killed, or could not write the file."));
    for (guint32 lane = 0; lane < import->catalog->lanes->len; lane++)
        tks_catalog_lane(import->catalog, lane)->overhead = decoder->overhead;
    return tks_recorder_context_finish(&decoder->context, error);
}
