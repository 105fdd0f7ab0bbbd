/* Value change dumps. */
#include "import/formats/logic/vcd-header.h"
#include "import/text/lex.h"

enum {
    REPARSE_FRACTIONS = 1, /* of the timescale, so a tick is a thousandth of it */
    MAX_EVENTS = 20000,    /* beyond which no bit gets events */
};

/* A value's last 64 bits. */
typedef struct {
    guint64 levels;
    guint64 known;
} Bits;

typedef struct {
    TksImport *import;
    TksVcdWords words;
    const TksVcdHeader *header;
    int shift; /* from the file's times to ticks */
    TksTime time;
    gboolean is_time_known;
    gboolean is_restating; /* inside $dumpvars or the like, where no event is triggered */
    gboolean is_off;
    TksTime off_since;
} Dump;

static TksFit probe(const TksProbe *probe)
{
    TksText head = probe->head;
    TksText line = tks_text("");

    /* sigrok-cli may print the sample rate first. */
    while (tks_text_next_line(&head, &line) &&
           ((line = tks_text_trim(line)).length == 0 || tks_text_has_prefix(line, "META ")))
        continue;
    return tks_text_has_prefix(line, "$") && tks_lex_contains(probe->head, "$end") &&
                   (tks_lex_contains(probe->head, "$var") ||
                    tks_lex_contains(probe->head, "$timescale"))
               ? TKS_FIT_SPECIFIC
               : TKS_FIT_NONE;
}

static TksPlace here(const Dump *dump)
{
    return TKS_LINE(dump->import->input->line);
}

static void note_bad_word(const Dump *dump)
{
    tks_notes_count(dump->import->notes, "bad-change", here(dump),
                    _("A word that is no time and no change of a declared signal was skipped."));
}

static gboolean has_fraction(TksNumber number)
{
    for (; number.exponent < 0 && number.digits % 10 == 0; number.exponent++)
        number.digits /= 10;
    return number.exponent < 0;
}

/* The standard has whole times only, but some writers print them as reals. */
static gboolean read_time(Dump *dump, TksText text, GError **error)
{
    TksImport *import = dump->import;
    TksNumber number;
    TksTime time;

    dump->is_time_known = tks_number_parse(text.data, text.length, '.', &number) &&
                          tks_number_to_int(&number, dump->shift, &time) && time >= dump->time;
    if (!dump->is_time_known) {
        tks_notes_count(import->notes, "bad-time", here(dump),
                        _("A time that cannot be read or steps back was skipped, with its "
                          "changes."));
        return TRUE;
    }
    dump->time = time;
    number.exponent += dump->shift;
    if (!has_fraction(number))
        return TRUE;
    if (dump->shift == 0 && tks_clock_is_known(&import->catalog->clock)) {
        import->reparse_flags |= REPARSE_FRACTIONS;
        return tks_import_read_again(error);
    }
    tks_notes_count(import->notes, "rounded", here(dump), _("A time was rounded to whole ticks."));
    return TRUE;
}

/* Missing if a bit is unknown, or if there are more than 64. */
static TksValue parse_bits(const Dump *dump, TksText bits)
{
    guint64 number = 0;

    for (gsize i = 0; i < bits.length; i++) {
        TksLevel level = tks_level_from_letter(bits.data[i]);

        if (number > G_MAXINT64)
            tks_notes_count(dump->import->notes, "wide-vector", here(dump),
                            _("A value of more than 64 bits counts as missing."));
        if (level > TKS_LEVEL_HIGH || number > G_MAXINT64)
            return (TksValue){.type = TKS_VALUE_MISSING};
        number = number << 1 | level;
    }
    return tks_value_uint(number);
}

static TksValue extend_sign(TksValue value, guint64 sign_bit)
{
    if ((value.type != TKS_VALUE_INT && value.type != TKS_VALUE_UINT) || !(value.large & sign_bit))
        return value;
    return tks_value_int((gint64)(value.large | ~(sign_bit - 1)));
}

/* A short value is filled with zeros, unless it starts with an unknown bit. */
static Bits split_bits(TksText text)
{
    Bits bits = {0, text.length > 0 && tks_level_from_letter(text.data[0]) <= TKS_LEVEL_HIGH
                        ? G_MAXUINT64
                        : 0};

    for (gsize i = 0; i < text.length; i++) {
        TksLevel level = tks_level_from_letter(text.data[i]);

        bits.levels = bits.levels << 1 | (level == TKS_LEVEL_HIGH);
        bits.known = bits.known << 1 | (level <= TKS_LEVEL_HIGH);
    }
    return bits;
}

/* TKS_NONE if a signal of its own has that name, or there are too many. */
static guint32 add_bit_event(const Dump *dump, const TksVcdBits *bits, guint bit, gboolean rises)
{
    TksCatalog *catalog = dump->import->catalog;
    g_autofree char *topic = g_strdup_printf("%s[%" G_GINT64_FORMAT "]", bits->stem,
                                             bits->lowest + bits->step * (int)bit);
    guint32 event = catalog->events->len;

    if (event < MAX_EVENTS)
        return tks_catalog_add_event(catalog, tks_text(topic), tks_text(rises ? "rise" : "fall")) ==
                       event
                   ? event
                   : TKS_NONE;
    tks_notes_count(
        dump->import->notes, "many-bits", here(dump),
        _("There are over 20,000 events, so a further bit of a vector has no edges of its own."));
    return TKS_NONE;
}

static gboolean add_bit_edges(const Dump *dump, TksVcdBits *bits, Bits now, GError **error)
{
    guint64 changed =
        (bits->levels ^ now.levels) & bits->known & now.known & G_MAXUINT64 >> (64 - bits->width);

    bits->levels = (bits->levels & ~now.known) | now.levels;
    bits->known |= now.known;
    if (changed && !bits->edges)
        bits->edges = g_new0(guint32, 2 * bits->width);
    for (; changed; changed &= changed - 1) {
        guint bit = (guint)__builtin_ctzll(changed);
        guint level = now.levels >> bit & 1;
        guint32 *event = &bits->edges[2 * bit + level];
        TksRecord record;

        if (*event == 0)
            *event = add_bit_event(dump, bits, bit, (gboolean)level);
        record = tks_checkpoint(dump->time, *event, 0);
        if (*event != TKS_NONE &&
            !tks_import_add_derived(dump->import, &record, tks_import_next_order(dump->import),
                                    here(dump), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean change(Dump *dump, TksVcdVariable *variable, const TksValue *value, GError **error)
{
    TksRecord record = tks_checkpoint(dump->time, variable->event, 0);

    if (variable->kind == TKS_VARIABLE_BIT)
        return tks_waveform_set(&variable->waveform, dump->import, dump->time,
                                value->type != TKS_VALUE_INT ? TKS_LEVEL_UNKNOWN
                                : value->integer             ? TKS_LEVEL_HIGH
                                                             : TKS_LEVEL_LOW,
                                error);
    if (variable->kind == TKS_VARIABLE_NUMBER) {
        TksValue number = extend_sign(*value, variable->sign_bit);

        tks_record_set_counter(&record, &number);
    } else if (dump->is_restating) {
        return TRUE;
    }
    return tks_import_add_ordered(dump->import, &record, tks_import_take_order(dump->import),
                                  here(dump), error);
}

static gboolean read_change(Dump *dump, TksText word, GError **error)
{
    const TksVcdHeader *header = dump->header;
    TksText first = tks_lex_take(&word, 1);
    char letter = g_ascii_tolower(first.data[0]);
    gboolean is_apart = letter == 'b' || letter == 'r' || letter == 's';
    TksValue value = letter == 'b'   ? parse_bits(dump, word)
                     : letter == 'r' ? tks_value_parse(word, '.')
                                     : parse_bits(dump, first);
    Bits bits = split_bits(letter == 'b' ? word : first);
    guint32 code =
        tks_interner_find(header->codes, is_apart ? tks_vcd_next_word(&dump->words) : word);

    if (code == TKS_NONE || (!is_apart && tks_level_from_letter(letter) == TKS_LEVEL_NONE)) {
        note_bad_word(dump);
        return TRUE;
    }
    if (letter == 's')
        tks_notes_count(dump->import->notes, "text-value", here(dump),
                        _("A signal’s value that is text was skipped."));
    if (letter == 's' || !dump->is_time_known)
        return TRUE;
    for (guint32 index = g_array_index(header->first_of, guint32, code); index != TKS_NONE;) {
        TksVcdVariable *variable = &g_array_index(header->variables, TksVcdVariable, index);

        if (!change(dump, variable, &value, error) ||
            (variable->bits.width > 0 && !add_bit_edges(dump, &variable->bits, bits, error)))
            return FALSE;
        index = variable->next_alias;
    }
    return TRUE;
}

/* Edges went unrecorded, so the levels that follow count as first ones. */
static void resume(Dump *dump)
{
    GArray *variables = dump->header->variables;

    dump->is_off = FALSE;
    if (dump->time == dump->off_since)
        return;
    for (guint i = 0; i < variables->len; i++) {
        TksVcdVariable *variable = &g_array_index(variables, TksVcdVariable, i);

        variable->waveform.level = variable->waveform.last_known = TKS_LEVEL_NONE;
        variable->bits.known = 0;
    }
    tks_import_add_gap(dump->import, TKS_NONE, dump->off_since, dump->time, dump->time, 0);
    tks_notes_count(dump->import->notes, "dump-off", here(dump),
                    _("Dumping was switched off for a while, which is shown as a gap."));
}

static void read_keyword(Dump *dump, TksText word)
{
    dump->is_restating = !tks_lex_is(word, "$end");
    if (!dump->is_off && tks_lex_is(word, "$dumpoff")) {
        dump->is_off = TRUE;
        dump->off_since = dump->time;
    } else if (dump->is_off && tks_lex_is(word, "$dumpon")) {
        resume(dump);
    }
}

static gboolean read_dump(TksImport *import, GError **error)
{
    g_auto(TksVcdHeader) header = {0};
    Dump dump = {import, {import->input, tks_text("")}, &header, .is_time_known = TRUE};

    tks_waveforms_start(import);
    if (!tks_vcd_header_read(&header, &dump.words, import, error))
        return FALSE;
    if (!tks_clock_is_known(&import->catalog->clock))
        tks_notes_add(import->notes, "no-timescale", 1,
                      _("There is no $timescale, so times are ticks. Give their rate with "
                        "--clock."));
    if (import->reparse_flags & REPARSE_FRACTIONS) {
        import->catalog->clock.ticks *= 1000;
        dump.shift = 3;
    }
    for (TksText word; (word = tks_vcd_next_word(&dump.words)).length > 0;) {
        if (tks_lex_literal(&word, "#")) {
            if (!read_time(&dump, word, error))
                return FALSE;
        } else if (tks_lex_is(word, "$comment")) {
            tks_vcd_read_block(&dump.words, NULL);
        } else if (word.data[0] == '$') {
            read_keyword(&dump, word);
        } else if (!read_change(&dump, word, error)) {
            return FALSE;
        }
    }
    tks_waveforms_finish(import);
    return TRUE;
}

const TksFormat tks_format_vcd = {"vcd", FALSE, probe, read_dump};
