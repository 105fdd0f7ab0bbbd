/* Links between lanes, such as a message and its arrival. A link is two derived checkpoints,
 * link:from and link:to, which have the same number in the field `link`. */
#pragma once

#include "import/trackers/sink.h"

typedef struct TksLinks TksLinks;

TksLinks *tks_links_new(TksSink *sink);
void tks_links_free(TksLinks *links);

/* Unless `name` is empty, it also adds the span flow:NAME in the lane that the link leaves. */
void tks_links_add(TksLinks *links, const TksMoment *from, const TksMoment *to, TksText name);

/* A flow is a chain of links whose points share a key. */
typedef enum {
    TKS_FLOW_START,
    TKS_FLOW_STEP,   /* arrives and leaves again; with nothing before it, it starts the flow */
    TKS_FLOW_BRANCH, /* arrives, while the point before it may lead elsewhere too */
    TKS_FLOW_END,
} TksFlowPoint;

/* Points may come in any order; equal times go by the event's `offset` in the file. A link is named
 * after the point that it leaves. Where several flows are open under one key, a point continues
 * the newest of its own name, and otherwise the newest. */
gboolean tks_links_add_point(TksLinks *links, TksFlowPoint point, const TksMoment *at, TksText key,
                             TksText name, guint64 offset, GError **error);

/* Adds the links between the points so far, and forgets those. */
gboolean tks_links_join_points(TksLinks *links, GError **error);
