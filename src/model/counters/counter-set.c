#include "model/counters/counter-set.h"

#include <math.h>

TksCounterSet *tks_counter_set_new(void)
{
    TksCounterSet *set = g_new0(TksCounterSet, 1);

    set->counters = g_array_new(FALSE, FALSE, sizeof(TksCounter));
    return set;
}

void tks_counter_set_free(TksCounterSet *set)
{
    g_array_unref(set->counters);
    tks_int_map_clear(&set->index_of);
    g_free(set);
}

TksCounter *tks_counter_set_get(TksCounterSet *set, guint32 event)
{
    guint32 index = tks_int_map_get(&set->index_of, event);

    if (index == TKS_NONE) {
        index = set->counters->len;
        g_array_append_vals(set->counters, &(TksCounter){.event = event}, 1);
        tks_int_map_set(&set->index_of, event, index);
    }
    return &g_array_index(set->counters, TksCounter, index);
}

double tks_counter_set_ipc(const TksCounterSet *set)
{
    const TksCounter *busiest = NULL;

    for (guint i = 0; i < set->counters->len; i++) {
        const TksCounter *counter = &g_array_index(set->counters, TksCounter, i);

        if (!busiest || counter->cycles > busiest->cycles)
            busiest = counter;
    }
    return busiest ? tks_counter_ipc(busiest) : NAN;
}

void tks_counter_add(TksCounter *counter, const TksValue *value)
{
    if (!tks_value_is_number(value)) {
        counter->missing++;
        return;
    }
    if (counter->count == 0 || tks_value_compare(value, &counter->min) < 0)
        counter->min = *value;
    if (counter->count++ == 0 || tks_value_compare(value, &counter->max) > 0)
        counter->max = *value;
    if (value->type == TKS_VALUE_REAL) {
        counter->has_reals = TRUE;
        counter->real_total += value->real;
    } else {
        counter->whole_total +=
            value->type == TKS_VALUE_INT ? (TksWide)value->integer : value->large;
    }
}

double tks_counter_real_total(const TksCounter *counter)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double total = (double)(counter->real_total + (long double)counter->whole_total);

    if (counter->count == 0)
        return NAN;
    return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", total), NULL);
}

double tks_counter_mean(const TksCounter *counter)
{
    long double total = counter->real_total + (long double)counter->whole_total;

    return counter->count > 0 ? (double)(total / counter->count) : NAN;
}

double tks_counter_ipc(const TksCounter *counter)
{
    return counter->cycles > 0 ? (double)(counter->instructions / counter->cycles) : NAN;
}

/* What surrounds the word: the topic, the PMU and the modifiers. NULL for any other counter. */
static char *find_family(GRegex *names, const TksEventName *name, TksCounterSort *sort)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *word = NULL;

    if (!g_regex_match(names, name->name, 0, &match))
        return NULL;
    word = g_match_info_fetch(match, 2);
    *sort = g_ascii_tolower(word[0]) == 'c' ? TKS_COUNTER_CYCLES : TKS_COUNTER_INSTRUCTIONS;
    g_free(word);
    word = g_match_info_expand_references(match, "\\1\\3", NULL);
    return g_strconcat(name->topic, "\n", word, NULL);
}

TksCounterRole *tks_counter_roles(const TksRecording *recording)
{
    const TksCatalog *catalog = recording->catalog;
    TksCounterRole *roles = g_new0(TksCounterRole, catalog->events->len + 1);
    g_autoptr(GRegex) names = g_regex_new("^(.*[/.]|)(?:cpu[-_ ])?(cycles|instructions)([/:].*|)$",
                                          G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GHashTable) first_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);
        TksCounterRole *role = &roles[stream->event];
        TksCounterRole *other;
        char *family;

        if (stream->kind != TKS_KIND_COUNTER || role->sort != TKS_COUNTER_NONE)
            continue;
        *role = (TksCounterRole){TKS_COUNTER_PLAIN, TKS_NONE};
        if (g_strcmp0(tks_catalog_event(catalog, stream->event)->unit, "level") == 0)
            role->sort = TKS_COUNTER_LEVEL;
        if (!(family = find_family(names, &recording->event_names[stream->event], &role->sort)))
            continue;
        other = g_hash_table_lookup(first_of, family);
        g_hash_table_insert(first_of, family, other ? other : role);
        if (other && other->sort != role->sort && other->partner == TKS_NONE) {
            other->partner = stream->event;
            role->partner = (guint32)(other - roles);
        }
    }
    return roles;
}

gboolean tks_counters_are_amounts(const TksRecording *recording)
{
    static const char *const formats[] = {"perf-stat", "acl-json", NULL};

    return recording->catalog->is_end_to_end ||
           g_strv_contains(formats, recording->catalog->format);
}
