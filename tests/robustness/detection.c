/* No fixture is taken for another format, whole or cut short. */
#include "import/formats.h"
#include "support/support.h"

/* The first pattern that fits a fixture's path gives its format; NULL if it is no recording. */
static const struct {
    const char *path;
    const char *format;
} expectations[] = {
    {"*.h", NULL},
    {"*.ini", NULL},
    {"*.elf", NULL},
    {"*.tks*", NULL},
    {"*.md", NULL},
    {"*.ram.bin", NULL},       /* without --elf */
    {"log/pattern.txt", NULL}, /* without --pattern */
    {"causes/*.txt.gz", "ftrace"},
    {"causes/*.dat.zst", "trace.dat"},
    {"causes/*.bin.*", "recorder"},
    {"ctf/*", "ctf"},
    {"perfetto/*", "perfetto"},
    {"systemview/*", "systemview"},
    {"log/zephyr.txt", "zephyr"},
    {"log/esp-idf.txt", "esp-idf"},
    {"log/dmesg.txt", "dmesg"},
    {"log/logcat.txt", "logcat"},
    {"log/syslog.txt", "syslog"},
    {"logic/saleae.csv", "saleae-csv"},
    {"logic/sigrok.csv", "sigrok-csv"},
    {"*.sr", "sigrok"},
    {"*.vcd", "vcd"},
    {"benchmark/acl-*.json", "acl-json"},
    {"benchmark/summary-*", "averages"},
    {"benchmark/ittiam.txt", "ittiam"},
    {"benchmark/cyclictest.txt", "cyclictest"},
    {"perf/interval.*", "perf-stat"},
    {"perf/*", "perf-script"},
    {"released/*.bin", "recorder"},
    {"released/*.capture", "csv"},
    {"recorder/*.frames.bin", "recorder-frames"},
    {"recorder/*.bin", "recorder"},
    {"recorder/*", "recorder-log"},
    {"*.csv", "csv"},
    {"*.csv.gz", "csv"},
    {"tfm/*.bin", "tfm"},
    {"tfm/*.uart.log", "tfm-uart"},
    {"*.gdb-print.txt", "gdb-print"},
    {"*.gdb-x.txt", "memory-words"},
    {"*.hex", "intel-hex"},
    {"*.srec", "s-records"},
    {"*.dat", "trace.dat"},
    {"kernel/*", "ftrace"},
    {"chrome*/*", "chrome-json"},
};

static const char *detect(const char *path)
{
    g_autoptr(TksSource) source = tks_source_open(path, NULL, NULL);
    g_autoptr(TksInput) input = tks_input_new(source, NULL, NULL);
    const TksFormat *format = tks_format_choose(input, &(TksImportOptions){0}, NULL);

    return format ? format->name : NULL;
}

static gboolean opens(const char *path)
{
    g_autoptr(TksRecording) recording = tks_test_try_open(path, NULL, NULL);

    return recording && !recording->is_profile;
}

/* A file that was cut may be refused, but is never read as something else. */
static void check_cuts(const char *name, const char *format)
{
    g_autoptr(TksSource) source = tks_source_open(tks_test_fixture(name), NULL, NULL);
    g_autoptr(TksInput) input = tks_input_new(source, NULL, NULL);
    TksText head = tks_input_peek(input, TKS_PROBE_BYTES);

    for (gsize size = 24; size < MIN(head.length, TKS_PROBE_BYTES); size += size / 2) {
        const char *cut = tks_test_write("cut", head.data, (gssize)size);
        const char *found = detect(cut);

        if (found && g_strcmp0(found, format) != 0 && opens(cut))
            g_test_fail_printf("%s, cut to %zu bytes, is read as %s", name, size, found);
    }
}

static void test_fixture(gconstpointer name)
{
    for (guint i = 0; i < G_N_ELEMENTS(expectations); i++) {
        if (!g_pattern_match_simple(expectations[i].path, name))
            continue;
        if (expectations[i].format)
            g_assert_cmpstr(detect(tks_test_fixture(name)), ==, expectations[i].format);
        else
            g_assert_false(opens(tks_test_fixture(name)));
        check_cuts(name, expectations[i].format);
        return;
    }
    g_test_fail_printf("Give this fixture's format in tests/robustness/detection.c");
}

static GPtrArray *list_fixtures(void)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(folders, g_strdup(""));
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *folder = g_build_filename(TKS_TEST_FIXTURES, folders->pdata[i], NULL);
        g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

        for (const char *entry; (entry = g_dir_read_name(dir));) {
            g_autofree char *path = g_build_filename(folder, entry, NULL);

            if (!g_str_equal(entry, "crashes"))
                g_ptr_array_add(g_file_test(path, G_FILE_TEST_IS_DIR) ? folders : names,
                                g_build_filename(folders->pdata[i], entry, NULL));
        }
    }
    return names;
}

int main(int argc, char **argv)
{
    g_autoptr(GPtrArray) names = NULL;

    tks_test_init(&argc, &argv);
    names = list_fixtures();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *test = g_strconcat("/detection/", names->pdata[i], NULL);

        g_test_add_data_func(test, names->pdata[i], test_fixture);
    }
    return g_test_run();
}
