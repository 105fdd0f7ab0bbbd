#include "app/core/resources.h"

#include "config.h"

#define MAX_RECENT_FILES 6

/* The build folder's data, or NULL if the program was not started from there. */
static char *find_uninstalled_data(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *schemas = g_canonicalize_filename("../../../data/gschemas.compiled", program);

    return g_file_test(schemas, G_FILE_TEST_EXISTS) ? g_path_get_dirname(schemas) : NULL;
}

static GSettings *open_settings(void)
{
    g_autofree char *folder = find_uninstalled_data();
    g_autoptr(GSettingsSchemaSource) source =
        folder ? g_settings_schema_source_new_from_directory(folder, NULL, TRUE, NULL) : NULL;
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, TKS_APP_ID, FALSE) : NULL;

    return schema ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(TKS_APP_ID);
}

GSettings *tks_settings(void)
{
    static GSettings *settings;

    if (!settings)
        settings = open_settings();
    return settings;
}

char *tks_examples_folder(void)
{
    g_autofree char *folder = find_uninstalled_data();

    return g_build_filename(folder ? folder : TKS_DATA_DIR, "examples", NULL);
}

GStrv tks_recent_files(void)
{
    g_autoptr(GVariant) files = g_settings_get_value(tks_settings(), "recent-files");

    return g_variant_dup_bytestring_array(files, NULL);
}

void tks_recent_files_add(const char *path)
{
    g_auto(GStrv) old = tks_recent_files();
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const char *files[MAX_RECENT_FILES] = {absolute};
    gssize n = 1;

    for (char **file = old; *file && n < MAX_RECENT_FILES; file++)
        if (!g_str_equal(*file, absolute))
            files[n++] = *file;
    g_settings_set_value(tks_settings(), "recent-files", g_variant_new_bytestring_array(files, n));
}
