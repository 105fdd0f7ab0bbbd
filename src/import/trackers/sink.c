#include "import/trackers/sink.h"

/* `losses` has a list for each scope, in the order of `from`. */
enum {
    SCOPE_ANY_CPU,
    SCOPE_ALL_CPUS,
    SCOPE_FIRST_CPU,
};

/* `reach` is the latest end of this gap and those before it, so that it can be bisected. */
typedef struct {
    TksTime from;
    TksTime reach;
} Loss;

static void free_losses(gpointer losses)
{
    if (losses)
        g_array_unref(losses);
}

void tks_sink_init(TksSink *sink, TksImport *import)
{
    *sink = (TksSink){
        .import = import,
        .place = TKS_NOWHERE,
        .step = 1,
        .losses = g_ptr_array_new_with_free_func(free_losses),
    };
}

void tks_sink_clear(TksSink *sink)
{
    g_ptr_array_unref(sink->losses);
    g_clear_error(&sink->failure);
}

static void add_loss(TksSink *sink, guint scope, const TksGap *gap)
{
    Loss loss = {gap->from, gap->to};
    GArray *losses;
    guint at;

    if (scope >= sink->losses->len)
        g_ptr_array_set_size(sink->losses, (gint)scope + 1);
    if (!sink->losses->pdata[scope])
        sink->losses->pdata[scope] = g_array_new(FALSE, FALSE, sizeof(Loss));
    losses = sink->losses->pdata[scope];
    for (at = losses->len; at > 0 && g_array_index(losses, Loss, at - 1).from > gap->from; at--) {
        Loss *later = &g_array_index(losses, Loss, at - 1);

        later->reach = MAX(later->reach, gap->to);
    }
    if (at > 0)
        loss.reach = MAX(loss.reach, g_array_index(losses, Loss, at - 1).reach);
    g_array_insert_val(losses, at, loss);
}

void tks_sink_add_gap(TksSink *sink, const TksGap *gap)
{
    g_array_append_val(sink->import->catalog->gaps, *gap);
    add_loss(sink, SCOPE_ANY_CPU, gap);
    add_loss(sink, gap->cpu == TKS_NO_CPU ? SCOPE_ALL_CPUS : SCOPE_FIRST_CPU + gap->cpu, gap);
}

static const Loss *first_loss_after(const GArray *losses, TksTime time)
{
    guint low = 0;

    for (guint high = losses->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(losses, Loss, middle).reach <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low < losses->len ? &g_array_index(losses, Loss, low) : NULL;
}

static gboolean cut_in_scope(const TksSink *sink, guint scope, TksRecord *record)
{
    TksWide end =
        record->kind == TKS_KIND_SPAN ? (TksWide)record->time + record->extent : G_MAXINT64;
    const Loss *loss;

    if (scope >= sink->losses->len || !sink->losses->pdata[scope])
        return FALSE;
    loss = first_loss_after(sink->losses->pdata[scope], record->time);
    if (!loss || loss->from >= end)
        return FALSE;
    end = MIN(MIN(end, loss->reach), (TksWide)MAX(loss->from, record->time) + sink->step);
    tks_record_close(record, (TksTime)MAX(end, record->time));
    return TRUE;
}

gboolean tks_sink_cut_at_gap(const TksSink *sink, TksRecord *record)
{
    gboolean is_cut;

    if (sink->losses->len == 0)
        return FALSE;
    if (record->cpu == TKS_NO_CPU)
        return cut_in_scope(sink, SCOPE_ANY_CPU, record);
    is_cut = cut_in_scope(sink, SCOPE_ALL_CPUS, record);
    return cut_in_scope(sink, SCOPE_FIRST_CPU + record->cpu, record) || is_cut;
}

void tks_sink_add(TksSink *sink, TksLog log, const TksRecord *record, guint64 order)
{
    if (sink->failure)
        return;
    if (log == TKS_LOG_DERIVED)
        tks_import_add_derived(sink->import, record, order, sink->place, &sink->failure);
    else
        tks_import_add_ordered(sink->import, record, order, sink->place, &sink->failure);
}
