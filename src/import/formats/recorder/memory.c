#include "import/formats/recorder/memory.h"

#include "import/formats/recorder/decoder.h"
#include "import/memory/open.h"

#define RECORD_SIZE sizeof(TickscopeRecord)
#define HEAD_SIZE (2 * RECORD_SIZE) /* the signature and the clock */

typedef struct {
    TksImport *import;
    TksImage *image;
    TksRecorderDecoder *decoder;
    gboolean is_big_endian;
} Reading;

static void load_words(gpointer words, const char *bytes, gsize size, gboolean is_big_endian)
{
    for (gsize at = 0; at < size; at += sizeof(guint32)) {
        guint32 word = tks_word_at(bytes + at);

        ((guint32 *)words)[at / sizeof word] = is_big_endian ? GUINT32_SWAP_LE_BE(word) : word;
    }
}

/* The magic alone may also be a constant in the firmware's code, so the clock must follow it. */
static gboolean is_head(const char *bytes, gboolean *is_buffer)
{
    TickscopeRecord head[2];

    if (tks_word_at(bytes) != TICKSCOPE_MAGIC_TAG &&
        tks_word_at(bytes) != GUINT32_SWAP_LE_BE(TICKSCOPE_MAGIC_TAG))
        return FALSE;
    load_words(head, bytes, HEAD_SIZE, tks_word_at(bytes) != TICKSCOPE_MAGIC_TAG);
    *is_buffer = head[0].low >= TICKSCOPE_IN_BUFFER;
    return head[0].value == TICKSCOPE_MAGIC_VALUE && head[0].low < 2 * TICKSCOPE_IN_BUFFER &&
           (head[1].tag & 0xff) == TICKSCOPE_KIND_CLOCK;
}

/* `at` becomes the head's place, or else the first one at which a head would not fit. */
static gboolean find_head_in(TksText bytes, gsize *at, gboolean *is_buffer)
{
    for (*at = 0; *at + HEAD_SIZE <= bytes.length; ++*at)
        if (is_head(bytes.data + *at, is_buffer))
            return TRUE;
    return FALSE;
}

static gboolean find_head(TksImage *image, guint64 *address, gboolean *is_buffer)
{
    while (tks_image_skip_hole(image, address)) {
        TksText bytes = tks_image_view(image, *address, HEAD_SIZE);
        gsize at;
        gboolean is_found = find_head_in(bytes, &at, is_buffer);

        *address += bytes.length < HEAD_SIZE ? bytes.length : at;
        if (is_found)
            return TRUE;
    }
    return FALSE;
}

/* RAM may also hold a piece of a stream, on its way to a UART. */
gboolean tks_recorder_find(TksImport *import, TksImage *image, guint64 *address)
{
    gboolean is_found = FALSE, has_buffer = FALSE, is_buffer;

    for (guint64 at = 0; find_head(image, &at, &is_buffer); at += HEAD_SIZE) {
        if (!is_found || (is_buffer && !has_buffer))
            *address = at;
        else if (is_buffer)
            tks_notes_count(import->notes, "other-buffer", tks_image_place(image, at),
                            _("A further recorder buffer was skipped. Dump it by itself."));
        is_found = TRUE;
        has_buffer |= is_buffer;
        if ((at == 0 || tks_source_capture(import->source)) && !is_buffer)
            break;
    }
    return is_found;
}

static gboolean load(const Reading *reading, guint64 address, gpointer words, gsize size)
{
    TksText bytes = tks_image_view(reading->image, address, size);

    if (bytes.length >= size)
        load_words(words, bytes.data, size, reading->is_big_endian);
    return bytes.length >= size;
}

static gboolean add(const Reading *reading, const TickscopeRecord *record, guint64 address,
                    GError **error)
{
    return tks_recorder_decoder_add(reading->decoder, record,
                                    tks_image_place(reading->image, address), error);
}

/* Slots that the image lacks are a gap or, if they held names, only a note. */
static gboolean read_slots(const Reading *reading, guint64 address, guint64 count,
                           gboolean are_names, GError **error)
{
    for (guint64 end = address + count * RECORD_SIZE; address < end;) {
        TksPlace place = tks_image_place(reading->image, address);
        guint64 next = address + RECORD_SIZE;
        TickscopeRecord record;

        if (load(reading, address, &record, RECORD_SIZE)) {
            if (!add(reading, &record, address, error))
                return FALSE;
            address = next;
            continue;
        }
        next = tks_image_skip_hole(reading->image, &next) ? MIN(next, end) : end;
        count = (next - address) / RECORD_SIZE;
        address += count * RECORD_SIZE;
        if (are_names)
            tks_notes_count(reading->import->notes, "no-names", place,
                            _("Names are missing, since the dump lacks the end of the buffer."));
        else
            tks_recorder_decoder_damage(reading->decoder, count, place);
    }
    return TRUE;
}

static TickscopeRecord loss_record(guint32 cause, guint64 count)
{
    return (TickscopeRecord){TICKSCOPE_TAG(TICKSCOPE_KIND_LOSS, cause, 0), 0, (guint32)count,
                             (guint32)(count >> 32)};
}

static gboolean read_ring(const Reading *reading, guint64 address, const TickscopeBuffer *buffer,
                          GError **error)
{
    guint64 slots = address + sizeof *buffer;
    TksWide written = (TksWide)(guint32)(buffer->laps - buffer->oldest_laps) * buffer->capacity +
                      buffer->next - buffer->oldest;
    guint64 held = (guint64)CLAMP(written, 0, buffer->capacity - 1);
    guint64 before_edge = held > buffer->next ? held - buffer->next : 0;
    TickscopeRecord overwritten =
        loss_record(TICKSCOPE_LOSS_OVERWRITTEN, (guint64)MAX(written, 0) - held);
    TickscopeRecord dropped =
        loss_record(buffer->is_frozen ? TICKSCOPE_LOSS_FROZEN : TICKSCOPE_LOSS_FULL,
                    (guint64)buffer->dropped[1] << 32 | buffer->dropped[0]);

    /* The names come first, since they tell which task is idle. */
    return read_slots(reading, slots + buffer->capacity * RECORD_SIZE, buffer->n_names, TRUE,
                      error) &&
           add(reading, &overwritten, address, error) &&
           read_slots(reading, slots + (buffer->capacity - before_edge) * RECORD_SIZE, before_edge,
                      FALSE, error) &&
           read_slots(reading, slots + (buffer->next + before_edge - held) * RECORD_SIZE,
                      held - before_edge, FALSE, error) &&
           add(reading, &dropped, address, error);
}

static gboolean read_buffer(const Reading *reading, guint64 address, GError **error)
{
    TickscopeBuffer buffer;

    if (!read_slots(reading, address, HEAD_SIZE / RECORD_SIZE, FALSE, error))
        return FALSE;
    if (!load(reading, address, &buffer, sizeof buffer) || buffer.next >= buffer.capacity ||
        buffer.oldest >= buffer.capacity ||
        ((TksWide)buffer.capacity + buffer.n_names) * RECORD_SIZE + address > TKS_MAX_ADDRESS)
        return tks_fail_at(error, tks_image_place(reading->image, address),
                           _("The head of the recorder’s buffer is cut or damaged."));
    return read_ring(reading, address, &buffer, error);
}

/* A stream has no checksums. Where bytes were lost, the record before the first bad one may be
 * the garbled one, so each is only added once its successor has been seen. */
static gboolean is_followed_well(const Reading *reading, guint64 address)
{
    TickscopeRecord pair[2];

    return !load(reading, address, pair, sizeof pair) ||
           (pair[0].tag & 0xff) == TICKSCOPE_KIND_CLOCK ||
           tks_recorder_decoder_accepts(reading->decoder, &pair[1]);
}

static gboolean finish(gpointer decoder, GError **error)
{
    return tks_recorder_decoder_finish(decoder, TKS_NOWHERE, error);
}

static gboolean read_stream(const Reading *reading, guint64 address, GError **error)
{
    TickscopeRecord record;
    gboolean is_buffer;

    tks_import_set_finish(reading->import, finish, reading->decoder);
    for (;;) {
        TksPlace place = tks_image_place(reading->image, address);

        if (load(reading, address, &record, RECORD_SIZE) &&
            tks_recorder_decoder_accepts(reading->decoder, &record) &&
            (record.tag == TICKSCOPE_MAGIC_TAG || is_followed_well(reading, address))) {
            if (record.tag == TICKSCOPE_MAGIC_TAG)
                tks_recorder_decoder_count(reading->decoder, record.high, place);
            if (!tks_recorder_decoder_add(reading->decoder, &record, place, error))
                return FALSE;
            address += RECORD_SIZE;
            continue;
        }
        if (!tks_image_skip_hole(reading->image, &address))
            return TRUE;
        address++;
        if (!find_head(reading->image, &address, &is_buffer) || is_buffer) {
            tks_recorder_decoder_damage(reading->decoder, 0, place);
            return TRUE;
        }
    }
}

gboolean tks_recorder_read_memory(TksImport *import, TksImage *image, guint64 address,
                                  GError **error)
{
    g_autoptr(TksRecorderDecoder) decoder = tks_recorder_decoder_new(import);
    TksText head = tks_image_view(image, address, HEAD_SIZE);
    Reading reading = {import, image, decoder, FALSE};
    gboolean is_buffer;

    if (head.length < HEAD_SIZE || !is_head(head.data, &is_buffer))
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("The file keeps changing while it is being read."));
    reading.is_big_endian = tks_word_at(head.data) != TICKSCOPE_MAGIC_TAG;
    return (is_buffer ? read_buffer : read_stream)(&reading, address, error) &&
           finish(decoder, error);
}

/* With --elf, it is read as a RAM image, which finds the recorder too. */
static TksFit probe(const TksProbe *probe)
{
    gboolean is_buffer;
    gsize at;

    return !probe->options->elf && find_head_in(probe->head, &at, &is_buffer) ? TKS_FIT_MAGIC
                                                                              : TKS_FIT_NONE;
}

static gboolean read_dump(TksImport *import, GError **error)
{
    g_autoptr(TksImage) image = tks_dump_open(import, error);
    guint64 address;

    if (!image)
        return FALSE;
    if (!tks_recorder_find(import, image, &address))
        return tks_fail_for_option(
            error, TKS_ERROR_INPUT, "format",
            _("It holds no buffer or stream of the recorder. For its lines of text, "
              "give --format recorder-log."));
    return tks_recorder_read_memory(import, image, address, error);
}

const TksFormat tks_format_recorder = {"recorder", TRUE, probe, read_dump};
