/* One JSON object on standard output. `key` is NULL for an element of an array. */
#pragma once

#include "base/units.h"
#include "base/value.h"

typedef struct yajl_gen_t TksJson;

/* Opens and closes the outer object. */
TksJson *tks_json_begin(void);
void tks_json_end(TksJson *json);

void tks_json_open_object(TksJson *json, const char *key);
void tks_json_close_object(TksJson *json);
void tks_json_open_array(TksJson *json, const char *key);
void tks_json_close_array(TksJson *json);

void tks_json_null(TksJson *json, const char *key);
void tks_json_boolean(TksJson *json, const char *key, gboolean value);
void tks_json_integer(TksJson *json, const char *key, TksWide value);
void tks_json_real(TksJson *json, const char *key, double value);
void tks_json_string(TksJson *json, const char *key, const char *value); /* NULL is null */
void tks_json_value(TksJson *json, const char *key, const TksValue *value);

/* "clock_hz", or null. */
void tks_json_clock(TksJson *json, const TksClock *clock);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksJson, tks_json_end)
