#include "model/records/condition.h"

#include "base/error.h"

enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
};

static const struct {
    const char *sign;
    guint accepted;
} operators[] = {
    {"==", EQUAL}, {"!=", LESS | GREATER}, {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL},
    {"<", LESS},   {">", GREATER},         {"=", EQUAL},         {"~", 0},
};

static void clear_condition(gpointer condition)
{
    g_free(((TksCondition *)condition)->text);
}

static gboolean set_value(const TksRecording *recording, TksCondition *condition, TksText text,
                          GError **error)
{
    gboolean is_quoted = text.length >= 2 && strchr("\"'", text.data[0]) &&
                         text.data[text.length - 1] == text.data[0];
    TksWide ticks = 0;

    condition->text = tks_text_dup(is_quoted ? (TksText){text.data + 1, text.length - 2} : text);
    condition->value = tks_value_text(tks_text(condition->text));
    if (is_quoted || text.length == 0)
        return TRUE;
    condition->value = tks_value_parse(tks_text(condition->text), '.');
    if (condition->field.implied != TKS_IMPLIED_DURATION || condition->value.type != TKS_VALUE_TEXT)
        return TRUE;
    if (!tks_ticks_parse(condition->text, &recording->clock, &ticks, error))
        return FALSE;
    condition->value = tks_value_int((gint64)CLAMP(ticks, G_MININT64, G_MAXINT64));
    return TRUE;
}

static gboolean parse_condition(const TksRecording *recording, TksText text, GArray *conditions,
                                GError **error)
{
    g_autofree char *whole = tks_text_dup(text);
    g_autofree char *shown = tks_text_excerpt(text);
    gsize at = strcspn(whole, "=!<>~");
    g_autofree char *name = g_strstrip(g_strndup(whole, at));

    for (guint i = 0; *name && i < G_N_ELEMENTS(operators); i++) {
        TksCondition condition = {.accepted = operators[i].accepted};

        if (!g_str_has_prefix(whole + at, operators[i].sign))
            continue;
        if (!tks_field_find(recording, name, &condition.field, error))
            return FALSE;
        g_array_append_val(conditions, condition);
        return set_value(recording, &g_array_index(conditions, TksCondition, conditions->len - 1),
                         tks_text_trim(tks_text(whole + at + strlen(operators[i].sign))), error);
    }
    return tks_fail(error, TKS_ERROR_USAGE,
                    _("--where: “%s” is not a field, one of == != < <= > >= ~, and a value."),
                    shown);
}

/* Up to the next semicolon that is not within a quoted value. */
static gsize item_length(const char *list)
{
    gsize at = strcspn(list, "=!<>~;");
    const char *close;

    at += strspn(list + at, "=!<>~ \t");
    if ((list[at] == '"' || list[at] == '\'') && (close = strchr(list + at + 1, list[at])))
        at = (gsize)(close - list);
    return at + strcspn(list + at, ";");
}

GArray *tks_conditions_parse(const TksRecording *recording, const char *list, GError **error)
{
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(TksCondition));

    g_array_set_clear_func(conditions, clear_condition);
    for (const char *at = list; at && *at; at += *at == ';') {
        gsize length = item_length(at);
        TksText item = tks_text_trim((TksText){at, length});

        if (item.length > 0 && !parse_condition(recording, item, conditions, error))
            return NULL;
        at += length;
    }
    if (conditions->len > TKS_MAX_CONDITIONS) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_LIMIT, _("At most %d conditions can be given."),
                    TKS_MAX_CONDITIONS);
        return NULL;
    }
    return g_steal_pointer(&conditions);
}

gboolean tks_condition_holds(const TksCondition *condition, const TksValue *value)
{
    TksValue wanted = condition->value;
    int order;

    if (value->type == TKS_VALUE_MISSING)
        return FALSE;
    if (condition->accepted == 0) {
        g_autofree char *text = tks_value_to_string(value);

        return g_pattern_match_simple(condition->text, text);
    }
    if (tks_value_is_number(value) != tks_value_is_number(&wanted)) {
        g_autofree char *text = tks_value_to_string(value);

        /* A thread or a lane may be called "7". */
        return g_str_equal(text, condition->text) ? (condition->accepted & EQUAL) != 0
                                                  : condition->accepted == (LESS | GREATER);
    }
    order = tks_value_compare(value, &wanted);
    return (condition->accepted & (order < 0 ? LESS : order > 0 ? GREATER : EQUAL)) != 0;
}

gboolean tks_conditions_hold(GArray *conditions, TksFieldReader *reader, const TksRecord *record)
{
    for (guint i = 0; i < conditions->len; i++) {
        const TksCondition *condition = &g_array_index(conditions, TksCondition, i);
        TksValue value = tks_field_reader_get(reader, record, condition->field);

        if (!tks_condition_holds(condition, &value))
            return FALSE;
    }
    return TRUE;
}

gboolean tks_conditions_need_fields(GArray *conditions)
{
    for (guint i = 0; i < conditions->len; i++)
        if (tks_field_is_stored(g_array_index(conditions, TksCondition, i).field))
            return TRUE;
    return FALSE;
}
