#include "import/formats/systemview/streams.h"

#include "import/text/lex.h"

enum {
    SEARCH_SIZE = 2 * TKS_SYSVIEW_MAX_PACKET,
    RING_BLOCK_SIZE = 16 << 10, /* a ring buffer starts afresh more often than this */
    PACKETS_PER_STEP = 1 << 16,
};

static const char zeros[10];

/* A file's only stream is read as it comes, so that it can be watched. Several are read side by
 * side, each through a window. */
typedef struct {
    guint64 offset; /* of the next packet */
    guint64 end;
    char *window; /* nullable: of TKS_PROBE_BYTES */
    guint64 window_offset;
    gsize window_size;

    TksSysviewEvent event; /* its time is G_MININT64 before the first */
    gboolean has_event;
    gboolean has_started;
    guint32 overflow_count;
    TksTime report_time; /* of the last packet that told the target's own time */
    guint64 report_offset;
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

static Stream *add_stream(File *file, guint16 cpu, guint64 offset)
{
    file->streams[file->n_streams] = (Stream){
        .offset = offset,
        .end = G_MAXUINT64,
        .event = {.time = G_MININT64, .cpu = cpu},
        .report_time = G_MININT64,
    };
    return &file->streams[file->n_streams++];
}

/* From the lines "; Offset Core1 12262". */
static void list_cores(File *file, TksText head)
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
}

static gboolean open_windows(File *file, gboolean only_heads, GError **error)
{
    Stream *end = file->streams + file->n_streams;

    if (!tks_source_make_seekable(file->import->source, &file->size, error))
        return FALSE;
    for (Stream *a = file->streams; a < end; a++) {
        a->offset = MIN(a->offset, file->size);
        a->end = only_heads ? MIN(a->offset + TKS_PROBE_BYTES, file->size) : file->size;
        a->window = g_malloc(TKS_PROBE_BYTES);
        for (const Stream *b = file->streams; b < end; b++)
            if (b->offset > a->offset || (b->offset == a->offset && b > a))
                a->end = MIN(a->end, b->offset);
    }
    return TRUE;
}

static void open_only_stream(File *file, TksText head, gboolean only_head)
{
    Stream *stream = add_stream(file, 0, tks_sysview_heading_size(head));

    if (only_head) {
        stream->window = memcpy(g_malloc(TKS_PROBE_BYTES), head.data, head.length);
        stream->end = stream->window_size = head.length;
    } else {
        tks_input_skip(file->import->input, stream->offset);
    }
}

/* At least `size` bytes, unless the stream ends or a capture's source was lost before that. */
static inline TksText peek(File *file, Stream *stream, gsize size)
{
    TksInput *input = file->import->input;

    if (!stream->window) {
        TksText bytes = tks_input_peek(input, MIN(size, tks_input_until_break(input)));

        return (TksText){bytes.data, MIN(bytes.length, tks_input_until_break(input))};
    }
    if (stream->window_offset + stream->window_size <
        MAX(MIN(stream->offset + size, stream->end), stream->offset)) {
        stream->window_offset = stream->offset;
        stream->window_size = MIN(stream->end - stream->offset, TKS_PROBE_BYTES);
        if (file->failure ||
            !tks_source_read_at(file->import->source, stream->offset, stream->window,
                                stream->window_size, &file->failure)) {
            stream->end = stream->offset;
            stream->window_size = 0;
        }
    }
    return (TksText){stream->window + (stream->offset - stream->window_offset),
                     stream->window_offset + stream->window_size - stream->offset};
}

static inline void skip(File *file, Stream *stream, gsize size)
{
    stream->offset += size;
    if (!stream->window)
        tks_input_skip(file->import->input, size);
}

static gssize find_start_or_packet(TksText bytes)
{
    gssize packet = tks_sysview_find_packet(bytes);
    gssize start = tks_sysview_find_start(bytes);

    return packet < 0 || (start >= 0 && start < packet) ? start : packet;
}

/* FALSE if it has gone to the end instead. */
static gboolean skip_to_packet(File *file, Stream *stream)
{
    for (gsize wanted = 1;;) {
        TksText bytes = peek(file, stream, wanted);
        gboolean is_all = bytes.length < wanted;
        gssize found;

        bytes.length = MIN(bytes.length, SEARCH_SIZE);
        found = find_start_or_packet(bytes);
        if (found >= 0 || is_all) {
            skip(file, stream, found >= 0 ? (gsize)found : bytes.length);
            return found >= 0;
        }
        if (bytes.length == SEARCH_SIZE)
            skip(file, stream, bytes.length /= 2);
        wanted = bytes.length + 1;
    }
}

static void go_to_first_packet(File *file, Stream *stream)
{
    TksPlace place = TKS_OFFSET(stream->offset);
    TksText head = peek(file, stream, TKS_PROBE_BYTES - MIN(stream->offset, TKS_PROBE_BYTES / 2));
    gssize start;

    /* Here the zeros are proof enough, so that a stream can be read before its init packet came. */
    if (head.length >= sizeof zeros && memcmp(head.data, zeros, sizeof zeros) == 0 &&
        (head.length == sizeof zeros || head.data[sizeof zeros] != 0))
        return;
    if ((start = tks_sysview_find_start(head)) >= 0) {
        skip(file, stream, (gsize)start);
        tks_notes_count(file->notes, "before-start", place,
                        _("What precedes the stream’s first start packet was skipped, as in the "
                          "dump of a ring buffer."));
    } else if (skip_to_packet(file, stream)) {
        tks_notes_count(file->notes, "no-start", place,
                        _("The stream begins in the middle, so the names of its tasks and the rate "
                          "of its timer may be missing. Give the rate with --clock."));
    }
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
        event->offset - stream->report_offset < RING_BLOCK_SIZE &&
        event->time - stream->report_time < G_MAXINT32) {
        tks_notes_count(file->notes, "ring-seam", TKS_OFFSET(event->offset),
                        _("The target’s time steps back, as after a reset or where a ring buffer’s "
                          "newest packets meet its oldest. What follows is placed behind a gap."));
        lose(file, stream, stream->report_time, event->time, 0);
    }
    stream->report_time = event->time;
    stream->report_offset = event->offset;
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
static inline gboolean hides_a_start(File *file, Stream *stream, TksText bytes)
{
    TksSysviewPacket *packet = &stream->event.packet;
    gssize start;

    if (packet->size <= sizeof zeros || !memmem(bytes.data, packet->size, zeros, sizeof zeros))
        return FALSE;
    bytes = peek(file, stream, packet->size + 64);
    tks_sysview_parse(bytes, packet); /* its text may have moved */
    start = tks_sysview_find_start((TksText){bytes.data, MIN(bytes.length, packet->size + 64)});
    return start >= 0 && (gsize)start < packet->size;
}

/* Waits for no more bytes than the packet has. `rest` is empty at the end of the stream. */
static inline TksSysviewOutcome parse_next(File *file, Stream *stream, TksText *rest)
{
    TksSysviewOutcome outcome = TKS_SYSVIEW_CUT;

    for (gsize wanted = 1;
         outcome == TKS_SYSVIEW_CUT && (*rest = peek(file, stream, wanted)).length >= wanted;
         wanted = rest->length + 1)
        outcome = tks_sysview_parse(*rest, &stream->event.packet);
    if (outcome == TKS_SYSVIEW_WHOLE
            ? hides_a_start(file, stream, *rest)
            : outcome == TKS_SYSVIEW_CUT && tks_sysview_find_start(*rest) >= 0)
        return TKS_SYSVIEW_DAMAGED;
    return outcome;
}

static void advance(File *file, Stream *stream)
{
    TksSysviewEvent *event = &stream->event;
    TksTime before = event->time;
    gboolean follows_loss = FALSE;

    for (stream->has_event = FALSE; !stream->has_event;) {
        TksText rest;
        TksSysviewOutcome outcome = parse_next(file, stream, &rest);

        event->offset = stream->offset;
        if (!stream->window && tks_import_take_break(file->import)) {
            follows_loss = TRUE;
            skip_to_packet(file, stream);
        } else if (outcome == TKS_SYSVIEW_WHOLE) {
            skip(file, stream, event->packet.size);
            stream->has_event = event->packet.id != 0;
        } else if (rest.length == 0) {
            return;
        } else if (outcome == TKS_SYSVIEW_CUT) {
            tks_notes_count(file->notes, "cut-off", TKS_OFFSET(stream->offset),
                            _("The stream stops inside a packet, which was skipped."));
            skip(file, stream, rest.length);
        } else {
            tks_notes_count(file->notes, "damaged-packet", TKS_OFFSET(stream->offset),
                            _("The stream is damaged, and was skipped up to the next packet that "
                              "is certain. The time that passed in that gap is unknown."));
            follows_loss = TRUE;
            skip(file, stream, 1);
            skip_to_packet(file, stream);
        }
    }
    event->time = MAX(before, 0) + event->packet.delta;
    if (follows_loss && (event->packet.id != TKS_SYSVIEW_TRACE_START || !stream->has_started))
        lose(file, stream, before, event->time, 0);
    check_for_loss(file, stream, before);
}

static gboolean report_progress(const File *file, GError **error)
{
    guint64 left = 0;

    if (file->size == 0) /* the input reports it */
        return TRUE;
    for (guint i = 0; i < file->n_streams; i++)
        left += file->streams[i].end - file->streams[i].offset;
    return tks_job_step(file->import->job, _("Reading"), 1 - (double)left / (double)file->size,
                        error);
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
    gboolean only_heads = !handlers->lose;
    File file = {import, handlers, data, .notes = only_heads ? unused : import->notes};
    TksText head = tks_probe_input(import->input, import->options).head;

    list_cores(&file, head);
    if (file.n_streams == 0)
        open_only_stream(&file, head, only_heads);
    else if (!open_windows(&file, only_heads, error))
        return FALSE;
    merge_streams(&file);
    for (guint i = 0; i < file.n_streams; i++)
        g_free(file.streams[i].window);
    if (file.failure)
        g_propagate_error(error, file.failure);
    return !file.failure;
}
