#include "support/support.h"

static void assert_reads_as(const char *text, const char *setup, const char *expected)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(text, setup);
    g_autofree char *dump = tks_test_dump(recording, NULL);

    g_assert_cmpstr(dump, ==, expected);
}

static void assert_notes(const char *text, const char *kind, guint64 count)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(text, NULL);

    g_assert_cmpuint(tks_test_note_count(recording, kind), ==, count);
}

static void assert_refused(const char *text, const char *setup, const char *pattern)
{
    tks_test_assert_refused(tks_test_write("table.csv", text, -1), setup, pattern);
}

static void test_as_people_save_it(void)
{
    static const char *const spellings[] = {
        "time_ms,event,lane\n0.5,a,x\n1250.25,b,y\n",
        "time_ms,event,lane\r\n0.5,a,x\r\n1250.25,b,y",
        "time_ms,event,lane\r0.5,a,x\r1250.25,b,y\r",
        "time_ms,event,lane\r\r\n0.5,a,x\r\r\n1250.25,b,y\r\r\n",
        "\xef\xbb\xbfTime (ms)\tEVENT\tCore\n0.5\ta\tx\n1250.25\tb\ty\n",
        "Time [ms];Name;Thread\n0,5;a;x\n1.250,25;b;y\n",
        "Time [ms];Name;Thread\n0.5;a;x\n1250.25;b;y\n",
        "time/ms|cp|cpu\n0,5|a|x\n1 250,25|b|y\n",
        ("sep=;\nBench 2, \"hot;;\n;;\n\nlane;checkpoint;Time in msec;;\n"
         "x;a;0,5;;\n;;\n\ny;b;1250,25;;\n"),
        " \"Time Stamp (ms)\" , \"event\" , lane\n \"0,5\" , \"a\" , x\xc2\xa0\n\"1250,25\",b,y\n",
        "# ts_ms,event,lane\n5e-1,a,x\n\"1,250.25\",b,y\n",
        "time,event,lane\n500 us,a,x\n1.25025s,b,y\n",
        "time,event,lane\n0.0005,a,x\n1.25025,b,y\n",
        "timestamp,event,lane\n00:00:00.0005,a,x\n1970-01-01T01:00:01.25025+01:00,b,y\n",
        "ts,event,lane\n1-Jan-1970 00:00:00.0005,a,x\n\"January 1, 1970 00:00:01.25025\",b,y\n",
        "timestamp;event;lane\n01.01.1970 00:00:00,0005;a;x\n1970/01/01 00:00:01.25025;b;y\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_reads_as(spellings[i], NULL, "500000 a x\n1250250000 b y\n");
}

static void test_quoting(void)
{
    assert_reads_as("time,event,note\n1,\"a,\"\"b\"\"\",\"two\nlines\"\n2,5\" disk,\n", NULL,
                    "1 a,\"b\" main note=two\\nlines\n2 5\" disk main\n");
    assert_refused("time,event\n1,a\n2,\"b\n3,c\n", NULL, "table.csv: line 3: A quote opens");
    assert_refused("time,event\n1,a\n2,\"b\n3,c\n4,\"d\"\n5,e\n", NULL, "line 3: A quote opens");
    assert_reads_as("time,event,note\n1,\"a\nb\" ,\"c\"d\n", NULL, "1 a\nb main note=cd\n");
    assert_reads_as("time,event,lane\n1,'=a,'b\n", NULL, "1 =a 'b\n");
    assert_reads_as("time,event\n1,a\n2,\"b", NULL, "1 a main\n");
}

static void test_units(void)
{
    g_autoptr(TksRecording) seconds = tks_test_open_text("time,event\n1,a\n2,a\n2.5,b\n", NULL);
    g_autofree char *dump = tks_test_dump(seconds, NULL);

    g_assert_cmpstr(dump, ==, "1000000000 a main\n2000000000 a main\n2500000000 b main\n");
    g_assert_cmpuint(tks_test_note_count(seconds, "seconds"), ==, 1);
    assert_reads_as("cycles,event\n10.0,a\n2.45e1,b\n0x20,c\n", NULL,
                    "10 a main\n25 b main\n32 c main\n");
    assert_reads_as("time,event\n1.5,a\n", "time-unit = us", "1500 a main\n");
    assert_reads_as("time_s,event\n1767225600.000000001,a\n", NULL, "1767225600000000001 a main\n");
    assert_reads_as("time_us,event,duration\n1,a,2\n", NULL, "1000 a main +2000\n");
    assert_reads_as("time_s,event,duration_ms\n1,a,2\n", NULL, "1000000000 a main +2000000\n");
    assert_refused("time,event\n01/02/2026 10:00:00,a\n", NULL, "day or the month first");
    assert_refused("cycles,event,duration_us\n1,a,2\n", NULL, "Convert one of them");
}

static void test_thousands_or_decimals(void)
{
    assert_reads_as("cycles,event\n\"12,854\",a\n\"1,388,940\",b\n", NULL,
                    "12854 a main\n1388940 b main\n");
    assert_reads_as("time;event\n12.854;a\n1.388.940;b\n", NULL, "12854 a main\n1388940 b main\n");
    assert_reads_as("time_us;event\n1,250;a\n", NULL, "1250 a main\n");
    assert_reads_as("time_us;event\n1.250;a\n2.5;b\n", NULL, "1250 a main\n2500 b main\n");
    assert_reads_as("cycles;event\n1.250;a\n", "decimal-mark = comma", "1250 a main\n");
    assert_refused("cycles,event\n7,a\n\"12,854\",b\n", NULL,
                   "line 3: “12,854” could.*--decimal-mark");
    assert_refused("time_us;event\n1.250;a\n", NULL, "--decimal-mark");
    assert_refused("time_us,event\n0,5,a\n1,5,b\n", NULL, "no records.*decimal comma");
}

static void test_spans_counters_and_fields(void)
{
    assert_reads_as(
        "time,topic,event,duration,value,id\n1,t,a,5,,7\n2,,depth,,2.5,x\n3,,depth,,n/a,\n"
        "4,t,a,1,9,\n",
        NULL,
        "1 t:a main +5 id=7\n2 depth main value=2.5 id=x\n3 depth main missing value=n/a\n"
        "4 t:a main +1 value=9\n");
    assert_reads_as("time,event,value\n1,n,5\n2,n,\n3,a,\n", NULL,
                    "1 n main value=5\n2 n main missing\n3 a main\n");
    assert_reads_as("name,duration_us\nf,3\ng,4\n", NULL, "0 f main +3000\n3000 g main +4000\n");
}

static void test_skipped_rows_are_counted(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open_text("Title\ntime,event,duration\n1,a,\nsoon,a,\n99999999999999999999,a,\n2,,"
                           "\n3,a,-1\n4,a,,x\n5,A\n",
                           NULL);

    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 2);
    g_assert_cmpuint(tks_test_note_count(recording, "title-row"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "bad-time"), ==, 2);
    g_assert_cmpuint(tks_test_note_count(recording, "no-event"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "bad-duration"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "long-row"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "short-row"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "letter-case"), ==, 1);
    tks_assert_matches(g_array_index(recording->notes, TksNote, 1).message,
                       "“soon”.*2 times, first at line 4");
}

static void test_columns(void)
{
    assert_refused("colour,event\nred,a\n", NULL,
                   "line 1: No column is headed time.*colour, event.*--columns");
    assert_refused("Zeit;Marke\n1;a\n", NULL, "Zeit, Marke.*--columns");
    assert_refused("time,cycles,event\n1,2,a\n", NULL, "More than one column could be the time");
    assert_refused("time,event\n1,a\n", "columns = lane=core", "no column “core”");
    assert_refused("time,event\n", NULL, "no records");
    assert_refused("100,a\n200,b\n", NULL, "without a heading.*--pattern");
    assert_reads_as("Zeit (us);Marke\n1;a\n", "columns = time=zeit (us), event=Marke",
                    "1000 a main\n");
    assert_reads_as("time,cycles,event\n1,2,a\n", "columns = time=cycles", "2 a main time=1\n");
    assert_reads_as("count,time,event\n9,2,a\n", NULL, "2 a main count=9\n");
}

static void test_tags(void)
{
    assert_reads_as("tag,count\n0x000201c1,7\n0,0\n", NULL, "7 1:2 non-secure\n");
    assert_reads_as("tag,cycles\nfir_in,7\nfir_out,9\n", NULL, "7 fir_in main\n9 fir_out main\n");
    assert_reads_as("tag,cycles\n1,7\n2,9\n", NULL, "7 1 main\n9 2 main\n");
    assert_reads_as("time,tag\n100,0\n150,1\n200,0\n260,1\n", NULL,
                    "100 0 main\n150 1 main\n200 0 main\n260 1 main\n");
    assert_notes("tag,count\n1,1\n1,2\n0,0\n1,3\n1,4\n0xc0,9\n0,0\n", "unused-item", 3);
    assert_refused("time,tag\n1,64\n2,128\n", NULL, "no records.*--columns event=tag");
    assert_reads_as("time,tag\n1,64\n", "columns = event=tag", "1 64 main\n");
}

static void append_random_row(GRand *rand, GString *row, gboolean time_is_first)
{
    static const char *const times[] = {"%u",  "%u",       "%u00000000", "%u.5",
                                        " %u", "\"%u,5\"", "%ux",        "%u000000000000000000"};
    static const char *const rests[] = {"a,x", "a,y", "\"a,b\",x", "long_event_name,lane_0",
                                        ",x",  "a",   "a,x,y"};
    const char *form = times[g_rand_int_range(rand, 0, G_N_ELEMENTS(times))];
    const char *rest = rests[g_rand_int_range(rand, 0, G_N_ELEMENTS(rests))];
    g_autofree char *digits =
        g_strdup_printf("%u", g_rand_int(rand) >> g_rand_int_range(rand, 0, 32));
    g_autoptr(GString) time = g_string_new(form);

    g_string_replace(time, "%u", digits, 1);
    g_string_printf(row, "%s,%s", time_is_first ? time->str : rest,
                    time_is_first ? rest : time->str);
}

/* An empty column of fields turns the memo of rows off, and changes nothing else. */
static void test_memo_agrees_with_splitting(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) row = g_string_new(NULL);

    for (gboolean time_is_first = 0; time_is_first < 2; time_is_first++) {
        const char *heading = time_is_first ? "time_us,event,lane\n" : "event,lane,time_us\n";
        g_autoptr(GString) plain = g_string_new(heading);
        g_autoptr(GString) padded = g_string_append(g_string_new("unused,"), heading);
        g_autoptr(TksRecording) recording = NULL;
        g_autofree char *expected = NULL;

        for (guint i = 0; i < 3000; i++) {
            append_random_row(rand, row, time_is_first);
            g_string_append_printf(plain, "%s\n", row->str);
            g_string_append_printf(padded, ",%s\n", row->str);
        }
        recording = tks_test_open_text(padded->str, NULL);
        expected = tks_test_dump(recording, NULL);
        assert_reads_as(plain->str, NULL, expected);
    }
}

static void test_units_by_column(void)
{
    assert_refused("time,event,duration\n100,a,5ms\n200,b,7ms\n", NULL, "one is in ticks");
    assert_refused("time,event,duration\n100,a,0.5\n", NULL, "one is in ticks");
    assert_refused("time,event,duration\n1ms,a,5\n", NULL, "one is in ticks");
    assert_reads_as("time,event,duration\n100,a,5ms\n", "time-unit = us",
                    "100000 a main +5000000\n");
    assert_reads_as("time,event,duration\n1ms,a,5us\n2ms,b,\n", NULL,
                    "1000000 a main +5000\n2000000 b main\n");
    assert_reads_as("time,event,duration\n0.5,a,2\n", NULL, "500000000 a main +2000000000\n");
    assert_reads_as("event,duration\na,5us\nb,1us\n", NULL, "0 a main +5000\n5000 b main +1000\n");
    assert_notes("time,event,duration\n1ms,a,0.5\n", "seconds", 1);
    assert_notes("time,event\n0,a\n5ms,a\n1,a\n2,a\n", "bare-number", 2);
    assert_notes("time,event,duration\n0.5,a,7\n1.5,a,5ms\n", "bare-number", 1);
    assert_notes("time_us,event\n1,a\n5ms,a\n", "bare-number", 0);
}

static void test_marks_in_fields(void)
{
    static const char *const tables[] = {
        "time;event;load;duration\n1;a;1.125;1\n2.5;b;1.750;1\n",
        "time;event;load;duration\n1;a;1.125;1\n2;b;0.7;1\n",
        "time\tevent\tload\tduration\n1\ta\t1,125\t1\n2\tb\t0,7\t1\n",
        "time;event;load;duration;version\n1;a;1,125;1;1.2\n2;b;0,7;1;1.3\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(TksRecording) recording = tks_test_open_text(tables[i], NULL);
        g_autoptr(TksLatency) latency = tks_test_measure(recording, "span = a\nwhere = load < 1.2");

        g_assert_cmpuint(latency->statistics.count, ==, 1);
    }
    assert_reads_as("time;event;load\n1;a;0.50\n2.5;b;0.70\n", NULL,
                    "1000000000 a main load=0.50\n2500000000 b main load=0.70\n");
    assert_reads_as("time,event,cores\n1,a,\"1,2\"\n", NULL, "1 a main cores=1,2\n");
}

static void test_unended_line(void)
{
    assert_reads_as("time,event,duration\n1,a,1100\n2,a,12", NULL,
                    "1 a main +1100\n2 a main +12\n");
    assert_notes("time,event,duration\n1,a,1100\n2,a,12", "unended-line", 1);
    assert_notes("event,time\na,1100\na,1150\na,12", "unended-line", 1);
    assert_notes("event,time\na,1100\na,1150\nb,12", "unended-line", 1);
    assert_notes("event,time\na,1100\na,11\na,12", "unended-line", 0);
    assert_notes("time,event,duration\n1,a,1100\n2,a,12\n", "unended-line", 0);
    assert_notes("time,event,duration\n1,a,1100\n2,a,1200", "unended-line", 0);
    assert_notes("time,event,duration\n1,a,1100\n2,a,\"12\"", "unended-line", 0);
    assert_notes("time,duration,event\n1,1100,a\n2,12,a", "unended-line", 0);
    assert_notes("time,event,duration\n2,a,12", "unended-line", 0);
}

static void test_units_in_headings(void)
{
    static const char *const headings[] = {"Time（ms）", "Ｔｉｍｅ［ms］", "Time (㎳)",
                                           "Time..ms.",  "time.ms",        "timestampMs",
                                           "Time (mS)",  "time_mSec"};

    for (guint i = 0; i < G_N_ELEMENTS(headings); i++) {
        g_autofree char *text = g_strconcat(headings[i], ",event\n2,a\n", NULL);

        assert_reads_as(text, NULL, "2000000 a main\n");
    }
    assert_reads_as("time_s,event,latencyUs\n1,a,5\n", "columns = duration=latencyUs",
                    "1000000000 a main +5000\n");
    assert_reads_as("time_s,event,micros\n1,a,5\n", "columns = duration=micros",
                    "1000000000 a main +5000\n");
    assert_reads_as("timemSec,event\n2,a\n", "columns = time=timemSec", "2 a main\n");
}

static void test_wide_characters(void)
{
    assert_reads_as("time_ms,event,value\n−1,a,−2\n１２,a,３．５\n", NULL,
                    "-1000000 a main value=-2\n12000000 a main value=3.5\n");
    assert_reads_as("time,event,duration\n００：００：０１,a,５ｍｓ\n", NULL,
                    "1000000000 a main +5000000\n");
    assert_reads_as("time_s,event\n1e−3,a\n", NULL, "1000000 a main\n");
    assert_notes("time,event\n1,a\n10²,a\n", "bad-time", 1);
}

static void test_exponents(void)
{
    assert_reads_as("time,event\n99000,a\n1e+05,b\n1.5e+07,c\n", NULL,
                    "99000 a main\n100000 b main\n15000000 c main\n");
    assert_reads_as("time,event\n1e-03,a\n1e+01,b\n", NULL, "1000000 a main\n10000000000 b main\n");
    assert_notes("cycles,event\n1.23457E+11,a\n1.2346E+11,b\n", "rounded", 2);
    assert_notes("cycles,event\n1e+05,a\n1.23457E+05,b\n", "rounded", 0);
}

static void test_data_frames(void)
{
    assert_reads_as(",time,event,duration\n0,0 days 00:00:00.001500,a,0 days 00:00:00.000020\n"
                    "1,\"1 day, 0:00:01\",b,NaT\n",
                    NULL, "1500000 a main +20000 column_1=0\n86401000000000 b main column_1=1\n");
    assert_reads_as("time,event\n12:00:01 AM,a\n12:00:00 PM,b\n1:00:00.5 pm,c\n13:00:00 PM,d\n",
                    NULL, "1000000000 a main\n43200000000000 b main\n46800500000000 c main\n");
    assert_notes("time,event,duration\n1,a,NA\n2,b,nan\n", "missing-duration", 2);
    assert_notes("event,duration\na,1\nb,NA\n", "bad-duration", 1);
    assert_notes("name,start,duration\na,5,1\n", "possible-time", 1);
    assert_notes("name,size,duration\na,5,1\n", "possible-time", 0);
}

static void test_date_column(void)
{
    assert_reads_as(
        "Date,time,event\n1970-01-02,23:59:59,a\n1970-01-03,00:00:01,b\n,00:00:02,c\n", NULL,
        "172799000000000 a main Date=1970-01-02\n172801000000000 b main Date=1970-01-03\n"
        "172802000000000 c main\n");
    assert_reads_as("date,time,event\n1970-01-02,5,a\n", NULL, "5 a main date=1970-01-02\n");
    assert_reads_as("date,time,event\n03/04/2026,00:00:01,a\n", NULL,
                    "1000000000 a main date=03/04/2026\n");
    assert_refused("date,time,event\n03/04/2026,00:00:01,a\n03/05/2026,00:00:02,b\n", NULL,
                   "line 3: The date changes.*03/04/2026");
}

static void test_times_of_day(void)
{
    const char *past_midnight = "time,event\n23:59:59.9,a\n00:00:00.1,b\n";

    assert_notes(past_midnight, "midnight", 1);
    assert_reads_as(past_midnight, "counter-modulus = 86400",
                    "86399900000000 a main\n86400100000000 b main\n");
    assert_refused("time,event\n59:58.9,a\n", NULL, "hh:mm:ss");
}

static void test_bare_hexadecimal(void)
{
    const char *hex = "cycles,event\n00001000,a\n000010a0,b\n00001e10,a\n00001F00,b\n";

    assert_reads_as(hex, NULL, "4096 a main\n4256 b main\n7696 a main\n7936 b main\n");
    assert_notes(hex, "hexadecimal", 1);
    assert_reads_as("event,duration\na,1f\na,10\na,2a\n", NULL,
                    "0 a main +31\n31 a main +16\n47 a main +42\n");
    assert_refused("cycles,event\n1000,a\n1090,b\n10A0,a\n2000,b\n", NULL, "hexadecimal.*0x");
    assert_notes("cycles,event\n1,a\n2,a\n3,a\n4,a\n5,a\n6,a\n7,a\n8,a\n9,a\n1f,a\n", "bad-time",
                 1);
}

static void test_joined_tables(void)
{
    assert_notes("time_us,event\n1,a\nTIME_US,Event\n3,a\n", "repeated-heading", 1);
    assert_notes("time_us,event\n1,a\n*** Booting Zephyr OS ***\n3,a\n", "other-line", 1);
    assert_refused("time_us,event\n1,a\ntime_ms,event\n3,a\n", NULL, "line 3: A second heading");
    assert_refused("time,event\n1,2\nevent,time\n3,4\n", NULL, "line 3: A second heading");
    assert_refused("name,duration_us\na,1\nname,duration_ms\na,1\n", NULL,
                   "line 3: A second heading");
}

static void test_announced_loss(void)
{
    static const char *const texts[] = {
        "time,event\n10,a\n--- 7 messages dropped ---\n20,b\n30,a\n",
        "tag=0x1 count=10\n--- 7 messages dropped ---\ntag=0x10001 count=20\ntag=0x1 count=30\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(TksRecording) recording = tks_test_open_text(texts[i], NULL);

        g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
        g_assert_cmpint(g_array_index(recording->catalog->gaps, TksGap, 0).from, ==, 10);
        g_assert_cmpint(g_array_index(recording->catalog->gaps, TksGap, 0).to, ==, 20);
    }
}

static void test_start_beside_duration(void)
{
    assert_reads_as("name,start_time,duration\nSPI,0.5,8.0e-06\n", NULL,
                    "500000000 SPI main +8000\n");
    assert_reads_as("name,Begin (us),duration\na,5,2\n", NULL, "5000 a main +2000\n");
    assert_reads_as("name,start_time,duration\na,5,2\n",
                    "columns = time=", "0 a main +2 start_time=5\n");
}

static void test_refusal_names_the_cause(void)
{
    assert_refused("timestamp,name,duration_ms\n01/02/2026 12:00:01.250,query,15\n", NULL,
                   "day or the month first");
}

/* Most rows have no duration, which must not outweigh the few that have one. */
static void test_sparse_hex_durations(void)
{
    g_autoptr(GString) text = g_string_new("time,event,duration\n1,a,1A0\n2,a,2B0\n3,a,100\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autofree char *spans = NULL;

    for (guint i = 4; i < 40; i++)
        g_string_append_printf(text, "%u,b,\n", i);
    recording = tks_test_open_text(text->str, NULL);
    spans = tks_test_dump(recording, "a");
    g_assert_cmpstr(spans, ==, "1 a main +416\n2 a main +688\n3 a main +256\n");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/table/as-people-save-it", test_as_people_save_it);
    g_test_add_func("/table/quoting", test_quoting);
    g_test_add_func("/table/units", test_units);
    g_test_add_func("/table/thousands-or-decimals", test_thousands_or_decimals);
    g_test_add_func("/table/spans-counters-and-fields", test_spans_counters_and_fields);
    g_test_add_func("/table/skipped-rows-are-counted", test_skipped_rows_are_counted);
    g_test_add_func("/table/columns", test_columns);
    g_test_add_func("/table/tags", test_tags);
    g_test_add_func("/table/memo-agrees-with-splitting", test_memo_agrees_with_splitting);
    g_test_add_func("/table/units-by-column", test_units_by_column);
    g_test_add_func("/table/marks-in-fields", test_marks_in_fields);
    g_test_add_func("/table/unended-line", test_unended_line);
    g_test_add_func("/table/units-in-headings", test_units_in_headings);
    g_test_add_func("/table/wide-characters", test_wide_characters);
    g_test_add_func("/table/exponents", test_exponents);
    g_test_add_func("/table/data-frames", test_data_frames);
    g_test_add_func("/table/date-column", test_date_column);
    g_test_add_func("/table/times-of-day", test_times_of_day);
    g_test_add_func("/table/bare-hexadecimal", test_bare_hexadecimal);
    g_test_add_func("/table/joined-tables", test_joined_tables);
    g_test_add_func("/table/announced-loss", test_announced_loss);
    g_test_add_func("/table/start-beside-duration", test_start_beside_duration);
    g_test_add_func("/table/refusal-names-the-cause", test_refusal_names_the_cause);
    g_test_add_func("/table/sparse-hex-durations", test_sparse_hex_durations);
    return g_test_run();
}
