#include "plot/draw/theme.h"

/* The series follow Okabe and Ito, and Paul Tol, whose colours stay apart for colour-blind readers.
 * Vermilion is kept for warnings. */
#define LIGHT_SERIES                                                                               \
    {                                                                                              \
        0x0072b2, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x7b68b5, 0x999933, 0x882255             \
    }
#define DARK_SERIES                                                                                \
    {                                                                                              \
        0x4da3dc, 0x2fbf95, 0xf0b030, 0xdb8fb9, 0x8fd0f5, 0xa294d8, 0xbbbb55, 0xcc6677             \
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
    .series = LIGHT_SERIES,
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
    .series = {0x005a8e, 0x00704f, 0x9c6a00, 0xa34479, 0x2380b5, 0x57439a, 0x6b6b17, 0x6e1a44},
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
};

const TksTheme *tks_theme_get(gboolean is_dark, gboolean high_contrast)
{
    if (high_contrast)
        return is_dark ? &dark_contrast : &light_contrast;
    return is_dark ? &dark : &light;
}
