#include "model/explain/steps.h"

enum {
    TYPICAL_SHARE = 16 /* of the usual sample, the longest sixteenth stands for the median */
};

static TksStep *step_at(GArray *steps, guint index)
{
    return &g_array_index(steps, TksStep, index);
}

static guint32 key_of_end(guint32 event, guint32 label)
{
    return label == TKS_NONE ? event << 1 : label << 1 | 1;
}

static guint64 key_of_step(const TksStep *step)
{
    return (guint64)key_of_end(step->from, step->from_label) << 32 |
           key_of_end(step->to, step->to_label);
}

/* The lengths of one step in the typical intervals. */
typedef struct {
    GArray *lengths;
    guint holders;
    guint last_holder;
} StepTally;

static void clear_tally(gpointer tally)
{
    g_array_unref(((StepTally *)tally)->lengths);
}

static void set_usual_steps(GArray *steps, TksReading *const *typical, guint n_typical)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(StepTally));
    g_auto(TksIntMap) tally_of = {0};

    g_array_set_clear_func(tallies, clear_tally);
    for (guint i = 0; i < n_typical; i++) {
        GArray *others = typical[i]->anatomy.steps;

        for (guint j = 0; j < others->len; j++) {
            guint64 key = key_of_step(step_at(others, j));
            TksLength length = tks_stretch_length(step_at(others, j)->stretch);
            StepTally *tally;

            if (tks_int_map_get(&tally_of, key) == TKS_NONE) {
                StepTally first = {g_array_new(FALSE, FALSE, sizeof(TksLength)), 1, i};

                tks_int_map_set(&tally_of, key, tallies->len);
                g_array_append_val(tallies, first);
            }
            tally = &g_array_index(tallies, StepTally, tks_int_map_get(&tally_of, key));
            tally->holders += tally->last_holder != i;
            tally->last_holder = i;
            g_array_append_val(tally->lengths, length);
        }
    }
    for (guint i = 0; i < steps->len; i++) {
        TksStep *step = step_at(steps, i);
        guint32 index = tks_int_map_get(&tally_of, key_of_step(step));
        StepTally *tally = index == TKS_NONE ? NULL : &g_array_index(tallies, StepTally, index);

        if (!tally || 2 * tally->holders < n_typical)
            continue;
        step->has_usual = TRUE;
        step->usual = tks_lengths_median(tally->lengths);
        /* A step that repeats finds its median here again. */
        g_array_index(tally->lengths, TksLength, 0) = step->usual;
        g_array_set_size(tally->lengths, 1);
    }
}

void tks_explanation_set_anatomies(TksExplanation *explanation, const TksSamples *samples)
{
    TksReading *const *usual = (TksReading *const *)samples->usual->pdata;

    explanation->chosen = samples->chosen->anatomy;
    g_array_ref(explanation->chosen.steps);
    if (samples->usual->len == 0)
        return;
    set_usual_steps(explanation->chosen.steps, usual, MAX(samples->usual->len / TYPICAL_SHARE, 1));
    explanation->usual = usual[0]->anatomy;
    g_array_ref(explanation->usual.steps);
}
