#include "model/timeline/cause-marks.h"

TksCauseMarks tks_cause_marks_copy(TksCauseMarks marks)
{
    if (marks.classes)
        tks_classes_ref(marks.classes);
    return marks;
}

void tks_cause_marks_clear(TksCauseMarks *marks)
{
    g_clear_pointer(&marks->classes, tks_classes_unref);
    marks->chosen = TKS_NONE;
}

static gboolean has_root(const TksClasses *classes, guint32 class)
{
    return tks_classes_get(classes, class)->name != NULL;
}

guint tks_cause_colour(const TksClasses *classes, guint32 class)
{
    guint colour = has_root(classes, class) ? 0 : TKS_N_CAUSE_COLOURS - 1;

    for (guint32 before = 0; before < class && colour < TKS_N_CAUSE_COLOURS - 1; before++)
        colour += has_root(classes, before);
    return colour;
}

guint32 tks_cause_marks_colour(const TksCauseMarks *marks, guint32 class)
{
    gboolean is_marked =
        marks->chosen == TKS_NONE ? has_root(marks->classes, class) : marks->chosen == class;

    return is_marked ? tks_cause_colour(marks->classes, class) : TKS_NONE;
}

GArray *tks_cause_marks_rank(const TksCauseMarks *marks, guint n)
{
    GArray *ranking = g_array_new(FALSE, FALSE, sizeof(TksInterval));

    for (guint i = 0; i < marks->classes->slow->len; i++) {
        const TksClassed *slow = &g_array_index(marks->classes->slow, TksClassed, i);
        guint place = ranking->len;

        if (slow->class != marks->chosen)
            continue;
        while (place > 0 &&
               g_array_index(ranking, TksInterval, place - 1).length < slow->interval.length)
            place--;
        g_array_insert_val(ranking, place, slow->interval);
        g_array_set_size(ranking, MIN(ranking->len, n));
    }
    return ranking;
}

void tks_cause_series_init(TksCauseSeries *causes, const TksCauseMarks *marks, const TksGrid *grid,
                           TksRange range)
{
    static const TksTarget span = {.kind = TKS_KIND_SPAN};

    *causes = (TksCauseSeries){.is_choice = tks_cause_marks_choose(marks)};
    for (guint i = 0; marks->classes && i < marks->classes->slow->len; i++) {
        const TksClassed *slow = &g_array_index(marks->classes->slow, TksClassed, i);
        TksTime start = slow->interval.start;
        guint32 colour;

        if (!tks_range_contains(range, start) ||
            (colour = tks_cause_marks_colour(marks, slow->class)) == TKS_NONE)
            continue;
        if (!causes->series[colour])
            causes->series[colour] = tks_series_new(grid);
        tks_cell_add(&causes->series[colour]->cells[(guint)((start - grid->from) >> grid->shift)],
                     &span, start, (gint64)MIN(slow->interval.length, G_MAXINT64));
    }
}

void tks_cause_series_clear(TksCauseSeries *causes)
{
    for (guint colour = 0; colour < TKS_N_CAUSE_COLOURS; colour++)
        g_clear_pointer(&causes->series[colour], g_free);
}
