#include "import/formats/recorder/labels.h"

#include "import/trackers/shared-names.h"

enum {
    PART_BYTES = 8,
    LEAST_POINTER = 0x10000, /* a task with a higher number is shown in hex */
};

typedef struct {
    guint32 kind; /* of the records that name it */
    guint32 number;
    guint32 entry; /* in the catalog, or TKS_NONE */
    guint length;
    char name[TICKSCOPE_NAME_BYTES];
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

guint32 tks_labels_task(TksLabels *labels, guint32 task, gboolean is_thread)
{
    Subject *subject = find_or_add(labels, TICKSCOPE_KIND_TASK_NAME, task);
    g_autofree char *name = NULL;

    if (subject->entry != TKS_NONE)
        return subject->entry;
    name = is_thread ? g_strdup_printf("thread %u", task)
                     : g_strdup_printf(task < LEAST_POINTER ? "task %u" : "task 0x%08x", task);
    subject->entry = tks_catalog_add_lane(labels->catalog, tks_text(name));
    if (is_thread)
        tks_catalog_lane(labels->catalog, subject->entry)->thread_id = task;
    return subject->entry;
}

void tks_labels_add_part(TksLabels *labels, const TickscopeRecord *part)
{
    guint32 kind = part->tag & 0xff;
    guint length = part->tag >> 8 & 0xff;
    guint start = part->tag >> 16;
    guint32 words[] = {GUINT32_TO_LE(part->low), GUINT32_TO_LE(part->high)};
    Subject *subject;

    if (length > TICKSCOPE_NAME_BYTES || start >= length || start % PART_BYTES != 0)
        return;
    /* An interrupt's number has 16 bits in its records, so that SysTick can be -1. */
    subject = find_or_add(labels, kind,
                          kind == TICKSCOPE_KIND_IRQ_NAME ? part->value & 0xffff : part->value);
    subject->length = length;
    memcpy(subject->name + start, words, PART_BYTES);
}

/* A name of which a part was lost is not used. `subject` is nullable. */
static void apply_name(const Subject *subject, char **string)
{
    if (subject && subject->length > 0 && !memchr(subject->name, 0, subject->length))
        tks_catalog_set_text(string, (TksText){subject->name, subject->length});
}

/* Threads start with their parent's name, so those that share one get their id after it. */
static void tell_threads_apart(const TksCatalog *catalog)
{
    g_autoptr(GHashTable) shared = tks_find_shared_lane_names(catalog);

    for (guint i = 0; i < catalog->lanes->len; i++) {
        TksLane *lane = tks_catalog_lane(catalog, i);
        g_autofree char *name = g_strdup_printf("%s-%lld", lane->name, (long long)lane->thread_id);

        if (lane->thread_id != TKS_NO_ID && g_hash_table_contains(shared, lane->name))
            tks_catalog_set_text(&lane->name, tks_text(name));
    }
}

void tks_labels_apply(const TksLabels *labels)
{
    for (guint i = 0; i < labels->subjects->len; i++) {
        const Subject *subject = &g_array_index(labels->subjects, Subject, i);

        if (subject->entry == TKS_NONE)
            continue;
        if (subject->kind == TICKSCOPE_KIND_TASK_NAME) {
            TksLane *lane = tks_catalog_lane(labels->catalog, subject->entry);

            apply_name(subject, &lane->name);
            lane->is_idle = lane->thread_id == TKS_NO_ID && !g_ascii_strcasecmp(lane->name, "idle");
            continue;
        }
        apply_name(subject, &tks_catalog_event(labels->catalog, subject->entry)->label);
        if (subject->kind == TICKSCOPE_KIND_EVENT_NAME)
            apply_name(find(labels, TICKSCOPE_KIND_TOPIC_NAME, subject->number >> 8 & 0xff),
                       &tks_catalog_event(labels->catalog, subject->entry)->topic_label);
    }
    tell_threads_apart(labels->catalog);
}
