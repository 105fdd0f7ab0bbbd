#include "builder.h"

static void append_varint(GString *bytes, guint64 number)
{
    for (; number > 127; number >>= 7)
        g_string_append_c(bytes, (char)(number | 128));
    g_string_append_c(bytes, (char)number);
}

void proto_append_bytes(GString *bytes, guint number, gconstpointer data, gsize size)
{
    append_varint(bytes, number << 3 | 2);
    append_varint(bytes, size);
    g_string_append_len(bytes, data, (gssize)size);
}

static void append_fixed(GString *bytes, guint number, char form, char **text)
{
    double real = form == ':' ? g_ascii_strtod(*text, text) : 0;
    guint64 bits = form == ':' ? 0 : g_ascii_strtoull(*text, text, 10);

    if (form == ':')
        memcpy(&bits, &real, sizeof bits);
    bits = GUINT64_TO_LE(bits);
    append_varint(bytes, number << 3 | 1);
    g_string_append_len(bytes, (const char *)&bits, sizeof bits);
}

/* Returns what follows the closing brace. */
static char *append_fields(GString *bytes, char *text)
{
    while (*(text += strspn(text, " ")) && *text != '}') {
        guint number = (guint)g_ascii_strtoull(text, &text, 10);
        g_autoptr(GString) inner = g_string_new(NULL);
        char form = *text++;

        if (form == '=') {
            append_varint(bytes, number << 3);
            append_varint(bytes, g_ascii_strtoull(text, &text, 10));
        } else if (form == '#' || form == ':') {
            append_fixed(bytes, number, form, &text);
        } else {
            if (form == '{') {
                text = append_fields(inner, text);
            } else if (form == '[') {
                while (*text != ']')
                    append_varint(inner, g_ascii_strtoull(text, &text, 10));
                text++;
            } else {
                g_assert_cmpint(form, ==, '\'');
                text += g_string_append_len(inner, text, (gssize)strcspn(text, "'"))->len + 1;
            }
            proto_append_bytes(bytes, number, inner->str, inner->len);
        }
    }
    return text + (*text == '}');
}

void proto_append(GString *bytes, const char *format, ...)
{
    g_autofree char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_fields(bytes, text);
}
