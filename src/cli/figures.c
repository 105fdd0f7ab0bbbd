#include "cli/figures.h"

void tks_json_interval(TksJson *json, const char *key, const TksInterval *interval,
                       const TksRecording *recording)
{
    tks_json_open_object(json, key);
    tks_json_integer(json, "start", interval->start);
    tks_json_integer(json, "end", interval->end);
    tks_json_integer(json, "duration", interval->length);
    tks_json_string(json, "lane", tks_recording_lane_name(recording, interval->lane));
    tks_json_close_object(json);
}

void tks_json_uncertainty(TksJson *json, const TksCrossing *crossing)
{
    if (tks_tie_has_uncertainty(crossing->tie))
        tks_json_integer(json, "uncertainty", crossing->uncertainty);
    else
        tks_json_null(json, "uncertainty");
}

void tks_json_statistics(TksJson *json, const TksStatistics *statistics, const TksPairPlan *plan)
{
    g_autoptr(GArray) figures = tks_statistics_figures(statistics, plan);

    for (guint i = 0; i < figures->len; i++) {
        const TksFigure *figure = &g_array_index(figures, TksFigure, i);

        if (figure->is_missing)
            tks_json_null(json, figure->key);
        else if (figure->kind == TKS_FIGURE_COUNT || figure->kind == TKS_FIGURE_TICKS)
            tks_json_integer(json, figure->key, figure->whole);
        else
            tks_json_real(json, figure->key, (double)figure->real);
    }
    if (plan->crosses_sources)
        tks_json_uncertainty(json, &plan->crossing);
    if (statistics->count > 0)
        tks_json_interval(json, "worst", &statistics->tally.worst, plan->recording);
    else
        tks_json_null(json, "worst");
}

char *tks_figure_format(const TksFigure *figure, const TksUnit *unit)
{
    if (figure->is_missing)
        return g_strdup("–");
    if (figure->kind == TKS_FIGURE_COUNT)
        return tks_format_count(figure->whole);
    if (figure->kind == TKS_FIGURE_HERTZ)
        return tks_unit_format(&(TksUnit){.ticks = 1}, figure->real);
    return tks_unit_format(unit, figure->real);
}
