#include "import/formats/systemview/streams.h"

#include "import/text/lex.h"

enum {
    WINDOW_SIZE = 128 << 10,
    LOOK_AHEAD = 2 * TKS_SYSVIEW_MAX_PACKET,
    PACKETS_PER_STEP = 1 << 16,
};

static const char zeros[10];

typedef struct {
    guint64 offset; /* of the next packet */
    guint64 end;
    char *window;
    guint64 window_offset;
    gsize window_size;

    TksSysviewEvent event; /* its time is G_MININT64 before the first */
    gboolean has_event;
    gboolean has_started;
    guint32 overflow_count;
    TksTime report_time; /* of the last packet that told the target's own time */
    guint64 reported;
} Stream;

typedef struct {
    TksImport *import;
    const TksSysviewHandlers *handlers;
    gpointer data;
    TksNotes *notes;
    guint64 size;
    guint n_streams;
    Stream streams[TKS_SYSVIEW_MAX_CORES];
    GError *failure;
} File;

static gboolean take_heading_line(TksText *head, TksText *line)
{
    const char *end =
        head->length && *head->data == ';' ? memchr(head->data, '\n', head->length) : NULL;

    if (!end || memchr(head->data, 0, (gsize)(end - head->data)))
        return FALSE;
    *line = tks_lex_take(head, (gsize)(end - head->data) + 1);
    return TRUE;
}

gsize tks_sysview_heading_size(TksText head)
{
    TksText rest = head, line;

    while (take_heading_line(&rest, &line))
        continue;
    return head.length - rest.length;
}

static void add_stream(File *file, guint16 cpu, guint64 offset)
{
    file->streams[file->n_streams++] = (Stream){
        .offset = MIN(offset, file->size),
        .end = file->size,
        .window = g_malloc(WINDOW_SIZE),
        .event = {.time = G_MININT64, .cpu = cpu},
        .report_time = G_MININT64,
    };
}

/* From the lines "; Offset Core1 12262". */
static void list_streams(File *file, TksText head)
{
    gsize start = tks_sysview_heading_size(head);
    gint64 offsets[TKS_SYSVIEW_MAX_CORES];
    guint64 listed = 0;
    gint32 core;

    for (TksText line; take_heading_line(&head, &line);) {
        if (tks_lex_past(&line, "Offset Core") && tks_lex_id(&line, &core) && core >= 0 &&
            core < TKS_SYSVIEW_MAX_CORES && tks_lex_blanks(&line) &&
            tks_lex_count(&line, &offsets[core]))
            listed |= (guint64)1 << core;
    }
    for (guint16 cpu = 0; cpu < TKS_SYSVIEW_MAX_CORES; cpu++)
        if (listed >> cpu & 1)
            add_stream(file, cpu, start + (guint64)offsets[cpu]);
    if (!listed)
        add_stream(file, 0, start);
    for (Stream *a = file->streams; a < file->streams + file->n_streams; a++)
        for (const Stream *b = file->streams; b < file->streams + file->n_streams; b++)
            if (b->offset > a->offset || (b->offset == a->offset && b > a))
                a->end = MIN(a->end, b->offset);
}

/* At least LOOK_AHEAD bytes, unless the stream ends first. */
static inline TksText peek(File *file, Stream *stream)
{
    guint64 window_end = stream->window_offset + stream->window_size;

    if (stream->offset < stream->window_offset ||
        window_end < MIN(stream->offset + LOOK_AHEAD, stream->end) || stream->offset > window_end) {
        stream->window_offset = stream->offset;
        stream->window_size = MIN(stream->end - stream->offset, WINDOW_SIZE);
        if (file->failure ||
            !tks_source_read_at(file->import->source, stream->offset, stream->window,
                                stream->window_size, &file->failure)) {
            stream->end = stream->offset;
            stream->window_size = 0;
        }
        window_end = stream->window_offset + stream->window_size;
    }
    return (TksText){stream->window + (stream->offset - stream->window_offset),
                     window_end - stream->offset};
}

/* Goes to the end if `find` never succeeds. */
static gboolean skip_until(File *file, Stream *stream, gssize (*find)(TksText))
{
    for (;;) {
        TksText bytes = peek(file, stream);
        gssize found = find(bytes);

        if (found >= 0 || stream->offset + bytes.length == stream->end) {
            stream->offset += found >= 0 ? (gsize)found : bytes.length;
            return found >= 0;
        }
        stream->offset += bytes.length - LOOK_AHEAD / 2;
    }
}

static gssize find_start_or_packet(TksText bytes)
{
    gssize packet = tks_sysview_find_packet(bytes);
    gssize start = tks_sysview_find_start(bytes);

    return packet < 0 || (start >= 0 && start < packet) ? start : packet;
}

static void go_to_first_packet(File *file, Stream *stream)
{
    guint64 offset = stream->offset;
    TksText head = peek(file, stream);

    /* Here the zeros are proof enough, so that a stream can be read before its init packet came. */
    if (head.length >= sizeof zeros && memcmp(head.data, zeros, sizeof zeros) == 0 &&
        (head.length == sizeof zeros || head.data[sizeof zeros] != 0))
        return;
    if (skip_until(file, stream, tks_sysview_find_start)) {
        tks_notes_count(file->notes, "before-start", TKS_OFFSET(offset),
                        _("What precedes the stream’s first start packet was skipped, as in the "
                          "dump of a ring buffer."));
        return;
    }
    stream->offset = offset;
    if (skip_until(file, stream, tks_sysview_find_packet))
        tks_notes_count(file->notes, "no-start", TKS_OFFSET(offset),
                        _("The stream begins in the middle and never starts afresh, so its tasks "
                          "have no names. Give the rate of its timer with --clock."));
}

static void lose(File *file, const Stream *stream, TksTime from, TksTime to, guint64 lost)
{
    if (file->handlers->lose && from != G_MININT64)
        file->handlers->lose(file->data, &(TksGap){from, to, stream->event.cpu, TKS_NONE, lost});
}

/* The deltas cannot show where a ring's newest packet meets its oldest. The target's own time does,
 * at the next start. */
static void check_reported_time(File *file, Stream *stream)
{
    const TksSysviewEvent *event = &stream->event;
    guint64 reported = event->packet.numbers[0] | (guint64)event->packet.numbers[1] << 32;
    gboolean steps_back = event->packet.id == TKS_SYSVIEW_SYSTIME_US
                              ? reported < stream->reported
                              : (gint32)(reported - stream->reported) < 0;

    if (stream->report_time != G_MININT64 && steps_back &&
        event->time - stream->report_time < G_MAXINT32) {
        tks_notes_count(file->notes, "ring-seam", TKS_OFFSET(event->offset),
                        _("The target’s time steps back, as after a reset or where a ring buffer’s "
                          "newest packets meet its oldest. What follows is placed behind a gap."));
        lose(file, stream, stream->report_time, event->time, 0);
    }
    stream->report_time = event->time;
    stream->reported = reported;
}

static void check_for_loss(File *file, Stream *stream, TksTime before)
{
    const TksSysviewEvent *event = &stream->event;
    guint32 count = event->packet.numbers[0];

    switch (event->packet.id) {
    case TKS_SYSVIEW_OVERFLOW:
        tks_notes_count(file->notes, "overflow", TKS_OFFSET(event->offset),
                        _("The target’s buffer overflowed, which leaves a gap. Enlarge "
                          "SEGGER_SYSVIEW_RTT_BUFFER_SIZE, or record fewer events."));
        lose(file, stream, before, event->time,
             count - (count >= stream->overflow_count ? stream->overflow_count : 0));
        stream->overflow_count = count;
        break;
    case TKS_SYSVIEW_TRACE_START:
        if (stream->has_started)
            lose(file, stream, before, event->time, 0);
        stream->has_started = TRUE;
        break;
    case TKS_SYSVIEW_SYSTIME_CYCLES:
    case TKS_SYSVIEW_SYSTIME_US:
        check_reported_time(file, stream);
        break;
    default:
        break;
    }
}

/* A packet that runs over a fresh start is what is left of one that was overwritten. */
static inline gboolean hides_a_start(TksText bytes, const TksSysviewPacket *packet)
{
    gssize start;

    if (packet->size <= sizeof zeros || !memmem(bytes.data, packet->size, zeros, sizeof zeros))
        return FALSE;
    start = tks_sysview_find_start((TksText){bytes.data, MIN(bytes.length, packet->size + 256)});
    return start >= 0 && (gsize)start < packet->size;
}

static void advance(File *file, Stream *stream)
{
    TksSysviewEvent *event = &stream->event;
    TksTime before = event->time;
    gboolean is_after_damage = FALSE;

    for (stream->has_event = FALSE; !stream->has_event && stream->offset < stream->end;) {
        TksText bytes = peek(file, stream);
        TksSysviewOutcome outcome = tks_sysview_parse(bytes, &event->packet);

        event->offset = stream->offset;
        if (outcome == TKS_SYSVIEW_WHOLE && !hides_a_start(bytes, &event->packet)) {
            stream->offset += event->packet.size;
            stream->has_event = event->packet.id != 0;
        } else if (outcome == TKS_SYSVIEW_CUT && tks_sysview_find_start(bytes) < 0) {
            tks_notes_count(file->notes, "cut-off", TKS_OFFSET(stream->offset),
                            _("The stream stops inside a packet, which was skipped."));
            stream->offset = stream->end;
        } else {
            tks_notes_count(file->notes, "damaged-packet", TKS_OFFSET(stream->offset),
                            _("The stream is damaged, and was skipped up to the next packet that "
                              "is certain. The time that passed in that gap is unknown."));
            is_after_damage = TRUE;
            stream->offset++;
            skip_until(file, stream, find_start_or_packet);
        }
    }
    if (!stream->has_event)
        return;
    event->time = MAX(before, 0) + event->packet.delta;
    if (is_after_damage)
        lose(file, stream, before, event->time, 0);
    check_for_loss(file, stream, before);
}

static gboolean report_progress(const File *file, GError **error)
{
    guint64 left = 0;

    for (guint i = 0; i < file->n_streams; i++)
        left += file->streams[i].end - file->streams[i].offset;
    return tks_job_step(file->import->job, _("Reading"),
                        1 - (double)left / (double)MAX(file->size, 1), error);
}

static void merge_streams(File *file)
{
    for (guint i = 0; i < file->n_streams; i++) {
        go_to_first_packet(file, &file->streams[i]);
        advance(file, &file->streams[i]);
    }
    for (guint64 count = 0; !file->failure; count++) {
        Stream *next = NULL;

        for (Stream *stream = file->streams; stream < file->streams + file->n_streams; stream++)
            if (stream->has_event && (!next || stream->event.time < next->event.time))
                next = stream;
        if (!next || (count % PACKETS_PER_STEP == 0 && !report_progress(file, &file->failure)) ||
            !file->handlers->read(file->data, &next->event, &file->failure))
            return;
        advance(file, next);
    }
}

gboolean tks_sysview_read_streams(TksImport *import, const TksSysviewHandlers *handlers,
                                  gpointer data, GError **error)
{
    g_autoptr(TksNotes) unused = tks_notes_new();
    g_autofree char *head = g_malloc(TKS_PROBE_BYTES);
    File file = {import, handlers, data, .notes = handlers->lose ? import->notes : unused};

    if (!tks_source_make_seekable(import->source, &file.size, error) ||
        !tks_source_read_at(import->source, 0, head, MIN(file.size, TKS_PROBE_BYTES), error))
        return FALSE;
    list_streams(&file, (TksText){head, MIN(file.size, TKS_PROBE_BYTES)});
    merge_streams(&file);
    for (guint i = 0; i < file.n_streams; i++)
        g_free(file.streams[i].window);
    if (file.failure)
        g_propagate_error(error, file.failure);
    return !file.failure;
}
