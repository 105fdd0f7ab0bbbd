#include "base/number.h"
#include "support/generated.h"

static void test_parsing(void)
{
    static const struct {
        const char *text;
        int shift;
        gint64 expected;
    } cases[] = {
        {"0", 0, 0},
        {"+12", 0, 12},
        {"0xFFFFFF00", 0, 0xffffff00},
        {"2.5e1", 0, 25},
        {"12.", 0, 12},
        {".5", 3, 500},
        {"2.5", 0, 3},
        {"-2.5", 0, -2},
        {"-2.51", 0, -3},
        {"0.0000000004999", 9, 0},
        {"0.0000000005", 9, 1},
        {"1767225600.000000001", 9, 1767225600000000001},
        {"1.7672256000000000015E+18", 0, 1767225600000000002},
        {"000000000000000000000000000000000000000000007", 0, 7},
        {"0.000000000000000000000000000000000000000000007e45", 0, 7},
        {"1e-9999", 0, 0},
        {"9223372036854775807", 0, G_MAXINT64},
        {"-9223372036854775808", 0, G_MININT64},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        TksNumber number;
        gint64 result = -1;

        g_assert_true(tks_number_parse(cases[i].text, strlen(cases[i].text), '.', &number));
        g_assert_true(tks_number_to_int(&number, cases[i].shift, &result));
        g_assert_cmpint(result, ==, cases[i].expected);
    }
}

static void test_refusals(void)
{
    static const char *const malformed[] = {"",   "-",   ".",     "1x",  "0x",
                                            "1e", "1 2", "1.2.3", "nan", "--1"};
    static const char *const too_large[] = {"9223372036854775808", "1e19", "1e9999",
                                            "0x10000000000000000"};
    TksNumber number;
    gint64 result;

    for (guint i = 0; i < G_N_ELEMENTS(malformed); i++)
        g_assert_false(tks_number_parse(malformed[i], strlen(malformed[i]), '.', &number));
    for (guint i = 0; i < G_N_ELEMENTS(too_large); i++) {
        g_assert_true(tks_number_parse(too_large[i], strlen(too_large[i]), '.', &number));
        g_assert_false(tks_number_to_int(&number, 0, &result));
    }
}

static void test_agrees_with_printf(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint i = 0; i < 20000; i++) {
        gint64 whole = (gint64)tks_test_random_bits(rand, i % 65);
        g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, whole);
        g_autofree char *scaled = g_strdup_printf("%s.25e%d", text, (int)(i % 41) - 20);
        char buffer[TKS_WIDE_TEXT_SIZE];
        TksNumber number;
        gint64 parsed = 0;

        g_assert_true(tks_parse_int(text, strlen(text), &parsed));
        g_assert_cmpint(parsed, ==, whole);
        g_assert_cmpstr(tks_wide_to_text(whole, buffer), ==, text);
        g_assert_true(tks_number_parse(scaled, strlen(scaled), '.', &number));
        g_assert_cmpfloat(tks_number_to_double(&number), ==, g_ascii_strtod(scaled, NULL));
    }
}

static void test_values(void)
{
    g_assert_cmpint(tks_value_parse(tks_text("3.0"), '.').type, ==, TKS_VALUE_INT);
    g_assert_cmpfloat(tks_value_parse(tks_text("3,5"), ',').real, ==, 3.5);
    g_assert_cmpuint(tks_value_parse(tks_text("0xffffffffffffffff"), '.').large, ==, G_MAXUINT64);
    g_assert_cmpint(tks_value_parse(tks_text("123456789012345678901234"), '.').type, ==,
                    TKS_VALUE_TEXT);
    g_assert_cmpint(tks_value_parse(tks_text(""), '.').type, ==, TKS_VALUE_MISSING);
}

static void assert_ticks(const char *text, const TksClock *clock, gint64 expected)
{
    TksWide ticks = -1;

    g_assert_true(tks_ticks_parse(text, clock, &ticks, NULL));
    g_assert_cmpint((gint64)ticks, ==, expected);
}

static void test_times_with_units(void)
{
    TksClock clock = {.kind = TKS_TICK_CYCLE};
    TksWide ticks;

    assert_ticks("-1200", &clock, -1200);
    g_assert_false(tks_ticks_parse("45us", &clock, &ticks, NULL));
    g_assert_false(tks_ticks_parse("1.5", &clock, &ticks, NULL));
    g_assert_false(tks_clock_parse("0", &clock, NULL));
    g_assert_false(tks_clock_parse("25 furlongs", &clock, NULL));
    g_assert_true(tks_clock_parse("25 mhz", &clock, NULL));
    assert_ticks("45us", &clock, 1125);
    assert_ticks("1.5 MS", &clock, 37500);
    assert_ticks("2µs", &clock, 50);
    g_assert_true(tks_clock_parse("32.768kHz", &clock, NULL));
    assert_ticks("2s", &clock, 65536);
    assert_ticks("1767225600.000000001s", &TKS_CLOCK_NANOSECONDS, 1767225600000000001);
}

static void assert_text(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void test_formatting(void)
{
    TksClock cycles = {.kind = TKS_TICK_CYCLE};
    TksClock fast = {TKS_TICK_CYCLE, 64000000, 1};

    assert_text(tks_format_length(&cycles, 4294966286), "4,294,966,286 cycles");
    assert_text(tks_format_length(&cycles, 1439.35L), "1,439.4 cycles");
    assert_text(tks_format_length(&fast, 4570), "71.41 µs");
    assert_text(tks_format_length(&fast, -64), "-1.000 µs");
    assert_text(tks_format_length(&TKS_CLOCK_NANOSECONDS, 7), "7 ns");
    assert_text(tks_format_time(&TKS_CLOCK_NANOSECONDS, 1767225600000000001),
                "1,767,225,600.000000001 s");
    assert_text(tks_format_time(&TKS_CLOCK_NANOSECONDS, -5), "-0.000000005 s");
    assert_text(tks_format_count(G_MININT64), "-9,223,372,036,854,775,808");
    assert_text(tks_format_rate(32768), "32.768 kHz");
    assert_text(tks_text_printable("a\033[2J\n\xff"), "a\\x1b[2J\\n\xef\xbf\xbd");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/numbers/parsing", test_parsing);
    g_test_add_func("/numbers/refusals", test_refusals);
    g_test_add_func("/numbers/agrees-with-printf", test_agrees_with_printf);
    g_test_add_func("/numbers/values", test_values);
    g_test_add_func("/numbers/times-with-units", test_times_with_units);
    g_test_add_func("/numbers/formatting", test_formatting);
    return g_test_run();
}
