#include "base/json.h"

#include <math.h>
#include <yajl/yajl_gen.h>

TksJson *tks_json_new(TksJsonWriteFunc write, gpointer data, gboolean is_indented)
{
    TksJson *json = yajl_gen_alloc(NULL);

    yajl_gen_config(json, yajl_gen_beautify, is_indented);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_config(json, yajl_gen_print_callback, write, data);
    return json;
}

void tks_json_free(TksJson *json)
{
    yajl_gen_free(json);
}

void tks_json_restart(TksJson *json)
{
    yajl_gen_reset(json, NULL);
}

static void write_string(TksJson *json, const char *text)
{
    if (text)
        yajl_gen_string(json, (const guchar *)text, strlen(text));
}

void tks_json_number(TksJson *json, const char *key, const char *digits)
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

    tks_json_number(json, key, tks_wide_to_text(value, buffer));
}

void tks_json_real(TksJson *json, const char *key, double value)
{
    TksValue real = tks_value_real(value);
    g_autofree char *digits = tks_value_to_string(&real);

    if (isfinite(value))
        tks_json_number(json, key, digits);
    else
        tks_json_null(json, key);
}

void tks_json_string(TksJson *json, const char *key, const char *value)
{
    g_autofree char *valid =
        value && !g_utf8_validate(value, -1, NULL) ? g_utf8_make_valid(value, -1) : NULL;

    if (!value) {
        tks_json_null(json, key);
        return;
    }
    write_string(json, key);
    write_string(json, valid ? valid : value);
}

void tks_json_value(TksJson *json, const char *key, const TksValue *value)
{
    g_autofree char *text = tks_value_to_string(value);

    if (tks_value_is_number(value))
        tks_json_number(json, key, text);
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
