/* A pair's statistics as every command prints them. */
#pragma once

#include "cli/json.h"
#include "model/latency/latency.h"

/* Adds the figures and `worst` to the open object. */
void tks_json_statistics(TksJson *json, const TksStatistics *statistics, const TksPairPlan *plan);

/* Adds `uncertainty`, which is null if it is unknown. */
void tks_json_uncertainty(TksJson *json, const TksCrossing *crossing);

/* {start, end, duration, lane}. */
void tks_json_interval(TksJson *json, const char *key, const TksInterval *interval,
                       const TksRecording *recording);

/* For a table: in `unit` if it is a time, and a dash if it is missing. */
char *tks_figure_format(const TksFigure *figure, const TksUnit *unit);
