#include "model/pairing/keys.h"

#define IS_LISTED ((guint64)1 << 63)

enum {
    SPARE_KEYS = 1 << 16
};

struct TksKeys {
    const TksPairPlan *plan;
    TksInterner *listed;
    GString *bytes;
};

TksKeys *tks_keys_new(const TksPairPlan *plan)
{
    return g_memdup2(&(TksKeys){plan, tks_interner_new(), g_string_new(NULL)}, sizeof(TksKeys));
}

void tks_keys_free(TksKeys *keys)
{
    tks_interner_free(keys->listed);
    g_string_free(keys->bytes, TRUE);
    g_free(keys);
}

/* pandas writes 7 as "7.0" in a column that has empty cells. */
static gboolean is_integer_from_a_real_column(const TksValue *value)
{
    TksText spelling = tks_value_spelling(value);

    return value->type == TKS_VALUE_INT && spelling.length > 2 &&
           memcmp(spelling.data + spelling.length - 2, ".0", 2) == 0;
}

/* An integer of up to 63 bits is its own key. Anything else is listed. */
guint64 tks_keys_number(TksKeys *keys, const TksRecord *record, const TksValue *value)
{
    const TksPairPlan *plan = keys->plan;
    gboolean is_idle = plan->key_is_thread && value->type == TKS_VALUE_INT && value->integer == 0;
    guint32 prefix[] = {value->type, is_idle ? record->cpu : 0,
                        plan->within_lanes ? record->lane : 0};
    GString *bytes = keys->bytes;

    if (G_UNLIKELY(value->spelling_length > 0)) {
        TksValue identity = is_integer_from_a_real_column(value) ? tks_value_int(value->integer)
                                                                 : tks_value_identity(value);

        return tks_keys_number(keys, record, &identity);
    }
    if (value->type == TKS_VALUE_INT && value->integer >= 0 && !is_idle && !plan->within_lanes)
        return value->large;
    if (value->type == TKS_VALUE_REAL && value->real > -0x1p63 && value->real < 0x1p63 &&
        value->real == (double)(gint64)value->real) {
        TksValue whole = tks_value_int((gint64)value->real);

        return tks_keys_number(keys, record, &whole);
    }
    g_string_append_len(g_string_truncate(bytes, 0), (const char *)prefix, sizeof prefix);
    if (value->type == TKS_VALUE_TEXT)
        g_string_append_len(bytes, value->text.data, (gssize)value->text.length);
    else
        g_string_append_len(bytes, (const char *)&value->large, sizeof value->large);
    return IS_LISTED | tks_interner_add(keys->listed, (TksText){bytes->str, bytes->len});
}

guint64 tks_keys_carry_over(TksKeys *keys, const TksKeys *from, guint64 number)
{
    return number & IS_LISTED
               ? IS_LISTED |
                     tks_interner_add(keys->listed, tks_interner_get(from->listed, (guint32)number))
               : number;
}

void tks_keys_forget_unused(TksKeys *keys, TksIntMap *in_use)
{
    g_autoptr(TksInterner) old = NULL;
    g_auto(TksIntMap) used = {0};

    if (tks_interner_count(keys->listed) < 2 * (guint64)in_use->count + SPARE_KEYS)
        return;
    old = keys->listed;
    used = *in_use;
    keys->listed = tks_interner_new();
    *in_use = (TksIntMap){0};
    for (gsize i = 0; used.slots && i <= used.mask; i++) {
        TksIntMapSlot slot = used.slots[i];

        if (slot.value != TKS_NONE)
            tks_int_map_set(in_use, tks_keys_carry_over(keys, &(TksKeys){.listed = old}, slot.key),
                            slot.value);
    }
}
