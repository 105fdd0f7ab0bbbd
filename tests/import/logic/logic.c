#include "import/log/reading.h"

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
    return g_test_run();
}
