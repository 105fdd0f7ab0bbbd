/* The colours of every plot. */
#pragma once

#include "model/recording/event-colours.h"
#include "model/timeline/cause-marks.h"
#include "store/thread-state.h"

/* 0xRRGGBB. */
typedef guint32 TksColour;

typedef struct {
    TksColour background;
    TksColour panel; /* behind the track headers and the overview */
    TksColour band;  /* behind a group's heading */
    TksColour grid;
    TksColour border;
    TksColour text;
    TksColour dim_text;
    TksColour neutral;                      /* data that has no colour of its own */
    TksColour accent;                       /* the selection */
    TksColour warning;                      /* the cause of a slow interval, and budgets */
    TksColour mark;                         /* markers, and intervals that are picked out */
    TksColour series[TKS_N_SERIES_COLOURS]; /* threads, spans, events and pairs */
    TksColour states[TKS_N_THREAD_STATES];  /* and nothing else */
    TksColour causes[TKS_N_CAUSE_COLOURS];  /* the first is `warning` */
} TksTheme;

const TksTheme *tks_theme_get(gboolean is_dark, gboolean high_contrast);

/* For a track's `colour`, tks_event_colour() and the like. */
static inline TksColour tks_theme_colour(const TksTheme *theme, guint number)
{
    return theme->series[number % TKS_N_SERIES_COLOURS];
}
