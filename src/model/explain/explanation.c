#include "base/error.h"
#include "model/explain/causes.h"
#include "model/explain/root-wording.h"
#include "model/explain/slow.h"
#include "model/explain/steps.h"
#include "model/explain/wording.h"

enum {
    MAX_RANK = 10000
};

static void clear_cause(gpointer data)
{
    TksCause *cause = data;

    g_array_unref(cause->stretches);
    g_free(cause->name);
    g_free(cause->label);
    g_free(cause->sentence);
    g_free(cause->evidence);
}

static void clear_chain_item(gpointer data)
{
    TksChainItem *item = data;

    g_free(item->name);
    g_free(item->priority);
    g_free(item->text);
}

static void clear_share(gpointer share)
{
    g_free(((TksShare *)share)->label);
}

static GArray *new_array(guint element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, element_size);

    g_array_set_clear_func(array, clear);
    return array;
}

void tks_explanation_free(TksExplanation *explanation)
{
    tks_latency_unref(explanation->latency);
    tks_interner_free(explanation->labels);
    g_clear_pointer(&explanation->chosen.steps, g_array_unref);
    g_clear_pointer(&explanation->usual.steps, g_array_unref);
    g_array_unref(explanation->causes);
    g_array_unref(explanation->chain);
    g_array_unref(explanation->shares);
    g_clear_pointer(&explanation->path, tks_path_free);
    g_free(explanation->title);
    g_free(explanation->verdict);
    g_free(explanation->evidence);
    g_free(explanation->question);
    g_free(explanation->answer);
    g_strfreev(explanation->remarks);
    g_free(explanation);
}

gboolean tks_explanation_is_root(const TksExplanation *explanation, const TksPathStretch *stretch)
{
    const TksPath *path = explanation->path;
    const TksRoot *root = &explanation->root;

    return explanation->has_root && !root->is_estimate && root->kind == stretch->kind &&
           tks_sum_key(path, stretch) ==
               tks_sum_key(path, tks_path_stretch_at(path, root->longest.from));
}

TksExplanation *tks_explanation_new(TksLatency *latency, const TksInterval *interval,
                                    const TksClock *clock, const TksJob *job, GError **error)
{
    g_autoptr(TksExplanation) explanation = g_new0(TksExplanation, 1);
    g_autoptr(TksSamples) samples = NULL;
    g_autoptr(GArray) candidates = NULL;
    TksRoot further;
    guint64 no_longer;

    explanation->latency = tks_latency_ref(latency);
    explanation->labels = tks_interner_new();
    explanation->causes = new_array(sizeof(TksCause), clear_cause);
    explanation->chain = new_array(sizeof(TksChainItem), clear_chain_item);
    explanation->shares = new_array(sizeof(TksShare), clear_share);
    if (!tks_distribution_count_up_to(latency->lengths, interval->length, &no_longer, error))
        return NULL;
    explanation->rank = latency->statistics.count - no_longer + 1;
    if (!(samples = tks_samples_new(latency, interval, explanation->rank, explanation->labels, job,
                                    error)) ||
        !tks_find_further_start(samples->baseline, interval, &further, job, error))
        return NULL;
    tks_explanation_set_anatomies(explanation, samples);
    explanation->path = g_steal_pointer(&samples->chosen->path);
    explanation->has_root =
        tks_find_root(samples->baseline, interval, explanation->path, &further, &explanation->root);
    explanation->has_parts =
        tks_interval_reader_has_parts(samples->reader) && tks_path_is_whole(explanation->path);
    explanation->n_slow = samples->slow->len;
    explanation->n_usual = samples->usual->len;
    explanation->silence = samples->chosen->silence;
    explanation->silent_cpu = samples->chosen->cpu;
    candidates = tks_explanation_find_causes(explanation, samples, &further);
    if (!clock)
        clock = &latency->plan->recording->clock;
    for (guint i = 0; i < explanation->causes->len; i++)
        tks_cause_put_in_words(&g_array_index(explanation->causes, TksCause, i), explanation,
                               clock);
    tks_shares_put_in_words(explanation, samples);
    tks_explanation_put_in_words(explanation, samples, candidates, clock);
    return tks_schedule_check(tks_tracer_schedule(samples->tracer), error)
               ? g_steal_pointer(&explanation)
               : NULL;
}

TksExplanation *tks_explanation_new_for_rank(TksLatency *latency, guint64 rank,
                                             const TksClock *clock, const TksJob *job,
                                             GError **error)
{
    guint64 last = MIN(latency->statistics.count, MAX_RANK);
    g_autofree char *name = tks_text_excerpt(tks_text(latency->plan->rule->name));
    g_autofree char *last_text = tks_format_count(last);
    g_autoptr(GArray) worst = NULL;

    if (last == 0)
        g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH,
                    _("The pair “%s” has no interval to explain."), name);
    else if (rank == 0 || rank > last)
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                    _("For the pair “%s”, the rank is from 1 to %s."), name, last_text);
    else
        worst = tks_latency_worst(latency, (guint)rank, job, error);
    return worst ? tks_explanation_new(latency, &g_array_index(worst, TksInterval, rank - 1), clock,
                                       job, error)
                 : NULL;
}
