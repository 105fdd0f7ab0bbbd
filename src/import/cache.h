/* Where imported profiles live. A small recording's is unlinked as soon as it is open. A large
 * one's is kept, under a name made from all that could change it, so it is never stale. */
#pragma once

#include "import/reader/options.h"
#include "store/read/profile.h"

#define TKS_CACHE_SMALLEST_INPUT (4 << 20)

typedef struct TksCacheEntry TksCacheEntry;

typedef struct {
    const char *path;
    const TksImportOptions *options;
} TksCacheInput;

/* `recipe` says whatever else shapes the profile. The arguments must outlive the entry. */
TksCacheEntry *tks_cache_entry_new(const TksCacheInput *inputs, guint n_inputs, const char *recipe);

/* Removes the draft, unless it was kept. */
void tks_cache_entry_free(TksCacheEntry *entry);

/* NULL unless a sound profile is kept. Damage in a large one may show only later, and then removes
 * it from the cache. */
TksProfile *tks_cache_entry_open(TksCacheEntry *entry);

/* The path of an empty draft. Also removes drafts that killed imports left behind. */
const char *tks_cache_entry_start(TksCacheEntry *entry, GError **error);

/* Opens the draft. Keeping it evicts the least recently used profiles beyond the cache's size:
 * 4,096 MiB, or $TICKSCOPE_CACHE_MIB. */
TksProfile *tks_cache_entry_finish(TksCacheEntry *entry, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCacheEntry, tks_cache_entry_free)
