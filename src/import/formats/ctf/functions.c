#include "import/formats/ctf/functions.h"

#include "import/memory/elf-symbols.h"
#include "import/trackers/spans.h"

enum {
    MAX_DEPTH = 4096
};

typedef enum {
    ACT_NONE,
    ACT_ENTER,
    ACT_EXIT,
    ACT_NAME,
} Act;

static const struct {
    const char *event;
    Act act;
    gboolean is_callback;
    const char *address;
} rules[] = {
    {"", ACT_NONE, FALSE, ""},
    {"func_entry", ACT_ENTER, FALSE, "addr"},
    {"func_exit", ACT_EXIT, FALSE, "addr"},
    {"func_entry_with_context", ACT_ENTER, FALSE, "callee"},
    {"func_exit_with_context", ACT_EXIT, FALSE, "callee"},
    {"callback_start", ACT_ENTER, TRUE, "callback"},
    {"callback_end", ACT_EXIT, TRUE, "callback"},
    {"rclcpp_callback_register", ACT_NAME, TRUE, "callback"},
};

struct TksCtfFunctions {
    TksImport *import;
    TksSink *sink;
    TksSpans *spans;
    TksIntMap rules; /* by event */
    guint32 addresses[G_N_ELEMENTS(rules)];
    TksIntMap events[2]; /* of functions and of callbacks, by address */
    GHashTable *symbols; /* NULL until a function needs them */
    guint64 base;
    gboolean has_symbol;
    GString *fields;
};

TksCtfFunctions *tks_ctf_functions_new(TksSink *sink)
{
    TksCtfFunctions *functions = g_new0(TksCtfFunctions, 1);

    functions->import = sink->import;
    functions->sink = sink;
    functions->spans = tks_spans_new(sink, TKS_LOG_DERIVED, MAX_DEPTH);
    functions->fields = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
        functions->addresses[i] = tks_ctf_find_field(sink->import->catalog, rules[i].address);
    return functions;
}

void tks_ctf_functions_free(TksCtfFunctions *functions)
{
    tks_spans_free(functions->spans);
    tks_int_map_clear(&functions->rules);
    tks_int_map_clear(&functions->events[FALSE]);
    tks_int_map_clear(&functions->events[TRUE]);
    g_clear_pointer(&functions->symbols, g_hash_table_unref);
    g_string_free(functions->fields, TRUE);
    g_free(functions);
}

static guint rule_of(TksCtfFunctions *functions, guint32 event)
{
    const TksEvent *names = tks_catalog_event(functions->import->catalog, event);
    guint32 rule = tks_int_map_get(&functions->rules, event);

    if (rule != TKS_NONE)
        return rule;
    for (rule = G_N_ELEMENTS(rules) - 1; rule > 0; rule--)
        if (g_str_equal(names->name, rules[rule].event) &&
            (!rules[rule].is_callback || g_str_equal(names->topic, "ros2")))
            break;
    tks_int_map_set(&functions->rules, event, rule);
    return rule;
}

static gboolean read_symbols(TksCtfFunctions *functions, GError **error)
{
    const char *elf = tks_import_use(functions->import, elf);
    const char *base = elf ? tks_import_use(functions->import, base) : NULL;
    gint64 address = 0;

    if (base && !tks_parse_int(base, strlen(base), &address))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("--base must be an address, such as 0x20000000."));
    functions->base = (guint64)address;
    functions->symbols = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    return !elf || tks_elf_add_functions(elf, functions->symbols, error);
}

/* A callback is known only within its process. Addresses leave the top bits for that. */
static guint64 key_of_callback(const TksCtfFunctions *functions, guint32 lane, guint64 address)
{
    return address ^ (guint64)tks_catalog_lane(functions->import->catalog, lane)->process_id << 47;
}

static guint32 name_address(TksCtfFunctions *functions, gboolean is_callback, guint64 key,
                            guint64 address, TksText name)
{
    g_autofree char *number = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
    guint32 event = tks_catalog_add_event(functions->import->catalog,
                                          tks_text(is_callback ? "callback" : "function"),
                                          name.length ? name : tks_text(number));

    tks_int_map_set(&functions->events[is_callback], key, event);
    return event;
}

static gboolean enter(TksCtfFunctions *functions, guint rule, const TksRecord *at, guint64 address,
                      GError **error)
{
    gboolean is_callback = rules[rule].is_callback;
    guint64 key = is_callback ? key_of_callback(functions, at->lane, address) : address;
    TksRecord span = tks_open_span(at->time, tks_int_map_get(&functions->events[is_callback], key),
                                   at->lane, TKS_SPAN_LAYER_CALLS);
    TksValue value = tks_value_uint(address);
    const char *symbol = NULL;

    if (span.event == TKS_NONE) {
        if (!is_callback && !functions->symbols && !read_symbols(functions, error))
            return FALSE;
        if (!is_callback)
            symbol = g_hash_table_lookup(functions->symbols, &(guint64){address - functions->base});
        functions->has_symbol |= symbol != NULL;
        span.event =
            name_address(functions, is_callback, key, address, tks_text(symbol ? symbol : ""));
    }
    functions->fields->len = 0;
    if (is_callback)
        tks_fields_append(functions->fields, functions->addresses[rule], &value);
    tks_record_set_fields(&span, functions->fields);
    tks_spans_begin(functions->spans, &span, (TksText){(const char *)&address, sizeof address},
                    tks_import_next_order(functions->import));
    return TRUE;
}

/* A call inside this one that has not ended was left by a long jump, or its exit was lost. */
static void leave(TksCtfFunctions *functions, const TksRecord *at, TksText key)
{
    TksOpenSpan *span = tks_spans_find(functions->spans, TKS_SPAN_LAYER_CALLS, at->lane, key);
    TksRecord end = {.time = at->time};

    if (!span) {
        tks_notes_count(functions->import->notes, "unmatched-end", TKS_NOWHERE,
                        _("A call ends whose start is not in the recording."));
        return;
    }
    for (TksOpenSpan *inner; (inner = tks_spans_innermost(functions->spans, at->lane)) != span;) {
        tks_notes_count(functions->import->notes, "unmatched-start", TKS_NOWHERE,
                        _("A call whose end is not in the recording was left out."));
        tks_spans_drop(functions->spans, inner);
    }
    tks_spans_end(functions->spans, span, &end);
}

gboolean tks_ctf_functions_follow(TksCtfFunctions *functions, const TksCtfEvent *event,
                                  GError **error)
{
    const TksRecord *record = &event->record;
    guint rule = rule_of(functions, record->event);
    gint64 address = 0;
    gboolean has_address = tks_ctf_event_get_integer(event, functions->addresses[rule], &address);

    if (rules[rule].act == ACT_NONE)
        return TRUE;
    if (tks_catalog_lane(functions->import->catalog, record->lane)->thread_id == TKS_NO_ID)
        tks_notes_count(functions->import->notes, "no-thread", TKS_NOWHERE,
                        _("A call or callback names no thread, so it became no span. Record with "
                          "“lttng add-context -u -t vpid -t vtid -t procname”."));
    else if (rules[rule].act == ACT_EXIT) /* the fast instrumentation gives no address here */
        leave(functions, record, (TksText){(const char *)&address, has_address * sizeof address});
    else if (rules[rule].act == ACT_ENTER && has_address)
        return enter(functions, rule, record, (guint64)address, error);
    else if (has_address)
        name_address(functions, TRUE, key_of_callback(functions, record->lane, (guint64)address),
                     (guint64)address,
                     tks_ctf_event_get_text(
                         event, tks_ctf_find_field(functions->import->catalog, "symbol")));
    return TRUE;
}

void tks_ctf_functions_finish(const TksCtfFunctions *functions)
{
    if (functions->symbols && functions->import->options->elf && !functions->has_symbol)
        tks_notes_add(
            functions->import->notes, "no-symbols", 1,
            _("--elf names none of the functions. If the program is position-independent, "
              "give the address that it was loaded at with --base."));
    tks_spans_finish(functions->spans);
}
