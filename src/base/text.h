/* Text that came from a recording or a user. */
#pragma once

#include <glib.h>

/* Borrowed bytes with no terminator. */
typedef struct {
    const char *data;
    gsize length;
} TksText;

static inline TksText tks_text(const char *string)
{
    return (TksText){string, strlen(string)};
}

static inline gboolean tks_text_equal(TksText a, TksText b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline gboolean tks_text_has_prefix(TksText text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

/* Without leading and trailing blanks. */
static inline TksText tks_text_trim(TksText text)
{
    while (text.length > 0 && g_ascii_isspace(text.data[text.length - 1]))
        text.length--;
    for (; text.length > 0 && g_ascii_isspace(text.data[0]); text.length--)
        text.data++;
    return text;
}

/* g_string_append_len() without the call, where there is room. It adds no terminator. */
static inline void tks_bytes_append(GString *bytes, TksText text)
{
    gsize at = bytes->len;

    if (at + text.length >= bytes->allocated_len)
        g_string_set_size(bytes, at + text.length);
    memcpy(bytes->str + at, text.data, text.length);
    bytes->len = at + text.length;
}

/* A terminated copy that is valid UTF-8. */
char *tks_text_dup(TksText text);

/* One line that is safe for a terminal or a label: control codes become escapes. */
char *tks_text_printable(const char *string);

/* Whether it is one of those that are escaped. */
gboolean tks_char_changes_display(gunichar c);

/* Printable and cut short, to quote in a message. */
char *tks_text_excerpt(TksText text);

/* The terminal columns that printable text takes. */
guint tks_text_width(const char *string);

/* Up to five of `names` (strings), closest to `wanted` first, joined by commas. */
char *tks_text_nearest(const char *wanted, GPtrArray *names);
