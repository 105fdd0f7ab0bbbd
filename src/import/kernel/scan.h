/* Takes pieces off the front of a text. What fails to match takes nothing. */
#pragma once

#include "base/text.h"

static inline TksText tks_scan_bytes(TksText *text, gsize length)
{
    TksText taken = {text->data, length};

    *text = (TksText){text->data + length, text->length - length};
    return taken;
}

static inline gboolean tks_scan_char(TksText *text, char wanted)
{
    if (text->length == 0 || text->data[0] != wanted)
        return FALSE;
    tks_scan_bytes(text, 1);
    return TRUE;
}

static inline gboolean tks_scan_string(TksText *text, const char *wanted)
{
    if (!tks_text_has_prefix(*text, wanted))
        return FALSE;
    tks_scan_bytes(text, strlen(wanted));
    return TRUE;
}

static inline void tks_scan_blanks(TksText *text)
{
    while (tks_scan_char(text, ' ') || tks_scan_char(text, '\t'))
        continue;
}

/* Leaves `stop`; takes everything if there is none. */
static inline TksText tks_scan_until(TksText *text, char stop)
{
    const char *found = text->length > 0 ? memchr(text->data, stop, text->length) : NULL;

    return tks_scan_bytes(text, found ? (gsize)(found - text->data) : text->length);
}

/* Takes all up to and including `wanted`. `before` is nullable. */
static inline gboolean tks_scan_past(TksText *text, const char *wanted, TksText *before)
{
    const char *found =
        text->length > 0 ? memmem(text->data, text->length, wanted, strlen(wanted)) : NULL;
    TksText taken;

    if (!found)
        return FALSE;
    taken = tks_scan_bytes(text, (gsize)(found - text->data));
    tks_scan_bytes(text, strlen(wanted));
    if (before)
        *before = taken;
    return TRUE;
}

/* Letters, digits and underscores. */
static inline TksText tks_scan_word(TksText *text)
{
    gsize length = 0;

    while (length < text->length &&
           (g_ascii_isalnum(text->data[length]) || text->data[length] == '_'))
        length++;
    return tks_scan_bytes(text, length);
}

/* Decimal digits that fit 31 bits. */
static inline gboolean tks_scan_id(TksText *text, gint32 *id)
{
    gint64 number = 0;
    gsize length = 0;

    for (; length < text->length && g_ascii_isdigit(text->data[length]); length++)
        if ((number = number * 10 + (text->data[length] - '0')) > G_MAXINT32)
            return FALSE;
    tks_scan_bytes(text, length);
    *id = (gint32)number;
    return length > 0;
}

static inline gboolean tks_text_is(TksText text, const char *string)
{
    return tks_text_equal(text, tks_text(string));
}

static inline TksText tks_text_of_bytes(GBytes *bytes)
{
    gsize size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;

    return (TksText){data ? data : "", size};
}
