#include "import/formats/recorder/labels.h"

enum {
    PART_BYTES = 8,
    SYSTICK = 0xffff, /* -1 */
};

typedef struct {
    guint32 kind; /* of the records that name it */
    guint32 number;
    guint32 entry; /* in the catalog, or TKS_NONE */
    guint length;  /* of the latest whole name */
    char name[TICKSCOPE_NAME_BYTES];
    guint n_gathered; /* bytes of the name whose parts are coming in */
    char gathered[TICKSCOPE_NAME_BYTES];
} Subject;

struct TksLabels {
    TksCatalog *catalog;
    GArray *subjects;
    TksIntMap by_key;
};

TksLabels *tks_labels_new(TksCatalog *catalog)
{
    TksLabels *labels = g_new0(TksLabels, 1);

    labels->catalog = catalog;
    labels->subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    return labels;
}

void tks_labels_free(TksLabels *labels)
{
    g_array_unref(labels->subjects);
    tks_int_map_clear(&labels->by_key);
    g_free(labels);
}

static Subject *find(const TksLabels *labels, guint32 kind, guint32 number)
{
    guint32 index = tks_int_map_get(&labels->by_key, (guint64)kind << 32 | number);

    return index == TKS_NONE ? NULL : &g_array_index(labels->subjects, Subject, index);
}

static Subject *find_or_add(TksLabels *labels, guint32 kind, guint32 number)
{
    Subject *subject = find(labels, kind, number);

    if (subject)
        return subject;
    tks_int_map_set(&labels->by_key, (guint64)kind << 32 | number, labels->subjects->len);
    g_array_append_vals(labels->subjects, &(Subject){kind, number, .entry = TKS_NONE}, 1);
    return &g_array_index(labels->subjects, Subject, labels->subjects->len - 1);
}

static guint32 add_event(TksLabels *labels, const char *topic, guint32 id)
{
    char name[TKS_WIDE_TEXT_SIZE];

    return tks_catalog_add_event(labels->catalog, tks_text(topic),
                                 tks_text(tks_wide_to_text(id, name)));
}

guint32 tks_labels_event(TksLabels *labels, guint32 tag)
{
    Subject *subject = find_or_add(labels, TICKSCOPE_KIND_EVENT_NAME, tag & ~0xffU);
    char topic[TKS_WIDE_TEXT_SIZE];

    if (subject->entry == TKS_NONE)
        subject->entry = add_event(labels, tks_wide_to_text(tag >> 8 & 0xff, topic), tag >> 16);
    return subject->entry;
}

guint32 tks_labels_interrupt(TksLabels *labels, guint32 number)
{
    Subject *subject = find_or_add(labels, TICKSCOPE_KIND_IRQ_NAME, number);

    if (subject->entry == TKS_NONE)
        subject->entry = add_event(labels, "irq", number);
    return subject->entry;
}

TksText tks_labels_name(const TksLabels *labels, guint32 kind, guint32 number)
{
    const Subject *subject = find(labels, kind, number);

    if (subject && subject->length > 0)
        return (TksText){subject->name, subject->length};
    return tks_text(kind == TICKSCOPE_KIND_IRQ_NAME && number == SYSTICK ? "SysTick" : "");
}

TksText tks_labels_add_part(TksLabels *labels, const TickscopeRecord *part)
{
    guint32 kind = part->tag & 0xff;
    guint length = part->tag >> 8 & 0xff;
    guint start = part->tag >> 16;
    guint32 words[] = {GUINT32_TO_LE(part->low), GUINT32_TO_LE(part->high)};
    Subject *subject;

    if (length > TICKSCOPE_NAME_BYTES || start >= length || start % PART_BYTES != 0)
        return tks_text("");
    /* An interrupt's number has 16 bits in its records, so that SysTick can be -1. */
    subject = find_or_add(labels, kind,
                          kind == TICKSCOPE_KIND_IRQ_NAME ? part->value & 0xffff : part->value);
    subject->n_gathered = start == 0 || start == subject->n_gathered ? start + PART_BYTES : 0;
    memcpy(subject->gathered + start, words, PART_BYTES);
    if (subject->n_gathered < length || memchr(subject->gathered, 0, length))
        return tks_text("");
    subject->n_gathered = 0;
    subject->length = length;
    return (TksText){memcpy(subject->name, subject->gathered, length), length};
}

static void apply_name(const TksLabels *labels, guint32 kind, guint32 number, char **string)
{
    TksText name = tks_labels_name(labels, kind, number);

    if (name.length > 0)
        tks_catalog_set_text(string, name);
}

void tks_labels_apply(const TksLabels *labels)
{
    for (guint i = 0; i < labels->subjects->len; i++) {
        const Subject *subject = &g_array_index(labels->subjects, Subject, i);

        if (subject->entry == TKS_NONE)
            continue;
        apply_name(labels, subject->kind, subject->number,
                   &tks_catalog_event(labels->catalog, subject->entry)->label);
        if (subject->kind == TICKSCOPE_KIND_EVENT_NAME)
            apply_name(labels, TICKSCOPE_KIND_TOPIC_NAME, subject->number >> 8 & 0xff,
                       &tks_catalog_event(labels->catalog, subject->entry)->topic_label);
    }
}
