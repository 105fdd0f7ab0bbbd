#include "import/formats/recorder/decoder.h"

#include "import/formats/recorder/context.h"

enum {
    N_CAUSES = TICKSCOPE_LOSS_UNTIMED + 1,
    SYSTICK_LARGEST = 0xffffff,
    LEAST_SAFE_PERIOD_MS = 100, /* of a counter: hardly anything masks interrupts for so long */
};

struct TksRecorderDecoder {
    TksImport *import;
    TksRecorderContext context;
    TksPrintedLines *printed;
    TickscopeRecord clock; /* its tag is 0 before the first */
    guint32 overhead;
    guint32 number; /* that the next record should have in its stream */
    gboolean must_restart;
    gboolean takes_ticks;
    gboolean has_looked_ahead;
    gboolean is_repeating; /* a description, and no record with a time has followed it yet */
    gboolean has_new_period;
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
    decoder->printed = tks_printed_lines_new(&decoder->context.trackers->sink);
    return decoder;
}

void tks_recorder_decoder_free(TksRecorderDecoder *decoder)
{
    tks_printed_lines_free(decoder->printed);
    tks_recorder_context_clear(&decoder->context);
    g_free(decoder);
}

void tks_recorder_decoder_take_ticks(TksRecorderDecoder *decoder)
{
    decoder->takes_ticks = TRUE;
    decoder->import->catalog->clock = (TksClock){TKS_TICK_CYCLE, 0, 1};
}

gboolean tks_recorder_decoder_wants_look_ahead(const TksRecorderDecoder *decoder)
{
    return (decoder->import->reparse_flags & TKS_RECORDER_IS_DESCRIBED_LATE) != 0;
}

gboolean tks_recorder_decoder_has_clock(const TksRecorderDecoder *decoder)
{
    return decoder->clock.tag != 0;
}

static gboolean has_records(const TksRecorderDecoder *decoder)
{
    return decoder->context.lanes.everywhere.latest != G_MININT64;
}

static gboolean is_name(guint kind)
{
    return (kind >= TICKSCOPE_KIND_TOPIC_NAME && kind <= TICKSCOPE_KIND_TASK_NAME) ||
           kind == TICKSCOPE_KIND_OBJECT_NAME || kind == TICKSCOPE_KIND_LAST_TASK_NAME;
}

static gboolean has_time(guint kind)
{
    return kind >= TICKSCOPE_KIND_CHECKPOINT && kind <= TICKSCOPE_KIND_CLOCK_FAULT;
}

static TksWide ticks_of(const TksRecorderDecoder *decoder, const TickscopeRecord *record)
{
    guint32 top = decoder->clock.low;
    gboolean counts_down = (decoder->clock.tag >> 8 & TICKSCOPE_COUNTS_DOWN) != 0;

    if (decoder->takes_ticks)
        return (guint64)record->high << 32 | record->low;
    return ((TksWide)top + 1) * record->high + (counts_down ? top - record->low : record->low);
}

/* Tickless idle gives SysTick a longer period for a while. */
static gboolean is_beyond_top(const TksRecorderDecoder *decoder, const TickscopeRecord *record)
{
    return !decoder->takes_ticks && (decoder->clock.tag >> 8 & TICKSCOPE_COUNTS_DOWN) &&
           record->low > decoder->clock.low && record->low <= SYSTICK_LARGEST;
}

gboolean tks_recorder_decoder_accepts(const TksRecorderDecoder *decoder,
                                      const TickscopeRecord *record)
{
    guint kind = record->tag & 0xff;

    if (has_time(kind))
        return (decoder->takes_ticks || (decoder->clock.tag && record->low <= decoder->clock.low) ||
                is_beyond_top(decoder, record)) &&
               (kind >= TICKSCOPE_KIND_VALUE || record->value == 0) &&
               ticks_of(decoder, record) <= G_MAXINT64;
    switch (kind) {
    case TICKSCOPE_KIND_SIGNATURE:
        return record->tag == TICKSCOPE_MAGIC_TAG && record->value == TICKSCOPE_MAGIC_VALUE;
    case TICKSCOPE_KIND_CLOCK:
        return record->tag >> 8 <=
                   (TICKSCOPE_COUNTS_DOWN | TICKSCOPE_NANOSECONDS | TICKSCOPE_REFERENCE_CLOCK) &&
               record->low > 0;
    case TICKSCOPE_KIND_LOSS:
        return record->tag >> 8 < N_CAUSES && record->value == 0;
    case TICKSCOPE_KIND_THREAD:
    case TICKSCOPE_KIND_STOP:
        return record->tag == kind && record->low == 0 && record->high == 0;
    default:
        return kind > TICKSCOPE_KIND_CLOCK && kind <= TICKSCOPE_KIND_LAST_TASK_NAME &&
               record->tag >> 16 < TICKSCOPE_NAME_BYTES;
    }
}

static void lose(TksRecorderDecoder *decoder, guint32 lane, guint64 count)
{
    tks_open_lanes_lose(&decoder->context.lanes, lane, count);
    tks_recorder_context_forget(&decoder->context, FALSE);
}

static void note_damage(const TksRecorderDecoder *decoder, TksPlace place)
{
    tks_notes_count(decoder->import->notes, "damaged-records", place,
                    _("Records are missing or garbled in this copy of the dump, which leaves a "
                      "gap."));
}

void tks_recorder_decoder_follow_break(TksRecorderDecoder *decoder)
{
    if (tks_import_take_break(decoder->import))
        lose(decoder, TKS_NONE, 0);
}

void tks_recorder_decoder_damage(TksRecorderDecoder *decoder, guint64 count, TksPlace place)
{
    lose(decoder, TKS_NONE, count);
    note_damage(decoder, place);
}

static void restart(TksRecorderDecoder *decoder)
{
    decoder->must_restart = has_records(decoder);
    decoder->number = 0;
    tks_recorder_context_forget(&decoder->context, TRUE);
}

void tks_recorder_decoder_count(TksRecorderDecoder *decoder, guint32 number, TksPlace place)
{
    if (number < decoder->number)
        restart(decoder);
    if (number > decoder->number && decoder->number == 0) {
        lose(decoder, TKS_NONE, number);
        tks_notes_count(decoder->import->notes, "joined-late", place,
                        _("The capture began after the recorder had started."));
    } else if (number > decoder->number) {
        tks_recorder_decoder_damage(decoder, number - decoder->number, place);
    }
    decoder->number = number;
}

static void add_clock_fault(TksRecorderDecoder *decoder, guint fault, TksPlace place)
{
    lose(decoder, TKS_NONE, 0);
    decoder->has_new_period |= fault == TICKSCOPE_CLOCK_CHANGED;
    if (fault == TICKSCOPE_CLOCK_STOPPED)
        tks_notes_count(decoder->import->notes, "clock-stopped", place,
                        _("The cycle counter was stopped, as by a debugger that disconnects, and "
                          "the recorder started it again. The gap there is longer than it looks."));
}

static gboolean add_timed(TksRecorderDecoder *decoder, const TickscopeRecord *record,
                          TksPlace place, GError **error)
{
    TksRecorderContext *context = &decoder->context;
    TksWide time = ticks_of(decoder, record) + decoder->run_offset;

    decoder->is_repeating = FALSE;
    if ((record->tag & 0xff) == TICKSCOPE_KIND_CLOCK_FAULT) {
        add_clock_fault(decoder, record->tag >> 16, place);
        return TRUE;
    }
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
    tks_printed_lines_place(decoder->printed, (TksTime)time);
    return tks_recorder_context_add(context, record, (TksTime)time, place, error);
}

static void take_clock(TksRecorderDecoder *decoder, const TickscopeRecord *clock)
{
    gboolean is_time = (clock->tag >> 8 & TICKSCOPE_NANOSECONDS) != 0;

    decoder->clock = *clock;
    decoder->overhead = MIN(decoder->overhead, clock->high);
    decoder->import->catalog->clock =
        is_time ? TKS_CLOCK_NANOSECONDS : (TksClock){TKS_TICK_CYCLE, clock->value, 1};
}

static gboolean add_clock(TksRecorderDecoder *decoder, const TickscopeRecord *clock, TksPlace place,
                          GError **error)
{
    if (decoder->clock.tag && clock->value != decoder->clock.value)
        return tks_fail_at(error, place,
                           _("A run with another clock rate starts here. Split the file."));
    if (!decoder->clock.tag && has_records(decoder) &&
        !tks_recorder_decoder_wants_look_ahead(decoder)) {
        decoder->import->reparse_flags |= TKS_RECORDER_IS_DESCRIBED_LATE;
        return tks_import_read_again(error);
    }
    take_clock(decoder, clock);
    decoder->is_repeating = has_records(decoder) || decoder->has_looked_ahead;
    return TRUE;
}

static void add_name(TksRecorderDecoder *decoder, const TickscopeRecord *part)
{
    TksRecorderContext *context = &decoder->context;
    guint kind = part->tag & 0xff;
    TksText name = tks_labels_add_part(context->labels, part);

    if (name.length > 0 && kind == TICKSCOPE_KIND_TASK_NAME)
        tks_recorder_tasks_name(context->tasks, part->value, name, decoder->is_repeating,
                                context->lanes.everywhere.latest);
    else if (name.length > 0 && kind == TICKSCOPE_KIND_LAST_TASK_NAME)
        tks_threads_rename_task(context->trackers->threads, part->value, name);
}

gboolean tks_recorder_decoder_look_ahead(TksRecorderDecoder *decoder, const TickscopeRecord *record)
{
    guint kind = record->tag & 0xff;

    if (!decoder->clock.tag && kind == TICKSCOPE_KIND_CLOCK &&
        tks_recorder_decoder_accepts(decoder, record))
        take_clock(decoder, record);
    else if (decoder->clock.tag && is_name(kind))
        add_name(decoder, record);
    else if (decoder->clock.tag)
        return FALSE;
    decoder->has_looked_ahead = TRUE;
    return TRUE;
}

gboolean tks_recorder_check_version(guint version, TksPlace place, GError **error)
{
    return (version >= 1 && version <= TICKSCOPE_VERSION) ||
           tks_fail_at(error, place,
                       _("This dump has version %u of the recorder’s format, and this Tickscope "
                         "reads up to version %d."),
                       version, TICKSCOPE_VERSION);
}

TksPrintedLines *tks_recorder_decoder_printed(const TksRecorderDecoder *decoder)
{
    return decoder->printed;
}

gboolean tks_recorder_decoder_add_line(TksRecorderDecoder *decoder, TksText line, TksPlace place,
                                       GError **error)
{
    tks_printed_lines_add(decoder->printed, line, place);
    if (has_records(decoder))
        tks_printed_lines_place(decoder->printed, decoder->context.lanes.everywhere.latest);
    return tks_sink_check(&decoder->context.trackers->sink, error);
}

static void add_loss(TksRecorderDecoder *decoder, guint cause, guint64 count)
{
    guint64 *total = &decoder->lost[cause];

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
    else if (has_time(kind) && is_beyond_top(decoder, record))
        add_loss(decoder, TICKSCOPE_LOSS_UNTIMED, 1);
    else if (has_time(kind))
        return add_timed(decoder, record, place, error);
    else if (kind == TICKSCOPE_KIND_SIGNATURE)
        return tks_recorder_check_version(record->low % TICKSCOPE_IN_BUFFER, place, error);
    else if (kind == TICKSCOPE_KIND_CLOCK)
        return add_clock(decoder, record, place, error);
    else if (kind == TICKSCOPE_KIND_READING)
        return tks_recorder_context_add_reading(context, record, place, error);
    else if (kind == TICKSCOPE_KIND_LOSS)
        add_loss(decoder, record->tag >> 8, (guint64)record->high << 32 | record->low);
    else if (kind == TICKSCOPE_KIND_THREAD)
        context->thread =
            tks_threads_task(context->trackers->threads, record->value, TKS_TASK_THREAD);
    else if (kind == TICKSCOPE_KIND_NAMES_FULL)
        decoder->lacks_names = TRUE;
    else if (is_name(kind))
        add_name(decoder, record);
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

static void note_clock(const TksRecorderDecoder *decoder)
{
    TksNotes *notes = decoder->import->notes;
    guint64 hz = decoder->clock.value, period = (guint64)decoder->clock.low + 1;
    guint64 untimed = decoder->lost[TICKSCOPE_LOSS_UNTIMED];

    if (!decoder->clock.tag)
        tks_notes_add(notes, "no-description", 1,
                      _("The clock’s rate and the names have not come yet. The recorder repeats "
                        "them every few seconds, so capture for longer."));
    if (decoder->clock.tag >> 8 & TICKSCOPE_REFERENCE_CLOCK)
        tks_notes_add(notes, "reference-clock", 1, "%s",
                      hz ? _("SysTick ran on its reference clock, whose rate is taken from the "
                             "chip’s calibration value. If that is wrong, give --clock.")
                         : _("SysTick ran on its reference clock, whose rate the chip does not "
                             "tell. Give it with --clock."));
    if (untimed > 0 || decoder->has_new_period) {
        tks_notes_add(notes, "clock-changed", MAX(untimed, 1),
                      _("SysTick’s period or source changed, as in tickless idle, so records have "
                        "no usable time and leave gaps of unknown length. Record on a free timer, "
                        "with tickscope_cortex_m_start_timer()."));
    } else if (period * 1000 < hz * LEAST_SAFE_PERIOD_MS) {
        tks_notes_add(notes, "short-clock", 1,
                      _("The recorder’s clock wraps every %.3g ms. If interrupts are masked for "
                        "longer, whole periods go unseen, and such an interval reads too short. To "
                        "rule that out, record on a wider timer."),
                      1000.0 * (double)period / (double)hz);
    }
}

gboolean tks_recorder_decoder_finish(const TksRecorderDecoder *decoder, TksPlace damage,
                                     GError **error)
{
    TksImport *import = decoder->import;
    TksRecorderContext ending = decoder->context;

    if (damage.unit != TKS_AT_NO_PLACE) {
        ending.lanes.everywhere.has_loss = TRUE;
        note_damage(decoder, damage);
    }
    note_losses(decoder);
    note_clock(decoder);
    if (decoder->lacks_names)
        tks_notes_add(import->notes, "names-full", 1,
                      _("Some names did not fit. Raise TICKSCOPE_NAME_SLOTS, and give the recorder "
                        "a buffer of at least four times as many records."));
    if (decoder->lacks_stop)
        tks_notes_add(import->notes, "not-stopped", 1,
                      _("The recording was not stopped, so its last records may be missing. The "
                        "program is still running, was killed, or could not write the file."));
    for (guint32 lane = 0; decoder->clock.tag && lane < import->catalog->lanes->len; lane++)
        tks_catalog_lane(import->catalog, lane)->overhead = decoder->overhead;
    return tks_recorder_context_finish(&ending, error);
}
