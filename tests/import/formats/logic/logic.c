#include "import/reading.h"

#define ONE_WIRE "$timescale 1 us $end $var wire 1 ! a $end $enddefinitions $end\n"

static void test_vcd(void)
{
    g_autoptr(TksRecording) recording = open_fixture("logic/simulation.vcd", "vcd");

    g_assert_cmpfloat(tks_clock_hz(&recording->clock), ==, 1e10);
    assert_records(recording, NULL,
                   "0 bus:value signals missing\n"
                   "5 top.core.clk:rise signals\n"
                   "5 top.clk:rise signals\n"
                   "5 bus:value signals value=5\n"
                   "7 volts:value signals value=1.25\n"
                   "9 irq[3]:fall signals\n");
    assert_records(recording, "irq[3]:level",
                   "0 irq[3]:level signals missing\n5 irq[3]:level signals value=1\n"
                   "7 irq[3]:level signals missing\n9 irq[3]:level signals value=0\n");
    g_assert_cmpuint(tks_test_note_count(recording, "unknown-level"), ==, 1);
}

static void test_bad_vcd(void)
{
    assert_text(ONE_WIRE "#1 0! #5 1! #3 0! #8 0!", NULL, "5 a:rise signals\n8 a:fall signals\n",
                "bad-time");
    assert_text(ONE_WIRE "#1 0! #5 1? 1!", NULL, "5 a:rise signals\n", "bad-change");
    assert_text_refused(ONE_WIRE "#1 0! #9", NULL, "No signal changes");
    assert_text_refused("$timescale 1 us $end $var wire", NULL, "before \\$enddefinitions");
    assert_text_refused("$timescale 1 day $end\n", NULL, "line 1: The \\$timescale");
}

static void test_saleae(void)
{
    static const char edges[] = "63 Channel 0:rise signals\n2000 Channel 0:fall signals\n"
                                "2000 Busy:fall signals\n";
    g_autoptr(TksRecording) recording = open_fixture("logic/saleae.csv", "saleae-csv");

    assert_records(recording, NULL, edges);
    assert_records(recording, "Busy:level",
                   "-1000 Busy:level signals value=1\n2000 Busy:level signals value=0\n");
    assert_text("Time [s];Channel 0;Busy\r\n-1E-06;0;1\r\n6,3E-08;1;1\r\n;;\r\n0,000002;0;0\r\n"
                "0,000003;1",
                NULL, edges, "bad-row");
    assert_text("Time [s],a\n1970-01-01T01:00:00.000000001+01:00,0\n"
                "1970-01-01T01:00:00.000000064+01:00,1\n",
                NULL, "64 a:rise signals\n", NULL);
    assert_text("Capture of Monday,,\n,,\nTime [s],a\n0,0\n0.5,1\n", NULL,
                "500000000 a:rise signals\n", "title-row");
    assert_text("Time [s],a,b,Remarks\n0,0,0,\n0.5,1,0,checked\n", NULL,
                "500000000 a:rise signals\n", "analogue");
    assert_text("Time [s],event\n0.5,start\n", NULL, "500000000 start main\n", NULL);
    assert_text_refused("Time [s],event\n0.5,0\n0.6,1\n", NULL, "csv or as saleae-csv");
}

static void test_sigrok(void)
{
    g_autoptr(TksRecording) recording = open_fixture("logic/sigrok.csv", "sigrok-csv");

    /* 24,000,000 samples are a second, though the file says 984 ms. */
    assert_records(recording, NULL, "1000 CLK:rise signals\n1000000000 CLK:fall signals\n");
    assert_text("; Channels (2/2): a, b\n; Samplerate: 500 kHz\nlogic,logic\n0,1\n0,1\n1,0\n", NULL,
                "4000 a:rise signals\n4000 b:fall signals\n", NULL);
    assert_text("; Channels (1/1): a\n; Samplerate: 24 MHz\nTime,a\n0,0\n1000,1\n", NULL,
                "1000 a:rise signals\n", NULL);
    assert_text("\"; Channels (1/1): a\";\n\"; Samplerate: 1 MHz\";\na;TIME\n0;1\n1;1E+03\n", NULL,
                "999000 a:rise signals\n", NULL);
    assert_text("Capture of Monday\n\n; Channels (1/1): a\n; Samplerate: 1 MHz\nlogic\n0\n1\n",
                NULL, "1000 a:rise signals\n", "title-row");
    assert_text("; Channels (1/1): a\n; Samplerate: 1 MHz\nReport,\n,\nTime,a\n1,0\n\"1,001\",1\n"
                "2.001,0\n1 000 001,1\n",
                NULL, "1000000 a:rise signals\n2000000 a:fall signals\n1000000000 a:rise signals\n",
                "title-row");
    assert_text("logic,logic,V\n0,1,0.25\n1,1,0.5\n", NULL, "1 D0:rise signals\n", "analogue");
}

static void test_damage(void)
{
    assert_survives_damage("logic/simulation.vcd", "format = vcd");
    assert_survives_damage("logic/saleae.csv", "format = saleae-csv");
    assert_survives_damage("logic/sigrok.csv", "format = sigrok-csv");
}

static void test_unusable_captures(void)
{
    assert_text_refused("Time [s],Channel 0,Channel 1\n", NULL, "No row follows the heading");
    assert_text_refused("; Channels (1/1): a\n; Samplerate: 1 MHz\nlogic\n", NULL,
                        "No row follows the heading");
    assert_text_refused("Time[s], a, Time[s], b\n0.0, 0, 0.0, 1\n0.5, 1, 0.7, 0\n", NULL,
                        "line 1: The channels have separate time columns");
}

static void test_vcd_integers(void)
{
    assert_text("$timescale 1ns $end $var integer 4 ! i $end $var reg 4 ! r $end\n"
                "$enddefinitions $end #1 b1110 ! #2 b11 !\n",
                NULL,
                "1 r:value signals value=14\n1 i:value signals value=-2\n"
                "2 r:value signals value=3\n2 i:value signals value=3\n",
                NULL);
}

static void test_vcd_switched_off(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        ONE_WIRE "#0 0! #5 1! #7 $dumpoff x! $end #100 $dumpon 1! $end #105 0! #110 1! #112 0!\n"
                 "#113 $dumpoff x! $end #200 $dumpon 1! $end #201 0!\n",
        NULL);
    g_autoptr(TksLatency) pulses = tks_test_measure(recording, "start = a:rise\nend = a:fall");

    g_assert_cmpuint(pulses->statistics.count, ==, 1);
    g_assert_cmpuint(pulses->statistics.max, ==, 2);
    g_assert_cmpuint(tks_test_note_count(recording, "dump-off"), ==, 2);
}

static void test_vcd_decimal_times(void)
{
    g_autoptr(TksRecording) finer = tks_test_open_text(ONE_WIRE "#0 0! #1 1! #2.5 0!", NULL);

    assert_text(ONE_WIRE "#0 0! #10.0 1! #2.5e1 0!", NULL, "10 a:rise signals\n25 a:fall signals\n",
                NULL);
    assert_records(finer, NULL, "1000 a:rise signals\n2500 a:fall signals\n");
    g_assert_cmpfloat(tks_clock_hz(&finer->clock), ==, 1e9);
    assert_text(ONE_WIRE "#0 0! #1.0006 1!", NULL, "1001 a:rise signals\n", "rounded");
}

static void test_vcd_vectors(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "$timescale 1ns $end $var wire 8 ! bus [15:8] $end $var wire 8 # bus [7:0] $end\n"
        "$var wire 2 % up [0:1] $end $var wire 1 & bus [1] $end $enddefinitions $end\n"
        "#0 b0 ! bx # b00 % 0& #1 b100 ! b10 # #2 b101 ! b1 # b01 % 1& #3 bx1 ! #4 b1 !\n",
        NULL);

    assert_records(recording, "bus[7:0]:value",
                   "0 bus[7:0]:value signals missing\n1 bus[7:0]:value signals value=2\n2 "
                   "bus[7:0]:value signals value=1\n");
    assert_records(recording, "*:rise",
                   "1 bus[10]:rise signals\n2 bus[1]:rise signals\n2 bus[8]:rise signals\n2 "
                   "bus[0]:rise signals\n2 up[1]:rise signals\n");
    assert_records(recording, "*:fall", "4 bus[10]:fall signals\n");
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 11);
}

#define SIGROK_AT(rate) "; Channels (1/8): a\n; Samplerate: " rate "\n"

/* As the versions after 0.5 write them, whose division can fall just short of a whole time. */
static void test_sigrok_times_snap_to_samples(void)
{
    static const guint64 rates[] = {1000000, 24000000, 3000};

    for (guint i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new(NULL);
        double scale = rates[i] > 1000000 ? 1e9 : 1e6;

        g_string_printf(text, SIGROK_AT("%u Hz") "Time,a\n", (guint)rates[i]);
        for (guint sample = 0; sample < 1000; sample++) {
            g_string_append_printf(text, "%u,%u\n", (guint)(sample / (double)rates[i] * scale),
                                   sample / 3 % 2);
            if (sample > 0 && sample % 3 == 0)
                g_string_append_printf(
                    expected, "%u a:%s signals\n",
                    (guint)((sample * G_GUINT64_CONSTANT(2000000000) + rates[i]) / (2 * rates[i])),
                    sample / 3 % 2 ? "rise" : "fall");
        }
        assert_text(text->str, NULL, expected->str, NULL);
    }
    assert_text(SIGROK_AT("24 MHz") "Time,a\n0,0\n41,1\n83,0\n", NULL,
                "42 a:rise signals\n83 a:fall signals\n", "row-numbers");
}

static void test_sigrok_without_labels(void)
{
    assert_text("\"; Channels (1/8): a\";\n; Samplerate: 1 MHz;\nBench 2;\n1;0\n71;1\n", NULL,
                "70000 a:rise signals\n", "title-row");
    assert_text(SIGROK_AT("1 MHz") "1,0\n71,1\n101,0\n", NULL,
                "70000 a:rise signals\n100000 a:fall signals\n", NULL);
    assert_text(SIGROK_AT("1 MHz") "0\n1\n1\n0\n", NULL,
                "1000 a:rise signals\n3000 a:fall signals\n", NULL);
    assert_text("; Channels (2/8): 0, 1\n; Samplerate: 1 MHz\n0,1\n0,0\n1,0\n", NULL,
                "1000 0:rise signals\n", NULL);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/logic/vcd", test_vcd);
    g_test_add_func("/logic/bad-vcd", test_bad_vcd);
    g_test_add_func("/logic/saleae", test_saleae);
    g_test_add_func("/logic/sigrok", test_sigrok);
    g_test_add_func("/logic/damage", test_damage);
    g_test_add_func("/logic/unusable-captures", test_unusable_captures);
    g_test_add_func("/logic/vcd-integers", test_vcd_integers);
    g_test_add_func("/logic/vcd-switched-off", test_vcd_switched_off);
    g_test_add_func("/logic/vcd-decimal-times", test_vcd_decimal_times);
    g_test_add_func("/logic/vcd-vectors", test_vcd_vectors);
    g_test_add_func("/logic/sigrok-times-snap-to-samples", test_sigrok_times_snap_to_samples);
    g_test_add_func("/logic/sigrok-without-labels", test_sigrok_without_labels);
    return g_test_run();
}
