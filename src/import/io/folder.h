/* A recording that is a folder: CTF traces, each a file named "metadata" beside its streams. */
#pragma once

#include "base/text.h"

#define TKS_FOLDER_METADATA "metadata"

/* Metadata may come in packets, whose magic gives their byte order. */
#define TKS_METADATA_MAGIC_LITTLE "\x57\x1d\xd1\x75"
#define TKS_METADATA_MAGIC_BIG "\x75\xd1\x1d\x57"
#define TKS_METADATA_PACKET_HEADER 37

#define TKS_FOLDER_MAX_DEPTH 8
#define TKS_FOLDER_MAX_SEARCHED 20000

/* The folder that opening `path` reads: itself, or the trace whose metadata it is, or whose stream
 * under the usual name, such as channel0_0. Else NULL. */
char *tks_folder_of_recording(const char *path);

/* The CTF version that a file's first bytes are the metadata of, or 0. */
guint tks_folder_metadata_version(TksText head);

/* Paths by name: of the folders with metadata, in or below `folder`. Fails if there is none. */
GPtrArray *tks_folder_find_traces(const char *folder, GError **error);

/* Paths by name: of the ordinary files in it that are not hidden. */
GPtrArray *tks_folder_list_files(const char *folder);

/* Up to `size` bytes; none if the file cannot be read. */
GBytes *tks_file_read_head(const char *path, gsize size);
