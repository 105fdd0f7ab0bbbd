/* Which files of a trace's folder are its streams. libbabeltrace2 reads no event at all if it is
 * offered any other. */
#pragma once

#include "import/reader/reader.h"

typedef struct {
    GPtrArray *paths; /* of the metadata, then of the streams */
    guint64 size;     /* of the streams */
    gboolean is_zephyr;
    gboolean has_narrow_time; /* Zephyr's usual 32 bits */
} TksCtfFiles;

/* Fails for CTF 2. */
gboolean tks_ctf_files_list(TksCtfFiles *files, const char *folder, TksNotes *notes,
                            GError **error);
void tks_ctf_files_clear(TksCtfFiles *files);

gboolean tks_ctf_starts_with_packet(TksText head);

/* Counts the thread switches in what may be a Zephyr stream, without its metadata. */
guint tks_ctf_count_zephyr_switches(TksText bytes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksCtfFiles, tks_ctf_files_clear)
