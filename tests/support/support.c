#include "support/support.h"

#include "model/pairing/pairs.h"
#include "model/recording/recording-file.h"
#include "model/records/filter.h"
#include "model/setup/setup-file.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <yajl/yajl_tree.h>

/* The program's own folder, which holds its home and its cache. GLib's G_TEST_OPTION_ISOLATE_DIRS
 * would do the same, but leaks in a way that only the slow unwinder can tell from our own leaks. */
static char *own_folder;
static pid_t owner;
static gboolean is_emptying_queued;

static void remove_contents(const char *folder)
{
    g_autoptr(GDir) entries = NULL;

    g_chmod(folder, 0700);
    entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_unlink(path) != 0) {
            remove_contents(path);
            g_rmdir(path);
        }
    }
}

static void empty_own_folder(gpointer unused)
{
    remove_contents(own_folder);
    is_emptying_queued = FALSE;
}

static void remove_own_folder(void)
{
    if (getpid() != owner)
        return;
    remove_contents(own_folder);
    g_rmdir(own_folder);
}

static const char *until_test_ends(char *text)
{
    if (own_folder && !is_emptying_queued) {
        is_emptying_queued = TRUE;
        g_test_queue_destroy(empty_own_folder, own_folder);
    }
    g_test_queue_free(text);
    return text;
}

void tks_test_init(int *argc, char ***argv)
{
    static const char *const folders[][2] = {{"HOME", "home"},
                                             {"XDG_CACHE_HOME", "cache"},
                                             {"XDG_CONFIG_HOME", "config"},
                                             {"XDG_DATA_HOME", "data"}};

    own_folder = g_dir_make_tmp("tickscope-test-XXXXXX", NULL);
    g_assert_nonnull(own_folder);
    owner = getpid();
    atexit(remove_own_folder);
    for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(own_folder, folders[i][1], NULL);

        g_setenv(folders[i][0], path, TRUE);
    }
    g_test_init(argc, argv, NULL);
}

GRand *tks_test_rand(void)
{
    const char *text = g_getenv("TKS_TEST_SEED");
    guint32 seed = text ? (guint32)g_ascii_strtoull(text, NULL, 10) : 1;

    g_test_message("TKS_TEST_SEED=%u", seed);
    return g_rand_new_with_seed(seed);
}

const char *tks_test_fixture(const char *name)
{
    return until_test_ends(g_build_filename(TKS_TEST_FIXTURES, name, NULL));
}

const char *tks_test_path(const char *name)
{
    g_assert_cmpint(g_mkdir_with_parents(g_get_home_dir(), 0700), ==, 0);
    return until_test_ends(g_build_filename(g_get_home_dir(), name, NULL));
}

const char *tks_test_write(const char *name, gconstpointer data, gssize size)
{
    const char *path = tks_test_path(name);
    g_autoptr(GError) error = NULL;

    g_unlink(path);
    g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0644, &error);
    g_assert_no_error(error);
    return path;
}

static TksSetup *parse_setup(const char *section, const char *lines)
{
    g_autofree char *text = g_strconcat(section, "\n", lines, NULL);
    g_autoptr(GError) error = NULL;
    TksSetup *setup = tks_setup_parse(text, &error);

    g_assert_no_error(error);
    return setup;
}

TksRecording *tks_test_try_open(const char *path, const char *setup, GError **error)
{
    g_autoptr(TksSetup) flags = parse_setup("[import]", setup);

    return tks_recording_open(&(TksOpenRequest){.path = path, .flags = flags}, NULL, error);
}

TksRecording *tks_test_open(const char *path, const char *setup)
{
    g_autoptr(GError) error = NULL;
    TksRecording *recording = tks_test_try_open(path, setup, &error);

    g_assert_no_error(error);
    return recording;
}

TksRecording *tks_test_open_text(const char *text, const char *setup)
{
    return tks_test_open(tks_test_write("recording", text, -1), setup);
}

void tks_test_assert_refused(const char *path, const char *setup, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TksRecording) recording = tks_test_try_open(path, setup, &error);

    g_assert_null(recording);
    g_assert_nonnull(error);
    tks_assert_matches(error->message, pattern);
}

guint64 tks_test_note_count(const TksRecording *recording, const char *kind)
{
    for (guint i = 0; i < recording->notes->len; i++)
        if (g_str_equal(g_array_index(recording->notes, TksNote, i).kind, kind))
            return g_array_index(recording->notes, TksNote, i).count;
    return 0;
}

typedef struct {
    const TksRecording *recording;
    GString *text;
} Dump;

static gboolean dump_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    const Dump *dump = data;
    g_autofree char *fields = tks_field_reader_describe(reader, record);

    g_string_append_printf(dump->text, "%" G_GINT64_FORMAT " %s %s", record->time,
                           dump->recording->event_names[record->event].full,
                           tks_recording_lane_name(dump->recording, record->lane));
    if (record->kind == TKS_KIND_SPAN)
        g_string_append_printf(dump->text, " +%" G_GINT64_FORMAT, record->extent);
    else if (record->kind == TKS_KIND_OPEN_SPAN || record->kind == TKS_KIND_MISSING_COUNTER)
        g_string_append(dump->text, record->kind == TKS_KIND_OPEN_SPAN ? " +open" : " missing");
    g_string_append_printf(dump->text, "%s%s\n", *fields ? " " : "", fields);
    return TRUE;
}

char *tks_test_dump(TksRecording *recording, const char *event)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TksFilter) filter = tks_filter_new(recording, event, NULL, NULL, &error);
    Dump dump = {recording, g_string_new(NULL)};

    g_assert_no_error(error);
    tks_filter_foreach(filter, TKS_RANGE_ALL, dump_record, &dump, NULL, &error);
    g_assert_no_error(error);
    return g_string_free(dump.text, FALSE);
}

void tks_test_assert_dump(TksRecording *recording, const char *event, const char *expected)
{
    g_autofree char *whole = tks_test_dump(recording, event);
    g_autoptr(GString) dump = g_string_new(whole);

    g_string_replace(dump, " cpu=0", "", 0);
    g_assert_cmpstr(dump->str, ==, expected);
}

TksIntervals *tks_test_pair(TksRecording *recording, const char *options)
{
    g_autoptr(TksSetup) setup = parse_setup("[pair tested]", options);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) rules = tks_pairs_resolve(
        recording, &(TksPairRequest){.options = setup->pairs->pdata[0]}, NULL, &error);
    TksIntervals *intervals;

    g_assert_no_error(error);
    intervals = tks_intervals_new(recording, rules->pdata[0], NULL, &error);
    g_assert_no_error(error);
    return intervals;
}

TksLatency *tks_test_measure(TksRecording *recording, const char *options)
{
    g_autoptr(TksIntervals) intervals = tks_test_pair(recording, options);
    g_autoptr(GError) error = NULL;
    TksLatency *latency = tks_latency_measure(intervals, TKS_RANGE_ALL, NULL, &error);

    g_assert_no_error(error);
    return latency;
}

TksTestRun *tks_test_cli(const char *first, ...)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    TksTestRun *run = g_new0(TksTestRun, 1);
    va_list arguments;

    g_strv_builder_add(builder, g_getenv("TKS_TEST_CLI"));
    va_start(arguments, first);
    for (const char *word = first; word; word = va_arg(arguments, const char *))
        g_strv_builder_add(builder, word);
    va_end(arguments);
    words = g_strv_builder_end(builder);
    g_spawn_sync(NULL, words, NULL, TKS_TEST_SPAWN, NULL, NULL, &run->out, &run->err, &run->status,
                 &error);
    g_assert_no_error(error);
    g_assert_true(WIFEXITED(run->status));
    run->status = WEXITSTATUS(run->status);
    return run;
}

void tks_test_run_free(TksTestRun *run)
{
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

static yajl_val step_into(yajl_val value, const char *step)
{
    gsize index = g_ascii_strtoull(step, NULL, 10);

    if (YAJL_IS_ARRAY(value))
        return index < value->u.array.len ? value->u.array.values[index] : NULL;
    return yajl_tree_get(value, (const char *[]){step, NULL}, yajl_t_any);
}

static char *value_to_text(yajl_val value)
{
    if (!value)
        return g_strdup("(absent)");
    if (YAJL_IS_ARRAY(value))
        return g_strdup_printf("%zu", value->u.array.len);
    if (YAJL_IS_NUMBER(value) || YAJL_IS_STRING(value))
        return g_strdup(YAJL_IS_NUMBER(value) ? value->u.number.r : value->u.string);
    return g_strdup(YAJL_IS_NULL(value)    ? "null"
                    : YAJL_IS_TRUE(value)  ? "true"
                    : YAJL_IS_FALSE(value) ? "false"
                                           : "(object)");
}

const char *tks_test_json(const TksTestRun *run, const char *path)
{
    yajl_val root = yajl_tree_parse(run->out, NULL, 0);
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    yajl_val value = root;
    char *text;

    if (!root)
        g_error("No JSON in “%s”, after “%s”", run->out, run->err);
    for (char **step = steps; *step && value && !g_str_equal(*step, "#"); step++)
        value = step_into(value, *step);
    text = value_to_text(value);
    yajl_tree_free(root);
    return until_test_ends(text);
}
