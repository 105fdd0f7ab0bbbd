/* A record's fields, as the tables and exports give them. */
#pragma once

#include "model/recording/field.h"

#include <yajl/yajl_gen.h>

void tks_generate_string(yajl_gen json, const char *text);
void tks_generate_value(yajl_gen json, const TksValue *value);
void tks_generate_fields(yajl_gen json, TksFieldReader *reader, const TksRecord *record);

/* "{"pid":7}". */
char *tks_fields_to_json(TksFieldReader *reader, const TksRecord *record);

/* For the column `value`: a counter's, else the field of that name. */
TksValue tks_record_value(const TksRecording *recording, TksFieldReader *reader,
                          const TksRecord *record);
