/* Every reader, with every import option: the option changes the result, is refused, or gets a
 * note. The recordings are the fixtures and the fuzzers' seeds, so a new reader needs only one of
 * those. */
#include "import/formats.h"
#include "support/support.h"

#include <glib/gstdio.h>

#define PATTERN "pattern = @(?<time>[0-9.]+) (?<event>[a-z_]+)\n"

enum {
    LARGEST_SAMPLE = 100000,
};

/* A value for each option that changes whatever it is applied to, given the `context`. */
static const struct {
    const char *option;
    const char *value;
    const char *context;
} trials[] = {
    {"clock", "12345 Hz", ""},
    {"overhead", "7", ""},
    {"format", "no-such-format", ""},
    {"counter-bits", "2", ""},
    {"counter-modulus", "3", ""},
    {"counter-down", "yes", ""},
    {"restarts", "yes", "counter-down = yes\n"}, /* which makes each step one back */
    {"columns", "time=no-such-column", ""},
    {"decimal-mark", "comma", ""},
    {"time-unit", "ms", ""},
    {"encoding", "UTF-16", ""},
    {"pattern", "(?<time>[0-9])(?<event>.)", ""},
    {"names", TKS_TEST_FIXTURES "/dump/psa-checkpoints.h", ""},
    {"elf", TKS_TEST_FIXTURES "/dump/psa.symbols.elf", ""},
    {"base", "0x1000", ""},
};

/* The recordings that are not recognised without options. */
static const struct {
    const char *fixture;
    const char *setup;
} unrecognised[] = {
    {"log/pattern.txt", PATTERN},
    {"dump/psa.ram.bin", "elf = " TKS_TEST_FIXTURES "/dump/psa.symbols.elf\nbase = 0x20000000\n"},
};

/* Only a number that could be read either way depends on --decimal-mark. */
static const char *const ambiguous[][2] = {
    {"time,event\n1.234,a\n", ""},
    {"Time [s],a\n0,0\n1.234,1\n", ""},
    {"@1.234 a\n", PATTERN},
};

/* These read nothing, and only say why not. */
static const char *const only_refusing[] = {"averages", NULL};

typedef struct {
    char *path;
    const char *format;
    const char *setup;
    goffset size;
    char *plain_result; /* with no further option; NULL until it is needed */
} Sample;

static GArray *samples;

/* Unlike g_test_fail_printf(), it shows every failure. */
#define fail(...) (g_test_message(__VA_ARGS__), g_test_fail())

static void add_sample(const char *path, const char *setup)
{
    g_autoptr(TksRecording) recording = NULL;
    GStatBuf status;

    if (g_stat(path, &status) != 0 || status.st_size > LARGEST_SAMPLE ||
        !(recording = tks_test_try_open(path, setup, NULL)) || recording->is_profile)
        return;
    g_array_append_vals(samples,
                        &(Sample){g_strdup(path), g_intern_string(recording->catalog->format),
                                  setup, status.st_size, NULL},
                        1);
}

/* A folder can be a recording too. */
static void add_samples_in(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_equal(name, "metadata"))
            add_sample(folder, "");
        else if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_samples_in(path);
        else
            add_sample(path, "");
    }
}

static int compare_samples(gconstpointer a, gconstpointer b)
{
    const Sample *x = a, *y = b;

    return x->size != y->size ? (x->size > y->size) - (x->size < y->size)
                              : strcmp(x->path, y->path);
}

typedef struct {
    char *result; /* the records, clock, gaps and other notes; NULL if the import was refused */
    gboolean is_noted;
    gboolean is_said_to_be_ignored;
} Outcome;

static Outcome import_with(const Sample *sample, const char *lines, const char *option)
{
    g_autofree char *format = g_strdup_printf("format = %s\n", sample->format);
    g_autofree char *setup =
        g_strconcat(g_str_has_prefix(lines, "format") ? "" : format,
                    *lines && strstr(sample->setup, option) ? "" : sample->setup, lines, NULL);
    g_autoptr(TksRecording) recording = tks_test_try_open(sample->path, setup, NULL);
    g_autofree char *flag = g_strconcat("--", option, NULL);
    g_autofree char *own_kind = g_strconcat(option, "-unused", NULL);
    g_autofree char *records = NULL;
    Outcome outcome = {0};
    GString *result;

    if (!recording)
        return outcome;
    records = tks_test_dump(recording, NULL);
    result = g_string_new(records);
    g_string_append_printf(result, "%g %" G_GUINT64_FORMAT " %u", tks_clock_hz(&recording->clock),
                           recording->overheads[0], recording->catalog->gaps->len);
    for (guint i = 0; i < recording->notes->len; i++) {
        const TksNote *note = &g_array_index(recording->notes, TksNote, i);

        if (!strstr(note->kind, "unused")) {
            g_string_append_printf(result, " %s", note->kind);
        } else if (g_str_has_prefix(note->message, flag) || g_str_equal(note->kind, own_kind)) {
            outcome.is_noted = TRUE;
            outcome.is_said_to_be_ignored |= g_str_equal(note->kind, "unused-option");
        }
    }
    outcome.result = g_string_free(result, FALSE);
    return outcome;
}

/* A sample may have nothing for an option to change, such as no decimals. So the option must change
 * one of the reader's samples, unless it is noted on the smallest. */
static void check_option(const char *format, guint trial)
{
    const char *option = trials[trial].option;
    g_autofree char *lines =
        g_strdup_printf("%s%s = %s\n", trials[trial].context, option, trials[trial].value);
    gboolean has_effect = FALSE, is_always_noted = TRUE;
    guint n_tried = 0;

    for (guint i = 0; i < samples->len && !has_effect && (n_tried == 0 || !is_always_noted); i++) {
        Sample *sample = &g_array_index(samples, Sample, i);
        g_autofree char *without = NULL;
        Outcome with;

        if (!g_str_equal(sample->format, format))
            continue;
        n_tried++;
        if (!sample->plain_result)
            sample->plain_result = import_with(sample, "", option).result;
        without = *trials[trial].context ? import_with(sample, trials[trial].context, option).result
                                         : g_strdup(sample->plain_result);
        with = import_with(sample, lines, option);
        has_effect = g_strcmp0(without, with.result) != 0;
        is_always_noted &= with.is_noted;
        if (has_effect && with.is_said_to_be_ignored)
            fail("%s: --%s is applied, but not through tks_import_use()", sample->path, option);
        g_free(with.result);
    }
    if (n_tried == 0)
        fail("No fixture or seed of up to %d bytes is read as %s", LARGEST_SAMPLE, format);
    else if (!has_effect && !is_always_noted)
        fail("%s ignores --%s without a note", format, option);
}

static void test_every_reader_and_option(void)
{
    samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    add_samples_in(TKS_TEST_FIXTURES);
    add_samples_in(TKS_TEST_FIXTURES "/../fuzz/seeds");
    for (guint i = 0; i < G_N_ELEMENTS(unrecognised); i++)
        add_sample(tks_test_fixture(unrecognised[i].fixture), unrecognised[i].setup);
    for (guint i = 0; i < G_N_ELEMENTS(ambiguous); i++)
        add_sample(tks_test_write((char[]){(char)('a' + i), '\0'}, ambiguous[i][0], -1),
                   ambiguous[i][1]);
    g_array_sort(samples, compare_samples);
    for (const TksOption *option = tks_import_option_table; option->name; option++) {
        guint trial = 0;

        while (trial < G_N_ELEMENTS(trials) && !g_str_equal(trials[trial].option, option->name))
            trial++;
        g_assert_cmpuint(trial, <, G_N_ELEMENTS(trials));
        for (const TksFormat *const *format = tks_formats; *format; format++)
            if (!g_strv_contains(only_refusing, (*format)->name))
                check_option((*format)->name, trial);
    }
    for (guint i = 0; i < samples->len; i++) {
        g_free(g_array_index(samples, Sample, i).path);
        g_free(g_array_index(samples, Sample, i).plain_result);
    }
    g_array_unref(samples);
}

/* A reader that takes an option may still meet a file that leaves it nothing to decide. */
static void test_options_that_the_file_overrules(void)
{
    static const struct {
        const char *text;
        const char *setup;
        guint64 n_notes;
    } cases[] = {
        {"time_us,event\n1,a\n", "time-unit = ms", 1},
        {"time,event\n2026-01-31 12:00:00,a\n", "time-unit = ms", 1},
        {"time,event\n5 us,a\n", "time-unit = ms", 1},
        {"time_us,event,duration\n1,a,2\n", "time-unit = ms", 1},
        {"time,event,duration\n5 us,a,2\n", "time-unit = ms", 0},
        {"event,duration\na,2\n", "time-unit = ms", 0},
        {"time,event\n1,a\n", "time-unit = ms", 0},
        {"[1.5] a\n", "format = dmesg\npattern = (?<time>.)", 1},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TksRecording) recording = tks_test_open_text(cases[i].text, cases[i].setup);

        g_assert_cmpuint(tks_test_note_count(recording, "unused-option"), ==, cases[i].n_notes);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/options/every-reader-and-option", test_every_reader_and_option);
    g_test_add_func("/options/that-the-file-overrules", test_options_that_the_file_overrules);
    return g_test_run();
}
