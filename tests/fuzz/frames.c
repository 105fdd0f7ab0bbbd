#include "fuzz/targets.h"
#include "recorder/tickscope-frames.h"

#include <zlib.h>

enum {
    CHECK_BYTES = 4
};

/* Replaces the check of the frame whose body starts at `start` and reaches the end of `stream`. */
static void seal(GString *stream, gsize start)
{
    g_autoptr(GString) body = g_string_new(NULL);
    guint32 check;

    for (gsize i = start; i < stream->len; i++) {
        gboolean is_escaped =
            (guint8)stream->str[i] == TICKSCOPE_FRAME_ESCAPE && i + 1 < stream->len;

        i += (gsize)is_escaped;
        g_string_append_c(body, (char)(stream->str[i] ^ (is_escaped ? TICKSCOPE_FRAME_FLIP : 0)));
    }
    g_string_truncate(body, body->len - MIN(body->len, CHECK_BYTES));
    check = GUINT32_TO_LE((guint32)crc32(0, (const guint8 *)body->str, (guint)body->len));
    g_string_append_len(body, (const char *)&check, CHECK_BYTES);
    g_string_truncate(stream, start);
    for (gsize i = 0; i < body->len; i++) {
        guint8 byte = (guint8)body->str[i];
        gboolean must_escape = byte >= TICKSCOPE_FRAME_START || strchr("\n\r\x11\x13", byte);

        if (must_escape)
            g_string_append_c(stream, (char)TICKSCOPE_FRAME_ESCAPE);
        g_string_append_c(stream, (char)(byte ^ (must_escape ? TICKSCOPE_FRAME_FLIP : 0)));
    }
}

void tks_fuzz_frames(const TksFuzzCase *fuzz)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    TksFuzzCase sealed = *fuzz;
    gsize start = 0;

    for (gsize i = 0; i < fuzz->bytes.length; i++) {
        guint8 byte = (guint8)fuzz->bytes.data[i];

        if (byte == TICKSCOPE_FRAME_END && start > 0)
            seal(stream, start);
        g_string_append_c(stream, (char)byte);
        if (byte == TICKSCOPE_FRAME_START || byte == TICKSCOPE_FRAME_END)
            start = byte == TICKSCOPE_FRAME_START ? stream->len : 0;
    }
    sealed.bytes = (TksText){stream->str, stream->len};
    tks_fuzz_recording(&sealed);
}
