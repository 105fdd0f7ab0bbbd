#include "base/text.h"

enum {
    EXCERPT_CHARACTERS = 60,
    COMPARED_BYTES = 80,
    NEAREST_NAMES = 5,
};

char *tks_text_dup(TksText text)
{
    return text.length ? g_utf8_make_valid(text.data, (gssize)text.length) : g_strdup("");
}

gboolean tks_char_changes_display(gunichar c)
{
    gboolean reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    /* cairo refuses to write a PDF that has one. */
    gboolean is_noncharacter = (c >= 0xfdd0 && c <= 0xfdef) || (c & 0xfffe) == 0xfffe;

    return g_unichar_iscntrl(c) || reorders || is_noncharacter || c == 0x2028 || c == 0x2029;
}

char *tks_text_printable(const char *string)
{
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    GString *printable = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        if (c == '\n' || c == '\t')
            g_string_append(printable, c == '\n' ? "\\n" : "\\t");
        else if (tks_char_changes_display(c))
            g_string_append_printf(printable, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
        else
            g_string_append_unichar(printable, c);
    }
    return g_string_free(printable, FALSE);
}

char *tks_text_excerpt(TksText text)
{
    g_autofree char *valid = tks_text_dup((TksText){text.data, MIN(text.length, 1024)});
    g_autofree char *cut = NULL;
    g_autofree char *marked = NULL;

    if (g_utf8_strlen(valid, -1) <= EXCERPT_CHARACTERS)
        return tks_text_printable(valid);
    cut = g_utf8_substring(valid, 0, EXCERPT_CHARACTERS);
    marked = g_strconcat(cut, "…", NULL);
    return tks_text_printable(marked);
}

guint tks_text_width(const char *string)
{
    guint width = 0;

    for (const char *at = string; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

/* Levenshtein distance, ignoring case; a name that contains the other counts as very near. */
static guint edit_distance(const char *a, const char *b)
{
    gsize a_length = strnlen(a, COMPARED_BYTES);
    gsize b_length = strnlen(b, COMPARED_BYTES);
    guint row[COMPARED_BYTES + 1];

    for (guint j = 0; j <= b_length; j++)
        row[j] = j;
    for (guint i = 1; i <= a_length; i++) {
        guint diagonal = row[0];

        row[0] = i;
        for (guint j = 1; j <= b_length; j++) {
            guint replaced = diagonal + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));

            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return strstr(b, a) ? MIN(row[b_length], 1) : row[b_length];
}

typedef struct {
    const char *name;
    guint distance;
} Candidate;

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    return (int)((const Candidate *)a)->distance - (int)((const Candidate *)b)->distance;
}

char *tks_text_nearest(const char *wanted, GPtrArray *names)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    GString *list = g_string_new(NULL);

    for (guint i = 0; i < names->len; i++) {
        Candidate candidate = {names->pdata[i], edit_distance(wanted, names->pdata[i])};

        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < MIN(candidates->len, NEAREST_NAMES); i++) {
        g_autofree char *name =
            tks_text_excerpt(tks_text(g_array_index(candidates, Candidate, i).name));

        g_string_append_printf(list, "%s%s", i ? ", " : "", name);
    }
    return g_string_free(list, FALSE);
}
