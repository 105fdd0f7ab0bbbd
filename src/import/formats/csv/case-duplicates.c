#include "import/formats/csv/case-duplicates.h"

/* Takes the name. */
static void note_case_duplicate(TksImport *import, GHashTable *seen, char *name)
{
    char *lower = g_utf8_casefold(name, -1);
    const char *duplicate = g_hash_table_lookup(seen, lower);

    if (duplicate && !g_str_equal(duplicate, name))
        tks_notes_count(import->notes, "letter-case", TKS_NOWHERE,
                        _("“%s” and “%s” differ only in letter case, and were kept apart."),
                        duplicate, name);
    g_hash_table_replace(seen, lower, name);
}

void tks_note_case_duplicates(TksImport *import)
{
    const TksCatalog *catalog = import->catalog;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (guint32 i = 0; i < catalog->events->len; i++)
        note_case_duplicate(import, seen, tks_event_source_name(catalog, i));
    g_hash_table_remove_all(seen);
    for (guint32 i = 0; i < catalog->lanes->len; i++)
        note_case_duplicate(import, seen, g_strdup(tks_catalog_lane(catalog, i)->name));
}
