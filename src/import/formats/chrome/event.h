/* The members of one trace event, as the file wrote them. */
#pragma once

#include "import/io/json-stream.h"
#include "store/catalog.h"

typedef enum {
    TKS_MEMBER_PHASE,
    TKS_MEMBER_NAME,
    TKS_MEMBER_CATEGORY,
    TKS_MEMBER_TIME,
    TKS_MEMBER_DURATION,
    TKS_MEMBER_PROCESS,
    TKS_MEMBER_THREAD,
    TKS_MEMBER_ID,
    TKS_MEMBER_SCOPE,
    TKS_MEMBER_THREAD_TIME,
    TKS_MEMBER_THREAD_DURATION,
    TKS_MEMBER_BIND_ID,
    TKS_MEMBER_FLOW_IN,
    TKS_MEMBER_FLOW_OUT,
    TKS_N_MEMBERS,
} TksMember;

typedef struct {
    guint64 offset;
    GString *members[TKS_N_MEMBERS]; /* empty if absent */
    gboolean has_local_id;           /* it holds within the process only */
    gboolean is_empty;
    GString *fields; /* `args`; nested names are joined by dots */

    /* Private. */
    TksCatalog *catalog;
    GString *path;
    GString *list;
} TksChromeEvent;

TksChromeEvent *tks_chrome_event_new(TksCatalog *catalog);
void tks_chrome_event_free(TksChromeEvent *event);

/* Reads the object that the current token starts. FALSE if it is cut off or damaged. */
gboolean tks_chrome_event_read(TksChromeEvent *event, TksJsonStream *stream);

static inline TksText tks_chrome_event_get(const TksChromeEvent *event, TksMember member)
{
    return (TksText){event->members[member]->str, event->members[member]->len};
}

static inline TksFields tks_chrome_event_fields(const TksChromeEvent *event)
{
    return (TksFields){NULL, (const guint8 *)event->fields->str, event->fields->len, 0};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksChromeEvent, tks_chrome_event_free)
