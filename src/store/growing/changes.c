#include "store/growing/changes.h"

typedef struct {
    guint32 event;
    TksTime time;
} Change;

struct TksChanges {
    gatomicrefcount references;
    guint64 number;
    GArray *list;
    TksIntMap by_event;
    TksChanges *next; /* set once, atomically */
};

TksChanges *tks_changes_new(TksChanges *previous)
{
    TksChanges *changes = g_new0(TksChanges, 1);

    g_atomic_ref_count_init(&changes->references);
    changes->list = g_array_new(FALSE, FALSE, sizeof(Change));
    if (previous) {
        changes->number = previous->number + 1;
        tks_int_map_clear(&previous->by_event);
        g_atomic_pointer_set(&previous->next, tks_changes_ref(changes));
    }
    return changes;
}

TksChanges *tks_changes_ref(TksChanges *changes)
{
    g_atomic_ref_count_inc(&changes->references);
    return changes;
}

void tks_changes_unref(TksChanges *changes)
{
    for (TksChanges *next; changes && g_atomic_ref_count_dec(&changes->references);
         changes = next) {
        next = changes->next;
        g_array_unref(changes->list);
        tks_int_map_clear(&changes->by_event);
        g_free(changes);
    }
}

void tks_changes_add(TksChanges *changes, guint32 event, TksTime time)
{
    guint32 index = tks_int_map_get(&changes->by_event, event);

    if (index == TKS_NONE) {
        tks_int_map_set(&changes->by_event, event, changes->list->len);
        g_array_append_vals(changes->list, &(Change){event, time}, 1);
    } else if (time < g_array_index(changes->list, Change, index).time) {
        g_array_index(changes->list, Change, index).time = time;
    }
}

static gboolean leads_to(const TksChanges *earlier, const TksChanges *later)
{
    while (earlier && earlier->number < later->number)
        earlier = g_atomic_pointer_get(&earlier->next);
    return earlier == later;
}

gboolean tks_changes_find_first(const TksChanges *earlier, const TksChanges *later,
                                const guint8 *events, TksWide *time)
{
    *time = TKS_RANGE_ALL.to;
    if (!leads_to(earlier, later))
        return FALSE;
    while (earlier != later) {
        earlier = earlier->next;
        for (guint i = 0; i < earlier->list->len; i++) {
            const Change *change = &g_array_index(earlier->list, Change, i);

            if (!events || events[change->event])
                *time = MIN(*time, change->time);
        }
    }
    return TRUE;
}
