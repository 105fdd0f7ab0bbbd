/* A record's fields, as the tables and exports give them. */
#pragma once

#include "base/json.h"
#include "model/recording/field.h"

void tks_json_fields(TksJson *json, const char *key, TksFieldReader *reader,
                     const TksRecord *record);

/* "{"pid":7}". */
char *tks_fields_to_json(TksFieldReader *reader, const TksRecord *record);

/* For the column `value`: a counter's, else the field of that name. */
TksValue tks_record_value(const TksRecording *recording, TksFieldReader *reader,
                          const TksRecord *record);
