/* Perfetto's protobuf. Track events are added as they come, and kernel events at the end. */
#include "import/formats/perfetto/kernel.h"
#include "import/formats/perfetto/packets.h"
#include "import/formats/perfetto/slices.h"
#include "import/linux/print-formats.h"

/* Fields of TracePacket. */
enum {
    FTRACE_EVENTS = 1,
    PROCESS_TREE = 2,
    CLOCK_SNAPSHOT = 6,
    TIMESTAMP = 8,
    SEQUENCE_ID = 10,
    TRACK_EVENT = 11,
    INTERNED_DATA = 12,
    SEQUENCE_FLAGS = 13,
    STATE_CLEARED = 41,
    PREVIOUS_DROPPED = 42,
    PROCESS_DESCRIPTOR = 43,
    THREAD_DESCRIPTOR = 44,
    SYSTEM_INFO = 45,
    CLOCK_ID = 58,
    DEFAULTS = 59,
    TRACK_DESCRIPTOR = 60,
    FIRST_ON_SEQUENCE = 87,
    MACHINE_ID = 98,
};

enum {
    FLAG_STATE_CLEARED = 1,
    FLAG_NEEDS_STATE = 2,
};

/* The upper half of the reparse flags holds the primary clock, if it is not the usual one. */
enum {
    REPARSE_SORT_CALLS = 1,
    REPARSE_CLOCK_SHIFT = 32,
};

typedef struct {
    guint64 offset;
    guint64 stamp;
    guint32 sequence;
    guint32 clock;
    guint32 flags;
    gboolean has_stamp;
    gboolean follows_loss;
    gboolean is_first;
    gboolean is_remote;
    gboolean is_damaged;
    TksText interned;
    TksText defaults;
} Packet;

typedef struct {
    TksImport *import;
    TksTrackers *trackers;
    TksSequences *sequences;
    TksPerfettoClocks *clocks;
    TksPerfettoTracks *tracks;
    TksSlices *slices;
    TksBundles *bundles;
    TksTrackEvent event;
    gboolean has_primary_clock;
} Trace;

static guint32 primary_clock(const TksImport *import)
{
    guint32 clock = (guint32)(import->reparse_flags >> REPARSE_CLOCK_SHIFT);

    return clock ? clock : TKS_PERFETTO_BOOTTIME;
}

/* Returns the number of the last field that carries a message, and `count` of them. */
static inline guint32 read_heading(TksWire wire, Packet *packet, TksText *last, guint *count)
{
    guint32 number = 0;

    while (tks_wire_next(&wire)) {
        if (wire.number == TIMESTAMP) {
            packet->has_stamp = TRUE;
            packet->stamp = wire.value;
        } else if (wire.number == SEQUENCE_ID) {
            packet->sequence = (guint32)wire.value;
        } else if (wire.number == SEQUENCE_FLAGS) {
            packet->flags |= (guint32)wire.value;
        } else if (wire.number == INTERNED_DATA) {
            packet->interned = wire.bytes;
        } else if (wire.number == DEFAULTS) {
            packet->defaults = wire.bytes;
        } else if (wire.type == TKS_WIRE_BYTES) {
            number = wire.number;
            *last = wire.bytes;
            ++*count;
        } else if (wire.number == CLOCK_ID) {
            packet->clock = (guint32)wire.value;
        } else if (wire.value != 0) {
            packet->flags |= wire.number == STATE_CLEARED ? FLAG_STATE_CLEARED : 0;
            packet->follows_loss |= wire.number == PREVIOUS_DROPPED;
            packet->is_first |= wire.number == FIRST_ON_SEQUENCE;
            packet->is_remote |= wire.number == MACHINE_ID;
        }
    }
    return number;
}

static void lose_packets_of(const Trace *trace, TksSequence *sequence, const Packet *packet)
{
    sequence->is_lost = !packet->is_first;
    if (sequence->is_new || packet->is_first)
        return;
    sequence->has_gap = TRUE;
    if (sequence->has_bundles)
        tks_bundles_lose(trace->bundles);
    if (sequence->has_bundles || sequence->last != G_MININT64)
        tks_notes_count(trace->import->notes, "lost-packets", TKS_OFFSET(packet->offset),
                        _("Packets were lost while recording, which leaves a gap. Record with "
                          "larger buffers."));
}

static inline TksSequence *update_sequence(const Trace *trace, Packet *packet)
{
    TksSequence *sequence = tks_sequences_get(trace->sequences, packet->sequence);

    if (packet->follows_loss)
        lose_packets_of(trace, sequence, packet);
    if (packet->flags & FLAG_STATE_CLEARED)
        tks_sequences_clear_state(trace->sequences, sequence);
    if (packet->defaults.data)
        tks_sequence_set_defaults(sequence, tks_wire(packet->defaults, &packet->is_damaged));
    if (packet->interned.data)
        tks_sequences_intern(trace->sequences, sequence,
                             tks_wire(packet->interned, &packet->is_damaged));
    sequence->is_new = FALSE;
    return sequence;
}

static gboolean read_snapshot(Trace *trace, const Packet *packet, TksWire snapshot, GError **error)
{
    guint32 primary = trace->has_primary_clock ? 0 : tks_perfetto_snapshot_primary(snapshot);

    if (primary && primary != primary_clock(trace->import)) {
        trace->import->reparse_flags |= (guint64)primary << REPARSE_CLOCK_SHIFT;
        return tks_import_read_again(error);
    }
    trace->has_primary_clock |= primary != 0;
    tks_perfetto_clocks_add_snapshot(trace->clocks, packet->sequence, snapshot);
    return TRUE;
}

typedef struct {
    TksPerfettoTiming timing;
    TksTime time;
} Stamp;

static inline gboolean read_track_event(Trace *trace, TksSequence *sequence, Packet *packet,
                                        Stamp stamp, TksText message, GError **error)
{
    TksNotes *notes = trace->import->notes;
    TksPlace place = TKS_OFFSET(packet->offset);

    if (sequence->is_lost && packet->flags & FLAG_NEEDS_STATE) {
        tks_notes_count(notes, "lost-state", place,
                        _("An event was skipped, because the names that it refers to were lost or "
                          "overwritten. A shorter incremental_state_config.clear_period_ms loses "
                          "fewer."));
        return TRUE;
    }
    tks_track_event_read(&trace->event, sequence, message, &packet->is_damaged);
    if (trace->event.has_own_time)
        stamp.timing = tks_perfetto_clocks_convert(
            trace->clocks, sequence->id, TKS_PERFETTO_MONOTONIC,
            MIN(trace->event.microseconds, G_MAXUINT64 / 1000) * 1000, &stamp.time);
    if (stamp.timing == TKS_PERFETTO_TIME_UNKNOWN) {
        tks_notes_count(notes, "bad-time", place,
                        _("An event with no time, or on a clock that is not described, was "
                          "skipped."));
        return TRUE;
    }
    if (stamp.timing == TKS_PERFETTO_TIME_UNRELATED)
        tks_notes_count(notes, "unrelated-clock", place,
                        _("No snapshot ties an event’s clock to the trace’s own, so its time was "
                          "left as it is."));
    return tks_import_require_sorting(trace->import, error) &&
           tks_slices_add(trace->slices, sequence, &trace->event, stamp.time, packet->offset,
                          error);
}

/* SystemInfo is {1 utsname {4 machine}}. The machine tells which system call a number is. */
static void read_system_info(TksImport *import, TksWire wire)
{
    while (tks_wire_next(&wire))
        for (TksWire name = tks_wire_enter(&wire); wire.number == 1 && tks_wire_next(&name);)
            if (name.number == 4 && !import->attachment)
                import->attachment =
                    tks_print_formats_pack(&(TksKernelFacts){.machine = name.bytes});
}

/* Those that tell how the trace was made, and hold nothing that happened. */
static gboolean is_about_tracing(guint32 number)
{
    static const guint32 numbers[] = {5, 33, 34, 35, 36, 46, 47, 51, 67, 69, 72, 89};

    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (numbers[i] == number)
            return TRUE;
    return FALSE;
}

static inline gboolean read_message(Trace *trace, TksSequence *sequence, Packet *packet,
                                    Stamp stamp, guint32 number, TksText message, GError **error)
{
    TksWire wire = tks_wire(message, &packet->is_damaged);
    TksThreads *threads = trace->trackers->threads;

    switch (number) {
    case TRACK_EVENT:
        return read_track_event(trace, sequence, packet, stamp, message, error);
    case FTRACE_EVENTS:
        sequence->has_bundles = TRUE;
        return tks_bundles_add(trace->bundles, wire, sequence->symbols, packet->offset, error);
    case CLOCK_SNAPSHOT:
        return read_snapshot(trace, packet, wire, error);
    case TRACK_DESCRIPTOR:
        tks_perfetto_tracks_describe(trace->tracks, wire);
        break;
    case THREAD_DESCRIPTOR:
        sequence->has_thread = TRUE;
        tks_perfetto_describe_thread(threads, wire, &sequence->process, &sequence->thread,
                                     &sequence->microseconds);
        break;
    case PROCESS_DESCRIPTOR:
        tks_perfetto_describe_process(threads, wire, &message);
        break;
    case PROCESS_TREE:
        tks_perfetto_describe_process_tree(threads, wire);
        break;
    case SYSTEM_INFO:
        read_system_info(trace->import, wire);
        break;
    case INTERNED_DATA:
    case DEFAULTS:
        break;
    default:
        if (!is_about_tracing(number))
            tks_notes_count(trace->import->notes, "other-packet", TKS_OFFSET(packet->offset),
                            _("A packet of a kind that Tickscope does not read, such as memory "
                              "statistics or a profile, was skipped."));
    }
    return TRUE;
}

static gboolean read_packet(gpointer data, TksText bytes, guint64 offset, GError **error)
{
    Trace *trace = data;
    Packet packet = {.offset = offset};
    TksWire wire = tks_wire(bytes, &packet.is_damaged);
    Stamp stamp = {TKS_PERFETTO_TIME_UNKNOWN, 0};
    TksText message = {0};
    guint count = 0;
    guint32 number = read_heading(wire, &packet, &message, &count);
    TksSequence *sequence;

    if (packet.is_remote) {
        tks_notes_count(trace->import->notes, "other-machine", TKS_OFFSET(offset),
                        _("A packet from another machine was skipped."));
        return TRUE;
    }
    sequence = update_sequence(trace, &packet);
    if (!packet.clock)
        packet.clock = sequence->clock ? sequence->clock : TKS_PERFETTO_BOOTTIME;
    if (packet.has_stamp)
        stamp.timing = tks_perfetto_clocks_convert(trace->clocks, sequence->id, packet.clock,
                                                   packet.stamp, &stamp.time);
    if (count == 1 && !read_message(trace, sequence, &packet, stamp, number, message, error))
        return FALSE;
    while (count > 1 && tks_wire_next(&wire))
        if (wire.type == TKS_WIRE_BYTES &&
            !read_message(trace, sequence, &packet, stamp, wire.number, wire.bytes, error))
            return FALSE;
    if (packet.is_damaged)
        tks_notes_count(trace->import->notes, "damaged-record", TKS_OFFSET(offset),
                        _("A packet is damaged inside. What could be read of it was kept."));
    return TRUE;
}

/* A sequence with a clock of its own may count in steps, of which some are now missing. */
static void lose_packets(gpointer data)
{
    const Trace *trace = data;
    const GPtrArray *sequences = tks_sequences_all(trace->sequences);

    tks_bundles_lose(trace->bundles);
    for (guint i = 0; i < sequences->len; i++) {
        TksSequence *sequence = sequences->pdata[i];

        sequence->has_gap = TRUE;
        sequence->is_lost |= sequence->clock > TKS_PERFETTO_BOOTTIME || sequence->has_thread;
    }
}

static gboolean read_trace(TksImport *import, GError **error)
{
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);
    g_autoptr(TksSequences) sequences = tks_sequences_new();
    g_autoptr(TksPerfettoClocks) clocks = tks_perfetto_clocks_new(primary_clock(import));
    g_autoptr(TksPerfettoTracks) tracks =
        tks_perfetto_tracks_new(import->catalog, trackers->threads);
    g_autoptr(TksSlices) slices = tks_slices_new(trackers, tracks, REPARSE_SORT_CALLS);
    g_autoptr(TksBundles) bundles = tks_bundles_new(&trackers->sink);
    Trace trace = {import, trackers, sequences, clocks, tracks, slices, .bundles = bundles};
    gboolean was_read;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    tks_track_event_init(&trace.event, import->catalog, tks_sequences_strings(sequences));
    was_read = tks_perfetto_read_packets(import, &(TksPerfettoHandlers){read_packet, lose_packets},
                                         &trace, error);
    tks_track_event_clear(&trace.event);
    return was_read && tks_slices_finish(slices, error) &&
           tks_perfetto_add_kernel_events(trackers, bundles, clocks, sequences, error) &&
           tks_trackers_finish(trackers, error);
}

const TksFormat tks_format_perfetto = {"perfetto", FALSE, tks_perfetto_probe, read_trace};
