#include "import/io/json-repair.h"

enum {
    FIRST_WORD_CODE = 0xf5,
    FIRST_BYTE_CODE = 0xf8,
    LONGEST_WORD = 16,
};

static const char *const meanings[] = {"NaN", "inf", "-inf"};

static const struct {
    const char *word; /* in any case */
    guint8 meaning;
} words[] = {{"nan", 0}, {"-nan", 0}, {"inf", 1}, {"infinity", 1}, {"-inf", 2}, {"-infinity", 2}};

/* Any other control code becomes a blank. */
static const char coded_bytes[] = "\\\n\r\t\033\b\f";

static char code_for(char byte)
{
    const char *found = byte ? strchr(coded_bytes, byte) : NULL;

    return found ? (char)(FIRST_BYTE_CODE + (found - coded_bytes)) : ' ';
}

static gboolean is_escape(const char *at, const char *end)
{
    if (at[1] != 'u')
        return at[1] && strchr("\"\\/bfnrt", at[1]);
    for (int i = 2; i < 6; i++)
        if (at + i >= end || !g_ascii_isxdigit(at[i]))
            return FALSE;
    return TRUE;
}

/* One backslash that escapes nothing shows that none was escaped, as in "app\models\new.py". */
static void repair_string(char *start, const char *end)
{
    gboolean is_bare = FALSE;

    for (const char *at = start; at < end; at++)
        if (*at == '\\')
            is_bare |= !is_escape(at++, end);
    for (char *at = start; at < end; at++) {
        if (*at == '\\' && (!is_bare || at[1] == '"' || at[1] == '\\'))
            at++;
        else if (*at == '\\' || (guchar)*at < ' ')
            *at = code_for(*at);
    }
}

static const char *skip(const char *at, const char *end, const char *set)
{
    while (at < end && *at && strchr(set, *at))
        at++;
    return at;
}

/* The closing quote, or the line break before an object, where the string was cut off; or `end`. */
static char *find_string_end(TksJsonRepair *repair, char *at, const char *end)
{
    for (; at < end; at++) {
        const char *next = *at == '\n' ? skip(at + 1, end, " \t,") : end;

        if (repair->is_escaped || *at == '\\')
            repair->is_escaped = !repair->is_escaped;
        else if (*at == '"' || (next < end && *next == '{'))
            break;
    }
    return at;
}

/* Returns its end. */
static char *repair_word(char *start, const char *end)
{
    char *at = start + 1;

    while (at < end && g_ascii_isalpha(*at))
        at++;
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize length = strlen(words[i].word);

        if (start + length == at && g_ascii_strncasecmp(start, words[i].word, length) == 0) {
            memset(start, ' ', length);
            start[0] = start[2] = '"';
            start[1] = (char)(FIRST_WORD_CODE + words[i].meaning);
        }
    }
    return at;
}

gsize tks_json_repair_block(TksJsonRepair *repair, char *bytes, gsize size, gboolean is_last)
{
    const char *end = bytes + size;
    char *at = bytes;

    while (at < end) {
        gboolean may_wait = at > bytes && !is_last;
        const char *next;
        char *close;

        if (!repair->is_in_string && *at != '"') {
            if (may_wait && end - at < LONGEST_WORD)
                break;
            at = g_ascii_isalpha(*at) || *at == '-' ? repair_word(at, end) : at + 1;
            continue;
        }
        close = find_string_end(repair, repair->is_in_string ? at : at + 1, end);
        if (close == end) {
            repair->is_in_string = !may_wait;
            repair->is_escaped &= !may_wait;
            return may_wait ? (gsize)(at - bytes) : size;
        }
        /* After damage, the quotes may be the wrong way round: then this one opens a string. */
        next = skip(close + 1, end, " \t\r\n");
        if (*close == '"' && (next == end || strchr(",:]}", *next))) {
            if (!repair->is_in_string)
                repair_string(at + 1, close);
            close++;
        }
        repair->is_in_string = FALSE;
        at = close;
    }
    return (gsize)(at - bytes);
}

TksText tks_json_repair_undo(char *string, gsize length)
{
    guint word = length == 1 ? (guint)((guchar)string[0] - FIRST_WORD_CODE) : G_MAXUINT;

    if (word < G_N_ELEMENTS(meanings))
        return tks_text(meanings[word]);
    for (gsize i = 0; i < length; i++) {
        guint code = (guint)((guchar)string[i] - FIRST_BYTE_CODE);

        if (code < strlen(coded_bytes))
            string[i] = coded_bytes[code];
    }
    return (TksText){string, length};
}
