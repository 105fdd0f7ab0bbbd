/* The layouts of logcat, and of Android Studio's copy of it. */
#include "import/formats/log/prefix-parts.h"

#define MINUTE G_GINT64_CONSTANT(60000000000)

static const char levels[] = "VDIWEFA";

/* " +0100". */
static void take_zone(TksText *text, TksLogLine *line)
{
    TksText rest = *text;
    TksText zone = tks_lex_word(&rest);
    gint64 sign = tks_lex_char(&zone, '-') ? -1 : tks_lex_char(&zone, '+');
    gint32 offset;

    if (sign == 0 || zone.length != 4 || !tks_lex_id(&zone, &offset))
        return;
    line->time -= sign * (offset / 100 * 60 + offset % 100) * MINUTE;
    *text = rest;
}

/* "[YEAR-]MONTH-DAY CLOCK [ZONE]", or the seconds of -v epoch and -v monotonic. */
static gboolean take_time(TksText *text, TksLogLine *line)
{
    if (tks_lex_seconds(text, &line->time))
        return tks_lex_char(text, ' ');
    if (!tks_lex_count(text, &line->month) || !tks_lex_char(text, '-') ||
        !tks_lex_count(text, &line->day))
        return FALSE;
    if (tks_lex_char(text, '-')) {
        line->year = line->month;
        line->month = line->day;
        if (!tks_lex_count(text, &line->day))
            return FALSE;
    }
    if (!tks_prefix_has_valid_date(line) || !tks_lex_char(text, ' ') ||
        !tks_prefix_take_clock(text, &line->time))
        return FALSE;
    take_zone(text, line);
    return TRUE;
}

/* "/Tag(  380): text", after the level. */
static gboolean parse_brief(TksText text, TksLogLine *line)
{
    const char *open;

    line->message = text;
    if (!tks_lex_char(&text, '/') || !tks_lex_past(&line->message, "):") ||
        !(open = memrchr(text.data, '(', (gsize)(line->message.data - text.data))))
        return FALSE;
    line->topic = tks_text_trim((TksText){text.data, (gsize)(open - text.data)});
    line->process = tks_text_trim((TksText){open + 1, (gsize)(line->message.data - open) - 3});
    line->message = tks_text_trim(line->message);
    return tks_lex_is_digits(line->process);
}

static gboolean take_lone_level(TksText *text, TksLogLine *line)
{
    TksText rest = *text;
    TksText word = tks_lex_word(&rest);

    if (word.length != 1 || !tks_prefix_take_level(&word, levels, line))
        return FALSE;
    *text = rest;
    return TRUE;
}

/* "[UID] PID TID E Tag: text". */
static gboolean parse_threadtime(TksText text, TksLogLine *line)
{
    line->process = tks_lex_word(&text);
    line->thread = tks_lex_word(&text);
    if (!take_lone_level(&text, line)) {
        line->process = line->thread;
        line->thread = tks_lex_word(&text);
        if (!take_lone_level(&text, line))
            return FALSE;
    }
    tks_prefix_split_topic(text, TRUE, line);
    return tks_lex_is_digits(line->process) && tks_lex_is_digits(line->thread) && text.length > 0;
}

/* After "PID-TID": "/package E/Tag: text", or the columns "Tag package E text". */
static gboolean parse_studio(TksText text, TksLogLine *line)
{
    const char *start = text.data;

    if (tks_text_has_prefix(text, "/")) {
        tks_lex_word(&text);
        tks_lex_blanks(&text);
        if (!tks_prefix_take_level(&text, levels, line) || !tks_lex_char(&text, '/'))
            return FALSE;
        tks_prefix_split_topic(text, TRUE, line);
        return TRUE;
    }
    tks_lex_word(&text);
    for (TksText package; (package = tks_lex_word(&text)).length > 0;) {
        if (!take_lone_level(&text, line))
            continue;
        line->topic = tks_text_trim((TksText){start, (gsize)(package.data - start)});
        line->message = tks_text_trim(text);
        return TRUE;
    }
    return FALSE;
}

gboolean tks_prefix_parse_logcat(TksText text, TksLogLine *line)
{
    TksText rest, process;

    if (!take_time(&text, line))
        return FALSE;
    tks_lex_blanks(&text);
    if (tks_prefix_take_level(&text, levels, line))
        return parse_brief(text, line);
    rest = text;
    process = tks_lex_digits(&rest);
    if (process.length == 0 || !tks_lex_char(&rest, '-'))
        return parse_threadtime(text, line);
    line->process = process;
    line->thread = tks_lex_digits(&rest);
    return line->month && line->thread.length > 0 && parse_studio(rest, line);
}
