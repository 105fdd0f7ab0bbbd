/* Writes JSON. `key` is NULL for an element of an array, and for the outermost value. */
#pragma once

#include "base/units.h"
#include "base/value.h"

typedef struct yajl_gen_t TksJson;

typedef void (*TksJsonWriteFunc)(void *data, const char *text, size_t length);

TksJson *tks_json_new(TksJsonWriteFunc write, gpointer data, gboolean is_indented);
void tks_json_free(TksJson *json);

/* Lets another outermost value follow. */
void tks_json_restart(TksJson *json);

void tks_json_open_object(TksJson *json, const char *key);
void tks_json_close_object(TksJson *json);
void tks_json_open_array(TksJson *json, const char *key);
void tks_json_close_array(TksJson *json);

void tks_json_null(TksJson *json, const char *key);
void tks_json_boolean(TksJson *json, const char *key, gboolean value);
void tks_json_integer(TksJson *json, const char *key, TksWide value);
void tks_json_number(TksJson *json, const char *key, const char *digits);
void tks_json_real(TksJson *json, const char *key, double value);
void tks_json_string(TksJson *json, const char *key, const char *value); /* NULL is null */
void tks_json_value(TksJson *json, const char *key, const TksValue *value);

/* "clock_hz", or null. */
void tks_json_clock(TksJson *json, const TksClock *clock);
