#include "import/formats/log/template.h"

#include "import/text/lex.h"
#include "import/text/timestamp.h"

#define MINUTE G_GINT64_CONSTANT(60000000000)
#define YEAR_1973 G_GINT64_CONSTANT(100000000000000000)

enum {
    MAX_STAMP_BYTES = 40,
    MAX_OPEN_BYTES = 256, /* of a part that ends wherever the rest of the template fits */
    LEAST_TICK_DIGITS = 8,
};

static gboolean take_text(TksText taken, TksText *into)
{
    *into = taken;
    return taken.length > 0;
}

static gboolean take_seconds(TksText *text, TksLogLine *line)
{
    line->year = line->month = line->day = 0;
    line->kind = TKS_STAMP_TIME;
    return tks_lex_seconds(text, &line->time) > 0;
}

static gboolean take_count(TksText *text, gsize least_digits, gint64 unit, TksTime *time)
{
    TksText digits = tks_lex_digits(text);

    return digits.length >= least_digits && tks_parse_int(digits.data, digits.length, time) &&
           !__builtin_mul_overflow(*time, unit, time);
}

static gboolean take_clock(TksText *text, TksLogLine *line)
{
    TksText clock = tks_lex_any_of(text, "0123456789:.");

    line->kind = line->month ? TKS_STAMP_TIME : TKS_STAMP_TIME_OF_DAY;
    return tks_timestamp_parse(clock, &line->time);
}

static TksText take_until_bracket(TksText *text)
{
    TksText head = {text->data, MIN(text->length, MAX_STAMP_BYTES)};

    return tks_lex_take(text, tks_lex_until(&head, ']').length);
}

/* "00:00:01.234,567", perhaps after a date. */
static gboolean parse_split_fraction(TksText stamp, TksTime *time)
{
    TksText clock = tks_lex_field(&stamp, ',');
    int micro;

    return tks_lex_contains(clock, ".") && tks_lex_padded(&stamp, 1, 3, &micro) &&
           stamp.length == 0 && tks_timestamp_parse(clock, time) &&
           !__builtin_add_overflow(*time, micro * 1000, time);
}

static gboolean take_iso_time(TksText *text, gboolean needs_comma, TksTime *time)
{
    const gsize comma_at = 19, zone_at = 26;
    TksText stamp;

    if (text->length == 0 || !g_ascii_isdigit(text->data[0]))
        return FALSE;
    stamp = tks_lex_word(text);
    return (!needs_comma || (stamp.length > zone_at && stamp.data[comma_at] == ',')) &&
           tks_lex_contains(stamp, "T") && tks_timestamp_parse(stamp, time);
}

static gboolean take_zone(TksText *text, TksTime *time)
{
    gint64 sign = tks_lex_char(text, '-') ? -1 : tks_lex_char(text, '+');
    int hours, minutes;

    if (sign == 0 || !tks_lex_padded(text, 2, 2, &hours))
        return FALSE;
    tks_lex_padded(text, 0, 2, &minutes);
    *time -= sign * (hours * 60 + minutes) * MINUTE;
    return TRUE;
}

static gboolean take_short_year(TksText *text, gint32 *year)
{
    if (!tks_lex_padded(text, 2, 2, year))
        return FALSE;
    *year += *year < 70 ? 2000 : 1900;
    return TRUE;
}

static gboolean take_time_part(char code, TksText *text, TksLogLine *line)
{
    switch (code) {
    case 's': /* seconds with decimals, after any blanks; they replace any earlier time */
        return take_seconds(text, line);
    case 'e': /* the same since 1970 */
        return take_seconds(text, line) && line->time >= YEAR_1973;
    case 'i': /* the same since the line before */
        return tks_lex_seconds(text, &line->delta) > 0;
    case 'm': /* milliseconds since the boot */
        line->kind = TKS_STAMP_UPTIME;
        return take_count(text, 1, 1000000, &line->time);
    case 'k': /* ticks, padded with zeros */
        line->kind = TKS_STAMP_TICKS;
        return take_count(text, LEAST_TICK_DIGITS, 1, &line->time);
    case 'c': /* HH:MM:SS with any decimals */
        return take_clock(text, line);
    case 'S': /* any date and time, up to a "]" */
        return tks_timestamp_parse(take_until_bracket(text), &line->time);
    case 'U': /* the same with milliseconds, a comma and microseconds */
        return parse_split_fraction(take_until_bracket(text), &line->time);
    case 'I': /* ISO 8601 */
    case 'J': /* the same with a decimal comma, microseconds and a zone */
        return take_iso_time(text, code == 'J', &line->time);
    case 'z': /* +0100, after the time */
        return take_zone(text, &line->time);
    case 'Y':
        return tks_lex_padded(text, 4, 4, &line->year) && line->year >= 1970 && line->year <= 2200;
    case 'y':
        return take_short_year(text, &line->year);
    case 'M':
        return tks_lex_padded(text, 1, 2, &line->month) && line->month > 0;
    case 'N': /* a month's name */
        return tks_timestamp_take_month(text, &line->month);
    case 'D':
        return tks_lex_padded(text, 1, 2, &line->day);
    default:
        g_return_val_if_reached(FALSE);
    }
}

static gboolean take_host(TksText *text)
{
    TksText host = tks_lex_word(text);

    return host.length > 0 && g_ascii_isalnum(host.data[0]) && host.data[host.length - 1] != ':';
}

static gboolean take_part(char code, TksText *text, TksLogLine *line)
{
    switch (code) {
    case 'p':
        return take_text(tks_lex_digits(text), &line->process);
    case 't': /* older Androids write it in hex */
        return take_text(tks_text_has_prefix(*text, "0x") ? tks_lex_identifier(text)
                                                          : tks_lex_digits(text),
                         &line->thread);
    case 'r': /* a thread's name, up to a "]" */
        line->lane = take_until_bracket(text);
        return TRUE;
    case 'C':
        return take_text(tks_lex_digits(text), &line->cpu);
    case 'l': /* a level's letter */
        line->level = *text;
        line->level.length = 1;
        return tks_lex_one_of(text, "VDIWEFA");
    case 'v': /* a level's three small letters */
        line->level = tks_lex_identifier(text);
        return line->level.length == 3 && g_ascii_islower(line->level.data[0]);
    case 'L': /* a level's name or number */
        return take_text(tks_lex_identifier(text), &line->level);
    case 'W': /* the topic of Espressif's Wi-Fi driver */
        line->topic = tks_text("wifi");
        return tks_lex_literal(text, "wifi");
    case 'n':
        return tks_lex_id(text, &line->count);
    case 'a': /* the parts from here on are only passed */
        return tks_lex_identifier(text).length > 0;
    case 'w':
        return tks_lex_word(text).length > 0;
    case 'h':
        return take_host(text);
    case 'j': /* the time that a terminal program may put first */
        tks_lex_any_of(text, "0123456789:.-[]> ");
        return TRUE;
    default:
        return take_time_part(code, text, line);
    }
}

static gboolean match(const char *template, TksText text, TksLogLine *line);

/* The shortest text after which `rest` fits: %* is passed, %O is the topic, and %o is a topic that
 * is one word. */
static gboolean match_open_part(char code, const char *rest, TksText text, TksLogLine *line)
{
    gsize most = MIN(text.length, MAX_OPEN_BYTES);
    gboolean starts_with_literal = !strchr(" _{|}$%", *rest);

    for (gsize n = code == 'o'; n <= most; n++) {
        TksText after = {text.data + n, text.length - n};
        TksLogLine tried;

        if (code == 'o' && g_ascii_isspace(text.data[n - 1]))
            return FALSE;
        if (starts_with_literal && (after.length == 0 || after.data[0] != *rest))
            continue;
        tried = *line;
        if (!match(rest, after, &tried))
            continue;
        *line = tried;
        if (code != '*')
            line->topic = tks_text_trim((TksText){text.data, n});
        return TRUE;
    }
    return FALSE;
}

/* The "|" or "}" that ends the choice in which `template` points. */
static const char *find_end_of_choice(const char *template)
{
    for (guint depth = 0; depth > 0 || (*template != '|' && *template != '}'); template ++)
        depth += (guint)((*template == '{') - (*template == '}'));
    return template;
}

static gboolean match_choices(const char *opening, TksText text, TksLogLine *line)
{
    for (; *opening != '}'; opening = find_end_of_choice(opening + 1)) {
        TksLogLine tried = *line;

        if (match(opening + 1, text, &tried)) {
            *line = tried;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean has_valid_date(const TksLogLine *line)
{
    const GDateYear leap_year = 2000;

    return !line->month || g_date_valid_dmy((GDateDay)line->day, (GDateMonth)line->month,
                                            line->year ? (GDateYear)line->year : leap_year);
}

static gboolean match(const char *template, TksText text, TksLogLine *line)
{
    for (gboolean fits = TRUE; fits; template ++) {
        switch (*template) {
        case '\0':
            line->message = tks_text_trim(text);
            return has_valid_date(line);
        case '{':
            return match_choices(template, text, line);
        case '|':
        case '}':
            while (*template != '}')
                template = find_end_of_choice(template + 1);
            break;
        case ' ':
            fits = tks_lex_blanks(&text) > 0 || text.length == 0;
            break;
        case '_':
            tks_lex_blanks(&text);
            break;
        case '$':
            fits = text.length == 0;
            break;
        case '%':
            template ++;
            if (*template == '*' || *template == 'o' || *template == 'O')
                return match_open_part(*template, template + 1, text, line);
            fits = take_part(*template, &text, line);
            break;
        default:
            fits = tks_lex_char(&text, *template);
        }
    }
    return FALSE;
}

gboolean tks_template_match(const char *template, TksText text, TksLogLine *line)
{
    const TksText none = tks_text("");

    *line = (TksLogLine){
        .delta = -1, .process = none, .thread = none, .cpu = none, .level = none, .topic = none};
    tks_lex_blanks(&text);
    return match(template, text, line);
}
