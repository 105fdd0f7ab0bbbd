#include "import/formats/linux/deriver.h"

TksDeriver *tks_deriver_new(TksImport *import)
{
    TksDeriver *deriver = g_new(TksDeriver, 1);

    import->catalog->is_kernel_trace = TRUE;
    import->catalog->task_state_mask = TKS_USUAL_STATE_MASK;
    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    tks_spans_init(&deriver->spans, import);
    deriver->threads = tks_threads_new(import->catalog);
    deriver->states = tks_states_new(&deriver->spans);
    deriver->markers = tks_markers_new(&deriver->spans, deriver->threads);
    deriver->calls = tks_calls_new(&deriver->spans);
    return deriver;
}

void tks_deriver_free(TksDeriver *deriver)
{
    tks_calls_free(deriver->calls);
    tks_markers_free(deriver->markers);
    tks_states_free(deriver->states);
    tks_threads_free(deriver->threads);
    tks_spans_clear(&deriver->spans);
    g_free(deriver);
}

gboolean tks_deriver_finish(TksDeriver *deriver, GError **error)
{
    tks_states_finish(deriver->states);
    tks_markers_finish(deriver->markers);
    tks_calls_finish(deriver->calls);
    tks_threads_finish(deriver->threads);
    if (!deriver->spans.failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&deriver->spans.failure));
    return FALSE;
}
