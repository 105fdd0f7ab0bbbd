/* The packets of all the cores in a SystemView file, in time order. */
#pragma once

#include "import/formats/systemview/packets.h"
#include "import/reader/reader.h"

#define TKS_SYSVIEW_MAX_CORES 64

typedef struct {
    TksSysviewPacket packet; /* its text lasts until the function returns */
    TksTime time;
    guint16 cpu;
    guint64 offset;
} TksSysviewEvent;

typedef struct {
    gboolean (*read)(gpointer data, const TksSysviewEvent *event, GError **error);
    /* Called before any packet that is later than the gap's start. Without it, only the head of
     * each stream is read, nothing is noted, and the streams can still be read afterwards. */
    void (*lose)(gpointer data, const TksGap *gap);
} TksSysviewHandlers;

/* The length of the text that a .SVDat file starts with. */
gsize tks_sysview_heading_size(TksText head);

gboolean tks_sysview_read_streams(TksImport *import, const TksSysviewHandlers *handlers,
                                  gpointer data, GError **error);
