#include "import/formats/perfetto/arguments.h"

#include <math.h>

/* Fields of DebugAnnotation. */
enum {
    NAME_ID = 1,
    BOOLEAN = 2,
    UNSIGNED = 3,
    SIGNED = 4,
    REAL = 5,
    TEXT = 6,
    POINTER = 7,
    OLDER_VALUE = 8,
    JSON = 9,
    NAME = 10,
    ENTRY = 11,
    ELEMENT = 12,
    TEXT_ID = 17,
};

/* Fields of the older NestedValue, whose keys and values are two lists. */
enum {
    OLDER_KEY = 2,
};

/* One message of either form. */
typedef struct {
    const TksSequence *sequence;
    TksWire wire;
    gboolean is_older;
    guint depth;
} Node;

void tks_perfetto_arguments_init(TksPerfettoArguments *arguments, TksCatalog *catalog,
                                 TksInterner *strings)
{
    *arguments = (TksPerfettoArguments){
        catalog, strings, {0}, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
}

void tks_perfetto_arguments_clear(TksPerfettoArguments *arguments)
{
    tks_int_map_clear(&arguments->field_names);
    g_string_free(arguments->fields, TRUE);
    g_string_free(arguments->path, TRUE);
    g_string_free(arguments->array, TRUE);
}

/* The current field's number in the newer form, or 0. */
static inline guint32 meaning_of(const Node *node)
{
    static const guint32 older[] = {[3] = ENTRY, ELEMENT, SIGNED, REAL, BOOLEAN, TEXT};

    if (!node->is_older)
        return node->wire.number;
    return node->wire.number < G_N_ELEMENTS(older) ? older[node->wire.number] : 0;
}

static gboolean enter(Node *node, Node *inner)
{
    *inner = (Node){node->sequence, tks_wire_enter(&node->wire),
                    node->is_older || node->wire.number == OLDER_VALUE, node->depth + 1};
    return inner->depth < TKS_PERFETTO_MAX_NESTING || tks_wire_break(&node->wire);
}

/* Missing if the current field holds no plain value. */
static inline TksValue read_value(const TksPerfettoArguments *arguments, const Node *node)
{
    guint64 value = node->wire.value;
    guint32 string;

    switch (meaning_of(node)) {
    case BOOLEAN:
        return tks_value_text(tks_text(value ? "true" : "false"));
    case UNSIGNED:
    case POINTER:
        return tks_value_uint(value);
    case SIGNED:
        return tks_value_int((gint64)value);
    case REAL:
        if (isfinite(tks_wire_double(value)))
            return tks_value_real(tks_wire_double(value));
        break;
    case TEXT:
    case JSON:
        return tks_value_text(node->wire.bytes);
    case TEXT_ID:
        string = tks_sequence_look_up(node->sequence, TKS_INTERNED_ARGUMENT_TEXT, value);
        if (string != TKS_NONE)
            return tks_value_text(tks_interner_get(arguments->strings, string));
        break;
    default:
        break;
    }
    return (TksValue){.type = TKS_VALUE_MISSING};
}

/* The number of its string, or TKS_NONE. */
static inline guint32 find_name(const TksPerfettoArguments *arguments, Node node)
{
    while (tks_wire_next(&node.wire)) {
        if (node.wire.number == NAME_ID)
            return tks_sequence_look_up(node.sequence, TKS_INTERNED_ARGUMENT_NAME, node.wire.value);
        if (node.wire.number == NAME)
            return tks_interner_add(arguments->strings, node.wire.bytes);
    }
    return TKS_NONE;
}

/* `keys` walks the entry's parent. */
static TksText name_entry(const TksPerfettoArguments *arguments, const Node *entry, TksWire *keys)
{
    guint32 name = entry->is_older ? TKS_NONE : find_name(arguments, *entry);

    while (entry->is_older && tks_wire_next(keys))
        if (keys->number == OLDER_KEY)
            return keys->bytes;
    return name == TKS_NONE ? tks_text("?") : tks_interner_get(arguments->strings, name);
}

static void append_as_text(const TksPerfettoArguments *arguments, Node node, GString *text)
{
    TksWire keys = node.wire;
    char closing = 0;
    Node inner;

    while (tks_wire_next(&node.wire) && text->len < TKS_MAX_FIELD_BYTES) {
        guint32 meaning = meaning_of(&node);
        TksValue value = read_value(arguments, &node);

        if (value.type != TKS_VALUE_MISSING) {
            g_autofree char *shown = tks_value_to_string(&value);

            g_string_append(text, shown);
        }
        if ((meaning != ENTRY && meaning != ELEMENT && meaning != OLDER_VALUE) ||
            !enter(&node, &inner))
            continue;
        if (meaning != OLDER_VALUE) {
            g_string_append(text, closing ? "," : meaning == ENTRY ? "{" : "[");
            closing = meaning == ENTRY ? '}' : ']';
        }
        if (meaning == ENTRY) {
            TksText name = name_entry(arguments, &inner, &keys);

            g_string_append_c(g_string_append_len(text, name.data, (gssize)name.length), ':');
        }
        append_as_text(arguments, inner, text);
    }
    if (closing)
        g_string_append_c(text, closing);
}

/* `name` is the number of the path's string while that is only the argument's own name. */
static inline void append_field(TksPerfettoArguments *arguments, guint32 name,
                                const TksValue *value)
{
    guint32 field = name == TKS_NONE ? TKS_NONE : tks_int_map_get(&arguments->field_names, name);

    if (field == TKS_NONE)
        field = tks_catalog_add_field(arguments->catalog,
                                      name == TKS_NONE
                                          ? (TksText){arguments->path->str, arguments->path->len}
                                          : tks_interner_get(arguments->strings, name));
    if (name != TKS_NONE)
        tks_int_map_set(&arguments->field_names, name, field);
    tks_fields_append(arguments->fields, field, value);
}

static void add_node(TksPerfettoArguments *arguments, Node node, guint32 name)
{
    GString *path = arguments->path;
    const Node whole = node;
    TksWire keys = node.wire;
    gsize length = path->len;
    Node inner;

    while (tks_wire_next(&node.wire) && arguments->fields->len <= TKS_MAX_FIELD_BYTES) {
        guint32 meaning = meaning_of(&node);
        TksValue value = read_value(arguments, &node);

        if (meaning == ELEMENT) {
            append_as_text(arguments, whole, g_string_truncate(arguments->array, 0));
            value = tks_value_text((TksText){arguments->array->str, arguments->array->len});
        }
        if (value.type != TKS_VALUE_MISSING) {
            append_field(arguments, name, &value);
            return;
        }
        if (meaning == OLDER_VALUE && enter(&node, &inner)) {
            add_node(arguments, inner, name);
        } else if (meaning == ENTRY && enter(&node, &inner)) {
            TksText key = name_entry(arguments, &inner, &keys);

            if (name != TKS_NONE)
                g_string_assign(path, tks_interner_get(arguments->strings, name).data);
            g_string_append_len(g_string_append_c(path, '.'), key.data, (gssize)key.length);
            add_node(arguments, inner, TKS_NONE);
            g_string_truncate(path, length);
        }
    }
}

void tks_perfetto_arguments_add(TksPerfettoArguments *arguments, const TksSequence *sequence,
                                TksWire annotation)
{
    Node node = {sequence, annotation, FALSE, 0};
    guint32 name = find_name(arguments, node);

    add_node(arguments, node,
             name != TKS_NONE ? name : tks_interner_add(arguments->strings, tks_text("?")));
}
