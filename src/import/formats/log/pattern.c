#include "import/formats/log/pattern.h"

#include "base/error.h"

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
        tks_error_set_option(error, "pattern");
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
    tks_error_set_option(error, "pattern");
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
