#include "cli/json.h"

#include "base/text.h"
#include "cli/terminal.h"

#include <stdio.h>

/* yajl leaves everything beyond ASCII as it is, and a terminal would act on some of that. */
static void write_out(void *context, const char *text, size_t length)
{
    const char *end = text + length;

    for (const char *at = text; at < end; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        if (c < 0x7f || c > 0xffff || !tks_char_changes_display(c))
            continue;
        fwrite(text, 1, (gsize)(at - text), stdout);
        printf("\\u%04x", c);
        text = g_utf8_next_char(at);
    }
    fwrite(text, 1, (gsize)(end - text), stdout);
}

static TksJson *begin(gboolean is_indented)
{
    TksJson *json = tks_json_new(write_out, NULL, is_indented);

    tks_print("%s", "");
    tks_json_open_object(json, NULL);
    return json;
}

TksJson *tks_json_begin(void)
{
    return begin(TRUE);
}

TksJson *tks_json_begin_line(void)
{
    return begin(FALSE);
}

void tks_json_end(TksJson *json)
{
    tks_json_close_object(json);
    tks_json_free(json);
}
