#include "store/fields.h"

#include "store/tagged.h"

#include <math.h>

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

    tks_fields_append(fields, TKS_SPELLING_NAME, &text);
    if ((comma = memchr(fields->str + fields->len - spelling.length, ',', spelling.length)))
        *comma = '.';
}

void tks_fields_append(GString *fields, guint32 name, const TksValue *value)
{
    gsize text_length = value->type == TKS_VALUE_TEXT ? value->text.length : 0;
    gsize at = fields->len;

    if (value->type == TKS_VALUE_MISSING)
        return;
    if (at + TKS_TAGGED_HEADER + text_length >= fields->allocated_len)
        g_string_set_size(fields, at + TKS_TAGGED_HEADER + text_length);
    fields->len = at + TKS_TAGGED_HEADER + text_length;
    tks_tagged_store((guint8 *)fields->str + at, tks_tag(name, value->type),
                     value->type == TKS_VALUE_TEXT ? text_length : value->large);
    if (text_length > 0)
        memcpy(fields->str + at + TKS_TAGGED_HEADER, value->text.data, text_length);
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
    for (gsize at = 0; at + TKS_TAGGED_HEADER <= fields->len;) {
        guint8 *header = (guint8 *)fields->str + at;
        guint64 word;
        guint32 tag;

        tks_tagged_load(header, &tag, &word);
        if (tks_tag_name(tag) < n_names)
            tks_tagged_store(header, tks_tag(names[tks_tag_name(tag)], tks_tag_type(tag)), word);
        at +=
            TKS_TAGGED_HEADER + (tks_tag_type(tag) == TKS_VALUE_TEXT ? MIN(word, fields->len) : 0);
    }
}

static inline void take_spelling(TksFields *fields, TksValue *value)
{
    const guint8 *at = fields->bytes + fields->position;
    gsize left = fields->size - fields->position;
    guint64 length;
    guint32 tag;

    if (left < TKS_TAGGED_HEADER)
        return;
    tks_tagged_load(at, &tag, &length);
    if (tag != tks_tag(TKS_SPELLING_NAME, TKS_VALUE_TEXT) || length > left - TKS_TAGGED_HEADER)
        return;
    value->spelling = (const char *)at + TKS_TAGGED_HEADER;
    value->spelling_length = (guint32)length;
    fields->position += TKS_TAGGED_HEADER + length;
}

static inline gboolean next_tagged(TksFields *fields, guint32 *name, TksValue *value)
{
    const guint8 *at = fields->bytes + fields->position;
    gsize left = fields->size - fields->position;
    guint32 tag;

    if (left < TKS_TAGGED_HEADER)
        return FALSE;
    tks_tagged_load(at, &tag, &value->large);
    *name = tks_tag_name(tag);
    value->type = tks_tag_type(tag);
    value->spelling_length = 0;
    fields->position += TKS_TAGGED_HEADER;
    if (value->type != TKS_VALUE_TEXT) {
        take_spelling(fields, value);
        return value->type == TKS_VALUE_INT || value->type == TKS_VALUE_UINT ||
               (value->type == TKS_VALUE_REAL && isfinite(value->real));
    }
    if (value->large > left - TKS_TAGGED_HEADER)
        return FALSE;
    value->text = (TksText){(const char *)at + TKS_TAGGED_HEADER, value->large};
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

static TksValue read_any_slot(const TksFields *fields, const TksSlot *slot, GString *buffer)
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

/* Nearly every key of a kernel's record is such an integer. */
static inline TksValue read_slot(const TksFields *fields, const TksSlot *slot, GString *buffer)
{
    if (slot->type == TKS_SLOT_SIGNED && slot->place == TKS_PLACE_FIXED && slot->size == 4 &&
        !slot->mask && (gsize)slot->offset + 4 <= fields->size)
        return return_integer(
            (gint32)load_integer(fields->bytes + slot->offset, 4, fields->layout->big_endian));
    return read_any_slot(fields, slot, buffer);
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

/* Moves on to the next tagged value whose name is among `names`, and returns that name's index, or
 * `n_names` at the end. */
static inline guint seek_tagged(TksFields *fields, const guint32 *names, guint n_names)
{
    for (gsize at = fields->position; fields->size - at >= TKS_TAGGED_HEADER;) {
        guint64 word;
        guint32 tag;

        tks_tagged_load(fields->bytes + at, &tag, &word);
        fields->position = at;
        for (guint i = 0; i < n_names; i++)
            if (tks_tag_name(tag) == names[i])
                return i;
        at += TKS_TAGGED_HEADER;
        if (tks_tag_type(tag) == TKS_VALUE_TEXT)
            at += MIN(word, fields->size - at);
    }
    return n_names;
}

TksValue tks_fields_get(const TksFields *fields, guint32 name, GString *buffer)
{
    TksFields rest = *fields;
    TksValue value;

    if (fields->layout) {
        for (guint i = 0; i < fields->layout->slots->len; i++) {
            const TksSlot *slot = &g_array_index(fields->layout->slots, TksSlot, i);

            if (slot->name == name)
                return read_slot(fields, slot, buffer);
        }
    } else if (seek_tagged(&rest, &name, 1) == 0 && next_tagged(&rest, &name, &value)) {
        if (value.type == TKS_VALUE_INT && value.spelling_length == 0)
            return return_integer(value.integer);
        return value;
    }
    return (TksValue){.type = TKS_VALUE_MISSING};
}

void tks_fields_get_several(const TksFields *fields, const guint32 *names, guint n_names,
                            GString *buffer, TksValue *values)
{
    TksFields rest = *fields;
    TksValue repeated;
    guint32 name;

    for (guint i = 0; i < n_names; i++)
        values[i] = fields->layout ? tks_fields_get(fields, names[i], buffer)
                                   : (TksValue){.type = TKS_VALUE_MISSING};
    for (guint i; !fields->layout && (i = seek_tagged(&rest, names, n_names)) < n_names;) {
        TksValue *value = values[i].type == TKS_VALUE_MISSING ? &values[i] : &repeated;

        if (!next_tagged(&rest, &name, value)) {
            value->type = TKS_VALUE_MISSING;
            return;
        }
    }
}
