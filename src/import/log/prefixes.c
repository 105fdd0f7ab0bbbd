#include "import/log/prefixes.h"

#include "import/lex.h"
#include "import/timestamp.h"

static TksText take_span_of(TksText *text, const char *bytes)
{
    gsize n = 0;

    while (n < text->length && strchr(bytes, text->data[n]))
        n++;
    return tks_lex_take(text, n);
}

/* HH:MM:SS.FRACTION. */
static gboolean take_clock(TksText *text, TksTime *time)
{
    TksText clock = take_span_of(text, "0123456789:.");

    return tks_lex_contains(clock, ":") && tks_timestamp_parse(clock, time);
}

static gboolean take_level(TksText *text, const char *letters, TksLogLine *line)
{
    if (text->length == 0 || !strchr(letters, text->data[0]))
        return FALSE;
    line->level = tks_lex_take(text, 1);
    return TRUE;
}

/* "TOPIC: MESSAGE", or just a message. */
static void split_topic(TksText text, gboolean may_have_blanks, TksLogLine *line)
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

/* What follows the opening bracket. */
static gboolean parse_zephyr_stamp(TksText text, TksLogLine *line)
{
    TksText rest = text;
    gint64 micro = 0;

    if (take_clock(&rest, &line->time)) {
        if (!tks_lex_literal(&rest, ",") || !tks_lex_count(&rest, &micro) || micro > 999 ||
            !tks_lex_literal(&rest, "]"))
            return FALSE;
        line->time += micro * 1000;
        take_zephyr_level(&rest, line);
    } else {
        rest = text;
        if (!tks_lex_seconds(&rest, &line->time) || !tks_lex_literal(&rest, "]") ||
            !take_zephyr_level(&rest, line))
            return FALSE;
    }
    split_topic(rest, FALSE, line);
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

    if (!take_level(&text, "EWIDV", line) || !tks_lex_literal(&text, " ("))
        return FALSE;
    rest = text;
    if (!take_clock(&rest, &line->time)) {
        rest = text;
        if (!tks_lex_count(&rest, &milli) || __builtin_mul_overflow(milli, 1000000, &line->time))
            return FALSE;
    }
    if (!tks_lex_literal(&rest, ") "))
        return FALSE;
    split_topic(rest, TRUE, line);
    /* The Wi-Fi driver leaves out the blank. */
    if (tks_lex_literal(&rest, "wifi:")) {
        line->topic = tks_text("wifi");
        line->message = tks_text_trim(rest);
    }
    return TRUE;
}

static gboolean parse_dmesg(TksText text, TksLogLine *line)
{
    TksText caller;

    if (tks_lex_literal(&text, "<")) {
        line->level = tks_lex_digits(&text);
        tks_lex_literal(&text, ">");
    }
    if (!tks_lex_literal(&text, "[") || !tks_lex_seconds(&text, &line->time) ||
        !tks_lex_literal(&text, "]"))
        return FALSE;
    /* "[   T12]" or "[    C0]", from CONFIG_PRINTK_CALLER. */
    caller = text;
    if (tks_lex_literal(&caller, "[")) {
        TksText id = tks_text_trim(tks_lex_field(&caller, ']'));

        if ((tks_lex_literal(&id, "T") || tks_lex_literal(&id, "C")) && tks_lex_is_digits(id))
            text = caller;
    }
    line->message = tks_text_trim(text);
    return TRUE;
}

static gboolean take_date(TksText *text, TksLogLine *line)
{
    if (!tks_lex_count(text, &line->month) || !tks_lex_literal(text, "-") ||
        !tks_lex_count(text, &line->day))
        return FALSE;
    if (tks_lex_literal(text, "-")) {
        line->year = line->month;
        line->month = line->day;
        if (!tks_lex_count(text, &line->day) || line->year < 1970 || line->year > 2200)
            return FALSE;
    }
    return line->month <= 12 && line->day <= 31 && tks_lex_literal(text, " ") &&
           g_date_valid_dmy((GDateDay)line->day, (GDateMonth)line->month,
                            (GDateYear)(line->year ? line->year : 2000));
}

static gboolean parse_logcat(TksText text, TksLogLine *line)
{
    static const char levels[] = "VDIWEFA";

    if (!take_date(&text, line) || !take_clock(&text, &line->time))
        return FALSE;
    tks_lex_blanks(&text);
    if (take_level(&text, levels, line)) { /* "W/Tag(  380): text" */
        const char *open;

        line->message = text;
        if (!tks_lex_literal(&text, "/") || !tks_lex_past(&line->message, "):") ||
            !(open = memrchr(text.data, '(', (gsize)(line->message.data - text.data))))
            return FALSE;
        line->topic = tks_text_trim((TksText){text.data, (gsize)(open - text.data)});
        line->process = tks_text_trim((TksText){open + 1, (gsize)(line->message.data - open) - 3});
        line->message = tks_text_trim(line->message);
        return tks_lex_is_digits(line->process);
    }
    line->process = tks_lex_word(&text);
    line->thread = tks_lex_word(&text);
    tks_lex_blanks(&text);
    if (!tks_lex_is_digits(line->process) || !tks_lex_is_digits(line->thread) ||
        !take_level(&text, levels, line) || !tks_lex_literal(&text, " "))
        return FALSE;
    split_topic(text, TRUE, line);
    return TRUE;
}

gboolean tks_log_line_parse(TksDialect dialect, TksText text, TksLogLine *line)
{
    static gboolean (*const parsers[TKS_N_DIALECTS])(TksText, TksLogLine *) = {
        parse_zephyr, parse_esp_idf, parse_dmesg, parse_logcat};
    const TksText none = tks_text("");

    *line = (TksLogLine){.process = none, .thread = none, .level = none, .topic = none};
    tks_lex_blanks(&text);
    return parsers[dialect](text, line);
}
