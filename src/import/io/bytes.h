#pragma once

#include "base/text.h"

/* g_string_append_len() without the call, where there is room. It adds no terminator. */
static inline void tks_bytes_append(GString *bytes, TksText text)
{
    gsize at = bytes->len;

    if (at + text.length >= bytes->allocated_len)
        g_string_set_size(bytes, at + text.length);
    memcpy(bytes->str + at, text.data, text.length);
    bytes->len = at + text.length;
}
