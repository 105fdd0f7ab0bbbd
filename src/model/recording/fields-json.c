#include "model/recording/fields-json.h"

static void write_field(const char *name, const TksValue *value, gpointer json)
{
    tks_json_value(json, name, value);
}

void tks_json_fields(TksJson *json, const char *key, TksFieldReader *reader,
                     const TksRecord *record)
{
    tks_json_open_object(json, key);
    tks_field_reader_foreach(reader, record, write_field, json);
    tks_json_close_object(json);
}

/* SQLite reads an integer above 2^63 as a double, and the id "00e1" as 0. */
static gboolean loses_identity_in_sql(const TksValue *value)
{
    TksText spelling = tks_value_spelling(value);

    return value->type == TKS_VALUE_UINT || (spelling.length > 2 && spelling.data[0] == '0' &&
                                             tks_value_identity(value).type == TKS_VALUE_TEXT &&
                                             !memchr(spelling.data, '.', spelling.length) &&
                                             g_ascii_isdigit(spelling.data[spelling.length - 1]));
}

static void write_sql_field(const char *name, const TksValue *value, gpointer json)
{
    TksValue identity = tks_value_identity(value);
    g_autofree char *shown = loses_identity_in_sql(value) ? tks_value_show(&identity) : NULL;

    identity = shown ? tks_value_text(tks_text(shown)) : *value;
    tks_json_value(json, name, &identity);
}

static void append_text(void *text, const char *part, size_t length)
{
    g_string_append_len(text, part, (gssize)length);
}

char *tks_fields_to_json(TksFieldReader *reader, const TksRecord *record)
{
    GString *text = g_string_new(NULL);
    TksJson *json = tks_json_new(append_text, text, FALSE);

    tks_json_open_object(json, NULL);
    tks_field_reader_foreach(reader, record, write_sql_field, json);
    tks_json_close_object(json);
    tks_json_free(json);
    return g_string_free(text, FALSE);
}

TksValue tks_record_value(const TksRecording *recording, TksFieldReader *reader,
                          const TksRecord *record)
{
    TksField field = {.name =
                          tks_interner_find(recording->catalog->field_names, tks_text("value"))};

    return tks_kind_is_counter(record->kind) ? tks_record_get_counter(record)
                                             : tks_field_reader_get(reader, record, field);
}
