#include "import/formats/perf/script-line.h"

#include "import/text/lex.h"

/* Of perf's columns. */
enum {
    PERIOD_WIDTH = 10,
    ADDRESS_WIDTH = 16,
};

static TksText take_last_word(TksText *text)
{
    gsize end;

    *text = tks_text_trim(*text);
    for (end = text->length; text->length > 0 && !g_ascii_isspace(text->data[text->length - 1]);)
        text->length--;
    return (TksText){text->data + text->length, end - text->length};
}

static gboolean is_id(TksText text)
{
    return tks_lex_is_digits(text) || tks_lex_is(text, "-1");
}

/* The columns `misc` and `tod` stand before the time: letters such as "U" or "Sp", a date and a
 * time of day. */
static gboolean is_extra_column(TksText word)
{
    const char *set = tks_lex_contains(word, ":")                                  ? "0123456789:."
                      : word.length == strlen("2026-01-05") && word.data[4] == '-' ? "0123456789-"
                                                                                   : "KUHGgMESp";

    for (gsize i = 0; i < word.length; i++)
        if (!strchr(set, word.data[i]))
            return FALSE;
    return word.length > 0;
}

static gboolean parse_thread(TksText before, TksScriptHeader *header)
{
    TksText word = take_last_word(&before);

    for (guint i = 0; i < 3 && is_extra_column(word); i++)
        word = take_last_word(&before);
    header->cpu = TKS_NO_CPU;
    if (tks_lex_literal(&word, "[")) {
        if (!tks_lex_is(word, "-01]") && (!tks_lex_count(&word, &header->cpu) ||
                                          !tks_lex_is(word, "]") || header->cpu >= TKS_NO_CPU))
            return FALSE;
        word = take_last_word(&before);
    }
    header->process = tks_lex_contains(word, "/") ? tks_lex_field(&word, '/') : tks_text("");
    header->thread = word;
    header->command = tks_text_trim(before);
    return is_id(word) && (header->process.length == 0 || is_id(header->process));
}

static void parse_event(TksText after, TksScriptHeader *header)
{
    TksText rest = after;
    TksText word = tks_lex_word(&rest);
    gsize width = after.length - rest.length; /* which tells a period from an address */

    header->period = header->event = tks_text("");
    if (tks_lex_is_digits(word)) {
        header->period = word;
        word = tks_lex_word(&rest);
    }
    if (word.length > 1 && word.data[word.length - 1] == ':') {
        header->event = (TksText){word.data, word.length - 1};
        after = rest;
    } else if (header->period.length > 0 && width >= PERIOD_WIDTH && width < ADDRESS_WIDTH) {
        tks_lex_take(&after, width);
    } else {
        header->period.length = 0;
    }
    header->rest = tks_text_trim(after);
}

gboolean tks_script_parse_header(TksText line, TksScriptHeader *header)
{
    for (TksText rest = line, word; (word = tks_lex_word(&rest)).length > 0;) {
        TksText before = {line.data, (gsize)(word.data - line.data)};
        gsize decimals = tks_lex_seconds(&word, &header->time);

        if (decimals == 0 || !tks_lex_is(word, ":") || !parse_thread(before, header))
            continue;
        /* simpleperf separates by tabs, and may write 0.008374 as 0.8374. */
        header->is_unpadded = decimals < 6 && tks_lex_contains(before, "\t");
        for (gsize i = decimals; header->is_unpadded && i < 6; i++)
            header->time -= header->time % 1000000000 / 10 * 9;
        parse_event(rest, header);
        return decimals >= 6 || header->is_unpadded;
    }
    return FALSE;
}

gboolean tks_script_parse_frame(TksText text, TksText *address, TksText *symbol, TksText *object)
{
    const char *offset;

    text = tks_text_trim(text);
    *address = tks_lex_word(&text);
    for (gsize i = 0; i < address->length; i++)
        if (!g_ascii_isxdigit(address->data[i]))
            return FALSE;
    *object = tks_text("");
    for (gsize i = text.length, depth = 0; i > 1 && text.data[text.length - 1] == ')'; i--) {
        depth += text.data[i - 1] == ')';
        if (text.data[i - 1] != '(' || --depth > 0)
            continue;
        if (text.data[i - 2] == ' ') {
            *object = (TksText){text.data + i, text.length - i - 1};
            text.length = i - 1;
        }
        break;
    }
    *symbol = tks_text_trim(text);
    if ((offset = memmem(symbol->data, symbol->length, "+0x", 3)))
        symbol->length = (gsize)(offset - symbol->data);
    return address->length > 0;
}

TksText tks_script_take_address(TksText *text)
{
    TksText rest = *text;
    TksText first = tks_lex_word(&rest);

    while (rest.length > 0) {
        TksText from = rest;
        TksText word = tks_lex_word(&rest);
        guint64 number;

        if (from.length - rest.length >= ADDRESS_WIDTH &&
            tks_lex_hex(&word, ADDRESS_WIDTH, &number) > 0 && word.length == 0) {
            *text = from;
            return first;
        }
    }
    return tks_text("");
}
