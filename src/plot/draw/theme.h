/* The colours of every plot. */
#pragma once

#include "model/recording/event-colours.h"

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
    TksColour neutral; /* data that has no colour of its own */
    TksColour accent;  /* the selection */
    TksColour warning; /* budgets and what exceeds them */
    TksColour mark;    /* markers, and intervals that are picked out */
    TksColour series[TKS_N_SERIES_COLOURS];
} TksTheme;

const TksTheme *tks_theme_get(gboolean is_dark, gboolean high_contrast);

/* For a track's `colour`, tks_event_colour() and the like. */
static inline TksColour tks_theme_colour(const TksTheme *theme, guint number)
{
    return theme->series[number % TKS_N_SERIES_COLOURS];
}
