#include "import/io/folder.h"

#include "base/error.h"

#include <stdio.h>

enum {
    RECORD_SEPARATOR = 0x1e,
};

GBytes *tks_file_read_head(const char *path, gsize size)
{
    FILE *file = fopen(path, "rbe");
    char *head = g_malloc(size);
    gsize length = file ? fread(head, 1, size, file) : 0;

    if (file)
        (void)fclose(file);
    return g_bytes_new_take(head, length);
}

guint tks_folder_metadata_version(TksText head)
{
    if (head.length > TKS_METADATA_PACKET_HEADER &&
        (tks_text_has_prefix(head, TKS_METADATA_MAGIC_LITTLE) ||
         tks_text_has_prefix(head, TKS_METADATA_MAGIC_BIG)))
        return head.data[TKS_METADATA_PACKET_HEADER - 2] == 2 ||
                       head.data[TKS_METADATA_PACKET_HEADER] == RECORD_SEPARATOR
                   ? 2
                   : 1;
    if (head.length > 0 && head.data[0] == RECORD_SEPARATOR)
        return memmem(head.data, head.length, "\"preamble\"", strlen("\"preamble\"")) ? 2 : 0;
    return tks_text_has_prefix(tks_text_trim(head), "/* CTF 1");
}

char *tks_folder_of_recording(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = NULL;
    g_autofree char *metadata = NULL;
    g_autoptr(GBytes) head = NULL;
    TksText text;

    if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_str_equal(path, "-"))
        return g_strdup(path);
    if (!g_str_equal(name, TKS_FOLDER_METADATA) &&
        !g_regex_match_simple("^channel[0-9]+_[0-9]+$", name, G_REGEX_RAW, 0))
        return NULL;
    folder = g_path_get_dirname(path);
    metadata = g_build_filename(folder, TKS_FOLDER_METADATA, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_test(metadata, G_FILE_TEST_IS_REGULAR))
        return NULL;
    head = tks_file_read_head(metadata, 4096);
    text.data = g_bytes_get_data(head, &text.length);
    return tks_folder_metadata_version(text) ? g_steal_pointer(&folder) : NULL;
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static GPtrArray *list_entries(const char *folder, GFileTest wanted)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (*name != '.' && g_file_test(path, wanted))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

GPtrArray *tks_folder_list_files(const char *folder)
{
    return list_entries(folder, G_FILE_TEST_IS_REGULAR);
}

/* Links are followed, and `seen` keeps a folder from being read twice. */
static void search(const char *folder, guint depth, GHashTable *seen, GPtrArray *traces)
{
    g_autofree char *metadata = g_build_filename(folder, TKS_FOLDER_METADATA, NULL);
    g_autoptr(GPtrArray) inner = NULL;
    char *real;

    if (depth > TKS_FOLDER_MAX_DEPTH || g_hash_table_size(seen) > TKS_FOLDER_MAX_SEARCHED ||
        !(real = realpath(folder, NULL)) || !g_hash_table_add(seen, real))
        return;
    if (g_file_test(metadata, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(traces, g_strdup(folder));
    inner = list_entries(folder, G_FILE_TEST_IS_DIR);
    for (guint i = 0; i < inner->len; i++)
        search(inner->pdata[i], depth + 1, seen, traces);
}

GPtrArray *tks_folder_find_traces(const char *folder, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func(g_free);

    search(folder, 0, seen, traces);
    if (g_hash_table_size(seen) > TKS_FOLDER_MAX_SEARCHED)
        g_set_error(error, TKS_ERROR, TKS_ERROR_LIMIT,
                    _("It holds too many folders to search for traces. Open the trace’s own."));
    else if (traces->len == 0)
        g_set_error(error, TKS_ERROR, TKS_ERROR_INPUT,
                    _("A folder is read as a CTF trace, but there is no file named “metadata” in "
                      "or below it. For Zephyr, copy subsys/tracing/ctf/tsdl/metadata from the "
                      "firmware’s source tree beside the stream. For another format, open the "
                      "file itself."));
    else
        return g_steal_pointer(&traces);
    return NULL;
}
