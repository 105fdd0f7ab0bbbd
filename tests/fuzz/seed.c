/* fuzz-seed CORPUS FILE...: makes a folder in CORPUS for each target, and sorts the files into
 * them. A long file gives its first lines. A recording also gives a profile. */
#include "fuzz/targets.h"
#include "import/formats.h"
#include "model/recording/recording-file.h"

enum {
    SHORT_SEED = 1 << 10,
    LONG_SEED = 4 << 10,
    BINARY_SEED = 256 << 10,
};

static void add_seed(const char *corpus, const char *target, TksText bytes)
{
    g_autofree char *name =
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)bytes.data, bytes.length);
    g_autofree char *path = g_build_filename(corpus, target, name, NULL);

    g_assert_true(g_file_set_contents_full(path, bytes.data, (gssize)bytes.length,
                                           G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

static TksText shorten(TksText bytes, gsize limit)
{
    const char *newline = bytes.length > limit ? memrchr(bytes.data, '\n', limit) : NULL;

    return (TksText){bytes.data,
                     newline ? (gsize)(newline + 1 - bytes.data) : MIN(bytes.length, limit)};
}

static void add_profile(const char *corpus, TksText bytes)
{
    g_autofree char *path = tks_fuzz_write("recording", bytes);
    g_autofree char *profile = tks_fuzz_write("profile", tks_text(""));
    TksOpenRequest request = {.path = path, .output = profile, .replace = TRUE};
    g_autoptr(TksRecording) recording = tks_recording_open(&request, NULL, NULL);
    g_autoptr(GString) seed = recording ? tks_fuzz_profile_seed(profile) : NULL;

    if (seed && seed->len <= 2 * LONG_SEED)
        add_seed(corpus, "profile", (TksText){seed->str, seed->len});
}

static void add_recording(const char *corpus, const TksFuzzTarget *target, TksText bytes)
{
    gboolean is_binary = memchr(bytes.data, 0, bytes.length) != NULL;
    TksText seeds[] = {shorten(bytes, SHORT_SEED),
                       shorten(bytes, is_binary ? BINARY_SEED : LONG_SEED)};

    for (guint i = 0; i < G_N_ELEMENTS(seeds); i++) {
        add_seed(corpus, target->name, seeds[i]);
        add_profile(corpus, seeds[i]);
    }
}

static void add_file(const char *corpus, const char *path)
{
    g_autoptr(TksSource) source = tks_source_open(path, NULL, NULL);
    g_autoptr(TksInput) input = source ? tks_input_new(source, NULL, NULL) : NULL;
    const TksFormat *format = NULL;
    TksText bytes;

    if (!input)
        return;
    format = tks_format_choose(input, &(TksImportOptions){0}, NULL);
    bytes = tks_input_peek(input, BINARY_SEED + 1);
    for (const TksFuzzTarget *target = tks_fuzz_targets; target->name; target++) {
        if (target->suffix && g_str_has_suffix(path, target->suffix))
            add_seed(corpus, target->name, shorten(bytes, BINARY_SEED));
        else if (format && tks_fuzz_target_of_format(format) == target)
            add_recording(corpus, target, bytes);
    }
    if (tks_profile_has_magic(bytes))
        add_profile(corpus, bytes);
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 1);
    for (const TksFuzzTarget *target = tks_fuzz_targets; target->name; target++) {
        g_autofree char *folder = g_build_filename(argv[1], target->name, NULL);

        g_assert_cmpint(g_mkdir_with_parents(folder, 0755), ==, 0);
    }
    for (int i = 2; i < argc; i++)
        add_file(argv[1], argv[i]);
    return 0;
}
