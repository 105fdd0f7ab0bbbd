#include "import/formats/ctf/classes.h"

#include "import/formats/linux/text/events.h"
#include "import/text/lex.h"

enum {
    PRIORITY_SHIFT = 100, /* LTTng subtracts it, so that the usual priority reads 20 */
    LOWEST_PRIORITY = 139,
};

/* LTTng puts the system before those of ftrace's names that do not start with it. */
static TksText strip_system(TksText name)
{
    static const char *const prefixes[][2] = {
        {"irq_", "softirq_"},     {"irq_", "tasklet_"},    {"timer_", "hrtimer_"},
        {"timer_", "itimer_"},    {"power_", "cpu_"},      {"power_", "clock_"},
        {"x86_irq_vectors_", ""}, {"x86_exceptions_", ""}, {"kmem_", "mm_"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        TksText rest = name;

        if (tks_lex_literal(&rest, prefixes[i][0]) && tks_text_has_prefix(rest, prefixes[i][1]))
            return rest;
    }
    return name;
}

void tks_ctf_class_init(TksCtfClass *class, TksCtfProducer producer, TksText name)
{
    TksText topic = tks_text(producer == TKS_CTF_ZEPHYR ? "zephyr" : "ctf");

    if (tks_lex_contains(name, ":")) {
        topic = tks_lex_until(&name, ':');
        tks_lex_char(&name, ':');
    } else if (producer == TKS_CTF_LTTNG_KERNEL) {
        name = strip_system(name);
        topic = tks_text(tks_text_event_system(name));
        topic = tks_lex_is(topic, "ftrace") ? tks_text("kernel") : topic;
    }
    *class = (TksCtfClass){
        .producer = producer,
        .topic = tks_text_dup(topic),
        .name = tks_text_dup(name.length ? name : tks_text("(unnamed)")),
        .event = TKS_NONE,
    };
}

void tks_ctf_class_clear(gpointer data)
{
    TksCtfClass *class = data;

    g_free(class->topic);
    g_free(class->name);
    tks_int_map_clear(&class->renamed);
    tks_int_map_clear(&class->taken);
}

/* The payload comes first, so it is a context that has to yield its name. */
static guint32 rename_field(TksCtfClass *class, const TksCtfField *field, TksCatalog *catalog)
{
    static const char *const threads[] = {"tid", "prev_tid", "next_tid", NULL};
    static const char *const priorities[] = {"prio", "prev_prio", "next_prio", NULL};
    gboolean is_scheduler = class->producer == TKS_CTF_LTTNG_KERNEL && !field->is_context &&
                            g_str_has_prefix(class->name, "sched_");
    g_autoptr(GString) name = g_string_new(field->name);
    guint32 id;

    if (is_scheduler && g_strv_contains(threads, name->str))
        name->str[name->len - strlen("tid")] = 'p';
    id = tks_catalog_add_field(catalog, (TksText){name->str, name->len});
    if (field->is_context && tks_int_map_get(&class->taken, id) != TKS_NONE)
        id = tks_catalog_add_field(catalog, tks_text(g_string_prepend(name, "context.")->str));
    else if (!field->is_context)
        tks_int_map_set(&class->taken, id, 0);
    return id << 1 | (is_scheduler && g_strv_contains(priorities, name->str));
}

gsize tks_ctf_class_translate(TksCtfClass *class, TksText fields, const GArray *known,
                              TksCatalog *catalog, GString *translated)
{
    TksFields list = {NULL, (const guint8 *)fields.data, fields.length, 0};
    gsize payload_size = 0;
    TksValue value;

    for (guint32 index; tks_fields_next(&list, NULL, &index, &value) && index < known->len;) {
        guint32 renamed = tks_int_map_get(&class->renamed, index);

        if (renamed == TKS_NONE) {
            renamed = rename_field(class, &g_array_index(known, TksCtfField, index), catalog);
            tks_int_map_set(&class->renamed, index, renamed);
        }
        if (renamed & 1 && value.type == TKS_VALUE_INT &&
            value.integer <= LOWEST_PRIORITY - PRIORITY_SHIFT)
            value.integer += PRIORITY_SHIFT;
        tks_fields_append(translated, renamed >> 1, &value);
        if (!g_array_index(known, TksCtfField, index).is_context)
            payload_size = translated->len;
    }
    return payload_size;
}
