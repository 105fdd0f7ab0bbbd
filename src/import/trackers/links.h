/* Links between lanes, such as a message and its arrival. A link is two derived checkpoints,
 * link:from and link:to, which have the same number in the field `link`. */
#pragma once

#include "import/trackers/sink.h"

typedef struct TksLinks TksLinks;

TksLinks *tks_links_new(TksSink *sink);
void tks_links_free(TksLinks *links);

/* Unless `name` is empty, it also adds the span flow:NAME in the lane that the link leaves. */
void tks_links_add(TksLinks *links, const TksMoment *from, const TksMoment *to, TksText name);
