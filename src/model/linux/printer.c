#include "model/linux/printer.h"

#include "import/text/lex.h"
#include "model/linux/print-checks.h"
#include "model/linux/traced-kernel.h"

/* libtraceevent's parser keeps its state in static variables. */
G_LOCK_DEFINE_STATIC(parser);

typedef struct {
    gboolean is_prepared;
    struct tep_event *parsed; /* NULL if it cannot be printed */
    GPtrArray *counts;
} Event;

struct TksKernelPrinter {
    const TksCatalog *catalog;
    TksProfile *profile;
    guint source;
    const TksPrintFormats *print_formats;
    struct tep_handle *tep;
    Event *events;
    const TksKernelSymbols *symbols; /* loaded on first use */
    GString *symbol;
    gboolean has_printk_formats;
    guint8 *padded; /* a record, then zeros */
    struct trace_seq line;
};

/* NOLINTNEXTLINE(readability-non-const-parameter): the library gives the signature. */
static char *resolve_function(void *data, unsigned long long *address, char **module)
{
    TksKernelPrinter *printer = data;
    guint64 start;
    TksText name;

    if (!printer->symbols)
        printer->symbols = tks_traced_kernel_symbols(printer->profile, printer->source);
    if (!tks_kernel_symbols_find(printer->symbols, *address, &name, &start))
        return NULL;
    *address = start;
    g_string_truncate(printer->symbol, 0);
    return g_string_append_len(printer->symbol, name.data, (gssize)name.length)->str;
}

TksKernelPrinter *tks_kernel_printer_new(TksProfile *profile, guint source)
{
    TksKernelPrinter *printer = g_new0(TksKernelPrinter, 1);

    printer->profile = profile;
    printer->source = source;
    printer->catalog = tks_profile_catalog(profile);
    printer->print_formats = tks_traced_kernel_formats(profile, source);
    printer->tep = tep_alloc();
    printer->events = g_new0(Event, printer->catalog->events->len);
    printer->symbol = g_string_new(NULL);
    printer->padded = g_malloc0(TKS_PRINT_REACH);
    trace_seq_init(&printer->line);
    tep_set_long_size(printer->tep, (int)tks_print_formats_long_size(printer->print_formats));
    tep_set_function_resolver(printer->tep, resolve_function, printer);
    return printer;
}

void tks_kernel_printer_free(TksKernelPrinter *printer)
{
    for (guint i = 0; i < printer->catalog->events->len; i++)
        g_clear_pointer(&printer->events[i].counts, g_ptr_array_unref);
    trace_seq_destroy(&printer->line);
    tep_free(printer->tep);
    g_string_free(printer->symbol, TRUE);
    g_free(printer->events);
    g_free(printer->padded);
    g_free(printer);
}

/* Each line is `0xADDRESS : "FORMAT"`. The library takes the quotes off without checking them. */
static void register_printk_formats(TksKernelPrinter *printer)
{
    g_autoptr(GBytes) table = tks_print_formats_printk_formats(printer->print_formats);

    printer->has_printk_formats = TRUE;
    for (TksText rest = tks_text_of_bytes(table); rest.length > 0; tks_lex_char(&rest, '\n')) {
        TksText line = tks_lex_until(&rest, '\n');
        g_autofree char *copy = g_strndup(line.data, line.length);
        char *after;
        guint64 address = g_ascii_strtoull(copy, &after, 16);

        if (g_str_has_prefix(after, " : \"") && strlen(after) >= strlen(" : \"..\"") &&
            tks_printf_format_is_safe(tks_text(after)))
            tep_register_print_string(printer->tep, after + strlen(" : "), address);
    }
}

static void prepare(TksKernelPrinter *printer, guint32 index)
{
    const TksEvent *stored = tks_catalog_event(printer->catalog, index);
    g_autoptr(GBytes) bytes =
        tks_print_formats_format(printer->print_formats, stored->topic, stored->name);
    TksText format = tks_text_of_bytes(bytes);
    Event *event = &printer->events[index];
    struct tep_event *parsed = NULL;
    enum tep_errno failure;

    event->is_prepared = TRUE;
    event->counts = g_ptr_array_new();
    if (!tks_print_format_is_parsable(format))
        return;
    if (!printer->has_printk_formats)
        register_printk_formats(printer);
    tep_set_file_bigendian(printer->tep,
                           stored->layout->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    G_LOCK(parser);
    failure = tep_parse_format(printer->tep, &parsed, format.data, format.length, stored->topic);
    G_UNLOCK(parser);
    if (!failure && tks_print_format_is_safe(parsed, event->counts))
        event->parsed = parsed;
}

/* Its print format names only the first eight callers. */
static gboolean print_stack(TksKernelPrinter *printer, const TksRecord *record, TksText *text)
{
    TksFields fields = tks_catalog_fields(printer->catalog, record);
    const TksInterner *names = printer->catalog->field_names;
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksValue size = tks_fields_get(&fields, tks_interner_find(names, tks_text("size")), buffer);
    TksValue callers =
        tks_fields_get(&fields, tks_interner_find(names, tks_text("caller")), buffer);
    guint64 address;

    if (size.type != TKS_VALUE_INT || callers.type != TKS_VALUE_TEXT)
        return FALSE;
    trace_seq_reset(&printer->line);
    /* The list may end early, in 0 or -1. */
    for (gint64 i = 0; i < size.integer && tks_lex_hex(&callers.text, 16, &address) > 0 &&
                       address != 0 && address != G_MAXUINT32 && address != G_MAXUINT64;
         i++, tks_lex_literal(&callers.text, ", ")) {
        unsigned long long start = address;
        const char *function = resolve_function(printer, &start, NULL);

        if (function)
            trace_seq_printf(&printer->line, "\t=> %s\n", function);
        else
            trace_seq_printf(&printer->line, "\t=> 0x%llx\n", start);
    }
    *text = tks_text_trim((TksText){printer->line.buffer, printer->line.len});
    return text->length > 0 && printer->line.state == TRACE_SEQ__GOOD;
}

gboolean tks_kernel_printer_print(TksKernelPrinter *printer, const TksRecord *record, TksText *text)
{
    struct tep_record raw = {.data = printer->padded, .size = (int)record->fields_size};
    const Event *event = &printer->events[record->event];
    gboolean is_printable;

    if (g_str_equal(tks_catalog_event(printer->catalog, record->event)->name, "kernel_stack") &&
        print_stack(printer, record, text))
        return TRUE;
    if (!event->is_prepared)
        prepare(printer, record->event);
    if (!event->parsed || record->fields_size == 0 || record->fields_size > TKS_MAX_PRINTED_RECORD)
        return FALSE;
    memcpy(printer->padded, record->fields, record->fields_size);
    is_printable = tep_find_event_by_record(printer->tep, &raw) == event->parsed &&
                   tks_print_counts_are_safe(event->counts, printer->padded);
    trace_seq_reset(&printer->line);
    if (is_printable)
        tep_print_event(printer->tep, &printer->line, &raw, "%s", TEP_PRINT_INFO);
    memset(printer->padded, 0, record->fields_size);
    *text = tks_text_trim((TksText){printer->line.buffer, printer->line.len});
    return is_printable && printer->line.state == TRACE_SEQ__GOOD;
}
