#include "model/records/condition.h"

#include "base/error.h"
#include "model/recording/selector.h"
#include "store/thread-state.h"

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
    int unit;

    condition->text = tks_text_dup(is_quoted ? (TksText){text.data + 1, text.length - 2} : text);
    condition->value = tks_value_text(tks_text(condition->text));
    if (is_quoted || text.length == 0)
        return TRUE;
    condition->value = tks_value_parse(tks_text(condition->text), '.');
    condition->is_time = tks_value_to_time(&condition->value, &condition->femtoseconds, &unit);
    if (condition->field.implied != TKS_IMPLIED_DURATION || condition->value.type != TKS_VALUE_TEXT)
        return TRUE;
    if (!tks_ticks_parse(condition->text, &recording->clock, &ticks, error))
        return FALSE;
    condition->value = tks_value_int((gint64)CLAMP(ticks, G_MININT64, G_MAXINT64));
    return TRUE;
}

/* Turns a task's name into the id that the field holds. */
static gboolean identify_task(const TksRecording *recording, TksCondition *condition,
                              GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autofree guint8 *lanes = NULL;
    guint32 found = TKS_NONE;

    if (condition->value.type != TKS_VALUE_TEXT || condition->field.name == TKS_NONE ||
        !tks_field_is_task(recording,
                           tks_interner_get(catalog->field_names, condition->field.name).data) ||
        !(lanes = tks_select_lanes(recording, condition->text, NULL)))
        return TRUE;
    for (guint32 lane = 0; lane < catalog->lanes->len; lane++) {
        gint64 id = tks_catalog_lane(catalog, lane)->thread_id;

        if (!lanes[lane] || id == TKS_NO_ID)
            continue;
        if (found != TKS_NONE || tks_find_task(recording, id % TKS_THREAD_ID_STEP) != lane)
            return tks_fail(error, TKS_ERROR_USAGE,
                            _("--where: “%s” fits several tasks, or one whose id others have had "
                              "too. Give the id instead."),
                            condition->text);
        found = lane;
        condition->value = tks_value_int(tks_own_id(tks_source_of_lane(catalog, lane), id));
        condition->accepted = condition->accepted ? condition->accepted : EQUAL;
    }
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
        TksCondition *added;

        if (!g_str_has_prefix(whole + at, operators[i].sign))
            continue;
        if (!tks_field_find(recording, name, &condition.field, error))
            return FALSE;
        g_array_append_val(conditions, condition);
        added = &g_array_index(conditions, TksCondition, conditions->len - 1);
        return set_value(recording, added,
                         tks_text_trim(tks_text(whole + at + strlen(operators[i].sign))), error) &&
               identify_task(recording, added, error);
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

/* Either as the value is shown, or as a plain number. */
static gboolean reads_as(const TksValue *value, const char *wanted, gboolean is_glob)
{
    g_autofree char *plain = tks_value_to_string(value);
    g_autofree char *shown = tks_value_is_number(value) ? tks_value_show(value) : NULL;

    if (is_glob)
        return g_pattern_match_simple(wanted, plain) ||
               (shown && g_pattern_match_simple(wanted, shown));
    return g_str_equal(wanted, shown ? shown : plain) ||
           (tks_value_identity(value).type != TKS_VALUE_TEXT && g_str_equal(wanted, plain));
}

static gboolean accepts(const TksCondition *condition, int order)
{
    return (condition->accepted & (order < 0 ? LESS : order > 0 ? GREATER : EQUAL)) != 0;
}

gboolean tks_condition_holds(const TksCondition *condition, const TksValue *value)
{
    const TksValue *wanted = &condition->value;
    TksWide time;
    int unit;

    if (value->type == TKS_VALUE_MISSING)
        return FALSE;
    if (condition->accepted == 0)
        return reads_as(value, condition->text, TRUE);
    if (condition->is_time && tks_value_to_time(value, &time, &unit))
        return accepts(condition,
                       (time > condition->femtoseconds) - (time < condition->femtoseconds));
    /* A thread or a lane may be called "7". */
    if (tks_value_is_number(value) != tks_value_is_number(wanted) ||
        (condition->is_time && value->type == TKS_VALUE_TEXT))
        return reads_as(value, condition->text, FALSE) ? accepts(condition, 0)
                                                       : condition->accepted == (LESS | GREATER);
    return accepts(condition, tks_value_compare(value, wanted));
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
