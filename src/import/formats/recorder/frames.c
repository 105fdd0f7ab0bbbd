/* The recorder's compact stream in a serial log: frames, and lines of text between them. */
#include "import/formats/recorder/decoder.h"
#include "import/formats/recorder/frame.h"

typedef enum {
    PIECE_NONE,
    PIECE_FRAME,
    PIECE_BAD_FRAME,
    PIECE_LINE,
} Piece;

/* Parts the bytes into frames and lines. A frame may lie within a line, and holds no line end. */
typedef struct {
    GString *line;
    gsize before_frame; /* how much of the line came before the latest frame */
    GString *body;
    gboolean is_in_frame;
    gboolean has_line; /* which is to be dropped before the next byte */
    TksRecorderFrame frame;
} Splitter;

static Splitter *splitter_new(void)
{
    Splitter *splitter = g_new0(Splitter, 1);

    splitter->line = g_string_new(NULL);
    splitter->body = g_string_new(NULL);
    return splitter;
}

static void splitter_free(Splitter *splitter)
{
    g_string_free(splitter->line, TRUE);
    g_string_free(splitter->body, TRUE);
    g_free(splitter);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Splitter, splitter_free)

static Piece end_frame(Splitter *splitter)
{
    TksText body = {splitter->body->str, splitter->body->len};

    splitter->is_in_frame = FALSE;
    return tks_recorder_frame_unpack(body, &splitter->frame) ? PIECE_FRAME : PIECE_BAD_FRAME;
}

/* Returns what the byte completes. */
static Piece split(Splitter *splitter, guint8 byte)
{
    Piece piece = PIECE_NONE;

    if (splitter->has_line) {
        g_string_truncate(splitter->line, 0);
        splitter->before_frame = splitter->has_line = 0;
    }
    switch (byte) {
    case TICKSCOPE_FRAME_START:
        if (splitter->is_in_frame)
            piece = end_frame(splitter);
        g_string_truncate(splitter->body, 0);
        splitter->before_frame = splitter->line->len;
        splitter->is_in_frame = TRUE;
        return piece;
    case TICKSCOPE_FRAME_END:
        if (splitter->is_in_frame)
            return end_frame(splitter);
        /* What looked like text was a frame without its start. */
        g_string_truncate(splitter->line, splitter->before_frame);
        return PIECE_BAD_FRAME;
    case '\r':
    case '\n':
        if (splitter->is_in_frame)
            return end_frame(splitter);
        splitter->has_line = TRUE;
        return splitter->line->len > 0 ? PIECE_LINE : PIECE_NONE;
    case 0:
    case 0x11: /* XON and XOFF */
    case 0x13:
        return PIECE_NONE;
    default:
        if (splitter->is_in_frame && splitter->body->len <= TICKSCOPE_FRAME_BYTES)
            g_string_append_c(splitter->body, (char)byte);
        else if (!splitter->is_in_frame && splitter->line->len < TKS_MAX_LINE_BYTES)
            g_string_append_c(splitter->line, (char)byte);
        return PIECE_NONE;
    }
}

/* Uses up `bytes` as far as the end of the next piece. */
static Piece take_piece(Splitter *splitter, TksText *bytes)
{
    Piece piece = PIECE_NONE;

    for (; piece == PIECE_NONE && bytes->length > 0; bytes->data++, bytes->length--)
        piece = split(splitter, (guint8)*bytes->data);
    return piece;
}

/* PIECE_NONE at the end of the input. */
static Piece read_piece(Splitter *splitter, TksInput *input)
{
    Piece piece = PIECE_NONE;

    for (TksText bytes; piece == PIECE_NONE && (bytes = tks_input_peek(input, 1)).length > 0;) {
        guint64 until_break = tks_input_until_break(input);
        gsize length = bytes.length = MIN(bytes.length, MAX(until_break, 1));

        /* Nothing goes on across a capture's break. */
        if (until_break == 0) {
            splitter->is_in_frame = FALSE;
            splitter->has_line = TRUE;
        }
        piece = take_piece(splitter, &bytes);
        tks_input_skip(input, length - bytes.length);
    }
    return piece;
}

/* A RAM image may hold a frame too. But a stream has next to no zeros, and no buffer's head. */
static gboolean is_memory(TksText head)
{
    static const guint32 magic[] = {TICKSCOPE_MAGIC_TAG, TICKSCOPE_MAGIC_VALUE};
    gsize n_zeros = 0;

    for (gsize i = 0; i < head.length; i++)
        n_zeros += head.data[i] == 0;
    return n_zeros > head.length / 16 || memmem(head.data, head.length, magic, sizeof magic);
}

static TksFit probe(const TksProbe *probe)
{
    g_autoptr(Splitter) splitter = splitter_new();
    TksText head = probe->head;

    if (!memchr(head.data, TICKSCOPE_FRAME_START, head.length) || probe->options->elf)
        return TKS_FIT_NONE;
    while (head.length > 0)
        if (take_piece(splitter, &head) == PIECE_FRAME)
            return is_memory(probe->head) ? TKS_FIT_REMOTE : TKS_FIT_MAGIC;
    return TKS_FIT_NONE;
}

static void read_description(TksImport *import, TksRecorderDecoder *decoder)
{
    g_autoptr(Splitter) splitter = splitter_new();

    for (Piece piece; (piece = read_piece(splitter, import->input));)
        for (guint i = 0; piece == PIECE_FRAME && i < splitter->frame.n_records; i++)
            if (!tks_recorder_decoder_look_ahead(decoder, &splitter->frame.records[i]))
                return;
}

static gboolean add_frame(TksRecorderDecoder *decoder, const TksRecorderFrame *frame,
                          TksPlace place, GError **error)
{
    if (!tks_recorder_check_version(frame->version, place, error))
        return FALSE;
    tks_recorder_decoder_count(decoder, frame->number, place);
    for (guint i = 0; i < frame->n_records; i++)
        if (!tks_recorder_decoder_add(decoder, &frame->records[i], place, error))
            return FALSE;
    return TRUE;
}

/* Else it is noise, or what is left of a frame. */
static gboolean is_text(const GString *line)
{
    for (gsize i = 0; i < line->len; i++)
        if (g_ascii_iscntrl(line->str[i]) && !strchr("\a\b\t\033", line->str[i]))
            return FALSE;
    return g_utf8_validate_len(line->str, line->len, NULL);
}

static void survey_lines(TksImport *import, TksPrintedLines *printed)
{
    g_autoptr(Splitter) splitter = splitter_new();

    if (!tks_printed_lines_need_survey(printed))
        return;
    tks_source_stop_following(import->source);
    for (Piece piece; (piece = read_piece(splitter, import->input));)
        if (piece == PIECE_LINE && is_text(splitter->line))
            tks_printed_lines_survey(printed, (TksText){splitter->line->str, splitter->line->len});
    tks_printed_lines_end_survey(printed);
}

typedef struct {
    TksImport *import;
    TksRecorderDecoder *decoder;
    Splitter *splitter;
    gboolean has_frames;
    guint64 bad_end; /* the offset after a bad frame that no good one has followed, or 0 */
} Reading;

static gboolean add_piece(Reading *reading, Piece piece, GError **error)
{
    TksImport *import = reading->import;
    TksPlace place = TKS_OFFSET(tks_input_offset(import->input));
    const GString *line = reading->splitter->line;

    if (piece == PIECE_FRAME) {
        reading->has_frames = TRUE;
        reading->bad_end = 0;
        return add_frame(reading->decoder, &reading->splitter->frame, place, error);
    }
    if (piece == PIECE_LINE && is_text(line))
        return tks_recorder_decoder_add_line(reading->decoder, (TksText){line->str, line->len},
                                             place, error);
    if (piece == PIECE_LINE) {
        tks_notes_count(import->notes, "other-line", place,
                        _("A line that is not text in UTF-8 was skipped."));
    } else if (reading->has_frames) {
        reading->bad_end = place.number;
        tks_notes_count(import->notes, "bad-frame", place,
                        _("A cut or garbled frame was skipped."));
    }
    return TRUE;
}

static gboolean finish(gpointer data, GError **error)
{
    const Reading *reading = data;
    const Splitter *splitter = reading->splitter;

    if (!reading->has_frames)
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("It holds no whole frame of the recorder. Check the baud rate, and that "
                          "the capture keeps all eight bits of every byte."));
    if (splitter->is_in_frame || (!splitter->has_line && splitter->line->len > 0))
        tks_notes_add(reading->import->notes, "cut-end", 1,
                      _("The capture ends within a frame or a line, which was left out."));
    return tks_recorder_decoder_finish(
        reading->decoder, reading->bad_end ? TKS_OFFSET(reading->bad_end) : TKS_NOWHERE, error);
}

static gboolean read_frames(TksImport *import, GError **error)
{
    g_autoptr(TksRecorderDecoder) decoder = tks_recorder_decoder_new(import);
    g_autoptr(Splitter) splitter = splitter_new();
    Reading reading = {import, decoder, splitter, FALSE, 0};

    tks_recorder_decoder_take_ticks(decoder);
    survey_lines(import, tks_recorder_decoder_printed(decoder));
    if (tks_recorder_decoder_wants_look_ahead(decoder)) {
        read_description(import, decoder);
        tks_import_rewind(import);
    }
    tks_import_set_finish(import, finish, &reading);
    for (Piece piece; (piece = read_piece(splitter, import->input));) {
        tks_recorder_decoder_follow_break(decoder);
        if (!add_piece(&reading, piece, error))
            return FALSE;
    }
    return finish(&reading, error);
}

const TksFormat tks_format_recorder_frames = {"recorder-frames", TRUE, probe, read_frames};
