/* The recorder on an emulated Cortex-M3. QEMU counts instructions as time, so runs repeat exactly.
 */
#include "checks.h"
#include "clocks.h"
#include "scenarios.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

enum {
    MAX_CORE_BYTES = 2048,
    MAX_BYTES = 4096,
    MAX_INSTRUCTIONS = 40,
    TICK_NS = 40,
};

/* NULL if the test is skipped. */
static TksRecording *run_scenario(const char *product, int scenario)
{
    const char *firmware = product_or_skip(product, FIRMWARE_NEEDS);

    return firmware ? tks_test_open(run_firmware(firmware, SLOW_SHIFT, scenario), NULL) : NULL;
}

typedef struct {
    guint64 code_bytes; /* with the constants */
    guint64 data_bytes;
    guint n_own_symbols;     /* named tickscope_... */
    guint n_foreign_symbols; /* undefined, and not the port's */
} Contents;

static Contents inspect(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf = (elf_version(EV_CURRENT), elf_begin(fd, ELF_C_READ, NULL));
    Contents contents = {0};
    GElf_Shdr header;
    GElf_Sym symbol;

    g_assert_nonnull(elf);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        g_assert_nonnull(gelf_getshdr(section, &header));
        if (header.sh_flags & SHF_ALLOC)
            *(header.sh_flags & SHF_WRITE ? &contents.data_bytes : &contents.code_bytes) +=
                header.sh_size;
        for (int i = 1;
             header.sh_type == SHT_SYMTAB && gelf_getsym(elf_getdata(section, NULL), i, &symbol);
             i++) {
            gboolean is_own =
                g_str_has_prefix(elf_strptr(elf, header.sh_link, symbol.st_name), "tickscope_");

            contents.n_own_symbols += is_own;
            contents.n_foreign_symbols += !is_own && symbol.st_shndx == SHN_UNDEF;
        }
    }
    elf_end(elf);
    close(fd);
    return contents;
}

static void test_size(gconstpointer product)
{
    const char *object = product_or_skip(product, FIRMWARE_NEEDS);
    Contents contents;

    if (!object)
        return;
    contents = inspect(object);
    g_test_message("It has %d bytes of code, and %d of data.", (int)contents.code_bytes,
                   (int)contents.data_bytes);
    g_assert_cmpuint(contents.code_bytes, >, 0);
    g_assert_cmpuint(contents.code_bytes, <=,
                     g_str_equal(product, "CORE") ? MAX_CORE_BYTES : MAX_BYTES);
    g_assert_cmpuint(contents.n_foreign_symbols, ==, 0);
}

static void test_compiles_away(void)
{
    const char *disabled = product_or_skip("MOTOR_LOOP_DISABLED", FIRMWARE_NEEDS);

    if (!disabled)
        return;
    g_assert_cmpuint(inspect(disabled).n_own_symbols, ==, 0);
    g_assert_cmpuint(inspect(disabled).data_bytes, <, 64);
}

static gint64 instructions_in(gint64 ticks)
{
    return (ticks * TICK_NS + (1 << SLOW_SHIFT) / 2) >> SLOW_SHIFT;
}

/* From one checkpoint to the next, so the call and its arguments count too. */
static void test_instructions(void)
{
    g_autoptr(TksRecording) recording = run_scenario("SCENARIOS", SCENARIO_COST);
    g_autoptr(GArray) samples = NULL;
    gint64 least = G_MAXINT64, most = 0;

    if (!recording)
        return;
    samples = samples_of(recording, NULL, NULL);
    g_assert_cmpuint(samples->len, ==, SCENARIO_ROOM);
    for (guint back = 1; back < samples->len; back++) {
        guint i = samples->len - back;
        gint64 cost = instructions_in(SAMPLE(samples, i).time - SAMPLE(samples, i - 1).time);

        /* Each ninth has the loop's own instructions before it. */
        if (back % 9 != 0) {
            least = MIN(least, cost);
            most = MAX(most, cost);
        }
    }
    g_test_message("A checkpoint takes %d to %d instructions.", (int)least, (int)most);
    g_assert_cmpint(most, <=, MAX_INSTRUCTIONS);
    g_assert_cmpint(ABS(instructions_in((gint64)recording->overheads[0]) - least), <=, 1);
}

static void test_silences(gconstpointer product)
{
    g_autoptr(TksRecording) recording = run_scenario(product, SCENARIO_SILENCES);
    g_autoptr(GArray) samples = NULL;

    if (!recording)
        return;
    samples = samples_of(recording, "0:1", NULL);
    g_assert_cmpuint(samples->len, ==, 1 + 2 * SCENARIO_N_SILENCES);
    g_assert_cmpint(recording->catalog->last, >, 20 << 24);
    /* The two clocks are read a few instructions apart. */
    for (guint i = 0; i < samples->len; i++)
        g_assert_cmpint(instructions_in(ABS(SAMPLE(samples, i).time - SAMPLE(samples, i).value -
                                            SAMPLE(samples, 0).time + SAMPLE(samples, 0).value)),
                        <, 2 * MAX_INSTRUCTIONS);
}

/* Asserts that the values are the first or the last of those from 0 to `total`. */
static guint count_run(TksRecording *recording, const char *event, gboolean from_start,
                       gint64 total)
{
    g_autoptr(GArray) samples = samples_of(recording, event, NULL);

    for (guint i = 0; i < samples->len; i++)
        g_assert_cmpint(SAMPLE(samples, i).value, ==, from_start ? i : total - samples->len + i);
    return samples->len;
}

static void test_under_interrupts(gconstpointer data)
{
    int scenario = GPOINTER_TO_INT(data);
    g_autoptr(TksRecording) recording = run_scenario("SCENARIOS", scenario);
    g_autoptr(GArray) last = NULL;
    gint64 n_interrupts, kept, lost;

    if (!recording)
        return;
    last = samples_of(recording, "0:3", NULL);
    n_interrupts = SAMPLE(last, 0).value;
    g_assert_cmpint(n_interrupts, >, 20);
    kept = count_run(recording, "0:1", scenario != SCENARIO_OVERWRITE, SCENARIO_ROUNDS) +
           count_run(recording, "0:2", scenario != SCENARIO_OVERWRITE, n_interrupts);
    lost = SCENARIO_ROUNDS + n_interrupts - kept;
    g_assert_cmpint(lost_in(recording), ==, lost);
    if (scenario == SCENARIO_DRAIN_AS_TEXT)
        g_assert_cmpint(lost, ==, 0);
    else
        g_assert_cmpint(kept, ==, SCENARIO_ROOM);
    g_assert_cmpint(
        tks_test_note_count(recording, scenario == SCENARIO_OVERWRITE ? "overwritten" : "dropped"),
        ==, lost);
}

typedef struct {
    const char *path;
    int trial;
    const char *note; /* nullable */
    gint64 span_us;   /* 0 if it must not be measured, and -1 if it may be wrong */
} ClockTrial;

static const ClockTrial clock_trials[] = {
    {"/firmware/clock/long-silence", CLOCKS_LONG_SILENCE, NULL,
     (gint64)CLOCKS_SILENT_SECONDS *G_USEC_PER_SEC},
    {"/firmware/clock/debugger-leaves", CLOCKS_DEBUGGER_LEAVES, "clock-stopped", 0},
    {"/firmware/clock/no-systick", CLOCKS_NO_SYSTICK, NULL, CLOCKS_SPAN_US},
    {"/firmware/clock/reference", CLOCKS_REFERENCE, "reference-clock", CLOCKS_SPAN_US},
    {"/firmware/clock/masked-on-systick", CLOCKS_MASKED_ON_SYSTICK, "short-clock", -1},
    {"/firmware/clock/masked-on-timer", CLOCKS_MASKED_ON_TIMER, NULL, CLOCKS_SPAN_US},
    {"/firmware/clock/new-period", CLOCKS_NEW_PERIOD, "clock-changed", 0},
    {"/firmware/clock/tickless", CLOCKS_TICKLESS, "clock-changed", 0},
};

static void test_clock(gconstpointer data)
{
    const ClockTrial *trial = data;
    const char *firmware = product_or_skip("CLOCKS", FIRMWARE_NEEDS);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) span = NULL;

    if (!firmware)
        return;
    recording = tks_test_open(run_firmware(firmware, FAST_SHIFT, trial->trial), NULL);
    span = tks_test_measure(recording, "span = 0:1");
    if (trial->note)
        g_assert_cmpuint(tks_test_note_count(recording, trial->note), >, 0);
    else
        g_assert_cmpuint(recording->catalog->notes->len, ==, 0);
    g_assert_cmpuint(tks_test_note_count(recording, "damaged-records"), ==, 0);
    g_assert_cmpuint(span->statistics.count, ==, trial->span_us != 0);
    if (trial->span_us > 0)
        g_assert_cmpint(
            ABS((gint64)span->statistics.max * 1000000 / (gint64)recording->clock.ticks -
                trial->span_us),
            <, trial->span_us / 100);
    if (trial->trial == CLOCKS_DEBUGGER_LEAVES) {
        g_autoptr(GArray) demcr = samples_of(recording, "0:2", NULL);

        g_assert_cmpint(SAMPLE(demcr, 0).value, !=, 0);
    }
}

static void assert_is_motor_loop(const char *path)
{
    g_autoptr(TksRecording) recording = tks_test_open(path, NULL);
    g_autoptr(TksLatency) loop = tks_test_measure(recording, "span = motor:loop");
    g_autoptr(TksLatency) response =
        tks_test_measure(recording, "start = sample ready\nend = PWM updated\nkey = value");
    g_autoptr(TksTestRun) run =
        tks_test_cli("explain", path, "--span", "motor:loop", "--json", NULL);

    g_assert_cmpuint(recording->catalog->notes->len, ==, 0);
    g_assert_cmpuint(recording->clock.ticks, ==, 25000000);
    g_assert_cmpuint(loop->statistics.count, ==, 1000);
    g_assert_cmpuint(response->statistics.count, ==, 1000);
    g_assert_cmpuint(loop->statistics.max, >, loop->statistics.p90 * 3 / 2);
    tks_assert_matches(tks_test_json(run, "causes.0.name"), "CAN receive");
}

static void test_example(void)
{
    const char *firmware = product_or_skip("MOTOR_LOOP", FIRMWARE_NEEDS);

    if (firmware)
        assert_is_motor_loop(run_firmware(firmware, FAST_SHIFT, 0));
}

static void test_bundled_example(void)
{
    g_autofree char *path =
        g_build_filename(g_getenv("TKS_TEST_EXAMPLES"), "motor-loop", "motor-loop.bin", NULL);

    assert_is_motor_loop(path);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_data_func("/firmware/size", "CORE", test_size);
    g_test_add_data_func("/firmware/size-of-everything", "EVERYTHING", test_size);
    g_test_add_func("/firmware/compiles-away", test_compiles_away);
    g_test_add_func("/firmware/instructions", test_instructions);
    g_test_add_data_func("/firmware/silences", "SCENARIOS", test_silences);
    g_test_add_data_func("/firmware/silences-on-armv6-m", "SCENARIOS_M0", test_silences);
    g_test_add_data_func("/firmware/stop-when-full", GINT_TO_POINTER(SCENARIO_STOP_WHEN_FULL),
                         test_under_interrupts);
    g_test_add_data_func("/firmware/overwrite", GINT_TO_POINTER(SCENARIO_OVERWRITE),
                         test_under_interrupts);
    g_test_add_data_func("/firmware/drain-as-text", GINT_TO_POINTER(SCENARIO_DRAIN_AS_TEXT),
                         test_under_interrupts);
    for (guint i = 0; i < G_N_ELEMENTS(clock_trials); i++)
        g_test_add_data_func(clock_trials[i].path, &clock_trials[i], test_clock);
    g_test_add_func("/firmware/example", test_example);
    g_test_add_func("/firmware/bundled-example", test_bundled_example);
    return g_test_run();
}
