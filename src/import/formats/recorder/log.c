/* The recorder's lines in a serial log, among other text: "@tks 2a 10101 0 fe21c3 5 9c1e". */
#include "import/formats/recorder/decoder.h"
#include "import/text/lex.h"

enum {
    N_WORDS = 5, /* the line's number and its record */
    CHECK_DIGITS = 4,
};

typedef enum {
    LINE_OTHER,
    LINE_DAMAGED,
    LINE_RECORD,
} LineSort;

static gboolean take_word(TksText *text, gsize most_digits, guint32 *word)
{
    guint64 number;

    if (!tks_lex_char(text, ' ') || tks_lex_hex(text, most_digits, &number) == 0)
        return FALSE;
    *word = (guint32)number;
    return TRUE;
}

/* Moves `line` past the record, since a lost line end leaves two in one line. */
static LineSort take_record(TksText *line, guint32 *number, TickscopeRecord *record)
{
    guint32 words[N_WORDS], check;

    if (!tks_lex_past(line, TICKSCOPE_LINE_PREFIX))
        return LINE_OTHER;
    for (guint i = 0; i < N_WORDS; i++)
        if (!take_word(line, 2 * sizeof(guint32), &words[i]))
            return LINE_DAMAGED;
    if (!take_word(line, CHECK_DIGITS, &check) || check != tickscope_line_check(words))
        return LINE_DAMAGED;
    *number = words[0];
    *record = (TickscopeRecord){words[1], words[2], words[3], words[4]};
    return LINE_RECORD;
}

static TksFit probe(const TksProbe *probe)
{
    TksText head = probe->head;
    TickscopeRecord record;
    guint32 number;

    for (LineSort sort; probe->is_text && (sort = take_record(&head, &number, &record));)
        if (sort == LINE_RECORD && !probe->options->pattern)
            return TKS_FIT_MAGIC;
    return TKS_FIT_NONE;
}

/* The capture may have begun after the first, and the records before the next need it too. */
static gboolean read_description(TksImport *import, TksRecorderDecoder *decoder, GError **error)
{
    TickscopeRecord record;
    guint32 number;

    for (TksText line; tks_input_next_line(import->input, &line);)
        if (take_record(&line, &number, &record) == LINE_RECORD &&
            !tks_recorder_decoder_look_ahead(decoder, &record))
            break;
    tks_import_rewind(import);
    return tks_recorder_decoder_has_clock(decoder) ||
           tks_fail(error, TKS_ERROR_INPUT,
                    _("The log lacks the recorder’s line that describes its clock. That comes "
                      "first and after every 1,024 records, so capture from the start or for "
                      "longer."));
}

/* What is left of a record's line whose start was lost: words in hex, and then a check. */
static gboolean is_rest_of_record(TksText line)
{
    line = tks_text_trim(line);
    for (gsize i = 0; i < line.length; i++)
        if (!strchr(TICKSCOPE_LINE_PREFIX " 0123456789abcdef", line.data[i]))
            return FALSE;
    return line.length > CHECK_DIGITS && line.data[line.length - CHECK_DIGITS - 1] == ' ';
}

static void survey_lines(TksImport *import, TksPrintedLines *printed)
{
    if (!tks_printed_lines_need_survey(printed))
        return;
    tks_source_stop_following(import->source);
    for (TksText line; tks_input_next_line(import->input, &line);) {
        TksText rest = line;

        if (!tks_lex_past(&rest, TICKSCOPE_LINE_PREFIX))
            tks_printed_lines_survey(printed, line);
    }
    tks_printed_lines_end_survey(printed);
}

typedef struct {
    TksRecorderDecoder *decoder;
    TksPlace damage; /* since the latest record */
} Reading;

static gboolean finish(gpointer data, GError **error)
{
    const Reading *reading = data;

    return tks_recorder_decoder_finish(reading->decoder, reading->damage, error);
}

static gboolean read_log(TksImport *import, GError **error)
{
    g_autoptr(TksRecorderDecoder) decoder = tks_recorder_decoder_new(import);
    Reading reading = {decoder, TKS_NOWHERE};
    TickscopeRecord record;
    guint32 number;

    survey_lines(import, tks_recorder_decoder_printed(decoder));
    if (!read_description(import, decoder, error))
        return FALSE;
    tks_import_set_finish(import, finish, &reading);
    for (TksText line; tks_input_next_line(import->input, &line);) {
        TksPlace place = TKS_LINE(import->input->line);
        TksText whole = line;
        LineSort sort = take_record(&line, &number, &record);

        tks_recorder_decoder_follow_break(decoder);
        if (sort == LINE_OTHER && is_rest_of_record(whole))
            sort = LINE_DAMAGED;
        if (sort == LINE_OTHER && !tks_recorder_decoder_add_line(decoder, whole, place, error))
            return FALSE;
        for (; sort != LINE_OTHER; sort = take_record(&line, &number, &record)) {
            reading.damage = sort == LINE_DAMAGED ? place : TKS_NOWHERE;
            if (sort == LINE_DAMAGED) {
                tks_notes_count(import->notes, "damaged-line", place,
                                _("A line with a cut or garbled record was skipped."));
                continue;
            }
            tks_recorder_decoder_count(decoder, number, place);
            if (!tks_recorder_decoder_add(decoder, &record, place, error))
                return FALSE;
        }
    }
    return finish(&reading, error);
}

const TksFormat tks_format_recorder_log = {"recorder-log", TRUE, probe, read_log};
