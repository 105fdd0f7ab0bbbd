#include "import/text/heading.h"

enum {
    MAX_WORDS = 7,
    MAX_LINE_BREAKS = 32,
    SEARCHED_LINES = 1000,
    TICK_WORDS_FROM = 3, /* "cycles", "ticks" and "count" */
    COUNT_WORD = 5,
};

static const char separators[] = ",\t;|";

/* The first is the role's name in --columns. Earlier words win over later ones. */
static const char *const role_words[TKS_N_ROLES][MAX_WORDS] = {
    [TKS_ROLE_TIME] = {"time", "timestamp", "ts", "cycles", "ticks", "count"},
    [TKS_ROLE_EVENT] = {"event", "name", "checkpoint", "cp"},
    [TKS_ROLE_TAG] = {"tag"},
    [TKS_ROLE_TOPIC] = {"topic"},
    [TKS_ROLE_LANE] = {"lane", "thread", "core", "cpu"},
    [TKS_ROLE_DURATION] = {"duration"},
    [TKS_ROLE_VALUE] = {"value"},
};

/* By role: the heading that --columns gives, "" for no column, or NULL. */
typedef struct {
    char *names[TKS_N_ROLES];
} Choice;

static void choice_clear(Choice *choice)
{
    for (guint role = 0; role < TKS_N_ROLES; role++)
        g_free(choice->names[role]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

static gboolean parse_choice(const char *columns, Choice *choice, GError **error)
{
    g_auto(GStrv) items = tks_option_split(columns, ",");

    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, "=", 2);
        guint role = 0;

        while (role < TKS_N_ROLES &&
               g_ascii_strcasecmp(g_strstrip(parts[0]), role_words[role][0]) != 0)
            role++;
        if (role == TKS_N_ROLES || !parts[1])
            return tks_fail_for_option(
                error, TKS_ERROR_USAGE, "columns",
                _("--columns: “%s” is not ROLE=HEADING. The roles are time, event, "
                  "tag, topic, lane, duration and value."),
                *item);
        g_free(choice->names[role]);
        choice->names[role] = g_utf8_casefold(g_strstrip(parts[1]), -1);
    }
    return TRUE;
}

gboolean tks_scale_parse(const char *text, TksScale *scale)
{
    if (g_ascii_strcasecmp(text, "cycles") == 0 || g_ascii_strcasecmp(text, "cyc") == 0)
        scale->kind = TKS_SCALE_CYCLES;
    else if (g_ascii_strcasecmp(text, "ticks") == 0)
        scale->kind = TKS_SCALE_TICKS;
    else if (tks_time_unit_parse(text, &scale->exponent))
        scale->kind = TKS_SCALE_SECONDS;
    else
        return FALSE;
    return TRUE;
}

/* Cuts the unit off "timeMs". After an m or u, as in "timemSec", the capital is inside the unit. */
static void take_capitalised_unit(char *word, TksScale *scale)
{
    char *unit = word + strlen(word);

    while (unit > word && !(g_ascii_islower(unit[-1]) && g_ascii_isupper(*unit)))
        unit--;
    if (unit > word && unit[1] && !strchr("mu", unit[-1]) && tks_scale_parse(unit, scale))
        *unit = '\0';
}

/* "Time (ms)" gives "time", and sets the scale. Words are joined, so "Time Stamp" is "timestamp".
 * R writes a point for each blank and bracket. */
static char *split_name(const char *name, TksScale *scale)
{
    g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_ALL_COMPOSE);
    g_auto(GStrv) words = tks_option_split(plain, " \t_-/()[]#.");
    g_autofree char *joined = NULL;
    guint n = g_strv_length(words);

    *scale = (TksScale){0};
    if (n > 0 && !tks_scale_parse(words[n - 1], scale))
        take_capitalised_unit(words[n - 1], scale);
    else if (n > 1)
        g_clear_pointer(&words[--n], g_free);
    if (scale->kind && n > 1 && g_ascii_strcasecmp(words[n - 1], "in") == 0)
        g_clear_pointer(&words[--n], g_free);
    joined = g_strjoinv("", words);
    return g_utf8_casefold(joined, -1);
}

/* Lower is better; MAX_WORDS if the name does not fit the role. */
static guint rank_name(const char *name, TksRole role, const Choice *choice, TksScale *scale)
{
    g_autofree char *word = split_name(name, scale);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    gboolean takes_unit =
        role == TKS_ROLE_TIME || role == TKS_ROLE_DURATION || role == TKS_ROLE_VALUE;
    guint rank = 0;

    while (rank < MAX_WORDS && g_strcmp0(role_words[role][rank], word) != 0)
        rank++;
    if (role == TKS_ROLE_TIME && rank >= TICK_WORDS_FROM && rank < MAX_WORDS)
        scale->kind = rank == TICK_WORDS_FROM ? TKS_SCALE_CYCLES : TKS_SCALE_TICKS;
    if (choice->names[role])
        return *folded && g_str_equal(choice->names[role], folded) ? 0 : MAX_WORDS;
    for (guint other = 0; other < TKS_N_ROLES; other++)
        if (g_strcmp0(choice->names[other], folded) == 0)
            return MAX_WORDS;
    return scale->kind && !takes_unit ? MAX_WORDS : rank;
}

static void assign_role(TksHeading *heading, TksRole role, const Choice *choice)
{
    guint best = MAX_WORDS;
    guint second = MAX_WORDS;

    heading->columns[role] = heading->rivals[role] = TKS_NONE;
    for (guint column = 0; heading->names[column]; column++) {
        TksScale scale;
        guint rank = rank_name(heading->names[column], role, choice, &scale);

        if (rank < best) {
            second = best;
            best = rank;
            heading->rivals[role] = heading->columns[role];
            heading->columns[role] = column;
            if (role == TKS_ROLE_TIME)
                heading->time_scale = scale;
            else if (role == TKS_ROLE_DURATION)
                heading->duration_scale = scale;
        } else if (rank < second) {
            second = rank;
            heading->rivals[role] = column;
        }
    }
    if (role == TKS_ROLE_TIME)
        heading->is_time_in_doubt = second < COUNT_WORD || (second == COUNT_WORD && best == second);
}

static gboolean has(const TksHeading *heading, TksRole role)
{
    return heading->columns[role] != TKS_NONE;
}

/* Beside a duration, "start_time" or "begin (us)" is the time. A bare "start" could be anything. */
static void look_for_start(TksHeading *heading)
{
    for (guint column = 0; heading->names[column] && !has(heading, TKS_ROLE_TIME); column++) {
        TksScale scale;
        g_autofree char *word = split_name(heading->names[column], &scale);
        const char *rest = g_str_has_prefix(word, "start") || g_str_has_prefix(word, "begin")
                               ? word + strlen("start")
                               : "-";

        if (g_str_equal(rest, "time") || g_str_equal(rest, "timestamp") || (!*rest && scale.kind)) {
            heading->columns[TKS_ROLE_TIME] = column;
            heading->time_scale = scale;
        }
    }
}

static TksHeading read_heading(const TksCells *cells, guint64 line, const Choice *choice)
{
    guint count = tks_cells_used(cells);
    TksHeading heading = {.line = line,
                          .separator = cells->separator,
                          .is_too_wide = cells->is_malformed,
                          .names = g_new0(char *, count + 1)};

    for (guint i = 0; i < count; i++)
        heading.names[i] = tks_text_dup(cells->texts[i]);
    for (TksRole role = 0; role < TKS_N_ROLES; role++)
        assign_role(&heading, role, choice);
    if (has(&heading, TKS_ROLE_DURATION) && !choice->names[TKS_ROLE_TIME])
        look_for_start(&heading);
    if (has(&heading, TKS_ROLE_EVENT) && has(&heading, TKS_ROLE_TAG))
        heading.columns[choice->names[TKS_ROLE_TAG] ? TKS_ROLE_EVENT : TKS_ROLE_TAG] = TKS_NONE;
    return heading;
}

gboolean tks_heading_is_complete(const TksHeading *heading)
{
    return heading->names && (has(heading, TKS_ROLE_TIME) || has(heading, TKS_ROLE_DURATION)) &&
           (has(heading, TKS_ROLE_EVENT) || has(heading, TKS_ROLE_TAG));
}

static gboolean has_number(const TksCells *cells)
{
    for (guint i = 0; i < cells->count; i++)
        if (cells->texts[i].length > 0 && g_ascii_isdigit(cells->texts[i].data[0]))
            return TRUE;
    return FALSE;
}

static gboolean rows_follow(TksText rest, TksCells *cells, guint width)
{
    TksText line;

    while (tks_text_next_line(&rest, &line))
        if (tks_cells_split(cells, line) && tks_cells_used(cells) > 0)
            return cells->count >= width && tks_cells_used(cells) <= width && has_number(cells);
    return FALSE;
}

/* How much like a heading it is; 0 if not at all. */
static guint score_heading(const TksHeading *heading, TksText rest, TksCells *cells)
{
    guint score = tks_heading_is_complete(heading) ? 4 * TKS_N_ROLES : 0;

    for (TksRole role = 0; role < TKS_N_ROLES; role++)
        score += 2 * (guint)has(heading, role);
    return score + (guint)rows_follow(rest, cells, g_strv_length(heading->names));
}

/* Takes further lines off `rest` while a quote is open, and counts them. */
static gboolean split_row(TksCells *cells, TksText row, TksText *rest, guint *line_breaks)
{
    TksText line;

    while (!tks_cells_split(cells, row)) {
        if (++*line_breaks > MAX_LINE_BREAKS || !tks_text_next_line(rest, &line))
            return FALSE;
        row.length = (gsize)(line.data + line.length - row.data);
    }
    return TRUE;
}

gboolean tks_heading_find(TksText head, const char *columns, TksHeading *heading, GError **error)
{
    g_auto(Choice) choice = {0};
    g_autoptr(TksCells) cells = tks_cells_new(',');
    guint best = 0;
    TksText line;

    *heading = (TksHeading){0};
    if (!parse_choice(columns, &choice, error))
        return FALSE;
    for (guint64 number = 1; number <= SEARCHED_LINES && !tks_heading_is_complete(heading) &&
                             tks_text_next_line(&head, &line);
         number++) {
        for (const char *separator = separators; *separator; separator++) {
            TksText rest = head;
            guint line_breaks = 0;
            TksHeading candidate;
            guint score;

            cells->separator = *separator;
            if (!split_row(cells, line, &rest, &line_breaks) || tks_cells_used(cells) < 2)
                continue;
            candidate = read_heading(cells, number, &choice);
            candidate.last_line = number + line_breaks;
            score = score_heading(&candidate, rest, cells);
            tks_heading_clear(score > best ? heading : &candidate);
            if (score > best)
                *heading = candidate;
            best = MAX(best, score);
        }
    }
    return TRUE;
}

TksRepetition tks_heading_compare_row(const TksHeading *heading, const TksCells *row,
                                      const char *columns)
{
    g_auto(Choice) choice = {0};
    g_auto(TksHeading) other = {0};
    gboolean is_same;

    if (has_number(row) || !parse_choice(columns, &choice, NULL))
        return TKS_NO_HEADING;
    other = read_heading(row, 0, &choice);
    if (!tks_heading_is_complete(&other))
        return TKS_NO_HEADING;
    is_same = g_strv_length(other.names) == g_strv_length(heading->names);
    for (guint i = 0; is_same && other.names[i]; i++)
        is_same = g_ascii_strcasecmp(other.names[i], heading->names[i]) == 0;
    return is_same ? TKS_SAME_HEADING : TKS_OTHER_HEADING;
}

void tks_heading_clear(TksHeading *heading)
{
    g_clear_pointer(&heading->names, g_strfreev);
}

static gboolean fail_columns(const TksHeading *heading, const char *cause, GError **error)
{
    g_autofree char *joined = g_strjoinv(", ", heading->names);
    g_autofree char *names = tks_text_excerpt(tks_text(joined));
    g_autofree char *where = tks_place_describe(TKS_LINE(heading->line));

    return tks_fail_for_option(
        error, TKS_ERROR_COLUMNS, "columns",
        _("%s: %s The columns are: %s. Choose them with --columns time=NAME,event=NAME."), where,
        cause, names);
}

/* Whether the best guess at a heading is rather data: a log's line with commas, or the first of
 * rows that have no heading. */
static gboolean may_be_a_record(const TksHeading *heading)
{
    for (char **name = heading->names; *name; name++)
        if (g_ascii_isdigit(**name))
            return TRUE;
    return FALSE;
}

gboolean tks_heading_check(const TksHeading *heading, const char *columns, GError **error)
{
    g_auto(Choice) choice = {0};

    if (!heading->names)
        return tks_fail_for_option(
            error, TKS_ERROR_COLUMNS, "columns",
            _("No line is a heading with a time column and an event column, separated "
              "by commas, tabs or semicolons. Name them with --columns, or the text’s "
              "encoding with --encoding."));
    if (heading->is_too_wide)
        return tks_fail(error, TKS_ERROR_LIMIT, _("The table has more than 4,096 columns."));
    if (!parse_choice(columns, &choice, error))
        return FALSE;
    for (TksRole role = 0; role < TKS_N_ROLES; role++) {
        if (choice.names[role] && *choice.names[role] && !has(heading, role)) {
            g_autofree char *cause =
                g_strdup_printf(_("There is no column “%s”."), choice.names[role]);

            return fail_columns(heading, cause, error);
        }
    }
    if (!tks_heading_is_complete(heading) && may_be_a_record(heading))
        return fail_columns(heading,
                            _("No heading names a time column and an event column. For a log, or "
                              "rows without a heading, give the form of the lines with --pattern."),
                            error);
    if (!has(heading, TKS_ROLE_TIME) && !has(heading, TKS_ROLE_DURATION))
        return fail_columns(
            heading, _("No column is headed time, timestamp, ts, cycles, ticks or count."), error);
    if (!tks_heading_is_complete(heading))
        return fail_columns(heading, _("No column is headed event, name, checkpoint, cp or tag."),
                            error);
    return !heading->is_time_in_doubt ||
           fail_columns(heading, _("More than one column could be the time."), error);
}
