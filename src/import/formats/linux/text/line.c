#include "import/formats/linux/text/line.h"

#include "import/formats/linux/deriver.h"
#include "import/text/lex.h"

#define DELAY_MARKS "+!#*@$"

enum {
    MAX_NAME_COLUMN = 96, /* with the instance's name that trace-cmd may put first */
    MAX_NAME = 16,
    MIN_FLAGS = 4,
    MAX_FLAGS = 8,
    MAX_GRAPH_COLUMNS = 3,
    MAX_GRAPH_COLUMN = 32,
};

static gboolean take_mark(TksText *text)
{
    return text->length > 0 && text->data[0] && strchr(DELAY_MARKS, text->data[0]) &&
           tks_lex_take(text, 1).length;
}

static gboolean take_cpu(TksText *text, TksTraceLine *line)
{
    gint32 cpu;

    tks_lex_blanks(text);
    if (!tks_lex_id(text, &cpu) || cpu >= TKS_MAX_CPUS)
        return FALSE;
    line->cpu = (guint16)cpu;
    return TRUE;
}

/* Seconds with a fraction, microseconds with their unit, or bare ticks. */
static gboolean take_time(TksText *text, TksTime *time, TksTime *step)
{
    TksText rest = *text;
    TksNumber number;
    int shift = 0;

    tks_lex_blanks(&rest);
    if (rest.length == 0 || !g_ascii_isdigit(rest.data[0]))
        return FALSE;
    tks_lex_take(&rest, tks_number_scan(rest.data, rest.length, '.', &number));
    if (tks_lex_literal(&rest, "us") || tks_lex_literal(&rest, " us"))
        shift = 3;
    else if (!number.is_integer)
        shift = 9;
    *step = shift > 0;
    for (int i = 0; i < MIN(shift + number.exponent, shift); i++)
        *step *= 10;
    *text = rest;
    return tks_number_to_int(&number, shift, time);
}

/* The flags are a word of their own, unless a long time has used up the blanks after them. */
static void take_flags(TksText *text, guint *width, TksTraceLine *line)
{
    TksText rest = *text;
    TksText word = tks_lex_until(&rest, ' ');
    TksText head = tks_lex_until(&word, ':');
    gsize length = head.length;

    if (length == 0 || g_ascii_isdigit(head.data[0]))
        return;
    if (word.length > 0) {
        while (length > 0 && g_ascii_isdigit(head.data[length - 1]))
            length--;
        length -= length > 0 && head.data[length - 1] == '.';
        while (length > MAX(*width, MIN_FLAGS) && g_ascii_isdigit(head.data[length - 1]))
            length--;
    }
    if (length >= MIN_FLAGS && length <= MAX_FLAGS) {
        line->flags = tks_lex_take(text, length);
        *width = (guint)length;
    }
}

/* All after "COMM-": "TID (TGID) [CPU] FLAGS TIME: ", or "TID CPUFLAGS TIME: " in the latency
 * layout. */
static gboolean parse_context(TksText text, guint *flags_width, TksTraceLine *line)
{
    line->process = -1;
    line->flags.length = 0;
    if (!tks_lex_id(&text, &line->thread) || !tks_lex_char(&text, ' '))
        return FALSE;
    tks_lex_blanks(&text);
    if (tks_lex_char(&text, '(')) {
        tks_lex_blanks(&text);
        if (!tks_lex_id(&text, &line->process))
            line->process = -1;
        if (!tks_lex_split_at(&text, ")", NULL))
            return FALSE;
        tks_lex_blanks(&text);
    }
    if (tks_lex_char(&text, '[')) {
        if (!take_cpu(&text, line) || !tks_lex_char(&text, ']'))
            return FALSE;
        tks_lex_blanks(&text);
    } else if (!take_cpu(&text, line) || text.length == 0 || !strchr("dDbX.", text.data[0]) ||
               (text.length > 1 && g_ascii_isdigit(text.data[1]))) {
        return FALSE;
    }
    take_flags(&text, flags_width, line);
    if (!take_time(&text, &line->time, &line->step))
        return FALSE;
    if (!take_mark(&text))
        tks_lex_char(&text, ' ');
    if (!tks_lex_char(&text, ':'))
        return FALSE;
    line->body = tks_text_trim(text);
    return TRUE;
}

static gboolean parse_event(TksText text, guint *flags_width, TksTraceLine *line)
{
    for (gsize i = 0; i < MIN(text.length, MAX_NAME_COLUMN); i++) {
        if (text.data[i] != '-' ||
            !parse_context((TksText){text.data + i + 1, text.length - i - 1}, flags_width, line))
            continue;
        line->name = (TksText){text.data, i};
        if (i > MAX_NAME)
            tks_lex_split_at(&line->name, ": ", NULL);
        line->name = tks_text_trim(line->name);
        return TRUE;
    }
    return FALSE;
}

/* "COMM-TID" */
static gboolean parse_thread(TksText text, TksText *name, gint32 *thread)
{
    const char *dash = text.length > 0 ? memrchr(text.data, '-', text.length) : NULL;
    TksText before = tks_lex_take(&text, dash ? (gsize)(dash - text.data) : 0);
    gint32 id;

    text = tks_text_trim(text);
    if (!tks_lex_char(&text, '-') || !tks_lex_id(&text, &id) || text.length > 0)
        return FALSE;
    *name = tks_text_trim(before);
    *thread = id;
    return TRUE;
}

static gboolean read_graph_column(TksText column, TksTraceLine *line)
{
    TksText rest = column;
    TksTime duration, step;

    if (column.length == 0 || tks_lex_is(column, "==========>") ||
        tks_lex_is(column, "<=========="))
        return TRUE;
    take_mark(&rest);
    if (take_time(&rest, &duration, &step) && step > 0 && rest.length == 0) {
        line->duration = duration;
        return TRUE;
    }
    if (tks_text_has_prefix(column, "/*"))
        return FALSE;
    if (parse_thread(column, &line->name, &line->thread))
        return TRUE;
    if (column.length < MIN_FLAGS || column.length > MAX_FLAGS)
        return FALSE;
    line->flags = column;
    return TRUE;
}

void tks_trace_line_take_graph_columns(TksTraceLine *line)
{
    for (guint i = 0; i < MAX_GRAPH_COLUMNS; i++) {
        TksText rest = line->body;
        TksText column;

        if (!tks_lex_split_at(&rest, "|", &column) || column.length > MAX_GRAPH_COLUMN ||
            !read_graph_column(tks_text_trim(column), line))
            return;
        line->body = rest;
    }
}

/* "[TIME |] CPU) COLUMNS | CALL" */
static TksLineKind parse_graph(TksText text, TksTraceLine *line)
{
    TksText rest = text;
    TksText previous;
    gboolean has_time = take_time(&rest, &line->time, &line->step);

    tks_lex_blanks(&rest);
    has_time = has_time && tks_lex_char(&rest, '|');
    if (!has_time)
        rest = text;
    if (!take_cpu(&rest, line) || !tks_lex_char(&rest, ')'))
        return TKS_LINE_UNKNOWN;
    line->body = rest;
    if (!has_time && tks_lex_split_at(&rest, " => ", &previous) &&
        parse_thread(previous, &line->previous_name, &line->previous_thread) &&
        parse_thread(rest, &line->name, &line->thread))
        return TKS_LINE_SWITCH;
    rest = line->body;
    tks_trace_line_take_graph_columns(line);
    if (!has_time)
        return line->body.length < rest.length ? TKS_LINE_UNTIMED : TKS_LINE_UNKNOWN;
    return tks_text_trim(line->body).length > 0 ? TKS_LINE_GRAPH : TKS_LINE_FILLER;
}

/* "CPU:2 [LOST 7 EVENTS]", "CPU:2 [7 EVENTS DROPPED]", either without its number, or
 * "##### CPU 2 buffer started ####". */
static gboolean parse_loss(TksText text, TksTraceLine *line)
{
    if (tks_lex_literal(&text, "##### CPU "))
        return take_cpu(&text, line) && tks_text_has_prefix(text, " buffer started");
    if (!tks_lex_split_at(&text, "CPU:", NULL) || !take_cpu(&text, line) ||
        !tks_lex_literal(&text, " ["))
        return FALSE;
    tks_lex_literal(&text, "LOST ");
    if (text.length > 0 && g_ascii_isdigit(text.data[0])) {
        TksText count = tks_lex_identifier(&text);

        tks_parse_int(count.data, count.length, &line->lost);
        tks_lex_blanks(&text);
    }
    return tks_text_has_prefix(text, "EVENTS");
}

static gboolean is_filler(TksText text)
{
    static const char *const starts[] = {"#",      "cpus=",           "version = ", "-----",
                                         "TRACE:", "capturing trace", "done"};
    gint32 cpu;

    for (guint i = 0; i < G_N_ELEMENTS(starts); i++)
        if (tks_text_has_prefix(text, starts[i]))
            return TRUE;
    return text.length == 0 || (tks_lex_literal(&text, "CPU ") && tks_lex_id(&text, &cpu) &&
                                tks_lex_is(text, " is empty"));
}

void tks_trace_line_parse(TksText text, guint *flags_width, TksTraceLine *line)
{
    const TksTraceLine blank = {
        .thread = -1, .process = -1, .previous_thread = -1, .duration = -1, .lost = -1};

    text = tks_text_trim(text);
    *line = blank;
    if ((line->kind = parse_graph(text, line)) != TKS_LINE_UNKNOWN)
        return;
    *line = blank;
    if (!tks_text_has_prefix(text, "# ") && parse_event(text, flags_width, line))
        line->kind = TKS_LINE_EVENT;
    else if (parse_loss(text, line))
        line->kind = TKS_LINE_LOSS;
    else if (is_filler(text))
        line->kind = TKS_LINE_FILLER;
}
