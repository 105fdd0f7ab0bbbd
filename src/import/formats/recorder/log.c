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

/* The capture may have begun after the first one, and the records before the next need it too. */
static gboolean read_first_clock(TksImport *import, TksRecorderDecoder *decoder, GError **error)
{
    TickscopeRecord record;
    guint32 number;

    for (TksText line; tks_input_next_line(import->input, &line);) {
        if (take_record(&line, &number, &record) == LINE_RECORD &&
            (record.tag & 0xff) == TICKSCOPE_KIND_CLOCK) {
            TksPlace place = TKS_LINE(import->input->line);

            tks_import_rewind(import);
            return tks_recorder_decoder_set_clock(decoder, &record, place, error);
        }
    }
    return tks_fail(error, TKS_ERROR_INPUT,
                    _("The log lacks the recorder’s line that describes its clock. That comes "
                      "first and after every 1,024 records, so capture from the start or for "
                      "longer."));
}

static gboolean read_log(TksImport *import, GError **error)
{
    g_autoptr(TksRecorderDecoder) decoder = tks_recorder_decoder_new(import);
    guint64 damaged_line = 0; /* since the latest record */
    TickscopeRecord record;
    guint32 number;

    if (!read_first_clock(import, decoder, error))
        return FALSE;
    for (TksText line; tks_input_next_line(import->input, &line);) {
        TksPlace place = TKS_LINE(import->input->line);
        LineSort sort = take_record(&line, &number, &record);

        if (sort == LINE_OTHER && tks_text_trim(line).length > 0)
            tks_notes_count(import->notes, "other-line", place,
                            _("A line without a record was skipped."));
        for (; sort != LINE_OTHER; sort = take_record(&line, &number, &record)) {
            damaged_line = sort == LINE_DAMAGED ? place.number : 0;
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
    if (damaged_line > 0)
        tks_recorder_decoder_damage(decoder, 0, TKS_LINE(damaged_line));
    return tks_recorder_decoder_finish(decoder, error);
}

const TksFormat tks_format_recorder_log = {"recorder-log", TRUE, probe, read_log};
