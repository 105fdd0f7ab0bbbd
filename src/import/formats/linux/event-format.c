#include "import/formats/linux/event-format.h"

#include "import/text/lex.h"

enum {
    MAX_FIELDS = 1024,
    FLAG_IRQS_OFF = 0x01,
    FLAG_NEED_RESCHED = 0x04,
    FLAG_HARDIRQ = 0x08,
    FLAG_SOFTIRQ = 0x10,
    FLAG_NMI = 0x40,
    PREEMPT_DEPTH_MASK = 0x0f, /* the rest counts migrate_disable() */
};

/* "field:TYPE NAME[COUNT]; offset:N; size:N; signed:N;" */
typedef struct {
    TksText type;
    TksText name;
    gboolean is_array;
    gint32 count; /* 0 unless it is given as a number */
    gint32 offset;
    gint32 size;
    gint32 is_signed;
} Declaration;

static gboolean take_number_after(TksText *text, const char *label, gint32 *number)
{
    if (!tks_lex_split_at(text, label, NULL))
        return FALSE;
    tks_lex_blanks(text);
    return tks_lex_id(text, number);
}

gboolean tks_event_format_identify(TksText format, TksText *name, guint16 *id)
{
    gint32 number;

    if (!tks_lex_literal(&format, "name:"))
        return FALSE;
    *name = tks_text_trim(tks_lex_until(&format, '\n'));
    if (!take_number_after(&format, "\nID:", &number) || number > G_MAXUINT16)
        return FALSE;
    *id = (guint16)number;
    return name->length > 0;
}

static gboolean parse_declaration(TksText line, Declaration *field)
{
    TksText head;
    gsize start;

    *field = (Declaration){0};
    tks_lex_blanks(&line);
    if (!tks_lex_literal(&line, "field") || !tks_lex_split_at(&line, ":", NULL) ||
        !tks_lex_split_at(&line, ";", &head) ||
        !take_number_after(&line, "offset:", &field->offset) ||
        !take_number_after(&line, "size:", &field->size))
        return FALSE;
    take_number_after(&line, "signed:", &field->is_signed);
    head = tks_text_trim(head);
    if (head.length > 0 && head.data[head.length - 1] == ']') {
        TksText count = head;

        head = tks_lex_until(&count, '[');
        field->is_array = TRUE;
        if (!take_number_after(&count, "[", &field->count) || !tks_lex_is(count, "]"))
            field->count = 0;
    }
    for (start = head.length; start > 0 && !strchr(" *]", head.data[start - 1]);)
        start--;
    field->type = tks_lex_take(&head, start);
    field->name = head;
    return head.length > 0;
}

static guint32 element_size_of(const Declaration *field, guint long_size)
{
    static const struct {
        const char *part;
        guint32 size; /* 0 for the kernel's long */
    } types[] = {{"*", 0},  {"long long", 8}, {"64", 8}, {"long", 0}, {"cpumask", 0}, {"32", 4},
                 {"16", 2}, {"short", 2},     {"8", 1},  {"int", 4},  {"pid_t", 4}};

    if (field->count > 0 && field->size >= field->count && field->size / field->count <= 8)
        return (guint32)(field->size / field->count);
    for (guint i = 0; i < G_N_ELEMENTS(types); i++)
        if (tks_lex_contains(field->type, types[i].part))
            return types[i].size ? types[i].size : long_size;
    return 1;
}

static TksSlot slot_of(const Declaration *field, guint long_size, TksCatalog *catalog)
{
    TksSlot slot = {
        .name = tks_catalog_add_field(catalog, field->name),
        .type = field->is_signed ? TKS_SLOT_SIGNED : TKS_SLOT_UNSIGNED,
        .offset = (guint32)field->offset,
        .size = (guint32)field->size,
    };

    if (tks_lex_contains(field->type, "__data_loc"))
        slot.place = TKS_PLACE_LOCATED;
    else if (tks_lex_contains(field->type, "__rel_loc"))
        slot.place = TKS_PLACE_RELATIVE;
    else if (field->size == 0 || (field->is_array && tks_lex_is(field->name, "caller")))
        slot.place = TKS_PLACE_REST; /* a stack trace has as many callers as its record holds */
    if (field->is_array || slot.place != TKS_PLACE_FIXED) {
        gboolean is_text = tks_lex_contains(field->type, "char") &&
                           !tks_lex_contains(field->type, "unsigned") &&
                           !tks_lex_contains(field->type, "*");

        slot.type = is_text ? TKS_SLOT_CHARS : TKS_SLOT_ARRAY;
        slot.element_size = element_size_of(field, long_size);
    }
    return slot;
}

static GStrv context_labels(void)
{
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();

    for (guint flags = 0; flags <= (FLAG_NMI | FLAG_SOFTIRQ | FLAG_HARDIRQ); flags += FLAG_HARDIRQ)
        g_strv_builder_add(labels, flags & FLAG_NMI       ? "nmi"
                                   : flags & FLAG_HARDIRQ ? "hardirq"
                                   : flags & FLAG_SOFTIRQ ? "softirq"
                                                          : "task");
    return g_strv_builder_end(labels);
}

static void add_bits(GArray *slots, const Declaration *field, guint32 name, guint64 mask,
                     GStrv labels)
{
    TksSlot slot = {name,  TKS_SLOT_UNSIGNED, TKS_PLACE_FIXED, (guint32)field->offset, 1, 0, mask,
                    labels};

    g_array_append_val(slots, slot);
}

static void add_flags(GArray *slots, const Declaration *field, TksCatalog *catalog)
{
    if (tks_lex_is(field->name, "common_preempt_count"))
        add_bits(slots, field, tks_catalog_add_field(catalog, tks_text(TKS_FIELD_PREEMPT_DEPTH)),
                 PREEMPT_DEPTH_MASK, NULL);
    if (!tks_lex_is(field->name, "common_flags"))
        return;
    add_bits(slots, field, tks_catalog_add_field(catalog, tks_text(TKS_FIELD_IRQS_OFF)),
             FLAG_IRQS_OFF, NULL);
    add_bits(slots, field, tks_catalog_add_field(catalog, tks_text(TKS_FIELD_NEED_RESCHED)),
             FLAG_NEED_RESCHED, NULL);
    add_bits(slots, field, tks_catalog_add_field(catalog, tks_text(TKS_FIELD_IRQ_CONTEXT)),
             FLAG_NMI | FLAG_SOFTIRQ | FLAG_HARDIRQ, context_labels());
}

TksLayout *tks_event_format_layout(TksText format, gboolean big_endian, guint long_size,
                                   TksCatalog *catalog)
{
    TksLayout *layout = tks_layout_new(big_endian);
    guint n_own = 0;

    for (; format.length > 0 && layout->slots->len < MAX_FIELDS; tks_lex_char(&format, '\n')) {
        Declaration field;
        TksSlot slot;

        if (!parse_declaration(tks_lex_until(&format, '\n'), &field))
            continue;
        add_flags(layout->slots, &field, catalog);
        if (tks_lex_is(field.name, "common_type") || tks_lex_is(field.name, "common_flags") ||
            tks_lex_is(field.name, "common_preempt_count") ||
            tks_lex_is(field.name, "common_padding"))
            continue;
        slot = slot_of(&field, long_size, catalog);
        g_array_insert_val(layout->slots, n_own, slot);
        n_own += !tks_text_has_prefix(field.name, "common_");
    }
    return layout;
}

/* They stand in the print format, as in { 0x0002, "D" }. */
guint64 tks_event_format_state_letters(TksText format, char letters[64])
{
    guint64 mask = 0;

    memset(letters, 0, 64);
    for (TksText entry;
         tks_lex_split_at(&format, "{", NULL) && tks_lex_split_at(&format, "}", &entry);) {
        TksText number = tks_text_trim(tks_lex_until(&entry, ','));
        gint64 bit;

        if (!tks_parse_int(number.data, number.length, &bit) || bit <= 0 ||
            !tks_lex_split_at(&entry, "\"", NULL) || entry.length == 0)
            continue;
        letters[__builtin_ctzll((guint64)bit)] = entry.data[0];
        mask |= (guint64)bit;
    }
    return mask;
}
