/* The packets of a Perfetto trace, with compressed ones unpacked. */
#pragma once

#include "import/reader/reader.h"

#define TKS_PERFETTO_MAX_PACKET (64 << 20) /* also unpacked */

typedef struct {
    /* `offset` is the one that the packet would have if none were compressed. */
    gboolean (*read)(gpointer data, TksText packet, guint64 offset, GError **error);
    /* Packets are missing here, or from here to the end. */
    void (*lose)(gpointer data);
} TksPerfettoHandlers;

TksFit tks_perfetto_probe(const TksProbe *probe);

gboolean tks_perfetto_read_packets(TksImport *import, const TksPerfettoHandlers *handlers,
                                   gpointer data, GError **error);
