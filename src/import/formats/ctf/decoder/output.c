#include "import/formats/ctf/decoder/output.h"

#include "base/int-map.h"
#include "store/fields.h"

#include <math.h>
#include <unistd.h>

enum {
    MAX_ARRAY_TEXT = 64 << 10,
};

struct TksCtfOutput {
    TksIntMap classes; /* both by the address of the library's class */
    TksIntMap fields;
    guint64 cpu;
    GString *body;
    GString *array;
};

static char pending[64 << 10];
static gsize n_pending;

/* The way from a field up to its scope. */
typedef struct Path {
    const struct Path *parent;
    const bt_field_class *structure;
    guint64 member;
} Path;

TksCtfOutput *tks_ctf_output_new(void)
{
    TksCtfOutput *output = g_new0(TksCtfOutput, 1);

    output->body = g_string_new(NULL);
    output->array = g_string_new(NULL);
    return output;
}

void tks_ctf_output_free(TksCtfOutput *output)
{
    tks_int_map_clear(&output->classes);
    tks_int_map_clear(&output->fields);
    g_string_free(output->body, TRUE);
    g_string_free(output->array, TRUE);
    g_free(output);
}

static void write_all(TksText bytes)
{
    while (bytes.length > 0) {
        gssize written = write(STDOUT_FILENO, bytes.data, bytes.length);

        if (written <= 0)
            _exit(EXIT_FAILURE);
        bytes = (TksText){bytes.data + written, bytes.length - (gsize)written};
    }
}

void tks_ctf_flush(void)
{
    write_all((TksText){pending, n_pending});
    n_pending = 0;
}

static void send_bytes(TksText bytes)
{
    if (bytes.length > sizeof pending - n_pending)
        tks_ctf_flush();
    if (bytes.length > sizeof pending) {
        write_all(bytes);
    } else {
        memcpy(pending + n_pending, bytes.data, bytes.length);
        n_pending += bytes.length;
    }
}

static void send_message(TksCtfMessage message, TksText body)
{
    message.size = (guint32)MIN(body.length, TKS_CTF_MAX_BODY);
    send_bytes((TksText){(const char *)&message, sizeof message});
    send_bytes((TksText){body.data, message.size});
}

void tks_ctf_send_text(TksCtfMessageType type, guint64 count, const char *text)
{
    send_message((TksCtfMessage){.type = type, .count = count}, tks_text(text ? text : ""));
    tks_ctf_flush();
}

void tks_ctf_send_error(TksCtfMessageType type)
{
    const bt_error *error = bt_current_thread_take_error();

    tks_ctf_send_text(type, 0,
                      error && bt_error_get_cause_count(error) > 0
                          ? bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0))
                          : NULL);
    if (error)
        bt_error_release(error);
}

static void append_path(GString *name, const Path *path)
{
    if (!path)
        return;
    if (path->parent) {
        append_path(name, path->parent);
        g_string_append_c(name, '.');
    }
    g_string_append(name, bt_field_class_structure_member_get_name(
                              bt_field_class_structure_borrow_member_by_index_const(path->structure,
                                                                                    path->member)));
}

static guint32 number_field(TksCtfOutput *output, const bt_field *field, const Path *path,
                            TksCtfMessageType scope)
{
    guint64 key = (guintptr)bt_field_borrow_class_const(field);
    guint32 number = tks_int_map_get(&output->fields, key);

    if (number == TKS_NONE) {
        g_autoptr(GString) name = g_string_new(NULL);

        append_path(name, path);
        tks_ctf_send_text(scope, 0, name->str);
        tks_int_map_set(&output->fields, key, number = output->fields.count);
    }
    return number;
}

/* Missing for a field that holds others. */
static TksValue read_value(const bt_field *field, bt_field_class_type type)
{
    double real = NAN;

    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
        return tks_value_uint(bt_field_integer_unsigned_get_value(field));
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
        return tks_value_int(bt_field_integer_signed_get_value(field));
    if (type == BT_FIELD_CLASS_TYPE_STRING)
        return tks_value_text(
            tks_text(bt_field_string_get_length(field) ? bt_field_string_get_value(field) : ""));
    if (type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)
        real = bt_field_real_single_precision_get_value(field);
    else if (type == BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL)
        real = bt_field_real_double_precision_get_value(field);
    return isfinite(real) ? tks_value_real(real) : (TksValue){.type = TKS_VALUE_MISSING};
}

static guint64 count_members(const bt_field *structure)
{
    return bt_field_class_structure_get_member_count(bt_field_borrow_class_const(structure));
}

/* All the values inside, between commas. Integers are in hex, as in a kernel trace's arrays. */
static void append_as_text(GString *text, const bt_field *field)
{
    bt_field_class_type type = bt_field_get_class_type(field);
    TksValue value = read_value(field, type);

    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY)) {
        for (guint64 i = 0; i < bt_field_array_get_length(field) && text->len < MAX_ARRAY_TEXT; i++)
            append_as_text(text, bt_field_array_borrow_element_field_by_index_const(field, i));
    } else if (type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
        for (guint64 i = 0; i < count_members(field); i++)
            append_as_text(text, bt_field_structure_borrow_member_field_by_index_const(field, i));
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
        append_as_text(text, bt_field_variant_borrow_selected_option_field_const(field));
    } else if (value.type == TKS_VALUE_INT || value.type == TKS_VALUE_UINT) {
        g_string_append_printf(text, "%s%" G_GINT64_MODIFIER "x", text->len ? ", " : "",
                               value.large);
    } else {
        g_autofree char *shown = tks_value_to_string(&value);

        g_string_append_printf(text, "%s%s", text->len ? ", " : "", shown);
    }
}

static void append_field(TksCtfOutput *output, const bt_field *field, const Path *path,
                         TksCtfMessageType scope)
{
    bt_field_class_type type = bt_field_get_class_type(field);
    TksValue value;

    if (type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
        Path inner = {path, bt_field_borrow_class_const(field), 0};

        for (guint64 n = count_members(field); inner.member < n; inner.member++)
            append_field(output,
                         bt_field_structure_borrow_member_field_by_index_const(field, inner.member),
                         &inner, scope);
        return;
    }
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
        append_field(output, bt_field_variant_borrow_selected_option_field_const(field), path,
                     scope);
        return;
    }
    value = read_value(field, type);
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY)) {
        append_as_text(g_string_truncate(output->array, 0), field);
        value = tks_value_text((TksText){output->array->str, output->array->len});
    }
    tks_fields_append(output->body, number_field(output, field, path, scope), &value);
}

static gint64 time_of(const bt_clock_snapshot *snapshot)
{
    int64_t time;

    if (bt_clock_snapshot_get_ns_from_origin(snapshot, &time) ==
        BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
        return time;
    bt_current_thread_clear_error();
    return TKS_CTF_NO_TIME;
}

static void send_event(TksCtfOutput *output, const bt_message *message)
{
    const bt_event *event = bt_message_event_borrow_event_const(message);
    const bt_event_class *class = bt_event_borrow_class_const(event);
    const bt_field *scopes[] = {bt_event_borrow_payload_field_const(event),
                                bt_event_borrow_specific_context_field_const(event),
                                bt_event_borrow_common_context_field_const(event)};
    TksCtfMessage sent = {.type = TKS_CTF_EVENT, .cpu = output->cpu, .time = TKS_CTF_NO_TIME};

    if ((sent.count = tks_int_map_get(&output->classes, (guintptr) class)) == TKS_NONE) {
        sent.count = output->classes.count;
        tks_int_map_set(&output->classes, (guintptr) class, (guint32)sent.count);
        tks_ctf_send_text(TKS_CTF_CLASS, 0, bt_event_class_get_name(class));
    }
    if (bt_message_event_borrow_stream_class_default_clock_class_const(message))
        sent.time = time_of(bt_message_event_borrow_default_clock_snapshot_const(message));
    output->body->len = 0;
    for (guint i = 0; i < G_N_ELEMENTS(scopes); i++)
        if (scopes[i])
            append_field(output, scopes[i], NULL, i ? TKS_CTF_CONTEXT_FIELD : TKS_CTF_FIELD);
    send_message(sent, (TksText){output->body->str, output->body->len});
}

static const bt_stream_class *class_of(const bt_stream *stream)
{
    return bt_stream_borrow_class_const(stream);
}

static void send_loss(const TksCtfOutput *output, const bt_message *message)
{
    TksCtfMessage loss = {TKS_CTF_LOSS, 0, output->cpu, 0, TKS_CTF_NO_TIME, TKS_CTF_NO_TIME};
    uint64_t count;

    if (bt_message_get_type(message) == BT_MESSAGE_TYPE_DISCARDED_PACKETS) {
        if (bt_stream_class_discarded_packets_have_default_clock_snapshots(
                class_of(bt_message_discarded_packets_borrow_stream_const(message)))) {
            loss.time =
                time_of(bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const(
                    message));
            loss.end = time_of(
                bt_message_discarded_packets_borrow_end_default_clock_snapshot_const(message));
        }
    } else {
        if (bt_stream_class_discarded_events_have_default_clock_snapshots(
                class_of(bt_message_discarded_events_borrow_stream_const(message)))) {
            loss.time = time_of(
                bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const(message));
            loss.end = time_of(
                bt_message_discarded_events_borrow_end_default_clock_snapshot_const(message));
        }
        if (bt_message_discarded_events_get_count(message, &count) ==
            BT_PROPERTY_AVAILABILITY_AVAILABLE)
            loss.count = count;
    }
    send_message(loss, tks_text(""));
}

static void begin_stream(TksCtfOutput *output, const bt_stream *stream)
{
    const bt_value *domain = bt_trace_borrow_environment_entry_value_by_name_const(
        bt_stream_borrow_trace_const(stream), "domain");

    output->cpu = TKS_CTF_NO_CPU;
    tks_ctf_send_text(TKS_CTF_FILE, 0, bt_stream_get_name(stream));
    if (domain && bt_value_is_string(domain))
        tks_ctf_send_text(TKS_CTF_DOMAIN, 0, bt_value_string_get(domain));
}

static void begin_packet(TksCtfOutput *output, const bt_packet *packet)
{
    const bt_field *context = bt_packet_borrow_context_field_const(packet);
    const bt_field *cpu =
        context ? bt_field_structure_borrow_member_field_by_name_const(context, "cpu_id") : NULL;

    if (cpu && read_value(cpu, bt_field_get_class_type(cpu)).type == TKS_VALUE_INT)
        output->cpu = read_value(cpu, bt_field_get_class_type(cpu)).large;
}

void tks_ctf_output_message(TksCtfOutput *output, const bt_message *message)
{
    switch (bt_message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        send_event(output, message);
        break;
    case BT_MESSAGE_TYPE_STREAM_BEGINNING:
        begin_stream(output, bt_message_stream_beginning_borrow_stream_const(message));
        break;
    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
        begin_packet(output, bt_message_packet_beginning_borrow_packet_const(message));
        break;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
        send_loss(output, message);
        break;
    default:
        break;
    }
}
