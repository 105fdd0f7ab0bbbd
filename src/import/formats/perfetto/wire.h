/* Walks the fields of a protobuf message, trusting no length. */
#pragma once

#include "base/text.h"

typedef enum {
    TKS_WIRE_VARINT = 0,
    TKS_WIRE_FIXED64 = 1,
    TKS_WIRE_BYTES = 2,
    TKS_WIRE_FIXED32 = 5,
} TksWireType;

/* The walk, and the field that it has reached. */
typedef struct {
    guint32 number;
    TksWireType type;
    guint64 value; /* 0 for bytes */
    TksText bytes; /* empty for a number */

    const guint8 *at;
    const guint8 *end;
    gboolean *is_damaged; /* set where the walk ends before the message does */
} TksWire;

static inline TksWire tks_wire(TksText message, gboolean *is_damaged)
{
    const guint8 *at = (const guint8 *)(message.data ? message.data : "");

    return (TksWire){.at = at, .end = at + message.length, .is_damaged = is_damaged};
}

/* A walk over the current field's message, or over its packed numbers. */
static inline TksWire tks_wire_enter(const TksWire *wire)
{
    return tks_wire(wire->bytes, wire->is_damaged);
}

static inline gboolean tks_wire_break(TksWire *wire)
{
    wire->at = wire->end;
    *wire->is_damaged = TRUE;
    return FALSE;
}

static inline gboolean tks_wire_take_varint(TksWire *wire, guint64 *value)
{
    guint64 sum = 0;

    for (guint shift = 0; wire->at < wire->end && shift < 64; shift += 7) {
        guint8 byte = *wire->at++;

        sum |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *value = sum;
            return TRUE;
        }
    }
    return tks_wire_break(wire);
}

static inline gboolean tks_wire_take_fixed(TksWire *wire, gsize size, guint64 *value)
{
    if (size > (gsize)(wire->end - wire->at))
        return tks_wire_break(wire);
    *value = 0;
    memcpy(value, wire->at, size);
    *value = GUINT64_FROM_LE(*value);
    wire->at += size;
    return TRUE;
}

G_ALWAYS_INLINE static inline gboolean tks_wire_next(TksWire *wire)
{
    guint64 key, length;

    if (wire->at == wire->end || !tks_wire_take_varint(wire, &key))
        return FALSE;
    if (key < 8 || key > G_MAXUINT32)
        return tks_wire_break(wire);
    wire->number = (guint32)(key >> 3);
    wire->type = (TksWireType)(key & 7);
    wire->bytes = (TksText){"", 0};
    switch (wire->type) {
    case TKS_WIRE_VARINT:
        return tks_wire_take_varint(wire, &wire->value);
    case TKS_WIRE_FIXED64:
        return tks_wire_take_fixed(wire, 8, &wire->value);
    case TKS_WIRE_FIXED32:
        return tks_wire_take_fixed(wire, 4, &wire->value);
    case TKS_WIRE_BYTES:
        if (!tks_wire_take_varint(wire, &length) || length > (gsize)(wire->end - wire->at))
            break;
        wire->value = 0;
        wire->bytes = (TksText){(const char *)wire->at, length};
        wire->at += length;
        return TRUE;
    }
    return tks_wire_break(wire);
}

/* Appends the current field to an array of guint64: its one number, or its packed ones of `type`.
 */
static inline void tks_wire_append_numbers(const TksWire *wire, TksWireType type, GArray *numbers)
{
    TksWire packed = tks_wire_enter(wire);
    guint count = numbers->len;

    g_array_set_size(numbers, count + (guint)MAX(wire->bytes.length, 1));
    if (wire->type != TKS_WIRE_BYTES)
        g_array_index(numbers, guint64, count++) = wire->value;
    for (guint64 number; packed.at < packed.end &&
                         (type == TKS_WIRE_VARINT ? tks_wire_take_varint(&packed, &number)
                                                  : tks_wire_take_fixed(&packed, 8, &number));)
        g_array_index(numbers, guint64, count++) = number;
    g_array_set_size(numbers, count);
}

static inline double tks_wire_double(guint64 bits)
{
    double real;

    memcpy(&real, &bits, sizeof real);
    return real;
}
