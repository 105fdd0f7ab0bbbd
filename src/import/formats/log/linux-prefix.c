/* The layouts of dmesg, syslog files and journalctl. */
#include "import/formats/log/prefix-parts.h"
#include "import/text/timestamp.h"

enum {
    MAX_PREAMBLE_BYTES = 128
};

/* "Jan 13 01:49:39". */
static gboolean take_named_date(TksText *text, TksLogLine *line)
{
    int month;

    if (!tks_timestamp_take_month(text, &month) || !tks_lex_count(text, &line->day) ||
        !tks_lex_char(text, ' '))
        return FALSE;
    line->month = month;
    return tks_prefix_take_clock(text, &line->time) && tks_prefix_has_valid_date(line);
}

/* "TIME HOST UNIT[PID]: text". */
static gboolean parse_host_line(TksText text, TksLogLine *line)
{
    TksText host, unit;

    if (text.length > 0 && g_ascii_isdigit(text.data[0])) {
        TksText stamp = tks_lex_word(&text);

        if (!tks_lex_contains(stamp, "T") || !tks_timestamp_parse(stamp, &line->time))
            return FALSE;
    } else if (!take_named_date(&text, line)) {
        return FALSE;
    }
    if (!tks_text_has_prefix(text, " "))
        return FALSE;
    host = tks_lex_word(&text);
    unit = tks_lex_word(&text);
    if (unit.length < 2 || unit.data[unit.length - 1] != ':' || !g_ascii_isalnum(host.data[0]))
        return FALSE;
    unit.length--;
    line->topic = tks_lex_field(&unit, '[');
    line->process = tks_lex_digits(&unit);
    line->message = tks_text_trim(text);
    return TRUE;
}

/* "kern  :info  : ", from dmesg -x. */
static void take_decoded_level(TksText *text, TksLogLine *line)
{
    TksText rest = *text;
    TksText level;

    if (tks_prefix_take_span(&rest, "abcdefghijklmnopqrstuvwxyz").length == 0)
        return;
    tks_lex_blanks(&rest);
    if (!tks_lex_char(&rest, ':') || (level = tks_lex_identifier(&rest)).length == 0)
        return;
    tks_lex_blanks(&rest);
    if (!tks_lex_literal(&rest, ": "))
        return;
    line->level = level;
    *text = rest;
}

/* A syslog file has the time at which the line was copied, and then the kernel's own. */
static void skip_syslog_preamble(TksText *text)
{
    TksLogLine outer = {0};

    if (tks_lex_contains((TksText){text->data, MIN(text->length, MAX_PREAMBLE_BYTES)},
                         " kernel: [") &&
        parse_host_line(*text, &outer) && tks_lex_is(outer.topic, "kernel"))
        *text = outer.message;
}

gboolean tks_prefix_parse_dmesg(TksText text, TksLogLine *line)
{
    TksText caller;
    TksTime delta;

    take_decoded_level(&text, line);
    skip_syslog_preamble(&text);
    if (tks_lex_literal(&text, "<")) {
        line->level = tks_lex_digits(&text);
        tks_lex_literal(&text, ">");
    }
    if (!tks_lex_literal(&text, "[") || !tks_lex_seconds(&text, &line->time))
        return FALSE;
    if (tks_lex_literal(&text, " <") && tks_lex_seconds(&text, &delta)) /* dmesg -d */
        tks_lex_char(&text, '>');
    if (!tks_lex_literal(&text, "]"))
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

/* "Tue Jan 13 01:49:39 2026]", from dmesg -T. */
static gboolean take_calendar_time(TksText *text, TksLogLine *line)
{
    return tks_lex_identifier(text).length == 3 && tks_lex_char(text, ' ') &&
           take_named_date(text, line) && tks_lex_count(text, &line->year) &&
           tks_prefix_has_valid_date(line) && tks_lex_literal(text, "] ");
}

/* "2026-01-13T01:49:39,123456+01:00", from dmesg --time-format iso. */
static gboolean take_iso_time(TksText *text, TksLogLine *line)
{
    const gsize comma_at = 19, zone_at = 26;
    TksText rest = *text;
    TksText stamp = tks_lex_word(&rest);

    if (stamp.length <= zone_at || stamp.data[comma_at] != ',' || !tks_lex_char(&rest, ' ') ||
        !tks_timestamp_parse(stamp, &line->time))
        return FALSE;
    *text = rest;
    return TRUE;
}

gboolean tks_prefix_parse_syslog(TksText text, TksLogLine *line)
{
    take_decoded_level(&text, line);
    if (tks_lex_char(&text, '[')) {
        if (!take_calendar_time(&text, line))
            return FALSE;
    } else if (!take_iso_time(&text, line)) {
        return parse_host_line(text, line);
    }
    line->message = tks_text_trim(text);
    return TRUE;
}
