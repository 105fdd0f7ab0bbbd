#include "builder.h"

static void append_number(GString *bytes, guint64 number)
{
    for (; number > 127; number >>= 7)
        g_string_append_c(bytes, (char)(number | 128));
    g_string_append_c(bytes, (char)number);
}

static void append_packet(GString *bytes, char *text)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    guint64 id = g_ascii_strtoull(text, &text, 10);

    while (*(text += strspn(text, " ")) != '+') {
        if (*text == '\'') {
            gsize length = strcspn(++text, "'");

            g_string_append_len(g_string_append_c(payload, (char)length), text, (gssize)length);
            text += length + 1;
        } else {
            g_assert_true(g_ascii_isdigit(*text));
            append_number(payload, g_ascii_strtoull(text, &text, 0));
        }
    }
    append_number(bytes, id);
    if (id >= 24)
        append_number(bytes, payload->len);
    g_string_append_len(bytes, payload->str, (gssize)payload->len);
    append_number(bytes, g_ascii_strtoull(text + 1, NULL, 10));
}

void sysview_append(GString *bytes, const char *format, ...)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) packets = NULL;
    va_list arguments;

    va_start(arguments, format);
    text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    packets = g_strsplit(text, ";", -1);
    for (char **packet = packets; *packet; packet++) {
        if (g_str_equal(g_strstrip(*packet), "sync"))
            g_string_append_len(bytes, (char[10]){0}, 10);
        else if (**packet)
            append_packet(bytes, *packet);
    }
}
