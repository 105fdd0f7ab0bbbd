#include "import/text/numerals.h"

#include "base/error.h"
#include <glib/gi18n.h>

enum {
    LONGEST_NUMBER = 80
};

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

static void learn(TksNumerals *numerals, char mark)
{
    if (numerals->known)
        return;
    numerals->known = mark;
    numerals->must_read_again = numerals->assumed[other_mark(mark) == ','].is_set;
}

/* The size of the thousands separator that `text` starts with, or 0. */
static gsize separator_size(TksText text, char point)
{
    static const char *const separators[] = {" ", "'", "_", "\xc2\xa0", "\xe2\x80\xaf", "’"};

    for (guint i = 0; i < G_N_ELEMENTS(separators); i++)
        if (tks_text_has_prefix(text, separators[i]))
            return strlen(separators[i]);
    return text.length > 0 && text.data[0] == other_mark(point);
}

static gsize count_digits(TksText text, gsize from)
{
    gsize to = from;

    while (to < text.length && g_ascii_isdigit(text.data[to]))
        to++;
    return to - from;
}

/* One to three digits, then groups of three, then any fraction after `point`. */
static gboolean parse_grouped(TksText text, char point, TksNumber *number)
{
    char plain[LONGEST_NUMBER];
    gsize sign = text.length > 0 && (text.data[0] == '-' || text.data[0] == '+');
    gsize lead = count_digits(text, sign);
    gsize length = sign + lead;
    gsize at = length;

    if (text.length > sizeof plain || lead == 0 || lead > 3 || text.data[sign] == '0')
        return FALSE;
    memcpy(plain, text.data, length);
    for (gsize size; (size = separator_size((TksText){text.data + at, text.length - at}, point));
         at += size + 3, length += 3) {
        if (count_digits(text, at + size) != 3)
            return FALSE;
        memcpy(plain + length, text.data + at + size, 3);
    }
    if (at == sign + lead || (at < text.length && text.data[at] != point))
        return FALSE;
    memcpy(plain + length, text.data + at, text.length - at);
    return tks_number_parse(plain, length + text.length - at, point, number);
}

gboolean tks_numerals_show_mark(TksText text, char mark)
{
    TksNumber number;

    return memchr(text.data, mark, text.length) &&
           tks_number_parse(text.data, text.length, mark, &number) &&
           !parse_grouped(text, other_mark(mark), &number);
}

static void assume(TksNumerals *numerals, char mark, TksText text, gboolean expects_whole,
                   TksPlace place)
{
    guint index = mark == ',';
    gboolean is_doubtful = expects_whole || mark != numerals->usual;

    if (numerals->assumed[index].is_set && numerals->assumed[index].is_doubtful >= is_doubtful)
        return;
    numerals->assumed[index].is_set = TRUE;
    numerals->assumed[index].is_doubtful = is_doubtful;
    numerals->assumed[index].place = place;
    g_snprintf(numerals->assumed[index].text, sizeof numerals->assumed[index].text, "%.*s",
               (int)text.length, text.data);
}

gboolean tks_numerals_parse(TksNumerals *numerals, TksText text, gboolean expects_whole,
                            TksPlace place, TksNumber *number)
{
    char mark = numerals->known ? numerals->known : numerals->usual;
    gboolean is_plain = tks_number_parse(text.data, text.length, mark, number);
    TksNumber grouped;

    if (is_plain && (number->is_integer || numerals->known))
        return TRUE;
    if (numerals->known && parse_grouped(text, mark, number))
        return TRUE;
    if (!is_plain && tks_number_parse(text.data, text.length, other_mark(mark), number)) {
        is_plain = TRUE;
        mark = other_mark(mark);
    }
    if (is_plain && parse_grouped(text, other_mark(mark), &grouped))
        assume(numerals, mark, text, expects_whole, place);
    else if (is_plain && memchr(text.data, mark, text.length))
        learn(numerals, mark);
    for (guint tried = 0; !is_plain && tried < 2; tried++, mark = other_mark(mark)) {
        if (!parse_grouped(text, mark, number))
            continue;
        if (memchr(text.data, '.', text.length) || memchr(text.data, ',', text.length))
            learn(numerals, mark);
        return TRUE;
    }
    return is_plain;
}

/* Unicode's compatibility form would do too much: it makes 102 of "10²". */
char *tks_numerals_narrow(TksText text)
{
    const gunichar first_wide = 0xff01, last_wide = 0xff5e, minus = 0x2212;
    g_autoptr(GString) narrow = NULL;

    if (text.length > 3 * (gsize)LONGEST_NUMBER ||
        !g_utf8_validate_len(text.data, text.length, NULL))
        return NULL;
    narrow = g_string_new(NULL);
    for (const char *at = text.data; at < text.data + text.length; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);

        if (letter >= first_wide && letter <= last_wide)
            letter -= first_wide - '!';
        g_string_append_unichar(narrow, letter == minus ? '-' : letter);
    }
    return narrow->len < text.length ? g_strdup(narrow->str) : NULL;
}

gboolean tks_numerals_check(const TksNumerals *numerals, GError **error)
{
    for (guint i = 0; i < G_N_ELEMENTS(numerals->assumed) && !numerals->known; i++)
        if (numerals->assumed[i].is_doubtful)
            return tks_fail_at(error, numerals->assumed[i].place,
                               _("“%s” could have decimals or a thousands separator, and no other "
                                 "cell shows which. Give --decimal-mark point or --decimal-mark "
                                 "comma."),
                               numerals->assumed[i].text) ||
                   tks_error_set_option(error, "decimal-mark");
    return TRUE;
}
