#include "import/formats/linux/spans.h"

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

void tks_spans_init(TksSpans *spans, TksImport *import)
{
    *spans = (TksSpans){
        .import = import,
        .step = 1,
        .losses = g_ptr_array_new_with_free_func(free_losses),
    };
}

void tks_spans_clear(TksSpans *spans)
{
    g_ptr_array_unref(spans->losses);
    g_clear_error(&spans->failure);
}

static guint scope_of(guint16 cpu)
{
    return (guint16)(cpu + 1);
}

static void add_loss(TksSpans *spans, guint scope, const TksGap *gap)
{
    Loss loss = {gap->from, gap->to};
    GArray *losses;

    if (scope >= spans->losses->len)
        g_ptr_array_set_size(spans->losses, (gint)scope + 1);
    if (!spans->losses->pdata[scope])
        spans->losses->pdata[scope] = g_array_new(FALSE, FALSE, sizeof(Loss));
    losses = spans->losses->pdata[scope];
    if (losses->len > 0)
        loss.reach = MAX(loss.reach, g_array_index(losses, Loss, losses->len - 1).reach);
    g_array_append_val(losses, loss);
}

void tks_spans_add_gap(TksSpans *spans, const TksGap *gap)
{
    g_array_append_val(spans->import->catalog->gaps, *gap);
    add_loss(spans, scope_of(TKS_NO_CPU), gap);
    add_loss(spans, scope_of(gap->cpu), gap);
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

gboolean tks_spans_cut_at_gap(const TksSpans *spans, TksRecord *record)
{
    guint scope = scope_of(record->cpu);
    TksWide end =
        record->kind == TKS_KIND_SPAN ? (TksWide)record->time + record->extent : G_MAXINT64;
    const Loss *loss;

    if (scope >= spans->losses->len || !spans->losses->pdata[scope])
        return FALSE;
    loss = first_loss_after(spans->losses->pdata[scope], record->time);
    if (!loss || loss->from >= end)
        return FALSE;
    end = MIN(MIN(end, loss->reach), (TksWide)MAX(loss->from, record->time) + spans->step);
    tks_record_close(record, (TksTime)MAX(end, record->time));
    return TRUE;
}

void tks_spans_add(TksSpans *spans, const TksRecord *record, guint64 order)
{
    if (!spans->failure)
        tks_import_add_derived(spans->import, record, order, spans->place, &spans->failure);
}
