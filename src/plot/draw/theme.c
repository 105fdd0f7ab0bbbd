#include "plot/draw/theme.h"

/* Three palettes that share no hue. The states have Okabe and Ito's bright colours, which stay
 * apart for colour-blind readers. The series are muted and cool, and the causes warm, in steps of
 * lightness. */
#define STATES(unknown, running, ready, preempted, blocked, sleeping)                              \
    {                                                                                              \
        [TKS_THREAD_UNKNOWN] = (unknown), [TKS_THREAD_RUNNING] = (running),                        \
        [TKS_THREAD_READY] = (ready), [TKS_THREAD_PREEMPTED] = (preempted),                        \
        [TKS_THREAD_BLOCKED] = (blocked), [TKS_THREAD_SLEEPING] = (sleeping)                       \
    }
#define DARK_SERIES                                                                                \
    {                                                                                              \
        0x5b93d6, 0x9a86d6, 0x8794aa, 0xb09578, 0x7377d0, 0xa3a66a, 0x4f8f9c, 0xa67f9d             \
    }
#define DARK_CAUSES(first)                                                                         \
    {                                                                                              \
        (first), 0xf0506e, 0xffdcb8, 0xe2e2e2                                                      \
    }

static const TksTheme light = {
    .background = 0xffffff,
    .panel = 0xfafafa,
    .band = 0xefefef,
    .grid = 0xececec,
    .border = 0xdadada,
    .text = 0x241f31,
    .dim_text = 0x66646b,
    .neutral = 0xa8a8a8,
    .accent = 0x0072b2,
    .warning = 0xc85500,
    .mark = 0x8e24aa,
    .series = {0x2468b0, 0x8a74c0, 0x66788f, 0x96795d, 0x4a4a9c, 0x7c8040, 0x2d6673, 0x8f6a88},
    .states = STATES(0x8c8c8c, 0x009e73, 0x56b4e9, 0xe69f00, 0xe28fbd, 0xd0d0d0),
    .causes = {0xc85500, 0xd81b60, 0x5c1a0b, 0x3d3846},
};

static const TksTheme dark = {
    .background = 0x1e1e1e,
    .panel = 0x262626,
    .band = 0x323232,
    .grid = 0x303030,
    .border = 0x434343,
    .text = 0xf2f2f2,
    .dim_text = 0xaeaeae,
    .neutral = 0x777777,
    .accent = 0x78aeed,
    .warning = 0xff8a4c,
    .mark = 0xe08bff,
    .series = DARK_SERIES,
    .states = STATES(0x8c8c8c, 0x2fbf95, 0x8fd0f5, 0xf0b030, 0xeaa3cb, 0x505050),
    .causes = DARK_CAUSES(0xff8a4c),
};

static const TksTheme light_contrast = {
    .background = 0xffffff,
    .panel = 0xffffff,
    .band = 0xe2e2e2,
    .grid = 0xc8c8c8,
    .border = 0x6e6e6e,
    .text = 0x000000,
    .dim_text = 0x2b2b2b,
    .neutral = 0x6e6e6e,
    .accent = 0x00508a,
    .warning = 0xa33c00,
    .mark = 0x6a0d87,
    .series = {0x174e8c, 0x62489f, 0x47566b, 0x6e5238, 0x33337d, 0x585c22, 0x1b4a55, 0x6b4464},
    .states = STATES(0x555555, 0x00704f, 0x2380b5, 0x9c6a00, 0xb5528a, 0x6e6e6e),
    .causes = {0xa33c00, 0xb80f4c, 0x471005, 0x000000},
};

static const TksTheme dark_contrast = {
    .background = 0x000000,
    .panel = 0x000000,
    .band = 0x2c2c2c,
    .grid = 0x444444,
    .border = 0xa0a0a0,
    .text = 0xffffff,
    .dim_text = 0xe2e2e2,
    .neutral = 0xa0a0a0,
    .accent = 0x9cc8ff,
    .warning = 0xffa270,
    .mark = 0xecb0ff,
    .series = DARK_SERIES,
    .states = STATES(0xc0c0c0, 0x2fbf95, 0x8fd0f5, 0xf0b030, 0xeaa3cb, 0xa0a0a0),
    .causes = DARK_CAUSES(0xffa270),
};

const TksTheme *tks_theme_get(gboolean is_dark, gboolean high_contrast)
{
    if (high_contrast)
        return is_dark ? &dark_contrast : &light_contrast;
    return is_dark ? &dark : &light;
}
