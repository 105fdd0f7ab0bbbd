#include "store/fields.h"

#include <math.h>

/* A tagged value is a u32 of name and type, then a u64: the number, or the text's length. A
 * number's spelling follows it as a text whose name no catalog has. */
#define SPELLING_NAME (G_MAXUINT32 >> TYPE_BITS)

enum {
    TYPE_BITS = 3,
    TAG_SIZE = 4,
    HEADER_SIZE = TAG_SIZE + 8,
};

static void clear_slot(gpointer slot)
{
    g_strfreev(((TksSlot *)slot)->labels);
}

TksLayout *tks_layout_new(gboolean big_endian)
{
    TksLayout *layout = g_new(TksLayout, 1);

    layout->big_endian = big_endian;
    layout->slots = g_array_new(FALSE, FALSE, sizeof(TksSlot));
    g_array_set_clear_func(layout->slots, clear_slot);
    return layout;
}

void tks_layout_free(TksLayout *layout)
{
    g_array_unref(layout->slots);
    g_free(layout);
}

/* With a point for a decimal comma, so that both kinds of table give the same names. */
static void append_spelling(GString *fields, TksText spelling)
{
    TksValue text = tks_value_text(spelling);
    char *comma;

    tks_fields_append(fields, SPELLING_NAME, &text);
    if ((comma = memchr(fields->str + fields->len - spelling.length, ',', spelling.length)))
        *comma = '.';
}

void tks_fields_append(GString *fields, guint32 name, const TksValue *value)
{
    gsize text_length = value->type == TKS_VALUE_TEXT ? value->text.length : 0;
    guint32 tag = GUINT32_TO_LE(name << TYPE_BITS | value->type);
    gsize at = fields->len;
    guint64 word;

    if (value->type == TKS_VALUE_MISSING)
        return;
    word = GUINT64_TO_LE(value->type == TKS_VALUE_TEXT ? text_length : value->large);
    if (at + HEADER_SIZE + text_length >= fields->allocated_len)
        g_string_set_size(fields, at + HEADER_SIZE + text_length);
    fields->len = at + HEADER_SIZE + text_length;
    memcpy(fields->str + at, &tag, sizeof tag);
    memcpy(fields->str + at + TAG_SIZE, &word, sizeof word);
    if (text_length > 0)
        memcpy(fields->str + at + HEADER_SIZE, value->text.data, text_length);
    if (value->spelling_length > 0)
        append_spelling(fields, tks_value_spelling(value));
}

static inline guint64 load_integer(const guint8 *bytes, gsize size, gboolean big_endian)
{
    guint64 word = 0;
    guint32 half;

    if (size == sizeof word) {
        memcpy(&word, bytes, sizeof word);
        return big_endian ? GUINT64_FROM_BE(word) : GUINT64_FROM_LE(word);
    }
    if (size == sizeof half) {
        memcpy(&half, bytes, sizeof half);
        return big_endian ? GUINT32_FROM_BE(half) : GUINT32_FROM_LE(half);
    }
    for (gsize i = 0; i < size; i++)
        word = word << 8 | bytes[big_endian ? i : size - 1 - i];
    return word;
}

void tks_fields_rename(GString *fields, const guint32 *names, guint n_names)
{
    for (gsize at = 0; at + HEADER_SIZE <= fields->len;) {
        guint8 *header = (guint8 *)fields->str + at;
        guint32 tag = (guint32)load_integer(header, TAG_SIZE, FALSE);
        guint32 type = tag & ((1 << TYPE_BITS) - 1);
        guint64 length = type == TKS_VALUE_TEXT ? load_integer(header + TAG_SIZE, 8, FALSE) : 0;

        if (tag >> TYPE_BITS < n_names) {
            tag = GUINT32_TO_LE(names[tag >> TYPE_BITS] << TYPE_BITS | type);
            memcpy(header, &tag, sizeof tag);
        }
        at += HEADER_SIZE + MIN(length, fields->len);
    }
}

static inline void take_spelling(TksFields *fields, TksValue *value)
{
    const guint8 *at = fields->bytes + fields->position;
    gsize left = fields->size - fields->position;
    guint64 length;

    if (left < HEADER_SIZE ||
        load_integer(at, TAG_SIZE, FALSE) != (SPELLING_NAME << TYPE_BITS | TKS_VALUE_TEXT) ||
        (length = load_integer(at + TAG_SIZE, 8, FALSE)) > left - HEADER_SIZE)
        return;
    value->spelling = (const char *)at + HEADER_SIZE;
    value->spelling_length = (guint32)length;
    fields->position += HEADER_SIZE + length;
}

static gboolean next_tagged(TksFields *fields, guint32 *name, TksValue *value)
{
    const guint8 *at = fields->bytes + fields->position;
    gsize left = fields->size - fields->position;
    guint32 tag;

    if (left < HEADER_SIZE)
        return FALSE;
    tag = (guint32)load_integer(at, TAG_SIZE, FALSE);
    *name = tag >> TYPE_BITS;
    value->type = tag & ((1 << TYPE_BITS) - 1);
    value->large = load_integer(at + TAG_SIZE, 8, FALSE);
    value->spelling_length = 0;
    fields->position += HEADER_SIZE;
    if (value->type != TKS_VALUE_TEXT) {
        take_spelling(fields, value);
        return value->type == TKS_VALUE_INT || value->type == TKS_VALUE_UINT ||
               (value->type == TKS_VALUE_REAL && isfinite(value->real));
    }
    if (value->large > left - HEADER_SIZE)
        return FALSE;
    value->text = (TksText){(const char *)at + HEADER_SIZE, value->large};
    fields->position += value->text.length;
    return TRUE;
}

static gboolean locate(const TksFields *fields, const TksSlot *slot, gsize *offset, gsize *size)
{
    *offset = slot->offset;
    *size = slot->size;
    if (*offset > fields->size)
        return FALSE;
    if (slot->place == TKS_PLACE_REST) {
        *size = fields->size - *offset;
    } else if (slot->place != TKS_PLACE_FIXED) {
        guint64 location;

        if (fields->size - *offset < 4)
            return FALSE;
        location = load_integer(fields->bytes + *offset, 4, fields->layout->big_endian);
        *offset = (location & 0xffff) + (slot->place == TKS_PLACE_RELATIVE ? *offset + 4 : 0);
        *size = location >> 16;
    }
    return *offset + *size <= fields->size;
}

/* tks_value_int() goes through a temporary, whose copy waits for the stores of its parts. This
 * writes straight to the caller's result. */
G_GNUC_NO_INLINE static TksValue return_integer(gint64 integer)
{
    TksValue value;

    value.type = TKS_VALUE_INT;
    value.spelling_length = 0;
    value.integer = integer;
    value.spelling = NULL;
    return value;
}

static TksValue read_integer(const TksSlot *slot, guint64 word, gsize size)
{
    guint64 sign = (guint64)1 << (8 * size - 1);

    if (slot->mask)
        word = (word & slot->mask) >> __builtin_ctzll(slot->mask);
    else if (slot->type == TKS_SLOT_SIGNED)
        return return_integer((gint64)((word ^ sign) - sign));
    if (slot->labels && word < g_strv_length(slot->labels))
        return tks_value_text(tks_text(slot->labels[word]));
    return tks_value_uint(word);
}

static TksValue read_array(const TksFields *fields, const TksSlot *slot, const guint8 *bytes,
                           gsize size, GString *buffer)
{
    gsize step = CLAMP(slot->element_size, 1, 8);

    g_string_truncate(buffer, 0);
    for (gsize at = 0; at + step <= size; at += step)
        g_string_append_printf(buffer, "%s%" G_GINT64_MODIFIER "x", at ? ", " : "",
                               load_integer(bytes + at, step, fields->layout->big_endian));
    return tks_value_text((TksText){buffer->str, buffer->len});
}

static TksValue read_slot(const TksFields *fields, const TksSlot *slot, GString *buffer)
{
    const guint8 *bytes;
    gsize offset, size;

    if (!fields->bytes || !locate(fields, slot, &offset, &size))
        return (TksValue){.type = TKS_VALUE_MISSING};
    bytes = fields->bytes + offset;
    if (slot->type == TKS_SLOT_CHARS) {
        size = strnlen((const char *)bytes, size);
        size -= size > 0 && bytes[size - 1] == '\n';
        return tks_value_text((TksText){(const char *)bytes, size});
    }
    if (slot->type == TKS_SLOT_ARRAY || size == 0 || size > 8)
        return read_array(fields, slot, bytes, size, buffer);
    return read_integer(slot, load_integer(bytes, size, fields->layout->big_endian), size);
}

gboolean tks_fields_next(TksFields *fields, GString *buffer, guint32 *name, TksValue *value)
{
    if (!fields->layout)
        return fields->size > 0 && next_tagged(fields, name, value);
    while (fields->position < fields->layout->slots->len) {
        const TksSlot *slot = &g_array_index(fields->layout->slots, TksSlot, fields->position++);

        *name = slot->name;
        *value = read_slot(fields, slot, buffer);
        if (value->type != TKS_VALUE_MISSING)
            return TRUE;
    }
    return FALSE;
}

TksValue tks_fields_get(const TksFields *fields, guint32 name, GString *buffer)
{
    TksFields rest = *fields;
    TksValue value;
    guint32 found;

    for (guint i = 0; fields->layout && i < fields->layout->slots->len; i++) {
        const TksSlot *slot = &g_array_index(fields->layout->slots, TksSlot, i);

        if (slot->name == name)
            return read_slot(fields, slot, buffer);
    }
    while (!fields->layout && rest.size > 0 && next_tagged(&rest, &found, &value))
        if (found == name && value.type == TKS_VALUE_INT && value.spelling_length == 0)
            return return_integer(value.integer);
        else if (found == name)
            return value;
    return (TksValue){.type = TKS_VALUE_MISSING};
}
