#include "import/log/pattern.h"

#include "import/log/log-lines.h"

enum {
    MAX_SAMPLE_CHARACTERS = 1000
};

/* GRegex does not list the names, but it can confirm them. */
static GStrv find_groups(GRegex *regex)
{
    g_autoptr(GRegex) opening = g_regex_new("\\(\\?P?[<'](\\w+)[>']", 0, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(opening, g_regex_get_pattern(regex), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);

        if (g_regex_get_string_number(regex, name) != -1 &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return (GStrv)g_ptr_array_free(g_steal_pointer(&names), FALSE);
}

TksPattern *tks_pattern_new(const char *text, GError **error)
{
    g_autoptr(GError) failure = NULL;
    GRegex *regex = g_regex_new(text, G_REGEX_DUPNAMES | G_REGEX_OPTIMIZE, 0, &failure);
    g_autoptr(TksPattern) pattern = NULL;

    if (!regex) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE, "--pattern: %s.", failure->message);
        return NULL;
    }
    pattern = g_new(TksPattern, 1);
    *pattern = (TksPattern){regex, find_groups(regex)};
    if (g_strv_contains((const char *const *)pattern->groups, "time") ||
        g_strv_contains((const char *const *)pattern->groups, "duration"))
        return g_steal_pointer(&pattern);
    g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                _("--pattern needs a group named time or duration, as in "
                  "“(?<time>\\d+) (?<event>\\S+)”."));
    return NULL;
}

void tks_pattern_free(TksPattern *pattern)
{
    g_regex_unref(pattern->regex);
    g_strfreev(pattern->groups);
    g_free(pattern);
}

TksText tks_pattern_fetch(const GMatchInfo *match, TksText line, const char *group)
{
    int start = -1, end = -1;

    if (!g_match_info_fetch_named_pos(match, group, &start, &end) || start < 0 || end < start)
        return tks_text("");
    return tks_text_trim((TksText){line.data + start, (gsize)(end - start)});
}

GStrv tks_pattern_sample_lines(const char *path, const char *encoding, guint max_lines,
                               GError **error)
{
    g_autoptr(TksSource) source = tks_source_open(path, NULL, error);
    g_autoptr(TksInput) input = source ? tks_input_new(source, encoding, error) : NULL;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksText line;

    if (!input)
        return NULL;
    while (max_lines > 0 && tks_input_next_line(input, &line)) {
        g_autofree char *text = tks_text_dup(tks_log_clean(line, buffer));

        if (g_utf8_strlen(text, -1) > MAX_SAMPLE_CHARACTERS)
            *g_utf8_offset_to_pointer(text, MAX_SAMPLE_CHARACTERS) = '\0';
        if (*text) {
            g_strv_builder_add(lines, text);
            max_lines--;
        }
    }
    return tks_input_check(input, error) ? g_strv_builder_end(lines) : NULL;
}

GStrv tks_pattern_preview(const TksPattern *pattern, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    GStrv texts;

    if (!g_regex_match(pattern->regex, line, 0, &match))
        return NULL;
    texts = g_new0(char *, g_strv_length(pattern->groups) + 1);
    for (guint i = 0; pattern->groups[i]; i++)
        texts[i] = tks_text_dup(tks_pattern_fetch(match, tks_text(line), pattern->groups[i]));
    return texts;
}
