/* The lines by which a logger or a system says that it lost messages, or has started again. */
#pragma once

#include "import/reader/reader.h"

typedef enum {
    TKS_NEWS_NONE,
    TKS_NEWS_LOSS,
    TKS_NEWS_BOOT,
    TKS_NEWS_BANNER, /* which deferred logging may print within its own run */
    TKS_NEWS_KERNEL_BANNER,
} TksNews;

/* For the line that was just read. A loss gets a note, and its number, if it has one, is added to
 * `lost`. */
TksNews tks_read_announcement(TksImport *import, TksText line, guint64 *lost);

/* For other text that came over a console, such as a table: if the line announces a loss, the next
 * record follows a gap. */
gboolean tks_take_announced_loss(TksImport *import, TksText line);
