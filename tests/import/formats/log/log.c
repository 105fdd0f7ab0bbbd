#include "import/reading.h"

#define PATTERN "pattern = @(?<time>[0-9.]+) (?<event>[a-z_]+)"

static void test_zephyr(void)
{
    g_autoptr(TksRecording) recording = open_fixture("log/zephyr.txt", "zephyr");

    assert_records(recording, "adc:read begin ch #",
                   "59999900000 adc:read begin ch # main level=inf text=read begin ch 2 n1=2\n"
                   "60500000000 adc:read begin ch # main level=inf text=read begin ch 13 n1=13\n");
    g_assert_cmpuint(tks_test_note_count(recording, "other-line"), ==, 3);
    assert_text("uart:~$ \033[8D\033[J[100:00:00.001,002] <err> a: x\xff\r\n", NULL,
                "360000001002000 a:x\uFFFD main level=err text=x\uFFFD\n", "not-utf-8");
    assert_text("[80597.259185] <dbg> a: x\n[80597.259186] y\n[80597.259187] <dbg> a: x\n", NULL,
                "80597259185000 a:x main level=dbg text=x\n80597259186000 y main text=y\n"
                "80597259187000 a:x main level=dbg text=x\n",
                NULL);
}

static void test_other_prefixes(void)
{
    g_autoptr(TksRecording) esp = open_fixture("log/esp-idf.txt", "esp-idf");
    g_autoptr(TksRecording) dmesg = open_fixture("log/dmesg.txt", "dmesg");
    g_autoptr(TksRecording) logcat = open_fixture("log/logcat.txt", "logcat");

    assert_records(esp, NULL,
                   "1300000000 cpu_start:Pro cpu up. main level=I text=Pro cpu up.\n"
                   "1300000000 cpu_start:App cpu up. main level=I text=App cpu up.\n"
                   "1500000000 wifi:retry # main level=W text=retry 2 n1=2\n"
                   "1700000000 my app:failed main level=E text=failed\n");
    g_assert_cmpuint(esp->catalog->gaps->len, ==, 1);
    assert_records(
        dmesg, "call *",
        "550703001000 call usb1+ returned # after # usecs thread-12 text=call usb1+ returned "
        "-5 after 205 usecs n1=-5 n2=205\n");
    assert_records(logcat, NULL,
                   "5097599900000000 Audio Track:write id=# thread-2367 level=E text=write id=4 "
                   "n1=4 id=4\n"
                   "5097600100000000 chatty:done thread-2368 level=I text=done\n"
                   "5184000000000000 Zygote:slow thread-380 level=W text=slow\n");
    assert_text("01-01 00:00:00.001 1 1 I a: b\n12-31 23:59:59.999 1 1 I a: b\n"
                "01-01 00:00:00.002 1 1 I a: b\n",
                NULL,
                "-1000000 a:b thread-1 level=I text=b\n1000000 a:b thread-1 level=I text=b\n"
                "2000000 a:b thread-1 level=I text=b\n",
                "sorted");
    assert_text("[\u00a01.5]\u00a0a\u00a0b\n", NULL, "1500000000 a b main text=a b\n", NULL);
    assert_text("12-31 23:59:59.000 1 1 I a: b\n01-01 00:00:01.000 1 1 I a: b\n", NULL,
                "31535999000000000 a:b thread-1 level=I text=b\n"
                "31536001000000000 a:b thread-1 level=I text=b\n",
                NULL);
}

static void test_numbers(void)
{
    assert_text("[1.0] 10.0.0.1 0x1F 3-4 1.5ms uart0 3ffaff10\n", NULL,
                "1000000000 #.#.#.# # #-# #ms uart0 # main text=10.0.0.1 0x1F 3-4 1.5ms uart0 "
                "3ffaff10 n1=10 n2=0 n3=0 n4=1 n5=0x1F n6=3 n7=4 n8=1.5 n9=3ffaff10\n",
                NULL);
}

static void test_settings(void)
{
    static const char *const cases[][2] = {
        {"v=192.168.0.7", "192.168.0.7"},
        {"v=3fa2, w=1", "3fa2"},
        {"(v=idle)", "idle"},
        {"v=15ms", "15"},
        {"v=-1.5.", "-1.5"},
        {"v=0x1F;", "31"},
        {"v=25C", "25C"},
        {"v=3-4", "3-4"},
        {"v=12e45678", "12e45678"},
        {"v=a0:b1:c2", "a0:b1:c2"},
        {"v=80%", "80"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat("[1.0] got ", cases[i][0], "\n", NULL);
        g_autoptr(TksTestRun) run =
            tks_test_cli("records", tks_test_write("settings.log", line, -1), "--json", NULL);

        g_assert_cmpstr(tks_test_json(run, "records.0.fields.v"), ==, cases[i][1]);
    }
}

static void test_runs(void)
{
    g_autoptr(TksRecording) dropped =
        tks_test_open_text("[00:00:01.000,000] <inf> a: x\n--- 7 messages dropped ---\n"
                           "[00:00:02.000,000] <inf> a: y\n",
                           NULL);
    g_autoptr(TksLatency) across = tks_test_measure(dropped, "start = x\nend = y");

    g_assert_cmpuint(across->statistics.tally.outcomes[TKS_OUTCOME_ACROSS_GAP], ==, 1);
    assert_text("@4.0 a\n@5.0 b\n@4.0 c\n", PATTERN,
                "4000000000 a main\n4000000000 c main\n5000000000 b main\n", "sorted");
    assert_text("@4.0 a\n@5.0 b\n@3.9 c\n", PATTERN,
                "4000000000 a main\n5000000000 b main\n6000000000 c main\n", "restart");
    assert_text("@40 a\n@50 b\n*** Booting Zephyr OS ***\n@49 c\n", PATTERN,
                "40 a main\n50 b main\n60 c main\n", "restart");
    assert_text("@40 a\n*** Booting Zephyr OS ***\n@49 c\n", PATTERN, "40 a main\n49 c main\n",
                "banner");
    assert_text("@4294967290 a\n@4 b\n", PATTERN, "4294967290 a main\n4294967300 b main\n",
                "wrapped");
}

static void test_pattern_groups(void)
{
    assert_text("5 us core1 fir took 2 n=3\n",
                "pattern = (?<time>[0-9]+ us) (?<lane>[^ ]+) "
                "(?<event>[a-z]+) took (?<duration>.) n=(?<n>.)\ntime-unit = us",
                "5000 fir core1 +2000 n=3\n", NULL);
    assert_text("1 heap=7\n2 heap=?\n", "pattern = (?<time>.) (?<event>.+)=(?<value>.)",
                "1 heap main value=7\n2 heap main missing value=?\n", "missing-value");
    assert_text("took 3\ntook 4\n", "pattern = took (?<duration>.)",
                "0 took # main +3 n1=3\n3 took # main +4 n1=4\n", NULL);
    assert_text("a 1100\na 12", "pattern = (?<event>.) (?<duration>.+)",
                "0 a main +1100\n1100 a main +12\n", "unended-line");
    assert_text("a@1\n2:b\n", "pattern = (?<event>.)@(?<time>.)|(?<time>.):(?<event>.)",
                "1 a main\n2 b main\n", NULL);
    assert_text_refused("1 a\n", "pattern = (?<time>", "--pattern");
    assert_text_refused("1 a\n", "pattern = (?<event>a)", "group named time");
    assert_text_refused("1 a\n", PATTERN, "no records.*does not match");
}

static void test_damage(void)
{
    assert_survives_damage("log/zephyr.txt", "format = zephyr");
    assert_survives_damage("log/esp-idf.txt", "format = esp-idf");
    assert_survives_damage("log/dmesg.txt", "format = dmesg");
    assert_survives_damage("log/logcat.txt", "format = logcat");
    assert_survives_damage("log/syslog.txt", NULL);
    assert_survives_damage("log/pattern.txt", PATTERN);
}

static void test_logcat_layouts(void)
{
    static const char *const lines[] = {
        "1970-01-01 01:00:01.500 +0100     7     8 E My Tag: x\n",
        "               1.500     7     8 E My Tag: x\n",
        "01-01 00:00:01.500  root     7     8 E My Tag: x\n",
        "01-01 00:00:01.500  1000     7     8 E My Tag: x\n",
        "[ 01-01 00:00:01.500     7:    8 E/My Tag   ]\nx\n\n",
        "[ 01-01 00:00:01.500  root:    7:    8 E/My Tag ]\r\nx\r\n",
        "[ 1970-01-01 00:00:01.500 +0000 10057:    7:    8 E/My Tag ]\nx\n",
        "1970-01-01 00:00:01.500 7-8/org.example E/My Tag: x\n",
        "1970-01-01 00:00:01.500     7-8     My Tag     org.example     E  x\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_text(lines[i], NULL, "1500000000 My Tag:x thread-8 level=E text=x\n", NULL);
    assert_text("01-01 00:00:01.500 E/a(b) ( root:    7): x (1): y\n01-01 00:00:01.500 E/a( "
                "1000:12345): x\n",
                NULL,
                "1500000000 a(b):x (#): y thread-7 level=E text=x (1): y n1=1\n1500000000 a:x "
                "thread-12345 level=E text=x\n",
                NULL);
    assert_text("[ 01-01 00:00:01.500 7:8 E/a ]\nx\n\ny\n\n--------- beginning of system\n"
                "[ 01-01 00:00:02.500 7:8 E/a ]\nz\n",
                NULL,
                "1500000000 a:x thread-8 level=E text=x\n1500000000 a:y thread-8 level=E text=y\n"
                "2500000000 a:z thread-8 level=E text=z\n",
                "other-line");
}

static void test_syslog_layouts(void)
{
    static const char *const plain[] = {
        "1973-03-03T09:46:40.5Z box cron[7]: x\n",
        "100000000.500000 box cron[7]: x\n",
        "Sat 1973-03-03 09:46:40.5 UTC box cron[7]: x\n",
        "Sat 1973-03-03 12:46:40.5 +03 box cron[7]: x\n",
        "<30>1973-03-03T09:46:40.5Z box cron[7]: x\n",
        "<30>1 1973-03-03T09:46:40.5Z box cron 7 - - x\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(plain); i++)
        assert_text(plain[i], NULL, "100000000500000000 cron:x thread-7 text=x\n", NULL);
    assert_text(
        "Jan  1 00:00:02.100 imx6 daemon.info pump[7]: x\nJan  1 00:00:03 imx6 syslog.info syslogd "
        "started\n"
        "Jan  1 00:00:04 pump[7]: x: y\nThu Jan  1 00:00:05 1970 user.warn pump: x\n",
        NULL,
        "2100000000 pump:x thread-7 level=info text=x\n3000000000 syslogd started main level=info "
        "text=syslogd started\n"
        "4000000000 pump:x: y thread-7 text=x: y\n5000000000 pump:x main level=warn text=x\n",
        NULL);
    assert_text("Jan 13 01:49:10 imx6 kern.info kernel: [    2.000001] x\n", NULL,
                "2000001000 x main level=info text=x\n", NULL);
    assert_text(
        "[Thu Jan  1 00:00:02 1970 <    0.000000>] a\n[Thu Jan  1 00:00:03 1970 <    0.250000>] b\n"
        "[Thu Jan  1 00:00:09 1970 <    0.100000>] c\n",
        NULL, "2000000000 a main text=a\n2250000000 b main text=b\n9000000000 c main text=c\n",
        NULL);
}

static void test_thread_prefixes(void)
{
    assert_text(
        "[00:00:01.000,000] <inf> [main] a: x\n[00:00:02.000,000] <inf> [ -1 BT RX] a: x\n"
        "[00:00:03.000,000] <inf> [0x20001230] a: x\n[00:00:04.000,000] <inf> a: [x]\n",
        NULL,
        "1000000000 a:x main level=inf text=x\n2000000000 a:x BT RX level=inf text=x\n"
        "3000000000 a:x 0x20001230 level=inf text=x\n4000000000 a:[x] main level=inf text=[x]\n",
        NULL);
    assert_text("[ 1.0] [   T412] x\n[ 2.0][    C1] x\n[ 3.0] [drm] x\n", NULL,
                "1000000000 x thread-412 text=x\n2000000000 x cpu 1 text=x\n3000000000 [drm] x "
                "main text=[drm] x\n",
                NULL);
}

static void assert_times(const char *text, const char *setup, const char *expected, guint n_gaps)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(text, setup);
    g_autofree char *dump = tks_test_dump(recording, NULL);
    g_autoptr(GRegex) rest = g_regex_new("(000000)? .*\n", 0, 0, NULL);
    g_autofree char *milliseconds = g_regex_replace_literal(rest, dump, -1, 0, " ", 0, NULL);

    g_assert_cmpstr(g_strchomp(milliseconds), ==, expected);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, n_gaps);
}

static void test_clocks(void)
{
    assert_times("[00032768] <inf> a: x\n[00032801] <inf> a: y\n", NULL, "32768 32801", 0);
    assert_times("[4294967290] <inf> a: x\n[00000004] <inf> a: y\n", NULL, "4294967290 4294967300",
                 0);
    assert_text("[00032768] <inf> a: x\n[00:00:01.000,000] <inf> a: y\n", NULL,
                "32768 a:x main level=inf text=x\n", "bad-time");
    assert_times("I (70-01-02 00:00:01.000) a: x\nI (26-10-13 03:00:00.015) a: x\n", NULL,
                 "86401000 1791860400015", 0);
    assert_times("I (23:59:59.900) a: x\nI (00:00:00.100) a: x\n", NULL, "86399900 86400100", 0);
    /* The boot's lines end at the first system time, and the Wi-Fi driver's keep their distance. */
    assert_times("I (29) boot: a\nI (212) boot: b\nI (00:01:00.000) a: x\nI (00:01:10.000) a: x\n"
                 "I (15050) wifi:a\nI (17100) wifi:b\nI (00:01:12.400) a: y\n",
                 NULL, "59817 60000 60000 70000 70000 72050 72400", 0);
    assert_times("I (00:01:00.000) a: x\nI (15050) wifi:a\nrst:0xc (SW_CPU_RESET)\nI (29) boot: a\n"
                 "I (129) boot: b\nI (00:01:05.000) a: y\n",
                 NULL, "60000 60000 64900 65000 65000", 1);
}

static void test_late_lines(void)
{
    g_autoptr(GString) many = g_string_new("@100.0 a\n");
    g_autoptr(TksRecording) stepped = NULL;

    assert_times("@10.0 a\n@14.0 a\n@9.0 a\n@9.5 a\n@16.0 a\n", PATTERN,
                 "9000 9500 10000 14000 16000", 0);
    /* A clock that starts again, one that never catches up, and one that a banner explains. */
    assert_times("@4.0 a\n@5.0 a\n@1.0 a\n@6.0 a\n", PATTERN, "4000 5000 6000 11000", 1);
    assert_times("@13.0 a\n@14.0 a\n@9.0 a\n@10.0 a\n", PATTERN, "13000 14000 15000 16000", 1);
    assert_times("@13.0 a\n@14.0 a\nrst:0x1\n@9.0 a\n@16.0 a\n", PATTERN, "13000 14000 15000 22000",
                 1);
    for (guint second = 60; second < 110; second++)
        g_string_append_printf(many, "@%u.0 a\n", second);
    stepped = tks_test_open_text(many->str, PATTERN);
    g_assert_cmpuint(stepped->catalog->gaps->len, ==, 1);
    g_assert_cmpuint(stepped->catalog->counts[TKS_LOG_SOURCE], ==, 51);
}

static void test_folded_repeats_are_no_gap(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "05-06 08:00:01.000   70   71 I Pump    : fill start\n"
        "05-06 08:00:02.000   70   72 I chatty  : uid=1000(system) ui identical 2 lines\n"
        "05-06 08:00:03.000   70   71 I Pump    : fill end\n",
        NULL);

    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 3);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 0);
}

static void test_announced_losses(void)
{
    static const struct {
        const char *line;
        guint64 lost;
    } cases[] = {
        {"** 412 printk messages dropped **", 412},
        {"Jan  1 00:00:02 box systemd-journald[9]: Suppressed 30 messages from a.service", 30},
        {"Jan  1 00:00:02 box systemd-journald[9]: Missed 5 kernel messages", 5},
        {"Jan  1 00:00:02 box systemd-journald[9]: /dev/kmsg buffer overrun, some messages lost.",
         0},
        {"Jan  1 00:00:02 box rsyslogd: imuxsock lost 8 messages from pid 7 due to rate-limiting",
         8},
        {"Jan  1 00:00:02 box rsyslogd[3]: imjournal: 9 messages lost due to rate-limiting", 9},
        {"Jan  1 00:00:02 box last message repeated 3 times", 3},
        {"Jan  1 00:00:02 box kernel: spi_xfer: 12 callbacks suppressed", 12},
        {"-- Boot 5f0c1d2e3a4b4c5d8e9fa0b1c2d3e4f5 --", 0},
        {"-- Reboot --", 0},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("Jan  1 00:00:01 box a: x\n%s\nJan  1 00:00:03 box a: y\n"
                            "Jan  1 00:00:04 box a: x\nJan  1 00:00:05 box a: y\n",
                            cases[i].line);
        g_autoptr(TksRecording) recording = tks_test_open_text(text, NULL);
        g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = x\nend = y");

        g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
        g_assert_cmpuint(g_array_index(recording->catalog->gaps, TksGap, 0).lost, ==,
                         cases[i].lost);
        g_assert_cmpuint(latency->statistics.tally.outcomes[TKS_OUTCOME_ACROSS_GAP], ==, 1);
        g_assert_cmpuint(latency->statistics.max, ==, 1000000000);
    }
    assert_times("[ 1.0] a\n** 4 printk messages dropped ** [ 2.0] b\n", NULL, "1000 2000", 1);
    assert_times("[ 1.0] a\n[ 2.0] b\n** 4 printk messages dropped **\n", NULL, "1000 2000", 1);
    assert_times("-- Boot 5f0c --\n[ 1.0] a\n[ 2.0] 3 messages sent\n", NULL, "1000 2000", 0);
    assert_times(
        "Jan  1 00:00:01 box a: x\nJan  1 00:01:00 box kernel: Booting Linux on physical CPU 0x0\n"
        "Jan  1 00:01:00 box kernel: Linux version 6.1\n",
        NULL, "1000 60000 60000", 1);
}

static void test_hole(void)
{
    g_autoptr(GString) text = g_string_new("Jan  1 00:00:01 box a: x\nJan  1 00:00:02 box a: x\n");
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < 4096; i++)
        g_string_append_c(text, '\0');
    g_string_append(text, "Jan  1 00:00:09 box a: y\n");
    recording = tks_test_open(tks_test_write("hole", text->str, (gssize)text->len), NULL);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 3);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
    g_assert_cmpint(g_array_index(recording->catalog->gaps, TksGap, 0).from, ==, 2000000000);
}

static void test_linux_layouts(void)
{
    static const char *const kernel[] = {
        "[    2.000000 <    0.000100>] x\n",
        "Mar  3 10:00:00 box kernel: [    2.000000] x\n",
        "[Thu Jan  1 00:00:02 1970] x\n",
        "1970-01-01T01:00:02,000000+01:00 x\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(kernel); i++)
        assert_text(kernel[i], NULL, "2000000000 x main text=x\n", NULL);
    assert_text("kern  :warn  : [    2.000000] x\n", NULL, "2000000000 x main level=warn text=x\n",
                NULL);
    assert_text("1970-01-01T01:00:02.000001+0100 box cron[7]: x\n", NULL,
                "2000001000 cron:x thread-7 text=x\n", NULL);
    assert_text("Jan 02 00:00:01.5 box cron[7]: x\nJan 02 00:00:02.5 box kernel: [ 9.0] y\n"
                "Jan 02 00:00:03.5 box cron[7]: x\n",
                NULL,
                "86401500000000 cron:x thread-7 text=x\n86402500000000 kernel:[ #] y main text=[ "
                "9.0] y n1=9.0\n"
                "86403500000000 cron:x thread-7 text=x\n",
                NULL);
    assert_text("time|event\n1970-01-01T00:00:02Z | a: b\n1970-01-01T00:00:03Z | a: b\n", NULL,
                "2000000000 a: b main\n3000000000 a: b main\n", NULL);
}

static void test_serial_layouts(void)
{
    static const char *const consoles[] = {
        "[2024-03-17 16:13:01.123] [    2.500000] x\n",
        "[16:13:01.123] [    2.500000] x\n",
        "[0.001234 0.000100] [    2.500000] x\n",
        "2024-03-17T16:13:01.1234567Z [    2.500000] x\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(consoles); i++)
        assert_text(consoles[i], NULL, "2500000000 x main text=x\n", NULL);
    assert_text("[  2500][I][main.cpp:12] loop(): x\n", NULL,
                "2500000000 main.cpp:loop(): x main level=I text=loop(): x\n", NULL);
    static const char *const zephyr[] = {
        "[1970-01-01 00:00:01.500,000] <inf> a: x\n",
        "[1970-01-01T00:00:01,500000Z] <inf> a: x\n",
        "[00:00:01.500] <inf> a: x\n",
        "[12:00:00,100] [00:00:01.500,000] <inf> a: x\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(zephyr); i++)
        assert_text(zephyr[i], NULL, "1500000000 a:x main level=inf text=x\n", NULL);
    assert_text("12:00:00.100 -> I (5) a: x\n[2026-01-31 12:00:01] I (6) a: x\n", NULL,
                "5000000 a:x main level=I text=x\n6000000 a:x main level=I text=x\n", NULL);
    /* These are milliseconds, not Zephyr's microseconds. */
    assert_text_refused("[12:00:00,100] a\n[12:00:00,200] b\n", NULL, "--pattern");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/log/zephyr", test_zephyr);
    g_test_add_func("/log/other-prefixes", test_other_prefixes);
    g_test_add_func("/log/numbers", test_numbers);
    g_test_add_func("/log/runs", test_runs);
    g_test_add_func("/log/pattern-groups", test_pattern_groups);
    g_test_add_func("/log/damage", test_damage);
    g_test_add_func("/log/logcat-layouts", test_logcat_layouts);
    g_test_add_func("/log/linux-layouts", test_linux_layouts);
    g_test_add_func("/log/serial-layouts", test_serial_layouts);
    g_test_add_func("/log/syslog-layouts", test_syslog_layouts);
    g_test_add_func("/log/thread-prefixes", test_thread_prefixes);
    g_test_add_func("/log/clocks", test_clocks);
    g_test_add_func("/log/late-lines", test_late_lines);
    g_test_add_func("/log/announced-losses", test_announced_losses);
    g_test_add_func("/log/hole", test_hole);
    g_test_add_func("/log/settings", test_settings);
    g_test_add_func("/log/folded-repeats-are-no-gap", test_folded_repeats_are_no_gap);
    return g_test_run();
}
