#include "support/support.h"

enum {
    ARRAY_ADDRESS = 0x2000001c,
    COUNT_OFFSET = 4, /* of prof_db_idx in the RAM image */
    N_RECORDS = 320,
};

static GString *load(const char *fixture)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(tks_test_fixture(fixture), &bytes, &size, NULL));
    return g_string_new_len(bytes, (gssize)size);
}

static const char *save(const GString *bytes)
{
    return tks_test_write("dump", bytes->str, (gssize)bytes->len);
}

static char *with_elf(const char *more)
{
    return g_strdup_printf("elf = %s\n%s", tks_test_fixture("dump/psa.symbols.elf"), more);
}

static guint64 count_of(const TksRecording *recording)
{
    return recording->catalog->counts[TKS_LOG_SOURCE];
}

static void assert_is_psa(const char *path, const char *setup, const char *format)
{
    g_autoptr(TksRecording) raw = tks_test_open(tks_test_fixture("tfm/psa.bin"), NULL);
    g_autoptr(TksRecording) other = tks_test_open(path, setup);
    g_autofree char *expected = tks_test_dump(raw, NULL);
    g_autofree char *records = tks_test_dump(other, NULL);

    g_assert_cmpstr(other->catalog->format, ==, format);
    g_assert_cmpuint(count_of(other), ==, N_RECORDS);
    g_assert_cmpuint(other->catalog->gaps->len, ==, 0);
    g_assert_cmpstr(records, ==, expected);
}

static void test_every_form(void)
{
    static const char *const forms[][2] = {
        {"dump/psa.hex", "intel-hex"},
        {"dump/psa.srec", "s-records"},
        {"dump/psa.gdb-x.txt", "memory-words"},
        {"dump/psa.gdb-print.txt", "gdb-print"},
    };
    g_autofree char *elf = with_elf("");
    g_autofree char *ram = with_elf("base = 0x20000000");

    for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) text = load(forms[i][0]);

        assert_is_psa(save(text), NULL, forms[i][1]);
        assert_is_psa(save(text), elf, forms[i][1]);
        assert_is_psa(save(text), "format = tfm", "tfm");
        g_string_replace(text, "\n", " \r\n", 0);
        g_string_replace(text, "0x2000001c", "\033[34m0x2000001c\033[m", 0);
        g_string_replace(text, " ", "\u00a0", 0);
        g_string_prepend(text, "\xef\xbb\xbf\r\n");
        assert_is_psa(save(text), NULL, forms[i][1]);
    }
    assert_is_psa(tks_test_fixture("tfm/psa.uart.log"), NULL, "tfm-uart");
    assert_is_psa(tks_test_fixture("tfm/psa.bin"), elf, "ram-image");
    assert_is_psa(tks_test_fixture("dump/psa.ram.bin"), ram, "ram-image");
}

typedef struct {
    const char *before; /* the address */
    const char *after;
    const char *word_prefix;
    guint word_size; /* 0 for decimal words */
    guint line_size;
    const char *line_end;
} Layout;

static void test_other_debuggers(void)
{
    static const Layout layouts[] = {
        {"0x", ":", " ", 4, 32, " \n"},
        {"", " =", " ", 4, 16, "\r\n"},
        {"", " =", " ", 1, 16, "  ....62.. ..\n"},
        {"", ": ", " ", 4, 16, "    |....62..|\n"},
        {"0x", ":", "\t0x", 1, 8, "\n"},
        {"0x", ":", "\t0x", 2, 16, "\n"},
        {"0x", ":", "\t0x", 8, 16, "\n"},
        {"0x", ":", "\t", 0, 16, "\n"},
    };
    g_autoptr(GString) raw = load("tfm/psa.bin");

    for (const Layout *layout = layouts; layout < layouts + G_N_ELEMENTS(layouts); layout++) {
        g_autoptr(GString) text = g_string_new("> mem 0x2000001c 4096\n");
        guint size = layout->word_size ? layout->word_size : 4;

        for (guint at = 0; at < raw->len; at += size) {
            guint64 word = 0;

            memcpy(&word, raw->str + at, size);
            if (at % layout->line_size == 0)
                g_string_append_printf(text, "%s%08X%s", layout->before, ARRAY_ADDRESS + at,
                                       layout->after);
            g_string_append_printf(text, layout->word_size ? "%s%0*llx" : "%s%0*llu",
                                   layout->word_prefix, (int)(2 * layout->word_size),
                                   (unsigned long long)GUINT64_FROM_LE(word));
            if ((at + size) % layout->line_size == 0)
                g_string_append(text, layout->line_end);
        }
        assert_is_psa(save(text), NULL, "memory-words");
    }
}

/* xxd prints groups of bytes in their order, and with -e as little-endian words. */
static void test_xxd(void)
{
    static const struct {
        guint group;
        gboolean is_little_endian;
    } layouts[] = {{1, FALSE}, {2, FALSE}, {4, FALSE}, {8, FALSE}, {2, TRUE}, {4, TRUE}};
    g_autoptr(GString) raw = load("tfm/psa.bin");

    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        guint mirror = layouts[i].is_little_endian ? layouts[i].group - 1 : 0;

        for (gsize row = 0; row < raw->len; row += 16) {
            g_string_append_printf(text, "%08zx:", row);
            for (guint at = 0; at < 16; at++)
                g_string_append_printf(text, "%s%02x", at % layouts[i].group ? "" : " ",
                                       (guchar)raw->str[row + (at ^ mirror)]);
            g_string_append(text, "  ");
            for (guint at = 0; at < 16; at++)
                g_string_append_c(text,
                                  g_ascii_isprint(raw->str[row + at]) ? raw->str[row + at] : '.');
            g_string_append_c(text, '\n');
        }
        assert_is_psa(save(text), NULL, "memory-words");
    }
}

static void test_gdb_sessions(void)
{
    g_autoptr(GString) print = load("dump/psa.gdb-print.txt");
    g_autoptr(GString) words = load("dump/psa.gdb-x.txt");

    g_string_replace(print, "{tag", "{\n    tag", 0);
    g_string_replace(print, ", count", ",\n    count", 0);
    g_string_prepend(print,
                     "(gdb) p g_prof_cali_data\n$1 = {17, 0, 0, 37}\n(gdb) p prof_database\n");
    assert_is_psa(save(print), NULL, "gdb-print");

    g_string_replace(words, "0x2000004c",
                     "--Type <RET> for more, q to quit, c to continue without paging--0x2000004c",
                     1);
    g_string_prepend(words, "(gdb) x/wx &prof_db_idx\n0x20000004 <prof_db_idx>:\t0x00000140\n");
    assert_is_psa(save(words), NULL, "memory-words");
}

static void test_print_limits(void)
{
    g_autoptr(TksRecording) limited = tks_test_open_text(
        "$1 = {{tag = 0x1, count = 0x10}, {tag = 0x10001, count = 0x18}...}\n", NULL);
    g_autoptr(TksRecording) cut = tks_test_open_text("$1 = {1, 16, 65537, 24, 1, 3", NULL);

    g_assert_cmpuint(count_of(limited), ==, 2);
    g_assert_cmpuint(tks_test_note_count(limited, "print-limit"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(limited, "buffer-full"), ==, 0);
    g_assert_cmpuint(count_of(cut), ==, 2);
    g_assert_cmpuint(tks_test_note_count(cut, "cut-item"), ==, 1);
    tks_test_assert_refused(tks_test_write("huge", "$1 = {{1, 2} <repeats 999999999 times>}\n", -1),
                            NULL, "line 1: .*repeats");
    tks_test_assert_refused(tks_test_write("text", "$1 = {name = \"x\"}\n", -1), NULL,
                            "32-bit words");
}

/* The third line of data holds the fifth and sixth records. */
static void test_damaged_line_is_a_gap(void)
{
    static const char *const damages[][4] = {
        {"dump/psa.hex", "C0790000", "C0780000", "bad-checksum"},
        {"dump/psa.srec", "C0790000", "C079000", "bad-checksum"},
        {"dump/psa.gdb-x.txt", "0x00050001\t0x000079c0", "0x0005?001\t0x000079c0", "damaged-line"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(damages); i++) {
        g_autoptr(GString) text = load(damages[i][0]);
        g_autoptr(TksRecording) recording = NULL;
        const TksGap *gap;

        g_assert_cmpuint(g_string_replace(text, damages[i][1], damages[i][2], 1), ==, 1);
        recording = tks_test_open(save(text), NULL);
        g_assert_cmpuint(count_of(recording), ==, N_RECORDS - 2);
        g_assert_cmpuint(tks_test_note_count(recording, damages[i][3]), ==, 1);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
        gap = &g_array_index(recording->catalog->gaps, TksGap, 0);
        g_assert_cmpint(gap->from, ==, 16833);
        g_assert_cmpint(gap->to, ==, 39117);
        g_assert_cmpuint(gap->lost, ==, 2);
    }
}

/* Wherever a dump stops, what is read is the start of the true records. */
static void test_cut_anywhere(void)
{
    static const char *const forms[] = {"dump/psa.hex", "dump/psa.srec", "dump/psa.gdb-x.txt",
                                        "dump/psa.gdb-print.txt"};
    g_autoptr(TksRecording) whole = tks_test_open(tks_test_fixture("tfm/psa.bin"), NULL);
    g_autofree char *expected = tks_test_dump(whole, NULL);
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 100; round++) {
        g_autoptr(GString) text = load(forms[round % G_N_ELEMENTS(forms)]);
        g_autoptr(TksRecording) recording = tks_test_open(
            save(g_string_truncate(text, (gsize)g_rand_int_range(rand, 300, 3000))), NULL);
        g_autofree char *records = tks_test_dump(recording, NULL);

        g_assert_true(g_str_has_prefix(expected, records));
        g_assert_cmpuint(recording->catalog->notes->len, >, 0);
    }
}

static void test_ram_image(void)
{
    g_autofree char *setup = with_elf("base = 0x20000000");
    g_autoptr(GString) ram = load("dump/psa.ram.bin");
    g_autoptr(TksRecording) whole = tks_test_open(save(ram), setup);
    g_autoptr(TksRecording) restarted = NULL;
    g_autoptr(TksRecording) cut = NULL;

    g_assert_cmpuint(whole->overheads[0], ==, 17);
    g_assert_cmpuint(whole->overheads[3], ==, 37);
    g_assert_cmpuint(whole->catalog->notes->len, ==, 0);

    ram->str[COUNT_OFFSET + 1] = 0;
    restarted = tks_test_open(save(ram), setup);
    g_assert_cmpuint(count_of(restarted), ==, N_RECORDS - 256);
    g_assert_cmpuint(tks_test_note_count(restarted, "stale-item"), ==, 256);

    cut = tks_test_open(save(g_string_truncate(ram, 0x1c + 8 * 10)), setup);
    g_assert_cmpuint(count_of(cut), ==, 10);
    g_assert_cmpuint(g_array_index(cut->catalog->gaps, TksGap, 0).lost, ==, N_RECORDS - 256 - 10);
}

static void test_refusals(void)
{
    static const char *const bases[][2] = {
        {"", "--base.*0x2000001c"},
        {"base = start", "--base must be an address"},
        {"base = 0x30000000", "does not reach over prof_database"},
        {"base = 0x1ffffffc", "Check --base|check --base"},
        {"base = 0x20000004", "Check --base|check --base"},
    };
    const char *ram = tks_test_fixture("dump/psa.ram.bin");
    g_autofree char *not_elf = g_strdup_printf("elf = %s", ram);
    g_autofree char *large = g_malloc0(1 << 20);

    for (guint i = 0; i < G_N_ELEMENTS(bases); i++) {
        g_autofree char *setup = with_elf(bases[i][0]);

        tks_test_assert_refused(ram, setup, bases[i][1]);
    }
    tks_test_assert_refused(ram, not_elf, "not an ELF file");
    tks_test_assert_refused(tks_test_write("large", large, 1 << 20), NULL, "--elf.*--base");
    tks_test_assert_refused(
        tks_test_write("code", "00000000: 20008000 00000411\n00000008: 00000415 00000417\n", -1),
        NULL, "--elf");
}

static void test_stray_nul(void)
{
    g_autoptr(GString) capture = g_string_prepend_len(load("dump/psa.hex"), "\0\n", 2);
    g_autofree char *setup = with_elf("");

    assert_is_psa(save(capture), "format = tfm", "tfm");
    assert_is_psa(save(capture), setup, "intel-hex");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/dump/every-form", test_every_form);
    g_test_add_func("/dump/other-debuggers", test_other_debuggers);
    g_test_add_func("/dump/xxd", test_xxd);
    g_test_add_func("/dump/gdb-sessions", test_gdb_sessions);
    g_test_add_func("/dump/print-limits", test_print_limits);
    g_test_add_func("/dump/damaged-line-is-a-gap", test_damaged_line_is_a_gap);
    g_test_add_func("/dump/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/dump/ram-image", test_ram_image);
    g_test_add_func("/dump/refusals", test_refusals);
    g_test_add_func("/dump/stray-nul", test_stray_nul);
    return g_test_run();
}
