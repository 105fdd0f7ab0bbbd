#include "import/formats/perf/stat-line.h"

#include "import/text/lex.h"

enum {
    TIME_DECIMALS = 9,
    PLAIN_DECIMALS = 2,
    MAX_THREAD_NAME = 32,
};

/* Marks follow the locale. Only plain lines group digits, and their decimals come in twos. */
static gboolean parse_count(TksText text, gboolean is_grouped, TksValue *value)
{
    char digits[48];
    gsize length = 0;

    *value = (TksValue){.type = TKS_VALUE_MISSING};
    if (tks_lex_is(text, "<not counted>") || tks_lex_is(text, "<not supported>"))
        return TRUE;
    if (text.length == 0 || text.length > sizeof digits || !g_ascii_isdigit(text.data[0]))
        return FALSE;
    for (gsize i = 0; i < text.length; i++) {
        char byte = text.data[i];
        gboolean is_mark = byte == '.' || byte == ',';

        if (g_ascii_isdigit(byte))
            digits[length++] = byte;
        else if (is_mark && (!is_grouped || text.length - i - 1 == PLAIN_DECIMALS))
            digits[length++] = '.';
        else if (!is_grouped || !(is_mark || byte == '\'' || (guchar)byte >= 0x80))
            return FALSE;
    }
    *value = tks_value_parse((TksText){digits, length}, '.');
    return tks_value_is_number(value);
}

/* Sockets, dies, cores and nodes are followed by their number of CPUs. */
static gboolean is_group_of_cpus(TksText place)
{
    return (tks_lex_literal(&place, "S") || tks_lex_literal(&place, "N")) &&
           tks_lex_digits(&place).length > 0 &&
           (place.length == 0 ||
            (place.length > 1 && place.data[0] == '-' && g_ascii_isupper(place.data[1])));
}

static gboolean is_below_100(TksText percent)
{
    gint64 whole;

    return tks_lex_count(&percent, &whole) && whole < 100;
}

static TksText join(TksText first, TksText last)
{
    return (TksText){first.data, (gsize)(last.data - first.data) + last.length};
}

static gboolean is_inside_slashes(TksText event)
{
    gboolean is_inside = FALSE;

    for (gsize i = 0; i < event.length; i++)
        is_inside ^= event.data[i] == '/';
    return is_inside;
}

/* perf quotes nothing, but a spreadsheet may have. */
static TksText take_cell(TksText *text, char separator)
{
    TksText cell;

    while (tks_lex_literal(text, " "))
        continue;
    if (!tks_lex_literal(text, "\""))
        return tks_text_trim(tks_lex_field(text, separator));
    cell = tks_lex_field(text, '"');
    tks_lex_field(text, separator);
    return cell;
}

/* A data frame may have added ".0". */
static gboolean is_whole(TksText text)
{
    return tks_lex_digits(&text).length > 0 && (text.length == 0 || tks_lex_is(text, ".0"));
}

static TksStatKind parse_separated(TksText text, char separator, TksStatLine *line)
{
    TksText count = take_cell(&text, separator);
    TksText running;

    if (count.length > 0 && !parse_count(count, FALSE, &line->value)) {
        line->place = count;
        if (is_group_of_cpus(line->place))
            take_cell(&text, separator);
        count = take_cell(&text, separator);
    }
    line->unit = take_cell(&text, separator);
    if (separator == ',' && count.length > 0 &&
        tks_lex_is_digits(line->unit)) { /* a decimal comma */
        count = join(count, line->unit);
        line->unit = take_cell(&text, separator);
    }
    line->event = take_cell(&text, separator);
    if (count.length + line->unit.length + line->event.length == 0)
        return text.length > 0 ? TKS_STAT_METRIC : TKS_STAT_OTHER;
    while (is_inside_slashes(line->event) && text.length > 0 && line->event.length < 1024)
        line->event = join(line->event, take_cell(&text, separator));
    running = take_cell(&text, separator);
    if (!is_whole(running)) {
        line->cgroup = running;
        running = take_cell(&text, separator);
    }
    line->is_multiplexed = is_below_100(text);
    /* A spreadsheet or data frame may have blanked "<not counted>". */
    return (parse_count(count, FALSE, &line->value) || count.length == 0) && is_whole(running)
               ? TKS_STAT_COUNT
               : TKS_STAT_OTHER;
}

static TksText take_plain_count(TksText *text)
{
    TksText word = tks_lex_word(text);

    return tks_lex_is(word, "<not") ? join(word, tks_lex_word(text)) : word;
}

/* "COMM-TID" before a count, where the name may hold blanks, digits or "#". Empty if there is none.
 */
static TksText take_thread(TksText *text)
{
    TksText start = *text;

    tks_lex_blanks(&start);
    for (TksText rest = start;
         tks_lex_past(&rest, "-") && rest.data - start.data <= MAX_THREAD_NAME;) {
        TksText after = rest;
        TksValue value;

        if (tks_lex_digits(&after).length == 0 || !tks_text_has_prefix(after, " "))
            continue;
        rest = after;
        if (parse_count(take_plain_count(&after), TRUE, &value)) {
            *text = rest;
            return (TksText){start.data, (gsize)(rest.data - start.data)};
        }
    }
    return tks_text("");
}

static TksStatKind parse_plain(TksText text, TksStatLine *line)
{
    TksText thread = take_thread(&text);
    TksText remark = text;
    TksText counts = tks_lex_field(&remark, '#');
    TksText count = take_plain_count(&counts);
    gboolean may_have_unit;

    line->place = thread;
    if (count.length > 0 && !parse_count(count, TRUE, &line->value)) {
        line->place = count;
        if (is_group_of_cpus(line->place))
            tks_lex_word(&counts);
        count = take_plain_count(&counts);
    }
    if (count.length == 0)
        return remark.length > 0 ? TKS_STAT_METRIC : TKS_STAT_OTHER;
    may_have_unit = tks_lex_blanks(&counts) == 1; /* else its column is blank */
    counts = tks_lex_field(&counts, '(');
    line->event = tks_lex_word(&counts);
    if (may_have_unit && tks_text_trim(counts).length > 0) {
        line->unit = line->event;
        line->event = tks_lex_word(&counts);
    }
    line->cgroup = tks_lex_word(&counts);
    while (tks_lex_past(&text, "("))
        line->is_multiplexed = is_below_100(text) && tks_lex_contains(text, "%)");
    return parse_count(count, TRUE, &line->value) ? TKS_STAT_COUNT : TKS_STAT_OTHER;
}

/* perf writes these lines with printf, and they are no JSON under a decimal comma or with a metric
 * that is not a number. So members are looked for, rather than parsed. `key` has its quotes. */
static TksText find_member(TksText text, const char *key)
{
    if (!tks_lex_past(&text, key))
        return tks_text("");
    tks_lex_blanks(&text);
    tks_lex_literal(&text, ":");
    tks_lex_blanks(&text);
    return tks_lex_literal(&text, "\"") ? tks_lex_field(&text, '"') : tks_lex_field(&text, ',');
}

static TksStatKind parse_json(TksText text, TksStatLine *line)
{
    static const char *const places[] = {"\"cpu\"", "\"core\"",   "\"cache\"", "\"cluster\"",
                                         "\"die\"", "\"socket\"", "\"node\"",  "\"thread\""};
    TksText time = find_member(text, "\"interval\"");
    TksText count = find_member(text, "\"counter-value\"");

    if (tks_lex_seconds(&time, &line->time) == 0)
        return TKS_STAT_OTHER;
    if (count.length == 0)
        return tks_lex_contains(text, "\"metric-value\"") &&
                       find_member(text, "\"event\"").length == 0
                   ? TKS_STAT_METRIC
                   : TKS_STAT_OTHER;
    for (guint i = 0; i < G_N_ELEMENTS(places) && line->place.length == 0; i++)
        line->place = find_member(text, places[i]);
    line->cgroup = find_member(text, "\"cgroup\"");
    line->unit = find_member(text, "\"unit\"");
    line->event = find_member(text, "\"event\"");
    line->is_multiplexed = is_below_100(find_member(text, "\"pcnt-running\""));
    return parse_count(count, FALSE, &line->value) ? TKS_STAT_COUNT : TKS_STAT_OTHER;
}

TksStatKind tks_stat_line_parse(TksText text, TksStatLine *line)
{
    const TksText none = tks_text("");
    TksStatKind kind = TKS_STAT_OTHER;

    *line = (TksStatLine){.place = none, .cgroup = none, .event = none, .unit = none};
    text = tks_text_trim(text);
    tks_lex_literal(&text, "\"");
    if (tks_text_has_prefix(text, "{")) {
        kind = parse_json(text, line);
    } else if (tks_lex_seconds(&text, &line->time) == TIME_DECIMALS && text.length > 1) {
        char separator;

        tks_lex_literal(&text, "\"");
        separator = tks_lex_take(&text, 1).data[0];

        kind = separator == ' ' ? parse_plain(text, line) : parse_separated(text, separator, line);
    }
    if (kind == TKS_STAT_COUNT && (line->event.length == 0 || tks_lex_is_digits(line->event)))
        return TKS_STAT_OTHER;
    return kind;
}
