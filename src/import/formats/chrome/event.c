#include "import/formats/chrome/event.h"

enum {
    MAX_FLATTENED_DEPTH = 8,
    OTHER_ARGUMENTS = TKS_N_MEMBERS,
    OTHER_SCOPED_ID,
    OTHER_UNUSED,
};

TksChromeEvent *tks_chrome_event_new(TksCatalog *catalog)
{
    TksChromeEvent *event = g_new0(TksChromeEvent, 1);

    for (guint i = 0; i < TKS_N_MEMBERS; i++)
        event->members[i] = g_string_new(NULL);
    event->fields = g_string_new(NULL);
    event->catalog = catalog;
    event->path = g_string_new(NULL);
    event->list = g_string_new(NULL);
    return event;
}

void tks_chrome_event_free(TksChromeEvent *event)
{
    for (guint i = 0; i < TKS_N_MEMBERS; i++)
        g_string_free(event->members[i], TRUE);
    g_string_free(event->fields, TRUE);
    g_string_free(event->path, TRUE);
    g_string_free(event->list, TRUE);
    g_free(event);
}

static inline guint classify(const TksToken *key)
{
    switch (key->length) {
    case 2:
        return tks_token_is(key, "ph")   ? TKS_MEMBER_PHASE
               : tks_token_is(key, "ts") ? TKS_MEMBER_TIME
               : tks_token_is(key, "id") ? TKS_MEMBER_ID
                                         : OTHER_UNUSED;
    case 3:
        return tks_token_is(key, "pid")   ? TKS_MEMBER_PROCESS
               : tks_token_is(key, "tid") ? TKS_MEMBER_THREAD
               : tks_token_is(key, "cat") ? TKS_MEMBER_CATEGORY
               : tks_token_is(key, "dur") ? TKS_MEMBER_DURATION
               : tks_token_is(key, "tts") ? TKS_MEMBER_THREAD_TIME
               : tks_token_is(key, "id2") ? OTHER_SCOPED_ID
                                          : OTHER_UNUSED;
    case 4:
        return tks_token_is(key, "name")   ? TKS_MEMBER_NAME
               : tks_token_is(key, "tdur") ? TKS_MEMBER_THREAD_DURATION
               : tks_token_is(key, "args") ? OTHER_ARGUMENTS
                                           : OTHER_UNUSED;
    default:
        return tks_token_is(key, "scope")      ? TKS_MEMBER_SCOPE
               : tks_token_is(key, "bind_id")  ? TKS_MEMBER_BIND_ID
               : tks_token_is(key, "flow_in")  ? TKS_MEMBER_FLOW_IN
               : tks_token_is(key, "flow_out") ? TKS_MEMBER_FLOW_OUT
                                               : OTHER_UNUSED;
    }
}

/* Writes the array or object that the current token starts as one text. */
static gboolean read_list(GString *list, TksJsonStream *stream)
{
    const TksToken *token = tks_json_stream_current(stream);
    gboolean needs_comma = FALSE;
    gsize depth = 0;

    for (list->len = 0; !tks_token_is_break(token); token = tks_json_stream_next(stream)) {
        gboolean opens = token->type == TKS_TOKEN_OBJECT || token->type == TKS_TOKEN_ARRAY;
        gboolean closes = token->type == TKS_TOKEN_OBJECT_END || token->type == TKS_TOKEN_ARRAY_END;

        if (list->len <= TKS_MAX_FIELD_BYTES) {
            tks_bytes_append(list, tks_text(needs_comma && !closes ? ", " : ""));
            tks_bytes_append(list, tks_token_text(token));
            tks_bytes_append(list, tks_text(token->type == TKS_TOKEN_KEY ? ": " : ""));
        }
        needs_comma = !opens && token->type != TKS_TOKEN_KEY;
        depth = depth + (gsize)opens - (gsize)closes;
        if (depth == 0)
            return TRUE;
    }
    return FALSE;
}

static inline void add_field(TksChromeEvent *event, TksValue value)
{
    TksText name = {event->path->str, event->path->len};

    if (event->fields->len <= TKS_MAX_FIELD_BYTES)
        tks_fields_append(event->fields, tks_catalog_add_field(event->catalog, name), &value);
}

static gboolean read_arguments(TksChromeEvent *event, TksJsonStream *stream, guint depth)
{
    gsize prefix = event->path->len;
    const TksToken *token;

    while ((token = tks_json_stream_next(stream))->type == TKS_TOKEN_KEY) {
        event->path->len = prefix;
        tks_bytes_append(event->path, tks_token_text(token));
        token = tks_json_stream_next(stream);
        if (token->type == TKS_TOKEN_NUMBER) {
            add_field(event, tks_value_parse(tks_token_text(token), '.'));
        } else if (token->type == TKS_TOKEN_OBJECT && depth < MAX_FLATTENED_DEPTH) {
            tks_bytes_append(event->path, tks_text("."));
            if (!read_arguments(event, stream, depth + 1))
                return FALSE;
        } else if (!tks_token_is_scalar(token)) {
            if (!read_list(event->list, stream))
                return FALSE;
            add_field(event, tks_value_text((TksText){event->list->str, event->list->len}));
        } else if (token->type != TKS_TOKEN_NULL) {
            add_field(event, tks_value_text(tks_token_text(token)));
        }
    }
    return token->type == TKS_TOKEN_OBJECT_END;
}

/* A writer that has only doubles gives thread 1 as 1.0. */
static inline TksText read_id(const TksToken *token, char digits[TKS_WIDE_TEXT_SIZE])
{
    TksValue value;

    if (token->type != TKS_TOKEN_NUMBER)
        return tks_token_text(token);
    for (guint32 i = 0; i < token->length; i++)
        if (!g_ascii_isdigit(token->data[i]) &&
            (value = tks_value_parse(tks_token_text(token), '.')).type == TKS_VALUE_INT)
            return tks_text(tks_wide_to_text(value.integer, digits));
    return tks_token_text(token);
}

static inline gboolean read_member(TksChromeEvent *event, guint member, TksJsonStream *stream)
{
    const TksToken *token = tks_json_stream_current(stream);

    if (!tks_token_is_scalar(token))
        return tks_json_stream_skip(stream);
    if (member < TKS_N_MEMBERS && token->type != TKS_TOKEN_NULL) {
        gboolean is_id = member == TKS_MEMBER_PROCESS || member == TKS_MEMBER_THREAD ||
                         member == TKS_MEMBER_ID || member == TKS_MEMBER_BIND_ID;
        char digits[TKS_WIDE_TEXT_SIZE];

        event->members[member]->len = 0;
        tks_bytes_append(event->members[member],
                         is_id ? read_id(token, digits) : tks_token_text(token));
    }
    return TRUE;
}

static gboolean read_scoped_id(TksChromeEvent *event, TksJsonStream *stream)
{
    const TksToken *token;

    while ((token = tks_json_stream_next(stream))->type == TKS_TOKEN_KEY) {
        event->has_local_id = tks_token_is(token, "local");
        tks_json_stream_next(stream);
        if (!read_member(event, TKS_MEMBER_ID, stream))
            return FALSE;
    }
    return token->type == TKS_TOKEN_OBJECT_END;
}

gboolean tks_chrome_event_read(TksChromeEvent *event, TksJsonStream *stream)
{
    const TksToken *token;

    event->offset = tks_json_stream_offset(stream);
    event->has_local_id = FALSE;
    event->is_empty = TRUE;
    event->fields->len = 0;
    for (guint i = 0; i < TKS_N_MEMBERS; i++)
        event->members[i]->len = 0;
    while ((token = tks_json_stream_next(stream))->type == TKS_TOKEN_KEY) {
        guint member = classify(token);
        gboolean is_object = tks_json_stream_next(stream)->type == TKS_TOKEN_OBJECT;
        gboolean is_whole;

        event->is_empty = FALSE;
        event->path->len = 0;
        if (is_object && member == OTHER_ARGUMENTS)
            is_whole = read_arguments(event, stream, 0);
        else if (is_object && member == OTHER_SCOPED_ID)
            is_whole = read_scoped_id(event, stream);
        else
            is_whole = read_member(event, member, stream);
        if (!is_whole)
            return FALSE;
    }
    return token->type == TKS_TOKEN_OBJECT_END;
}
