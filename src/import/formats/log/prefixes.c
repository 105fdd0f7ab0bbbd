#include "import/formats/log/prefixes.h"

#include "import/formats/log/prefix-parts.h"
#include "import/text/timestamp.h"

enum {
    MAX_STAMP_BYTES = 40
};

TksText tks_prefix_take_span(TksText *text, const char *bytes)
{
    gsize n = 0;

    while (n < text->length && strchr(bytes, text->data[n]))
        n++;
    return tks_lex_take(text, n);
}

gboolean tks_prefix_take_clock(TksText *text, TksTime *time)
{
    TksText clock = tks_prefix_take_span(text, "0123456789:.");

    return tks_lex_contains(clock, ":") && tks_timestamp_parse(clock, time);
}

gboolean tks_prefix_take_level(TksText *text, const char *letters, TksLogLine *line)
{
    if (text->length == 0 || !strchr(letters, text->data[0]))
        return FALSE;
    line->level = tks_lex_take(text, 1);
    return TRUE;
}

gboolean tks_prefix_has_valid_date(const TksLogLine *line)
{
    return line->month <= 12 && line->day <= 31 &&
           (line->year == 0 || (line->year >= 1970 && line->year <= 2200)) &&
           g_date_valid_dmy((GDateDay)line->day, (GDateMonth)line->month,
                            (GDateYear)(line->year ? line->year : 2000));
}

void tks_prefix_split_topic(TksText text, gboolean may_have_blanks, TksLogLine *line)
{
    TksText rest = text = tks_text_trim(text);
    TksText topic = text;

    if (tks_lex_past(&rest, ": "))
        topic.length = (gsize)(rest.data - text.data) - 2;
    else if (text.length > 0 && text.data[text.length - 1] == ':')
        topic.length = tks_lex_take(&rest, rest.length).length - 1;
    line->message = text;
    if (topic.length < text.length && (may_have_blanks || !tks_lex_contains(topic, " "))) {
        line->topic = tks_text_trim(topic);
        line->message = tks_text_trim(rest);
    }
}

static gboolean take_zephyr_level(TksText *text, TksLogLine *line)
{
    TksText rest = tks_text_trim(*text);

    if (rest.length < 5 || rest.data[0] != '<' || rest.data[4] != '>' ||
        !g_ascii_islower(rest.data[1]))
        return FALSE;
    line->level = (TksText){tks_lex_take(&rest, 5).data + 1, 3};
    *text = rest;
    return TRUE;
}

/* "00:00:01.234,567", perhaps after a date. */
static gboolean parse_split_fraction(TksText stamp, TksTime *time)
{
    TksText clock = tks_lex_field(&stamp, ',');
    gint64 micro;

    return tks_lex_contains(clock, ".") && tks_timestamp_parse(clock, time) &&
           tks_lex_count(&stamp, &micro) && micro <= 999 && stamp.length == 0 &&
           !__builtin_add_overflow(*time, micro * 1000, time);
}

/* What follows the opening bracket. Other logs have the other stamps too, so those need a level. */
static gboolean parse_zephyr_stamp(TksText text, TksLogLine *line)
{
    TksText head = {text.data, MIN(text.length, MAX_STAMP_BYTES)};
    TksText stamp;
    gboolean has_level;

    if (!tks_lex_split_at(&head, "]", &stamp))
        return FALSE;
    tks_lex_take(&text, stamp.length + 1);
    line->level.length = 0;
    has_level = take_zephyr_level(&text, line);
    if (!parse_split_fraction(stamp, &line->time) &&
        !(has_level && (tks_timestamp_parse(stamp, &line->time) ||
                        (tks_lex_seconds(&stamp, &line->time) && stamp.length == 0))))
        return FALSE;
    tks_prefix_split_topic(text, FALSE, line);
    return TRUE;
}

/* The shell's prompt, or the rest of a cut line, may come first. */
static gboolean parse_zephyr(TksText text, TksLogLine *line)
{
    while (tks_lex_past(&text, "["))
        if (parse_zephyr_stamp(text, line))
            return TRUE;
    return FALSE;
}

static gboolean parse_esp_idf(TksText text, TksLogLine *line)
{
    TksText rest;
    gint64 milli;

    tks_prefix_take_span(&text, "0123456789:.-[]> "); /* a terminal's own time */
    if (!tks_prefix_take_level(&text, "EWIDV", line) || !tks_lex_literal(&text, " ("))
        return FALSE;
    rest = text;
    if (!tks_prefix_take_clock(&rest, &line->time)) {
        rest = text;
        if (!tks_lex_count(&rest, &milli) || __builtin_mul_overflow(milli, 1000000, &line->time))
            return FALSE;
    }
    if (!tks_lex_literal(&rest, ") "))
        return FALSE;
    tks_prefix_split_topic(rest, TRUE, line);
    /* The Wi-Fi driver leaves out the blank. */
    if (tks_lex_literal(&rest, "wifi:")) {
        line->topic = tks_text("wifi");
        line->message = tks_text_trim(rest);
    }
    return TRUE;
}

gboolean tks_log_line_parse(TksDialect dialect, TksText text, TksLogLine *line)
{
    static gboolean (*const parsers[TKS_N_DIALECTS])(TksText, TksLogLine *) = {
        parse_zephyr, parse_esp_idf, tks_prefix_parse_dmesg, tks_prefix_parse_logcat,
        tks_prefix_parse_syslog};
    const TksText none = tks_text("");

    *line = (TksLogLine){.process = none, .thread = none, .level = none, .topic = none};
    tks_lex_blanks(&text);
    return parsers[dialect](text, line);
}
