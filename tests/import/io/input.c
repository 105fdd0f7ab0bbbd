#include "import/io/input.h"
#include "base/error.h"
#include "import/cache.h"
#include "import/reader/reader.h"
#include "model/recording/recording-file.h"
#include "support/support.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

/* Each row's field repeats its time, so that a cut row shows. */
static GString *make_table(guint n_rows, const char *line_end)
{
    GString *table = g_string_new("time,event,copy");

    for (guint i = 0; i < n_rows; i++)
        g_string_append_printf(table, "%s%u,a,%u", line_end, i, i);
    return g_string_append(table, line_end);
}

static void append_packed(GString *packed, const char *text, gsize length, gboolean as_zstd)
{
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    g_autofree char *buffer = g_malloc(length + 1000);
    gsize used, size;

    if (as_zstd)
        size = ZSTD_compress(buffer, length + 1000, text, length, 1);
    else
        g_converter_convert(G_CONVERTER(gzip), text, length, buffer, length + 1000,
                            G_CONVERTER_INPUT_AT_END, &used, &size, NULL);
    g_string_append_len(packed, buffer, (gssize)size);
}

static void test_compressed(gconstpointer as_zstd)
{
    g_autoptr(GString) table = make_table(90000, "\n");
    g_autoptr(GString) packed = g_string_new(NULL);
    g_autoptr(TksRecording) whole = NULL;
    g_autoptr(TksRecording) cut = NULL;
    g_autofree char *dump = NULL;
    g_autofree char *last = NULL;

    append_packed(packed, table->str, 1001, GPOINTER_TO_INT(as_zstd));
    append_packed(packed, table->str + 1001, table->len - 1001, GPOINTER_TO_INT(as_zstd));
    whole = tks_test_open(tks_test_write("whole", packed->str, (gssize)packed->len), NULL);
    g_assert_cmpuint(whole->catalog->counts[TKS_LOG_SOURCE], ==, 90000);
    g_assert_cmpuint(whole->notes->len, ==, 0);

    cut = tks_test_open(tks_test_write("cut", packed->str, (gssize)packed->len - 20), NULL);
    dump = tks_test_dump(cut, NULL);
    last = g_strdup_printf(" a main copy=%d\n", (int)cut->catalog->last);
    g_assert_cmpuint(tks_test_note_count(cut, "cut-short"), ==, 1);
    g_assert_cmpint(cut->catalog->last, >, 10000);
    g_assert_true(g_str_has_suffix(dump, last));

    memset(packed->str + packed->len / 2, 0x5a, packed->len / 4);
    tks_test_assert_refused(tks_test_write("damaged", packed->str, (gssize)packed->len), NULL,
                            "damaged");
}

static void test_line_ends_across_blocks(void)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\r\r\n"};

    for (guint i = 0; i < G_N_ELEMENTS(line_ends); i++) {
        g_autoptr(GString) table = make_table(150000, line_ends[i]);
        g_autoptr(TksRecording) recording =
            tks_test_open_text(g_string_append(table, "x,a,1")->str, NULL);

        g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 150000);
        g_assert_cmpuint(tks_test_note_count(recording, "bad-time"), ==, 1);
        tks_assert_matches(g_array_index(recording->notes, TksNote, 0).message, "line 150002");
    }
}

static void test_encodings(void)
{
    gsize size;
    g_autofree char *wide =
        g_convert("time,event\n1,Größe\n", -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    const char *utf16 = tks_test_write("wide.csv", wide, (gssize)size);
    const char *latin = tks_test_write("latin.csv",
                                       "time,event\n1,Gr\xf6\xdf"
                                       "e\n",
                                       -1);
    g_autoptr(TksRecording) from_utf16 = tks_test_open(utf16, "encoding = UTF-16");
    g_autoptr(TksRecording) from_latin = tks_test_open(latin, "encoding = WINDOWS-1252");
    g_autoptr(TksRecording) unconverted = tks_test_open(latin, NULL);

    g_assert_cmpstr(from_utf16->event_names[0].full, ==, "Größe");
    g_assert_cmpstr(from_latin->event_names[0].full, ==, "Größe");
    g_assert_cmpuint(tks_test_note_count(unconverted, "not-utf-8"), ==, 1);
    tks_test_assert_refused(utf16, NULL, "--encoding");
    tks_test_assert_refused(latin, "encoding = ASCII", "not in the encoding");
    tks_test_assert_refused(latin, "encoding = Klingon", "unknown");
}

static void test_unreadable_files(void)
{
    g_autofree char *long_line = g_strnfill(TKS_MAX_LINE_BYTES + (1 << 20), 'x');
    g_autofree char *table = g_strconcat("time,event\n1,a\n", long_line, NULL);

    tks_test_assert_refused(tks_test_path("absent"), NULL, "absent: Cannot read it: No such file");
    tks_test_assert_refused(g_get_home_dir(), NULL, "A folder is read as a CTF trace");
    tks_test_assert_refused(tks_test_write("empty", "", 0), NULL, "empty: The file is empty");
    tks_test_assert_refused(tks_test_write("prose", "Hello\nworld\n", -1), NULL,
                            "--format.*--pattern.*--encoding");
    tks_test_assert_refused(tks_test_write("binary", "\2\3\4\5\6\7\16\17", -1), NULL,
                            "--format.*--elf.*--base");
    tks_test_assert_refused(tks_test_path("prose"), "format = morse", "not one of.*csv");
    tks_test_assert_refused(tks_test_write("long", table, -1), NULL, "Line 3 is longer");
}

static void test_foreign_formats(void)
{
    static const struct {
        gsize offset;
        const char *start;
        const char *message;
    } cases[] = {
        {0, "PERFILE2h", "perf.data.*perf script"},
        {0, "tr\xfdP\1\4", "Tracy.*csvexport.*--columns"},
        {0, "LPKSHHRH", "journalctl --file"},
        {0, "<SALEAE>", "Saleae.*Export it as CSV"},
        {0, "PK\3\4 xl/workbook.xml", "spreadsheet.*--convert-to csv"},
        {0, "PK\3\4", "zip archive.*unzip"},
        {0,
         "\xfd"
         "7zXZ",
         "xz -dk"},
        {257, "ustar", "tar xf"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *bytes = g_malloc0(2 * TKS_PROBE_BYTES);

        /* Every other one is so large that it could be a RAM image. */
        memcpy(bytes + cases[i].offset, cases[i].start, strlen(cases[i].start));
        tks_test_assert_refused(tks_test_write("foreign", bytes, i % 2 ? 2 * TKS_PROBE_BYTES : 512),
                                NULL, cases[i].message);
    }
}

static guint count_files(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    guint count = 0;

    while (dir && g_dir_read_name(dir))
        count++;
    return count;
}

static void cancel_midway(const char *stage, double fraction, gpointer cancellable)
{
    if (fraction > 0.5)
        g_cancellable_cancel(cancellable);
}

static void test_cancelling_leaves_nothing(void)
{
    g_autoptr(GString) table = make_table(200000, "\n");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    TksOpenRequest request = {.path = tks_test_write("table.csv", table->str, -1)};
    g_autofree char *cache = tks_cache_folder();

    for (guint round = 0; round < 2; round++, request.output = tks_test_path("table.tks")) {
        g_autoptr(GError) error = NULL;

        g_cancellable_reset(cancellable);
        g_assert_null(tks_recording_open(
            &request, &(TksJob){cancellable, cancel_midway, .data = cancellable}, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        g_assert_cmpuint(count_files(g_get_home_dir()), ==, 1);
        g_assert_cmpuint(count_files(cache), ==, 0);
    }
}

static void count_report(const char *stage, double fraction, gpointer count)
{
    *(guint *)count += fraction > 0;
}

/* Returns whether the recording had to be read. */
static gboolean open_and_check(const char *path, TksTime first)
{
    guint reports = 0;
    g_autoptr(TksRecording) recording = tks_recording_open(
        &(TksOpenRequest){.path = path}, &(TksJob){.report = count_report, .data = &reports}, NULL);

    g_assert_cmpint(recording->catalog->first, ==, first);
    return reports > 0;
}

/* Spoils the records of the only profile in the folder, and returns its path. */
static char *damage_profile(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    char *path = g_build_filename(folder, g_dir_read_name(dir), NULL);
    sqlite3 *connection;

    g_assert_cmpint(sqlite3_open(path, &connection), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_exec(connection, "UPDATE core SET crc = crc + 1", NULL, NULL, NULL), ==,
                    SQLITE_OK);
    sqlite3_close(connection);
    return path;
}

static void check_damaged_cache(const char *path, const char *cache)
{
    g_autofree char *kept = damage_profile(cache);
    g_autoptr(TksProfile) unverified = NULL;
    g_autoptr(GError) error = NULL;

    g_assert_true(open_and_check(path, 0));
    g_assert_false(open_and_check(path, 0));

    /* In a large profile, damage shows only after it is open. */
    g_free(damage_profile(cache));
    unverified = tks_profile_open_disposable(kept, FALSE);
    g_assert_null(tks_profile_read_chunk(unverified, TKS_LOG_SOURCE, 0, FALSE, &error));
    g_assert_error(error, TKS_ERROR, TKS_ERROR_DAMAGED);
    g_assert_cmpuint(count_files(cache), ==, 0);
    g_assert_true(open_and_check(path, 0));
}

static void test_cache(void)
{
    const gulong settling = 3100000; /* a file that has just changed is not cached */
    g_autoptr(GString) table = make_table(TKS_CACHE_SMALLEST_INPUT / 12, "\n");
    const char *path = tks_test_write("table.csv", table->str, -1);
    const char *other = tks_test_write("other.csv", table->str, -1);
    g_autofree char *cache = tks_cache_folder();
    g_autofree char *large = g_build_filename(cache, "large.tks", NULL);
    g_autoptr(TksRecording) in_microseconds = NULL;

    g_usleep(settling);
    g_assert_true(open_and_check(path, 0));
    g_assert_false(open_and_check(path, 0));
    check_damaged_cache(path, cache);
    in_microseconds = tks_test_open(path, "time-unit = us");
    g_assert_cmpuint(in_microseconds->catalog->resolution, ==, 1000);
    g_assert_cmpuint(count_files(cache), ==, 2);

    strchr(table->str, '0')[0] = '1';
    tks_test_write("table.csv", table->str, -1);
    g_assert_true(open_and_check(path, 1));

    g_assert_true(g_file_set_contents(large, table->str, -1, NULL));
    g_setenv("TICKSCOPE_CACHE_MIB", "2", TRUE);
    g_assert_true(open_and_check(other, 0));
    g_assert_false(g_file_test(large, G_FILE_TEST_EXISTS));
    g_assert_false(open_and_check(other, 0));
    g_unsetenv("TICKSCOPE_CACHE_MIB");
}

static void test_file_without_a_size(void)
{
    g_autoptr(TksSource) source = tks_source_open("/proc/self/status", NULL, NULL);
    g_autoptr(TksInput) input = tks_input_new(source, NULL, NULL);

    g_assert_true(tks_text_has_prefix(tks_input_peek(input, 5), "Name:"));
}

static void test_long_zstd_window(void)
{
    static const char table[] = "time,event\n1,a\n";
    ZSTD_CCtx *context = ZSTD_createCCtx();
    char packed[100];
    ZSTD_outBuffer out = {packed, sizeof packed, 0};
    g_autoptr(TksRecording) recording = NULL;

    ZSTD_compressStream2(context, &out, &(ZSTD_inBuffer){table, strlen(table), 0}, ZSTD_e_continue);
    ZSTD_endStream(context, &out);
    ZSTD_freeCCtx(context);
    packed[5] =
        (char)((28 - 10) << 3); /* a window of 2^28 bytes, twice the library's usual limit */
    recording = tks_test_open(tks_test_write("long.zst", packed, (gssize)out.pos), NULL);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 1);
}

typedef struct {
    const char *path;
    const char *text;
    int flags;
} Change;

static void change_midway(const char *stage, double fraction, gpointer data)
{
    Change *change = data;
    int fd;

    if (fraction < 0.5 || !change->text)
        return;
    fd = open(change->path, O_WRONLY | change->flags);
    g_assert_cmpint(write(fd, change->text, strlen(change->text)), ==, strlen(change->text));
    close(fd);
    change->text = NULL;
}

static TksRecording *open_while_changing(const char *text, Change change, GError **error)
{
    const struct timespec long_ago[2] = {{1, 0}, {1, 0}};

    change.path = tks_test_write("changing.csv", text, -1);
    g_assert_cmpint(utimensat(AT_FDCWD, change.path, long_ago, 0), ==, 0);
    return tks_recording_open(&(TksOpenRequest){.path = change.path},
                              &(TksJob){.report = change_midway, .data = &change}, error);
}

static void test_file_that_changes(void)
{
    g_autoptr(GString) table = make_table(80000, "\n");
    g_autoptr(GString) longer = make_table(90000, "\n");
    g_autoptr(TksRecording) grown =
        open_while_changing(table->str, (Change){.text = "80000,a,1\n", .flags = O_APPEND}, NULL);

    g_assert_cmpuint(grown->catalog->counts[TKS_LOG_SOURCE], ==, 80000);
    g_strdelimit(longer->str, "a", 'b');
    for (guint round = 0; round < 2; round++, g_string_truncate(longer, table->len)) {
        g_autoptr(GError) error = NULL;

        g_assert_null(open_while_changing(table->str,
                                          (Change){.text = longer->str, .flags = O_TRUNC}, &error));
        tks_assert_matches(error->message, "rewritten while it was being read");
    }
}

static gpointer cancel_soon(gpointer cancellable)
{
    g_usleep(20000);
    g_cancellable_cancel(cancellable);
    return NULL;
}

/* First with no writer, then with a silent one. A fault shows as a test that never ends. */
static void test_cancelling_an_idle_pipe(void)
{
    const char *path = tks_test_path("pipe");
    int writer = -1;

    g_assert_cmpint(mkfifo(path, 0600), ==, 0);
    for (guint round = 0; round < 2; round++) {
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        GThread *thread = g_thread_new("cancel", cancel_soon, cancellable);
        g_autoptr(GError) error = NULL;

        g_assert_null(tks_source_open(path, &(TksJob){.cancellable = cancellable}, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        g_thread_join(thread);
        if (writer < 0)
            writer = open(path, O_RDWR);
    }
    close(writer);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_data_func("/input/gzip", GINT_TO_POINTER(FALSE), test_compressed);
    g_test_add_data_func("/input/zstd", GINT_TO_POINTER(TRUE), test_compressed);
    g_test_add_func("/input/line-ends-across-blocks", test_line_ends_across_blocks);
    g_test_add_func("/input/encodings", test_encodings);
    g_test_add_func("/input/unreadable-files", test_unreadable_files);
    g_test_add_func("/input/foreign-formats", test_foreign_formats);
    g_test_add_func("/input/cancelling-leaves-nothing", test_cancelling_leaves_nothing);
    g_test_add_func("/input/cache", test_cache);
    g_test_add_func("/input/file-without-a-size", test_file_without_a_size);
    g_test_add_func("/input/long-zstd-window", test_long_zstd_window);
    g_test_add_func("/input/file-that-changes", test_file_that_changes);
    g_test_add_func("/input/cancelling-an-idle-pipe", test_cancelling_an_idle_pipe);
    return g_test_run();
}
