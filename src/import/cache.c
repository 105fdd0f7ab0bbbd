#include "import/cache.h"

#include "base/error.h"
#include "base/scratch.h"
#include "base/temp-file.h"
#include "config.h"
#include "import/io/folder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <unistd.h>
#include <utime.h>

enum {
    DEFAULT_SIZE_MIB = 4096,
    /* A file this new could change again without getting other time stamps. */
    SETTLING_SECONDS = 2,
    /* Checking all of a larger profile would delay its opening noticeably. */
    LARGEST_VERIFIED = 32 << 20,
};

struct TksCacheEntry {
    const TksCacheInput *inputs;
    guint n_inputs;
    const char *recipe;
    char *kept; /* NULL if the profile is not to be kept */
    char *draft;
    int draft_fd; /* holds the lock that shows the draft is in use */
};

static guint64 size_limit(void)
{
    const char *setting = g_getenv("TICKSCOPE_CACHE_MIB");
    guint64 mebibytes = DEFAULT_SIZE_MIB;

    if (setting)
        g_ascii_string_to_unsigned(setting, 10, 0, G_MAXUINT32, &mebibytes, NULL);
    return mebibytes << 20;
}

static gboolean is_older_than(time_t stamp, int seconds)
{
    return stamp < g_get_real_time() / G_USEC_PER_SEC - seconds;
}

/* FALSE if the file's state cannot be told from its attributes. */
static gboolean describe_file(GString *key, const char *path, goffset *total_size)
{
    GStatBuf status;

    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !is_older_than(status.st_ctime, SETTLING_SECONDS))
        return FALSE;
    if (total_size)
        *total_size += status.st_size;
    g_string_append_printf(key, "%s %ju %ju %jd %jd.%ld %jd.%ld\n", path, (uintmax_t)status.st_dev,
                           (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    return TRUE;
}

static gboolean describe_folder(GString *key, const char *folder, goffset *total_size)
{
    g_autoptr(GPtrArray) traces = tks_folder_find_traces(folder, NULL);

    for (guint i = 0; traces && i < traces->len; i++) {
        g_autoptr(GPtrArray) files = tks_folder_list_files(traces->pdata[i]);

        for (guint j = 0; j < files->len; j++)
            if (!describe_file(key, files->pdata[j], total_size))
                return FALSE;
    }
    return traces != NULL;
}

static gboolean describe_input(GString *key, const TksCacheInput *input, goffset *total_size)
{
    g_autofree char *path = g_canonicalize_filename(input->path, NULL);
    g_autofree char *folder = tks_folder_of_recording(path);

    g_string_append(key, path);
    if (g_str_equal(input->path, "-") ||
        !(folder ? describe_folder(key, folder, total_size) : describe_file(key, path, total_size)))
        return FALSE;
    for (const TksOption *option = tks_import_option_table; option->name; option++) {
        const char *value = tks_option_get(option, input->options);

        if (!value || !tks_import_option_shapes_records(option))
            continue;
        g_string_append_printf(key, "%s=%s\n", option->name, value);
        if (tks_import_option_is_path(option) && !describe_file(key, value, NULL))
            return FALSE;
    }
    return TRUE;
}

/* The program counts too, since another build may read the file better, and so does the language
 * of the notes. */
static char *find_kept_path(const TksCacheEntry *entry)
{
    g_autoptr(GString) key = g_string_new(TKS_VERSION);
    g_autofree char *folder = NULL;
    g_autofree char *digest = NULL;
    goffset size = 0;

    for (guint i = 0; i < entry->n_inputs; i++)
        if (!describe_input(key, &entry->inputs[i], &size))
            return NULL;
    if (size < TKS_CACHE_SMALLEST_INPUT || size_limit() == 0 ||
        !describe_file(key, "/proc/self/exe", NULL) || !(folder = tks_cache_folder()))
        return NULL;
    g_string_append_printf(key, "%s\n%s", g_get_language_names()[0], entry->recipe);
    digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key->str, (gssize)key->len);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, digest, ".tks", NULL);
}

TksCacheEntry *tks_cache_entry_new(const TksCacheInput *inputs, guint n_inputs, const char *recipe)
{
    TksCacheEntry *entry = g_new(TksCacheEntry, 1);

    *entry = (TksCacheEntry){inputs, n_inputs, recipe, NULL, NULL, -1};
    entry->kept = find_kept_path(entry);
    return entry;
}

void tks_cache_entry_free(TksCacheEntry *entry)
{
    if (entry->draft)
        g_unlink(entry->draft);
    if (entry->draft_fd >= 0)
        close(entry->draft_fd);
    g_free(entry->draft);
    g_free(entry->kept);
    g_free(entry);
}

TksProfile *tks_cache_entry_open(TksCacheEntry *entry)
{
    GStatBuf status;

    if (!entry->kept || g_utime(entry->kept, NULL) != 0 || g_stat(entry->kept, &status) != 0)
        return NULL;
    return tks_profile_open_disposable(entry->kept, status.st_size <= LARGEST_VERIFIED);
}

typedef struct {
    char *path;
    guint64 size;
    struct timespec used;
} Listed;

static void clear_listed(gpointer listed)
{
    g_free(((Listed *)listed)->path);
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    struct timespec x = ((const Listed *)a)->used;
    struct timespec y = ((const Listed *)b)->used;

    if (x.tv_sec != y.tv_sec)
        return x.tv_sec < y.tv_sec ? 1 : -1;
    return (x.tv_nsec < y.tv_nsec) - (x.tv_nsec > y.tv_nsec);
}

static GArray *list_profiles(const char *folder)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(Listed));
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    g_array_set_clear_func(files, clear_listed);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;

        if (g_str_has_suffix(name, ".tks") && g_lstat(path, &status) == 0 &&
            S_ISREG(status.st_mode)) {
            Listed listed = {g_steal_pointer(&path), (guint64)status.st_size, status.st_mtim};

            g_array_append_val(files, listed);
        }
    }
    g_array_sort(files, compare_newest_first);
    return files;
}

static void evict(const char *folder)
{
    g_autoptr(GArray) profiles = list_profiles(folder);
    guint64 room = size_limit();

    for (guint i = 0; i < profiles->len; i++) {
        const Listed *profile = &g_array_index(profiles, Listed, i);

        if (profile->size > room)
            g_unlink(profile->path);
        else
            room -= profile->size;
    }
}

const char *tks_cache_entry_start(TksCacheEntry *entry, GError **error)
{
    g_autofree char *folder = tks_scratch_folder();

    entry->draft_fd = tks_temp_file_create(folder, "tickscope-import-", 0600, &entry->draft);
    if (entry->draft_fd < 0) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_IO, _("Cannot write the profile in %s: %s."),
                    folder, g_strerror(errno));
        return NULL;
    }
    return entry->draft;
}

TksProfile *tks_cache_entry_finish(TksCacheEntry *entry, GError **error)
{
    TksProfile *profile = tks_profile_open(entry->draft, error);
    g_autofree char *kept_now = find_kept_path(entry);
    g_autofree char *folder = g_path_get_dirname(entry->draft);

    if (profile && entry->kept && g_strcmp0(entry->kept, kept_now) == 0 &&
        fsync(entry->draft_fd) == 0 && g_rename(entry->draft, entry->kept) == 0) {
        g_clear_pointer(&entry->draft, g_free);
        evict(folder);
    }
    return profile;
}
