#include "cli/json.h"

#include "base/text.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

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

TksJson *tks_json_begin(void)
{
    TksJson *json = yajl_gen_alloc(NULL);

    tks_print("%s", "");
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_config(json, yajl_gen_print_callback, write_out, NULL);
    yajl_gen_map_open(json);
    return json;
}

void tks_json_end(TksJson *json)
{
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}

static void write_string(TksJson *json, const char *text)
{
    if (text)
        yajl_gen_string(json, (const guchar *)text, strlen(text));
}

static void write_number(TksJson *json, const char *key, const char *digits)
{
    write_string(json, key);
    yajl_gen_number(json, digits, strlen(digits));
}

void tks_json_open_object(TksJson *json, const char *key)
{
    write_string(json, key);
    yajl_gen_map_open(json);
}

void tks_json_close_object(TksJson *json)
{
    yajl_gen_map_close(json);
}

void tks_json_open_array(TksJson *json, const char *key)
{
    write_string(json, key);
    yajl_gen_array_open(json);
}

void tks_json_close_array(TksJson *json)
{
    yajl_gen_array_close(json);
}

void tks_json_null(TksJson *json, const char *key)
{
    write_string(json, key);
    yajl_gen_null(json);
}

void tks_json_boolean(TksJson *json, const char *key, gboolean value)
{
    write_string(json, key);
    yajl_gen_bool(json, value);
}

void tks_json_integer(TksJson *json, const char *key, TksWide value)
{
    char buffer[TKS_WIDE_TEXT_SIZE];

    write_number(json, key, tks_wide_to_text(value, buffer));
}

void tks_json_real(TksJson *json, const char *key, double value)
{
    TksValue real = tks_value_real(value);
    g_autofree char *digits = tks_value_to_string(&real);

    if (isfinite(value))
        write_number(json, key, digits);
    else
        tks_json_null(json, key);
}

void tks_json_string(TksJson *json, const char *key, const char *value)
{
    g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : NULL;

    if (!valid) {
        tks_json_null(json, key);
        return;
    }
    write_string(json, key);
    write_string(json, valid);
}

void tks_json_value(TksJson *json, const char *key, const TksValue *value)
{
    g_autofree char *text = tks_value_to_string(value);

    if (tks_value_is_number(value))
        write_number(json, key, text);
    else
        tks_json_string(json, key, value->type == TKS_VALUE_TEXT ? text : NULL);
}

void tks_json_clock(TksJson *json, const TksClock *clock)
{
    if (!tks_clock_is_known(clock))
        tks_json_null(json, "clock_hz");
    else if (clock->ticks % clock->seconds == 0)
        tks_json_integer(json, "clock_hz", clock->ticks / clock->seconds);
    else
        tks_json_real(json, "clock_hz", tks_clock_hz(clock));
}
