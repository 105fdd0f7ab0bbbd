#include "model/recording/fields-json.h"

void tks_generate_string(yajl_gen json, const char *text)
{
    yajl_gen_string(json, (const guchar *)text, strlen(text));
}

void tks_generate_value(yajl_gen json, const TksValue *value)
{
    g_autofree char *text = tks_value_to_string(value);

    if (tks_value_is_number(value))
        yajl_gen_number(json, text, strlen(text));
    else
        tks_generate_string(json, text);
}

static void generate_field(const char *name, const TksValue *value, gpointer json)
{
    tks_generate_string(json, name);
    tks_generate_value(json, value);
}

void tks_generate_fields(yajl_gen json, TksFieldReader *reader, const TksRecord *record)
{
    yajl_gen_map_open(json);
    tks_field_reader_foreach(reader, record, generate_field, json);
    yajl_gen_map_close(json);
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

static void generate_sql_field(const char *name, const TksValue *value, gpointer json)
{
    TksValue identity = tks_value_identity(value);
    g_autofree char *shown = loses_identity_in_sql(value) ? tks_value_show(&identity) : NULL;

    identity = shown ? tks_value_text(tks_text(shown)) : *value;
    generate_field(name, &identity, json);
}

static void append_text(void *text, const char *part, size_t length)
{
    g_string_append_len(text, part, (gssize)length);
}

char *tks_fields_to_json(TksFieldReader *reader, const TksRecord *record)
{
    GString *text = g_string_new(NULL);
    yajl_gen json = yajl_gen_alloc(NULL);

    yajl_gen_config(json, yajl_gen_print_callback, append_text, text);
    yajl_gen_map_open(json);
    tks_field_reader_foreach(reader, record, generate_sql_field, json);
    yajl_gen_map_close(json);
    yajl_gen_free(json);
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
