#include "import/formats/perfetto/packets.h"

#include "import/formats/perfetto/wire.h"

#include <zlib.h>
#include <zstd.h>

enum {
    PACKET_KEY = 0x0a,
    MAX_HEADER = 11,
    CONVINCING_PACKETS = 3,
    SEARCH_BYTES = 1 << 20,
    FREE_EXPANSION = 256 << 20,
    MAX_EXPANSION = 1000,
};

/* Fields of TracePacket. */
enum {
    FTRACE_EVENTS = 1,
    CLOCK_SNAPSHOT = 6,
    TIMESTAMP = 8,
    SEQUENCE_ID = 10,
    DEFLATED_PACKETS = 50,
    ZSTD_PACKETS = 133,
};

typedef struct {
    TksImport *import;
    const TksPerfettoHandlers *handlers;
    gpointer data;
    guint64 offset;
    char *unpacked;     /* of TKS_PERFETTO_MAX_PACKET, most of which is never touched */
    guint64 n_unpacked; /* bytes, before the packet at hand */
} Reader;

/* The size of the key and length that `bytes` starts with, or 0. */
static inline gsize read_header(TksText bytes, guint64 *length)
{
    gboolean is_damaged = FALSE;
    TksWire wire = tks_wire(bytes, &is_damaged);

    if (bytes.length < 2 || *wire.at++ != PACKET_KEY || !tks_wire_take_varint(&wire, length) ||
        *length > TKS_PERFETTO_MAX_PACKET)
        return 0;
    return (gsize)(wire.at - (const guint8 *)bytes.data);
}

static inline gboolean holds_packets(const TksWire *field)
{
    return field->number == DEFLATED_PACKETS || field->number == ZSTD_PACKETS;
}

/* Counts the sound packets that `bytes` starts with, up to as many as convince. `rest` is what
 * follows them, and `is_typical` whether any has a field that few other messages would. */
static guint count_packets(TksText bytes, TksText *rest, gboolean *is_typical)
{
    guint count = 0;
    guint64 length;

    *is_typical = FALSE;
    for (gsize header; count < CONVINCING_PACKETS && (header = read_header(bytes, &length)) &&
                       length <= bytes.length - header;
         count++) {
        gboolean is_damaged = FALSE, has_typical = FALSE;

        for (TksWire wire = tks_wire((TksText){bytes.data + header, length}, &is_damaged);
             tks_wire_next(&wire);)
            has_typical |= wire.type == TKS_WIRE_BYTES
                               ? wire.number == FTRACE_EVENTS || wire.number > SEQUENCE_ID ||
                                     wire.number == CLOCK_SNAPSHOT
                               : wire.number == SEQUENCE_ID || wire.number == TIMESTAMP;
        if (is_damaged)
            break;
        *is_typical |= has_typical;
        bytes = (TksText){bytes.data + header + length, bytes.length - header - length};
    }
    *rest = bytes;
    return count;
}

/* There is no magic number, and the key of a packet is also a line feed. */
TksFit tks_perfetto_probe(const TksProbe *probe)
{
    gboolean is_typical;
    guint64 length;
    TksText rest;
    guint count = count_packets(probe->head, &rest, &is_typical);
    gsize header = read_header(rest, &length);
    gboolean is_cut = header && length > rest.length - header;

    if (is_typical && count == CONVINCING_PACKETS)
        return TKS_FIT_SPECIFIC;
    if (is_typical && (is_cut || rest.length == 0))
        return probe->is_text ? TKS_FIT_REMOTE : TKS_FIT_SPECIFIC;
    /* The first packet may be larger than the head. */
    return is_cut && !probe->is_whole && !probe->is_text && length > TKS_PROBE_BYTES / 2
               ? TKS_FIT_GENERAL
               : TKS_FIT_NONE;
}

static void lose_damaged(const Reader *reader)
{
    tks_notes_count(reader->import->notes, "damaged-packet", TKS_OFFSET(reader->offset),
                    _("A packet is damaged, or larger than 64 MiB. It was skipped, which leaves a "
                      "gap."));
    reader->handlers->lose(reader->data);
}

static gboolean unpack(Reader *reader, const TksWire *field, TksText *packets)
{
    uLongf size = TKS_PERFETTO_MAX_PACKET;
    gboolean is_sound;

    if (!reader->unpacked)
        reader->unpacked = g_malloc(size);
    if (field->number == ZSTD_PACKETS) {
        size = ZSTD_decompress(reader->unpacked, size, field->bytes.data, field->bytes.length);
        is_sound = !ZSTD_isError(size);
    } else {
        is_sound = uncompress((Bytef *)reader->unpacked, &size, (const Bytef *)field->bytes.data,
                              field->bytes.length) == Z_OK;
    }
    *packets = (TksText){reader->unpacked, is_sound ? size : 0};
    return is_sound;
}

/* FALSE if the packet is damaged. The number of `packed` is 0 unless it holds other packets. */
static inline gboolean check_packet(TksText packet, TksWire *packed)
{
    gboolean is_damaged = FALSE;

    packed->number = 0;
    for (TksWire wire = tks_wire(packet, &is_damaged); tks_wire_next(&wire);) {
        if (holds_packets(&wire)) {
            packed->number = wire.number;
            packed->bytes = wire.bytes;
        }
    }
    return !is_damaged;
}

static inline gboolean hand_over(const Reader *reader, TksText packet, GError **error)
{
    return reader->handlers->read(reader->data, packet, reader->offset + reader->n_unpacked, error);
}

static gboolean read_packed(Reader *reader, const TksWire *packed, GError **error)
{
    TksText packets;
    gboolean is_damaged = !unpack(reader, packed, &packets);
    TksWire inner;

    if (reader->n_unpacked >
        FREE_EXPANSION + MAX_EXPANSION * (reader->offset + packed->bytes.length))
        return tks_fail(error, TKS_ERROR_LIMIT,
                        _("Its packets unpack to more than %d times their size."), MAX_EXPANSION);
    for (TksWire wire = tks_wire(packets, &is_damaged); tks_wire_next(&wire);) {
        if (!check_packet(wire.bytes, &inner) || inner.number != 0)
            lose_damaged(reader);
        else if (!hand_over(reader, wire.bytes, error))
            return FALSE;
        reader->n_unpacked += wire.bytes.length;
    }
    if (is_damaged)
        lose_damaged(reader);
    return tks_job_check(reader->import->job, error);
}

/* Passes at least one byte, and stops where sound packets follow. FALSE if none do. */
static gboolean find_packets(TksInput *input)
{
    tks_input_skip(input, 1);
    for (TksText bytes; (bytes = tks_input_peek(input, 2 * (gsize)SEARCH_BYTES)).length > 0;) {
        gsize searched = MIN(bytes.length, SEARCH_BYTES);

        for (gsize i = 0; i < searched; i++) {
            gboolean is_typical;
            TksText rest;

            if (bytes.data[i] == PACKET_KEY &&
                count_packets((TksText){bytes.data + i, bytes.length - i}, &rest, &is_typical) ==
                    CONVINCING_PACKETS &&
                is_typical) {
                tks_input_skip(input, i);
                return TRUE;
            }
        }
        tks_input_skip(input, searched);
    }
    return FALSE;
}

static gboolean read_next(Reader *reader, TksText bytes, GError **error)
{
    TksInput *input = reader->import->input;
    guint64 length = 0;
    gsize header = read_header(bytes, &length);
    gboolean is_cut = !header && bytes.length < MAX_HEADER && *bytes.data == PACKET_KEY;
    TksWire packed;

    if (header && bytes.length < header + length)
        is_cut = (bytes = tks_input_peek(input, header + length)).length < header + length;
    if (header && !is_cut && check_packet((TksText){bytes.data + header, length}, &packed)) {
        if (packed.number ? !read_packed(reader, &packed, error)
                          : !hand_over(reader, (TksText){bytes.data + header, length}, error))
            return FALSE;
        tks_input_skip(input, header + length);
        return TRUE;
    }
    if (find_packets(input) || !is_cut) {
        lose_damaged(reader);
    } else {
        tks_notes_count(reader->import->notes, "cut-off", TKS_OFFSET(reader->offset),
                        _("The file stops inside a packet, which was skipped."));
        reader->handlers->lose(reader->data);
    }
    return TRUE;
}

gboolean tks_perfetto_read_packets(TksImport *import, const TksPerfettoHandlers *handlers,
                                   gpointer data, GError **error)
{
    Reader reader = {.import = import, .handlers = handlers, .data = data};
    gboolean is_reading = TRUE;

    for (TksText bytes;
         is_reading && (bytes = tks_input_peek(import->input, MAX_HEADER)).length > 0;) {
        reader.offset = tks_input_offset(import->input);
        is_reading = read_next(&reader, bytes, error);
    }
    g_free(reader.unpacked);
    return is_reading;
}
