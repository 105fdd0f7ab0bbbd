/* The items of Arm TF-M's profiler, a tag and a count each, whatever file they come in. */
#pragma once

#include "import/reader/reader.h"

#define TKS_TFM_ITEM_SIZE 8

/* Unless the firmware sets PROF_DB_MAX. */
#define TKS_TFM_USUAL_CAPACITY 2048

/* A timing record: type 1, with the reserved bits 0. */
static inline gboolean tks_tfm_tag_is_record(guint64 tag)
{
    return tag <= G_MAXUINT32 && (tag & 0x3f) == 1;
}

/* Type 0: an unused item, or what calibration left in one. */
static inline gboolean tks_tfm_tag_is_unused(guint64 tag)
{
    return tag <= G_MAXUINT32 && (tag & 0x3f) == 0;
}

/* Every tag in these bytes is 0. */
gboolean tks_tfm_is_empty_array(TksText bytes);

/* Both before the first record. The lanes become 0 to 3, by calibration index. */
void tks_tfm_add_lanes(TksCatalog *catalog);
void tks_tfm_set_counter(TksImport *import);

/* A checkpoint with the tag's event and lane. */
TksRecord tks_tfm_record(TksImport *import, guint32 tag, TksTime count);

/* Notes that the firmware may have dropped records after these. */
void tks_tfm_note_full(TksImport *import, guint64 n_records);

/* Counts a record that is skipped because it follows an unused item. */
void tks_tfm_note_stale(TksImport *import, TksPlace place);
