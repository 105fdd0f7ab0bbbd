#include "import/trackers/shared-names.h"

GHashTable *tks_find_shared_names(const GPtrArray *names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < names->len; i++)
        if (!g_hash_table_add(seen, names->pdata[i]))
            g_hash_table_add(shared, g_strdup(names->pdata[i]));
    return shared;
}

GHashTable *tks_find_shared_lane_names(const TksCatalog *catalog)
{
    g_autoptr(GPtrArray) names = g_ptr_array_sized_new(catalog->lanes->len);

    for (guint i = 0; i < catalog->lanes->len; i++)
        g_ptr_array_add(names, tks_catalog_lane(catalog, i)->name);
    return tks_find_shared_names(names);
}
