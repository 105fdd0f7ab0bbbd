#include "fuzz/seeds.h"

#include "import/formats.h"
#include "model/recording/recording-file.h"

enum {
    SHORT_SEED = 1 << 10,
    LONG_SEED = 4 << 10,
    BINARY_SEED = 256 << 10,
};

typedef struct {
    const TksFuzzTarget *target;
    gboolean with_short_ones;
    GPtrArray *seeds;
} Search;

typedef void (*AddFile)(Search *search, const char *path);

static void add_seed(Search *search, TksText bytes)
{
    g_autoptr(GBytes) seed = g_bytes_new(bytes.data, bytes.length);

    if (!g_ptr_array_find_with_equal_func(search->seeds, seed, g_bytes_equal, NULL))
        g_ptr_array_add(search->seeds, g_steal_pointer(&seed));
}

static TksText shorten(TksText bytes, gsize limit)
{
    const char *newline = bytes.length > limit ? memrchr(bytes.data, '\n', limit) : NULL;

    return (TksText){bytes.data,
                     newline ? (gsize)(newline + 1 - bytes.data) : MIN(bytes.length, limit)};
}

static void add_profile(Search *search, TksText bytes)
{
    g_autofree char *path = tks_fuzz_write("recording", bytes);
    g_autofree char *profile = tks_fuzz_write("profile", tks_text(""));
    TksOpenRequest request = {.path = path, .output = profile, .replace = TRUE};
    g_autoptr(TksRecording) recording = tks_recording_open(&request, NULL, NULL);
    g_autoptr(GString) seed = recording ? tks_fuzz_profile_seed(profile) : NULL;

    if (seed && seed->len <= 2 * LONG_SEED)
        add_seed(search, (TksText){seed->str, seed->len});
}

/* Every target asks about every file, so the answers are kept. */
static const TksFormat *detect_format(const char *path, TksInput *input)
{
    static GHashTable *formats;

    if (!formats)
        formats = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(formats, path))
        g_hash_table_insert(formats, g_strdup(path),
                            (gpointer)tks_format_choose(input, &(TksImportOptions){0}, NULL));
    return g_hash_table_lookup(formats, path);
}

/* Adds what the file has for the target, going by its name or its format. */
static void add_example(Search *search, const char *path)
{
    const TksFuzzTarget *target = search->target;
    g_autoptr(TksSource) source = NULL;
    g_autoptr(TksInput) input = NULL;
    const TksFormat *format;
    void (*add)(Search *, TksText) = target->run == tks_fuzz_profile ? add_profile : add_seed;
    TksText bytes;

    if ((target->suffix && !g_str_has_suffix(path, target->suffix)) ||
        !(source = tks_source_open(path, NULL, NULL)) ||
        !(input = tks_input_new(source, NULL, NULL)))
        return;
    format = detect_format(path, input);
    bytes = tks_input_peek(input, BINARY_SEED + 1);
    if (target->suffix || (add == add_profile && tks_profile_has_magic(bytes))) {
        add(search, shorten(bytes, BINARY_SEED));
    } else if (format && (add == add_profile || tks_fuzz_target_of_format(format) == target)) {
        add(search, shorten(bytes, memchr(bytes.data, 0, bytes.length) ? BINARY_SEED : LONG_SEED));
        if (search->with_short_ones)
            add(search, shorten(bytes, SHORT_SEED));
    }
}

static void add_whole(Search *search, const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size;

    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    add_seed(search, (TksText){bytes, size});
}

static void add_folder(Search *search, const char *folder, AddFile add)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            add(search, path);
        else if (!g_str_equal(name, "crashes"))
            add_folder(search, path, add);
    }
}

GPtrArray *tks_fuzz_seeds(const TksFuzzTarget *target, gboolean with_short_ones)
{
    Search search = {target, with_short_ones,
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    g_autofree char *own = g_build_filename(TKS_TEST_FIXTURES, "../fuzz/seeds", target->name, NULL);
    g_autofree char *crashes = g_build_filename(TKS_TEST_FIXTURES, "crashes", target->name, NULL);

    add_folder(&search, own, add_whole);
    add_folder(&search, crashes, add_whole);
    add_folder(&search, TKS_TEST_FIXTURES, add_example);
    add_folder(&search, TKS_TEST_FIXTURES "/../../data/examples", add_example);
    if (target->run == tks_fuzz_profile)
        add_folder(&search, TKS_TEST_FIXTURES "/../fuzz/seeds", add_example);
    return search.seeds;
}
